package ruleconfig

import (
	"context"
	"fmt"
	"iter"
	"regexp"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// The limits on every duration. A longer budget is no bound at all, and a
// shorter pause is a busy loop.
const (
	shortest = time.Millisecond
	longest  = 24 * time.Hour
)

// reader turns a block's value into settings. It reads on past bad and unknown
// values, so that one run reports every mistake.
type reader struct {
	catalog []retry.Rule
	diags   diag.Diagnostics
	unknown []path.Path
}

func newReader() *reader { return &reader{catalog: Default().Rules} }

func (r *reader) fail(at path.Path, summary, format string, args ...any) {
	r.diags.AddAttributeError(at, summary, fmt.Sprintf(format, args...))
}

// problems counts the values so far that were invalid or unknown.
func (r *reader) problems() int { return len(r.diags) + len(r.unknown) }

// has reports whether a value is set and known.
func (r *reader) has(value attr.Value, at path.Path) bool {
	if value.IsUnknown() {
		r.unknown = append(r.unknown, at)
	}
	return !value.IsUnknown() && !value.IsNull()
}

// elements yields the known elements of a list.
func elements[T attr.Value](r *reader, list types.List, at path.Path) iter.Seq2[T, path.Path] {
	return func(yield func(T, path.Path) bool) {
		if !r.has(list, at) {
			return
		}
		for i, element := range list.Elements() {
			at := at.AtListIndex(i)
			if element.IsNull() {
				r.fail(at, "Null list element", "Remove this element, or give it a value.")
			}
			if value, ok := element.(T); ok && r.has(element, at) && !yield(value, at) {
				return
			}
		}
	}
}

func model[M any](ctx context.Context, r *reader, object types.Object) M {
	var m M
	r.diags.Append(object.As(ctx, &m, basetypes.ObjectAsOptions{})...)
	return m
}

func (r *reader) sentence(value types.String, at path.Path) string {
	if !r.has(value, at) {
		return ""
	}
	return strings.TrimSpace(value.ValueString())
}

// duration returns zero for a value that is absent or cannot be read.
func (r *reader) duration(value types.String, at path.Path) time.Duration {
	if !r.has(value, at) {
		return 0
	}
	d, err := time.ParseDuration(strings.TrimSpace(value.ValueString()))
	switch {
	case err != nil:
		r.fail(at, "Invalid duration", `%s is not a duration. Write a number and a unit (ms, s, m or h), as in "90s" or "1h30m".`, value)
	case d < shortest:
		r.fail(at, "Invalid duration", "%s is too short: the least is 1ms. To stop a rule from waiting, name it in disable.", value)
	case d > longest:
		r.fail(at, "Invalid duration", "%s is too long: every wait needs a bound, and the most is 24h.", value)
	default:
		return d
	}
	return 0
}

func (r *reader) pattern(value types.String, at path.Path) string {
	if !r.has(value, at) {
		return ""
	}
	expr := strings.TrimRight(value.ValueString(), "\r\n") // a heredoc ends in a line break
	if _, err := regexp.Compile(expr); err != nil {
		r.fail(at, "Invalid regular expression", `%s. To match punctuation as it is, put \\ before it in a quoted string.`,
			strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	} else if strings.TrimSpace(expr) == "" {
		r.fail(at, "Empty regular expression", "An empty expression matches every message. Write one, or leave the argument out.")
	}
	return expr
}
