package rulelist

import (
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func sample() []retry.Rule {
	return []retry.Rule{
		{
			Name: "zone-busy", Family: "busy", Services: []string{"Route 53"}, Operations: []string{"Change*"}, Message: "a`b|(c|d)",
			Phases: retry.Create, Recently: retry.Created | retry.Granted, Budget: 2 * time.Minute, Disabled: true, Reason: "The <zone> is busy.", Source: "https://example.com/a",
		},
		{Name: "zone-busy-for-ever", Family: "busy", Codes: []string{"Stuck"}, Final: true},
		{Name: "busy", Family: "other", Statuses: []int{409}, Budget: time.Second},
	}
}

func TestFilter(t *testing.T) {
	for filter, want := range map[string]int{"": 3, "zone-busy": 1, "zone": 2, "busy": 3, "ROUTE53": 1, "stuck": 1, "nothing": 0} {
		if got, err := Filter(sample(), filter); len(got) != want || (err != nil) != (want == 0) {
			t.Errorf("%q: %d rules, %v; want %d", filter, len(got), err, want)
		}
	}
}

func TestReference(t *testing.T) {
	page := Reference(sample())
	for _, want := range []string{
		"| [busy](#family-busy) | 2 | 1 | 1 | 2m |\n",
		"## Family busy\n\n### zone-busy\n\nThe \\<zone> is busy.\n\n- Services: Route 53\n- Operations: `Change*`\n- Message: `` a`b ``, `(c|d)`\n" +
			"- Phases: create\n- Applies: only if it is enabled; only under exec and explain, to what the run has just created or granted\n" +
			"- Budget: 2m, with pauses of 1.4s to 10s\n- Source: <https://example.com/a>\n",
		"- Budget: none, as the error is final\n",
	} {
		if !strings.Contains(page, want) {
			t.Errorf("missing:\n%s\nin:\n%s", want, page)
		}
	}
}
