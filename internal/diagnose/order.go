package diagnose

import (
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// BeganBefore returns a change that the failure is about and that ended only after
// the try began, or nil. The CLI would not have allowed that if one depended on the
// other. Ask when the wait is over, since the ledger may only have the change then.
func (t Try) BeganBefore(v Verdict) *ledger.Entry {
	if !v.Curable() || v.IsOutage() || t.Phase == retry.Read && !t.DataSource {
		return nil
	}
	r := recentFor(&t, &fault{Verdict: v, text: strings.Join(t.Errors, "\n")})
	causes := []*ledger.Entry{r.behind(v.Rule)}
	// A role's policies give it permissions, but do not make it visible or assumable.
	if message := v.Failure.Message; v.Rule.Family == awsretry.FamilyIAM && aboutPermission().MatchString(message) && !aboutTrust().MatchString(message) {
		causes = append(causes, r.granted)
	}
	for _, e := range causes {
		// The other grants of the same for_each are no cause.
		if e != nil && e.At.After(t.Began) && (e != r.granted || e.Type != t.Type) {
			return e
		}
	}
	return nil
}

var (
	aboutPermission = lazy(`(?i)permission|denied|not authori[sz]ed|(?:cannot|unable to|could not) access`)
	aboutTrust      = lazy(`(?i)\bassume(?:d|role)?(?:$|[^\w-])`)
)
