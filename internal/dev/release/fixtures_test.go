package release_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/release"
)

// Later releases must load today's state, and move in that of hashicorp/aws.
func TestEveryResourceHasStateFixtures(t *testing.T) {
	recorded := map[string]bool{}
	for _, path := range glob(t, "internal/service/*/testdata/*.tfstate") {
		if !namedByATest(t, path) {
			t.Errorf("no test loads %s", path)
		}
		var state struct{ Resources []struct{ Type string } }
		check(t, json.Unmarshal([]byte(read(t, path)), &state))
		for _, r := range state.Resources {
			recorded[r.Type] = true
		}
	}

	schema, err := release.Schema(t.Context())
	check(t, err)
	for name := range schema.ResourceSchemas {
		if !recorded[name] {
			t.Errorf("no state fixture holds a %s; see acctest.Harness.Compatible", name)
		}
		if official := strings.Replace(name, "settle_", "aws_", 1); !recorded[official] {
			t.Errorf("no state fixture holds an %s; see acctest.Harness.Moved", official)
		}
	}
}

func namedByATest(t *testing.T, fixture string) bool {
	t.Helper()
	tests, err := filepath.Glob(filepath.Join(filepath.Dir(fixture), "..", "*_test.go"))
	check(t, err)
	for _, test := range tests {
		if strings.Contains(read(t, test), filepath.Base(fixture)) {
			return true
		}
	}
	return false
}

func glob(t *testing.T, patterns ...string) []string {
	t.Helper()
	var paths []string
	for _, pattern := range patterns {
		matches, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil || len(matches) == 0 {
			t.Fatalf("nothing matches %s: %v", pattern, err)
		}
		paths = append(paths, matches...)
	}
	return paths
}
