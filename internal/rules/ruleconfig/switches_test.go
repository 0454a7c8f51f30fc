package ruleconfig

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Any built-in name may be one that a user chose before the catalog had it.
func TestOwnRuleMeansTheSameUnderABuiltInName(t *testing.T) {
	optIn := Default().Rules[slices.IndexFunc(Default().Rules, func(rule retry.Rule) bool { return rule.Disabled })]
	for _, name := range []string{"connection-lost", "tls-untrusted", "server-error", "network", "custom", optIn.Name, string(optIn.Family)} {
		for _, switches := range []string{"", `enable = ["%[1]s"]`, `disable = ["%[1]s"]`} {
			file := switches + "\n" + block("rule", `name = "%[1]s"`, `codes = ["X"]`, `budget = "7s"`)
			want := slices.DeleteFunc(parse(t, fmt.Sprintf(file, "mine")).Rules, func(rule retry.Rule) bool { return rule.Name == name })
			want[0].Name = name
			if got := parse(t, fmt.Sprintf(file, name)); !reflect.DeepEqual(got.Rules, want) {
				t.Errorf("other rules than under a new name:\n"+file, name)
			}
		}
	}
}

func TestSwitchWinsOverTheFile(t *testing.T) {
	file := parse(t, `disable = ["connection-lost"]`+"\n"+`enable = ["too-many-requests"]`+"\n"+
		block("rule", `name = "server-error"`, `codes = ["X"]`, `budget = "1s"`))
	s, err := file.Switch([]string{"network"}, []string{"throttling", "endpoint-silent", "server-error"})
	if err != nil {
		t.Fatal(err)
	}
	for name, off := range map[string]bool{"connection-lost": false, "endpoint-silent": true, "too-many-requests": true, "server-error": true} {
		if named(s, name).Disabled != off {
			t.Errorf("%s: disabled is %t", name, !off)
		}
	}
	for _, rule := range s.Rules {
		if rule.Family == retry.FamilyServerError && rule.Disabled != named(file, rule.Name).Disabled {
			t.Errorf("%s was switched with the user's rule", rule.Name)
		}
	}
	if !named(file, "connection-lost").Disabled {
		t.Error("the file's settings were changed")
	}
	for want, names := range map[string][2][]string{
		`Did you mean "network"?`: {{"netwrk"}, nil}, "both enable and disable": {{"iam"}, {"iam"}},
	} {
		if _, err := file.Switch(names[0], names[1]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", names, err)
		}
	}
}
