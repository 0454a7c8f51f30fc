package release_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/release"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

const (
	root   = "../../.."
	module = "github.com/terraformprovidersettle/terraform-provider-settle"
)

var update = flag.Bool("update", false, "rewrite the snapshots")

// TestSnapshot keeps one sorted line for each thing that users can depend on, so
// that a line which disappears is a breaking change.
func TestSnapshot(t *testing.T) {
	for name, surface := range map[string]func(*testing.T) []string{
		"api": exportedAPI, "schemas": schemas, "rules": rules, "cli": commandLine,
	} {
		t.Run(name, func(t *testing.T) {
			got := surface(t)
			slices.Sort(got)
			got = slices.Compact(got)
			path := filepath.Join("testdata", name+".txt")
			if *update {
				check(t, os.WriteFile(path, []byte(strings.Join(got, "\n")+"\n"), 0o600))
			}
			want := strings.Split(strings.TrimSpace(read(t, path)), "\n")
			if gone := without(want, got); gone != "" {
				t.Errorf("removed or changed, which breaks users of a release:\n%s", gone)
			}
			if added := without(got, want); added != "" {
				t.Errorf("new, and frozen once released; \"make snapshot\" accepts it:\n%s", added)
			}
		})
	}
}

func without(lines, others []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(l string) bool { return slices.Contains(others, l) }), "\n")
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func schemas(t *testing.T) []string {
	schema, err := release.Schema(t.Context())
	check(t, err)
	lines := blockLines("provider", schema.ConfigSchema.Block)
	for name, s := range schema.ResourceSchemas {
		lines = append(lines, fmt.Sprintf("%s version %d", name, s.Version))
		lines = append(lines, blockLines(name, s.Block)...)
	}
	for name, s := range schema.ResourceIdentitySchemas {
		for key, a := range s.Attributes {
			lines = append(lines, fmt.Sprintf("%s identity %d %s %s%s", name, s.Version, key,
				typeexpr.TypeString(a.IdentityType), when(a.RequiredForImport, "required")))
		}
	}
	return lines
}

func blockLines(path string, block *tfjson.SchemaBlock) []string {
	var lines []string
	for name, a := range block.Attributes {
		lines = append(lines, path+"."+name+" "+typeexpr.TypeString(a.AttributeType)+when(a.Required, "required")+
			when(a.Optional, "optional")+when(a.Computed, "computed")+when(a.Sensitive, "sensitive")+when(a.WriteOnly, "write-only"))
	}
	for name, nested := range block.NestedBlocks {
		lines = append(lines, fmt.Sprintf("%s.%s block %s", path, name, nested.NestingMode))
		lines = append(lines, blockLines(path+"."+name, nested.Block)...)
	}
	return lines
}

func when(set bool, word string) string {
	if set {
		return " " + word
	}
	return ""
}

func rules(*testing.T) []string {
	var lines []string
	for _, rule := range awsretry.Rules() {
		lines = append(lines, fmt.Sprintf("%s %s", rule.Family, rule.Name))
	}
	return lines
}

func commandLine(t *testing.T) []string {
	listed := func(pattern string, args ...string) []string {
		var out strings.Builder
		if code := cli.Run(t.Context(), cli.Env{Stdout: &out, Stderr: &out, Getenv: func(string) string { return "" }}, args); code != 0 {
			t.Fatalf("%v: %s", args, &out)
		}
		var names []string
		for _, m := range regexp.MustCompile(pattern).FindAllStringSubmatch(out.String(), -1) {
			names = append(names, m[1])
		}
		return names
	}
	var lines []string
	for _, command := range listed(`(?m)^  (\w+) `, "help") {
		lines = append(lines, command)
		for _, name := range listed(`(?m)^  (--[\w-]+(?: [A-Z]+\b)?)`, "help", command) {
			lines = append(lines, command+" "+name)
		}
	}
	for output, dir := range map[string]string{
		"explain --json": "internal/explain", "rules --json": "internal/rules/rulelist", "exec --report": "internal/relay/progress",
		"report --json": "internal/report",
	} {
		for _, field := range jsonFields(t, dir) {
			lines = append(lines, output+" field "+field)
		}
	}
	return lines
}
