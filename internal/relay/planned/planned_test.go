package planned

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const plan = `{"format_version":"1.2","planned_values":{},"resource_changes":[
{"address":"t.idle","type":"t","change":{"actions":["no-op"],"before":{"name":"idle"},"after":{"name":"idle"},"before_sensitive":{},"after_sensitive":{}}},
{"address":"t.new[\"a\"]","type":"t","change":{"actions":["create"],"before":null,"before_sensitive":false,
 "after":{"name":"a","size":1,"note":"","password":"secret","tags":{"k":"v","hidden":"secret"},"rule":[{"to":"x"},{"to":"secret"}],"keys":["secret"]},
 "after_sensitive":{"password":true,"tags":{"hidden":true},"rule":[{},{"to":true}],"keys":true}}},
{"address":"t.swapped","type":"t","change":{"actions":["delete","create"],"before":{"name":"old","pin":"secret"},"after":{"name":"young"},
 "before_sensitive":{"pin":true},"after_sensitive":{}}},
{"address":"u.twin[0]","type":"u","change":{"actions":["create"],"before":null,"after":{"role":"r"},"before_sensitive":false,"after_sensitive":{}}},
{"address":"u.twin[1]","type":"u","change":{"actions":["create"],"before":null,"after":{"role":null},"before_sensitive":false,"after_sensitive":{}}},
{"address":"data.t.late","type":"t","change":{"actions":["read"],"before":null,"after":{"name":"late"},"before_sensitive":false,"after_sensitive":{}}}]}`

func showing(text string) *Changes {
	return &Changes{Saved: true, Show: func() ([]byte, error) { return []byte(text), nil }}
}

func never(Change) bool { return false }

func TestWhatIsKeptOfASavedPlan(t *testing.T) {
	var got []string
	for _, change := range parse([]byte(plan)).changes {
		got = append(got, fmt.Sprint(change))
	}
	want := "{t create [{name a} {rule.to x} {tags.k v}]}, {t delete [{name old}]}, {t create [{name young}]}, {t update [{name young}]}, " +
		"{u create [{role r}]}, {u create []}"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %v", got)
	}
}

func TestAddress(t *testing.T) {
	changes := showing(plan)
	for _, c := range []struct {
		resourceType string
		phase        retry.Phase
		fields, want string
	}{
		{"t", retry.Create, "name=a rule.to=y rule.to=x tags.k=v arn=known-by-now", `t.new["a"]`},
		{"t", retry.Create, "name=a rule.to=y tags.k=v", ""},
		{"t", retry.Create, "name=young", "t.swapped"},
		{"t", retry.Delete, "name=old", "t.swapped"},
		{"t", retry.Update, "name=young", ""},
		{"t", retry.Update, "name=idle", ""},
		{"t", retry.Read, "name=late", "data.t.late"},
		{"u", retry.Create, "role=r", ""},
		{"u", retry.Create, "role=s", "u.twin[1]"},
	} {
		var fields ledger.Fields
		for pair := range strings.FieldsSeq(c.fields) {
			path, text, _ := strings.Cut(pair, "=")
			fields = append(fields, ledger.Field{Path: path, Text: text})
		}
		if got := changes.Address(c.resourceType, c.phase, fields); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAPlanThatCannotBeReadLeavesTheDoubt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for name, changes := range map[string]*Changes{
			"no CLI":         {Saved: true},
			"the CLI failed": {Saved: true, Show: func() ([]byte, error) { return []byte(plan), errors.New("exit status 1") }},
			"not JSON":       showing("[command]terraform-bin show\n" + plan),
			"a state":        showing(`{"format_version":"1.0","values":{}}`),
			"a new format":   showing(strings.Replace(plan, "1.2", "2.0", 1)),
			"a new action":   showing(strings.Replace(plan, "no-op", "clone", 1)),
			"no marks":       showing(strings.ReplaceAll(plan, "after_sensitive", "other")),
		} {
			if address := changes.Address("u", retry.Create, nil); address != "" || !changes.May(never) {
				t.Errorf("%s: the address is %q, or a change is ruled out", name, address)
			}
		}
	})
}

func TestASlowPlanHoldsNothingUpForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reads, began := 0, time.Now()
		changes := &Changes{Saved: true, Show: func() ([]byte, error) {
			reads++
			time.Sleep(time.Minute)
			return []byte(plan), nil
		}}
		changes.Add(Change{Type: "seen"})
		seen := changes.May(func(c Change) bool { return c.Type == "seen" })
		if synctest.Wait(); !seen || reads != 0 {
			t.Errorf("a change that the relay saw: %v, after %d reads", seen, reads)
		}
		if !changes.May(never) || time.Since(began) != 0 {
			t.Error("May must answer yes at once while the plan is being read")
		}
		if changes.Address("u", retry.Create, nil)+changes.Address("u", retry.Create, nil) != "" || time.Since(began) != patience {
			t.Errorf("two calls for an address took %v", time.Since(began))
		}
		time.Sleep(time.Minute)
		if changes.May(never) || !changes.May(func(c Change) bool { return c.Type == "u" }) || reads != 1 {
			t.Errorf("once the plan is read, it must decide; it was read %d times", reads)
		}
	})
}
