package tfretry

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const timeoutsName = "timeouts"

// timeout is the bound on one operation.
type timeout struct {
	name      string
	fromState bool
	duration  time.Duration // zero if there is none
	settable  bool          // the schema lets the user change it
}

func (t Timeouts) of(phase retry.Phase) time.Duration {
	switch phase {
	case retry.Create:
		return t.Create
	case retry.Update:
		return t.Update
	case retry.Delete:
		return t.Delete
	default:
		return t.Read
	}
}

func timeoutOf(op *operation, defaults Timeouts) (timeout, diag.Diagnostics) {
	t := timeout{name: op.name, fromState: op.fromState, duration: defaults.of(op.phase)}
	var text string
	if text, t.settable = timeoutSetting(op.input.Raw, op.name); text == "" {
		return t, nil
	}
	if set, err := time.ParseDuration(text); err == nil && set > 0 {
		t.duration = set
		return t, nil
	}

	at := path.Root(timeoutsName).AtName(op.name)
	detail := fmt.Sprintf(`%s is %q, but must be a duration above zero, such as "30s" or "1h30m".`, at, text)
	if t.fromState {
		// An error would block the very apply that corrects the value.
		return t, diag.Diagnostics{diag.NewAttributeWarningDiagnostic(at, "Invalid timeout", detail+" It was ignored.")}
	}
	return t, diag.Diagnostics{diag.NewAttributeErrorDiagnostic(at, "Invalid timeout", detail)}
}

// timeoutSetting returns the value of timeouts.NAME, or "" if it is null or
// unknown, and whether the resource has such a setting.
func timeoutSetting(resource tftypes.Value, name string) (text string, exists bool) {
	root, _ := resource.Type().(tftypes.Object)
	settings, _ := root.AttributeTypes[timeoutsName].(tftypes.Object)
	if kind := settings.AttributeTypes[name]; kind == nil || !kind.Is(tftypes.String) {
		return "", false
	}
	return stringOf(fieldsOf(fieldsOf(resource)[timeoutsName])[name]), true
}

// explain adds advice to an error that the deadline caused.
func (t timeout) explain(ctx context.Context, d diag.Diagnostic) diag.Diagnostic {
	if !timedOut(d) {
		return d
	}
	var advice string
	switch passed := errors.Is(ctx.Err(), context.DeadlineExceeded); {
	case t.duration > 0 && passed && t.settable:
		advice = fmt.Sprintf("To wait longer, raise timeouts.%s above %s.", t.name, rounded(t.duration))
	case t.duration > 0 && passed:
		advice = fmt.Sprintf("The provider allows this %s %s.", t.name, rounded(t.duration))
	case t.duration == 0 && t.settable && errors.Is(carried(d), context.DeadlineExceeded):
		// The resource applied a default that the wrapper does not know.
		advice = fmt.Sprintf("To wait longer, set timeouts.%s.", t.name)
	default:
		return d // some shorter limit inside the method ran out
	}
	if t.settable && t.fromState {
		advice += " It is read from the state, so a new value counts only once it has been applied."
	}
	r := reportOf(d)
	r.detail = paragraphs(r.detail, advice)
	return r.diagnostic()
}

func timedOut(d diag.Diagnostic) bool {
	if err := carried(d); err != nil && errors.Is(err, context.DeadlineExceeded) {
		return true
	}
	text := textOf(d)
	return strings.Contains(text, context.DeadlineExceeded.Error()) || strings.Contains(text, "the operation's timeout passed")
}

// rounded prints a duration as a user would write it: "5m", "1m30s".
func rounded(d time.Duration) string {
	if d >= 10*time.Second {
		d = d.Round(time.Second)
	}
	text := d.String()
	if strings.HasSuffix(text, "m0s") {
		text = strings.TrimSuffix(text, "0s")
	}
	if strings.HasSuffix(text, "h0m") {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}
