package relay

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

func TestChoose(t *testing.T) {
	const (
		override = `provider_installation { dev_overrides { "hashicorp/helm" = "/x" } }`
		tooOld   = "terraform {\n required_providers {\n helm = { version = \"2.0.0\" }\n }\n}"
		extra    = ".terraform/providers/registry.terraform.io/hashicorp/helm/1.0.0/" + runtime.GOOS + "_" + runtime.GOARCH + "/extra"
	)
	for name, c := range map[string]struct {
		command, locked, named string
		file, content          string
		chosen, notice, err    string
	}{
		"every dialect":            {command: "apply", locked: "aws awscc kubernetes helm google", chosen: "aws awscc kubernetes helm"},
		"one default":              {command: "apply", locked: "helm", chosen: "helm"},
		"only a named one":         {command: "apply", locked: "google", named: "google", chosen: "google"},
		"none, in an apply":        {command: "apply", locked: "google", notice: "nothing will be retried"},
		"none, in a plan":          {command: "plan", locked: "google", named: "azurerm"},
		"named and not locked":     {command: "apply", locked: "aws", named: "google", chosen: "aws", notice: "hashicorp/google is not in the lock file"},
		"overridden":               {command: "apply", locked: "aws helm", file: "cli.tfrc", content: override, chosen: "aws", notice: "dev_overrides"},
		"overridden and not used":  {command: "apply", locked: "aws", file: "cli.tfrc", content: override, chosen: "aws"},
		"overridden and named":     {command: "apply", locked: "aws", named: "helm", file: "cli.tfrc", content: override, err: "dev_overrides"},
		"another version":          {command: "destroy", locked: "aws helm", file: "a.tf", content: tooOld, chosen: "aws", notice: "requires version"},
		"another version, named":   {command: "test", locked: "aws helm", named: "helm", file: "a.tf", content: tooOld, err: "requires version"},
		"named, in a plan":         {command: "plan", locked: "aws helm", named: "helm", file: "a.tf", content: tooOld, chosen: "aws", notice: "requires version"},
		"checksum":                 {command: "apply", locked: "aws helm", named: "aws", file: extra, chosen: "aws", notice: "checksum"},
		"a broken lock file":       {command: "apply", file: lockfile.Name, content: "provider {", notice: lockfile.Name + ":1"},
		"a broken lock file, name": {command: "apply", named: "aws", file: lockfile.Name, content: "provider {", err: lockfile.Name + ":1"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("TF_CLI_CONFIG_FILE", "cli.tfrc")
			t.Setenv("TF_DATA_DIR", "")
			files := map[string]string{}
			for provider := range strings.FieldsSeq(c.locked) {
				dir := filepath.Dir(strings.Replace(extra, "helm", provider, 1))
				save(t, filepath.Join(dir, "terraform-provider-"+provider), "")
				sum, err := dirhash.HashDir(dir, "", dirhash.Hash1)
				if err != nil {
					t.Fatal(err)
				}
				files[lockfile.Name] += fmt.Sprintf("provider \"registry.terraform.io/hashicorp/%s\" {\n version = \"1.0.0\"\n hashes = [%q]\n}\n", provider, sum)
			}
			if c.file != "" {
				files[c.file] = c.content
			}
			for name, content := range files {
				save(t, name, content)
			}
			command, err := workspace.Parse([]string{"terraform", c.command})
			if err != nil {
				t.Fatal(err)
			}
			var notices, chosen []string
			cover := coverage{command: command, strict: command.Changes(), say: func(format string, args ...any) {
				notices = append(notices, fmt.Sprintf(format, args...))
			}}
			if c.named != "" {
				cover.named = []lockfile.Address{{Namespace: "hashicorp", Type: c.named}}
			}

			providers, err := cover.choose(nil)
			for _, provider := range providers {
				chosen = append(chosen, provider.Address.Type)
			}
			if got := strings.Join(chosen, " "); got != c.chosen || (err != nil) != (c.err != "") || !strings.Contains(fmt.Sprint(err), c.err) {
				t.Errorf("chose %q, with error %v", got, err)
			}
			if len(notices) != min(len(c.notice), 1) || !strings.Contains(fmt.Sprint(notices), c.notice) {
				t.Errorf("said %q", notices)
			}
		})
	}
}

func save(t *testing.T, name, content string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func TestUnsupportedSystem(t *testing.T) {
	notices := 0
	cover := coverage{strict: true, say: func(string, ...any) { notices++ }}
	if err := cover.leaveAll(supported("windows")); err != nil || notices != 1 {
		t.Errorf("with no provider named: %v, after %d notices", err, notices)
	}
	cover.named = defaultProviders()
	if err := cover.leaveAll(supported("windows")); err == nil || !strings.Contains(err.Error(), "not on windows") {
		t.Errorf("with a provider named: %v", err)
	}
}
