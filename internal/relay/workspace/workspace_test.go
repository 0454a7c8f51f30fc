package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
)

// inside makes a directory of files the working and home directory, and parses a command line there.
func inside(t *testing.T, line string, files map[string]string) Command {
	t.Helper()
	dir := t.TempDir()
	t.Chdir(dir)
	for _, name := range []string{"TF_DATA_DIR", "TF_CLI_CONFIG_FILE", "TERRAFORM_CONFIG", "TF_FORCE_LOCAL_BACKEND", "XDG_CONFIG_HOME"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	c, err := Parse(strings.Fields(line))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestParse(t *testing.T) {
	files := map[string]string{"sub/saved": "PK\x03\x04...", "sub/vars": "a = 1"}
	for line, want := range map[string]string{
		"terraform":                                   "",
		"terraform apply":                             "changes",
		"tofu -chdir=sub destroy -auto-approve":       "changes sub",
		"terraform test":                              "changes",
		"terraform apply -help":                       "",
		"terraform plan -out apply":                   "",
		"terraform workspace select test":             "",
		"terraform -chdir=sub apply saved":            "changes saved sub",
		"terraform -chdir=sub apply -var-file vars":   "changes sub",
		"terraform --chdir=sub apply -no-color saved": "changes saved sub",
		"/opt/terraform_1.9.8 new-command":            "",
		"./tf apply":                                  "changes",
		"go test":                                     "changes unknown",
		"./terraform-deploy.sh":                       "unknown",
		"./deploy.sh":                                 "unknown",
		"aws-vault exec prod -- terraform apply":      "unknown",
	} {
		c := inside(t, line, files)
		var got []string
		for i, holds := range []bool{c.Changes(), !c.NamesCLI() && !c.LooksLikeCLI(), c.SavedPlan() != "", filepath.Base(c.Dir) == "sub"} {
			if holds {
				got = append(got, []string{"changes", "unknown", "saved", "sub"}[i])
			}
		}
		if strings.Join(got, " ") != want || c.DataDir != filepath.Join(c.Dir, ".terraform") {
			t.Errorf("%s: got %v, with data in %s", line, got, c.DataDir)
		}
	}
}

func TestCheckVersions(t *testing.T) {
	requires := func(entry string) string { return "terraform {\n required_providers {\n " + entry + "\n }\n}\n" }
	old, current := requires(`aws = { version = "~> 5.0" }`), requires(`aws = { version = "~> 6.0" }`)
	manifest := `{"Modules":[{"Key":"","Dir":"."},{"Key":"a","Dir":"a"},{"Key":"a.b","Dir":"b"},{"Key":"test.x.setup","Dir":"b"}]}`
	const modules, apply = ".terraform/modules/modules.json", "terraform apply"
	for name, c := range map[string]struct {
		line    string
		files   map[string]string
		allowed bool
	}{
		"allowed":            {apply, map[string]string{"a.tf": current}, true},
		"too new":            {apply, map[string]string{"a.tf": old}, false},
		"bare constraint":    {apply, map[string]string{"a.tf": requires(`aws = "5.0.0"`)}, false},
		"another local name": {apply, map[string]string{"a.tf": requires(`x = { source = "hashicorp/aws", version = "5.0.0", configuration_aliases = [x.y] }`)}, false},
		"another provider":   {apply, map[string]string{"a.tf": requires(`aws = { source = "fork/aws", version = "5.0.0" }`)}, true},
		"provider block":     {apply, map[string]string{"a.tf": `provider "aws" { version = 5 }`}, false},
		"JSON":               {apply, map[string]string{"a.tf.json": `{"terraform":{"required_providers":{"aws":{"version":"5.0.0"}}}}`}, false},
		"overridden":         {apply, map[string]string{"z.tf": old, "a_override.tf": current}, true},
		"not configuration":  {apply, map[string]string{".a.tf": old, "a.tf.bak": old, "a.tofu": old, "sub/a.tf": old}, true},
		"for OpenTofu":       {"tofu apply", map[string]string{"a.tofu": old}, false},
		"shadowed":           {"tofu apply", map[string]string{"a.tf": old, "a.tofu": current}, true},
		"beside a .tofu":     {"tofu apply", map[string]string{"a.tf": old, "b.tofu": ""}, false},
		"nested module":      {apply, map[string]string{modules: manifest, "m.tf": `module "a" {}`, "a/m.tf": `module "b" {}`, "b/m.tf": old}, false},
		"removed module":     {apply, map[string]string{modules: manifest, "m.tf": `module "a" {}`, "b/m.tf": old}, true},
		"a test's module":    {"terraform test", map[string]string{modules: manifest, "b/m.tf": old}, false},
		"broken files":       {apply, map[string]string{"a.tf": "terraform {", "b.tf.json": "[", modules: "{"}, true},
	} {
		locked := lockfile.Provider{
			Address: lockfile.Address{Host: "registry.terraform.io", Namespace: "hashicorp", Type: "aws"},
			Version: version.Must(version.NewSemver("6.1.0")),
		}
		if err := inside(t, c.line, c.files).CheckVersions([]lockfile.Provider{locked}); (err == nil) != c.allowed {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestRemote(t *testing.T) {
	for block, want := range map[string]bool{`cloud {}`: true, `backend "remote" {}`: true, `backend "s3" {}`: false} {
		if got := inside(t, "terraform apply", map[string]string{"a.tf": "terraform {\n" + block + "\n}"}).Remote(); got != want {
			t.Errorf("%s: got %v", block, got)
		}
	}
}

func TestOverrides(t *testing.T) {
	const hcl = `provider_installation {
  dev_overrides {
    "hashicorp/aws" = "/home/a//b" # "commented/out" = "/x"
    /* "also/out" = "/x" } */
    "example.com/a/b" = "C:\\{x}"
  }
  filesystem_mirror {
    path    = "/m"
    include = ["a/b"]
  }
  direct {}
}
credentials "example.com" { token = "x" }`
	for name, c := range map[string]struct{ program, file, content, want string }{
		"main file":     {"terraform", ".terraformrc", hcl, "[example.com/a/b hashicorp/aws]"},
		"directory":     {"terraform", ".terraform.d/a.tfrc.json", `{"provider_installation":{"dev_overrides":{"a/b":"/x"}}}`, "[a/b]"},
		"JSON lists":    {"terraform", ".terraformrc", `{"provider_installation":[{"dev_overrides":[{"a/b":"/x"}],"direct":[{}]}]}`, "[a/b]"},
		"JSON, mixed":   {"terraform", ".terraformrc", `{"provider_installation":{"direct":{},"dev_overrides":{"a/b":"/x"},"network_mirror":{"url":"u"}}}`, "[a/b]"},
		"with equals":   {"terraform", ".terraformrc", "provider_installation { dev_overrides = { aws = <<E\n/x\nE\n} }", "[hashicorp/aws]"},
		"two blocks":    {"terraform", ".terraformrc", `provider_installation { dev_overrides { "a/b" = "/x" } dev_overrides { "c/d" = "/x" } }`, "[a/b c/d]"},
		"broken":        {"terraform", ".terraformrc", `provider_installation { dev_overrides {`, "[]"},
		"OpenTofu's":    {"tofu", ".tofurc", hcl, "[example.com/a/b hashicorp/aws]"},
		"the other CLI": {"terraform", ".tofurc", hcl, "[]"},
		"commented out": {"terraform", ".terraformrc", "# dev_overrides {\n#  \"a/b\" = \"/x\"\n# }", "[]"},
	} {
		var got []lockfile.Address
		for _, override := range inside(t, c.program+" apply", map[string]string{c.file: c.content}).Overrides() {
			got = append(got, override.Address)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
