package progress

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/style"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Change names a resource change or a read. The protocol does not carry the resource's address.
type Change struct {
	Provider string
	Type     string
	ID       string // empty until the object exists
	Phase    retry.Phase
	Read     Read          // with [retry.Read]
	Fields   ledger.Fields // the values that its schema does not call sensitive
}

// Read is a kind of read, as the report names it.
type Read string

// The kinds of read.
const (
	DataSource Read = "data-source"
	Refresh    Read = "refresh"
	Import     Read = "import"
	Plan       Read = "plan"
)

func (c Change) verb() string {
	if c.Read == "" || c.Read == DataSource {
		return c.Phase.String()
	}
	return string(c.Read)
}

func (c Change) typeName() string {
	if c.Read == DataSource {
		return "data." + shown(c.Type)
	}
	return shown(c.Type)
}

// object is a change with what tells it from others, redacted.
type object struct {
	Change
	address   string
	arguments ledger.Fields
}

func identify(c Change) object {
	c.ID = redact.Text(c.ID)
	return object{Change: c, arguments: identifying(c)}
}

func (o object) String() string { return o.verb() + " of " + o.name() }

func (o object) name() string {
	if o.address != "" {
		return style.Plain(o.address)
	}
	return strings.TrimSpace(o.typeName() + " " + bracketed(o.telling()))
}

// telling returns the id, and the arguments that it does not give away.
func (o object) telling() ledger.Fields {
	if o.ID == "" {
		return o.arguments
	}
	others := slices.DeleteFunc(slices.Clone(o.arguments), func(f ledger.Field) bool { return strings.Contains(o.ID, f.Text) })
	return slices.Insert(others, 0, ledger.Field{Path: "id", Text: o.ID})
}

const mostArguments = 3

func bracketed(fields ledger.Fields) string {
	if len(fields) == 0 {
		return ""
	}
	var pairs []string
	for _, f := range fields[:min(len(fields), mostArguments)] {
		pairs = append(pairs, f.Path+"="+f.Text)
	}
	return "[" + style.Plain(strings.Join(pairs, " ")) + "]"
}

const longestArgument = 300

// identifying returns the arguments that name an object or refer to another, its own name first.
func identifying(c Change) (arguments ledger.Fields) {
	for _, f := range c.Fields {
		if !identifies(f, c.Fields) {
			continue
		}
		f.Text = redact.Text(f.Text)
		switch last := len(arguments) - 1; {
		case last < 0 || arguments[last].Path != f.Path:
			arguments = append(arguments, f)
		case len(arguments[last].Text)+len(f.Text) < longestArgument:
			arguments[last].Text += "," + f.Text // the next of a list
		}
	}
	name := c.Fields.Name(c.Type)
	rank := func(f ledger.Field) int {
		switch {
		case f.Text == name:
			return 0
		case strings.HasSuffix(f.Path, "name"):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(arguments, func(a, b ledger.Field) int { return cmp.Compare(rank(a), rank(b)) })
	return arguments
}

// identifies goes by a list of what may be shown. Nested values are left out,
// since the keys of a map, such as of environment variables, are the user's.
func identifies(f ledger.Field, all ledger.Fields) bool {
	words := strings.Split(f.Path, "_")
	last := strings.TrimSuffix(words[len(words)-1], "s")
	switch {
	case f.Text == "" || f.Text == "true" || f.Text == "false" || len(f.Text) > longestArgument || strings.ContainsAny(f.Text, "{\n"):
		return false
	case among(strings.TrimPrefix(f.Path, "manifest."), "metadata.name metadata.namespace"):
		return true
	case strings.Contains(f.Path, "."), among(f.Path, "id arn unique_id owner_id external_id"):
		return false
	case last == "name":
		return true
	case strings.Contains(f.Text, " "):
		return false
	case f.Path == "key":
		return all.Get("bucket") != ""
	}
	return among(last, "id arn identifier role user group member principal bucket family cluster repository domain namespace project topic queue rule") ||
		f.Path == "queue_url" || slices.Contains(words, "cidr") || strings.HasPrefix(f.Text, "arn:") && !among(last, "value data content")
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }
