package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// recent holds the changes of the run that a failure is about.
type recent struct {
	created, deleted, granted *ledger.Entry

	// principal is a new one that the resource hands over, or a new object that
	// carries one, whether or not the failure names it.
	principal *ledger.Entry
}

func (r recent) set() (set retry.Recent) {
	if r.created != nil {
		set |= retry.Created
	}
	if r.deleted != nil {
		set |= retry.Deleted
	}
	if r.granted != nil {
		set |= retry.Granted
	}
	return set
}

// behind returns the change that explains a failure under a rule, or nil.
func (r recent) behind(rule retry.Rule) *ledger.Entry {
	switch {
	case rule.Recently&r.set()&retry.Granted != 0:
		return r.granted
	case rule.Recently&r.set()&retry.Deleted != 0:
		return r.deleted
	case isTransport(rule) && rule.Recently == 0:
		return nil
	case rule.Family == awsretry.FamilyIAM:
		return cmp.Or(r.created, r.granted, r.principal)
	}
	return cmp.Or(r.created, r.deleted)
}

func recentFor(t *Try, f *fault) (r recent) {
	view, message := t.Ledger.For(t.Fields, t.Began), f.Failure.Message
	view.Guess = t.FromLog
	hint := ledger.Words(f.Failure.Code)
	if t.DataSource {
		hint += ". " + ledger.Kind(t.Type)
	}
	r.created = view.Made(missing(message), hint)
	r.principal = cmp.Or(view.Made("role", ""), view.Referred("user", "profile", "identity", "function", "template"))
	if r.principal == nil && strings.Contains(message, "linked role") {
		r.principal = view.Latest("linked role") // nothing refers to such a role
	}
	if r.created == nil && (message == "" || t.DataSource && !strings.ContainsAny(message, `'"`)) {
		// The provider's own words may name what the service's do not.
		r.created = view.Made(missing(f.text), hint)
	}
	if r.created == nil && t.DataSource {
		r.created = view.Described(t.Type)
	}
	if t.Phase&(retry.Update|retry.Delete) != 0 {
		r.deleted = view.Released(message)
	}
	r.granted = grantBehind(view, message)
	if t.Dialect.recent != nil {
		t.Dialect.recent(view, message, &r)
	}
	return r
}

var deniedPrincipal = lazy(`(?i)\b(?:user|principal|role|client|caller):? ["']?([^\s"']*[:/@][^\s"']*|[0-9a-f-]{36})["']? (?:is not|isn't|does not|doesn't|has no|lacks|with object id)` +
	`|(arn:[\w-]+:(?:iam|sts)::\d+:(?:user|assumed-role)/[\w+=.@/-]*\w)`)

// grantBehind returns the change that a denial may be waiting for. A denial that
// names its principal is not explained by a grant to another.
func grantBehind(view ledger.View, message string) *ledger.Entry {
	named := deniedPrincipal().FindStringSubmatch(message)
	if named == nil {
		return cmp.Or(view.Governing(message), view.Empowering())
	}
	granted := view.GrantedTo(cmp.Or(named[1:]...))
	if strings.Contains(message, "no identity-based policy") {
		return granted
	}
	return cmp.Or(granted, view.Governing(message))
}

var (
	clauseEnd   = lazy(`[.;:] |\n| (?:but|because) `)
	sentenceEnd = lazy(`[.;] |\n`)
)

// missing returns the words of a message that say what is missing, so that other
// objects which it mentions do not count. Without such words it returns the message.
func missing(message string) string {
	if at := missingBefore().FindStringIndex(message); at != nil {
		// The name may also follow, as in "Resource not found: x".
		named := ""
		if after, follows := strings.CutPrefix(message[at[1]:], ": "); follows {
			named = ": " + sentenceEnd().Split(after, 2)[0]
		}
		for _, clause := range slices.Backward(clauseEnd().Split(message[:at[0]], -1)) {
			if subject := strings.TrimSpace(clause); subject != "" && !among(strings.ToLower(subject), "it they") {
				return clause + named
			}
		}
		return message
	}
	if at := missingAfter().FindStringIndex(message); at != nil {
		after := sentenceEnd().Split(message[at[1]:], 2)[0]
		if strings.TrimSpace(after) == "resource" || strings.HasPrefix(after, "resource (") {
			return message[:at[0]] // hashicorp/aws says this of the object that it has just named
		}
		return after
	}
	return message
}
