//go:build linux || darwin

package relay_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// refuses checks that the wrapper stops before it has started a provider or the CLI.
func (p *project) refuses(run *process, phrases ...string) {
	p.t.Helper()
	p.script(nil)
	run.exits(1).says(phrases...)
	started, _ := p.processes()
	holds(p.t, "providers started", started, 0)
	holds(p.t, "the CLI's output", run.stdout.String(), "")
}

// applyNamed is an apply for which hashicorp/aws must be relayed.
func (p *project) applyNamed() *process {
	return p.command(p.self, "exec", "--provider", "hashicorp/aws", "--", p.cli, "apply", "-auto-approve")
}

func TestLockedVersion(t *testing.T) {
	p := newProject(t, framework6)
	p.write("main.tf", function("it")+`module "child" { source = "./child" }`)
	p.write("child/main.tf", "")
	p.write("versions.tf", requiring("2.0.0"))
	p.direct("init").succeeds()
	p.write("versions.tf", requiring("1.0.0"))
	p.refuses(p.applyNamed(), `hashicorp/aws 2.0.0, but`, `versions.tf requires version "1.0.0"`)

	// Under reattachment, init would neither install nor lock.
	p.wrapped("init", "-upgrade").succeeds()
	lock := p.read(".terraform.lock.hcl")
	holds(t, "init under exec locked the version and its checksum", strings.Contains(lock, `"1.0.0"`) && strings.Contains(lock, "h1:"), true)
	p.write("versions.tf", requiring(">= 1"))

	p.write("child/main.tf", requiring("~> 2"))
	p.refuses(p.applyNamed(), `child/main.tf requires version "~> 2"`)
	p.write("child/main.tf", "")

	p.apply().succeeds()
	holds(t, "the version that ran, with a newer one installed", p.object("it")["version"], "1.0.0")

	packages, _ := filepath.Glob(filepath.Join(p.dir, ".terraform/providers/*/hashicorp/aws/1.0.0", platform))
	must(t, os.WriteFile(filepath.Join(packages[0], "extra"), nil, 0o644))
	p.refuses(p.applyNamed(), "does not match any h1: checksum")
	p.apply().exits(1).says("is left to the CLI", "checksums recorded in the dependency lock file")
	must(t, os.RemoveAll(packages[0]))
	p.refuses(p.applyNamed(), "is not installed", "run init")
}

func TestSavedPlans(t *testing.T) {
	p := newProject(t, sdk5)
	p.setUp(function("it", `role = "a"`))
	p.wrapped("plan", "-out=create.plan", "-detailed-exitcode").exits(2)
	p.direct("apply", "create.plan").succeeds()

	p.write("main.tf", function("it", `role = "b"`, `password = "new"`))
	p.direct("plan", "-out=update.plan").succeeds()
	lock := p.read(".terraform.lock.hcl")
	p.write("versions.tf", requiring("2.0.0"))
	p.direct("init", "-upgrade").succeeds()
	p.script(nil)
	p.wrapped("apply", "update.plan").exits(1).says("Inconsistent dependency lock file")
	p.wrote("it", "")

	// The plan holds its own configuration, so what versions.tf now says does not matter.
	p.write(".terraform.lock.hcl", lock)
	p.script(map[string][]step{"it": {{op: "role", err: roleLag("UpdateFunctionConfiguration")}}})
	p.wrapped("apply", "update.plan").succeeds()
	p.wrote("it", "role role password")
}

func TestWhereItCannotWork(t *testing.T) {
	p := newProject(t, framework6)
	p.setUp(function("it"))

	p.write("../dev.tfrc", "provider_installation {\n  dev_overrides {\n    \"hashicorp/aws\" = \"/nowhere\"\n  }\n  direct {}\n}\n")
	p.refuses(p.applyNamed().with("TF_CLI_CONFIG_FILE=../dev.tfrc"), "dev_overrides in ../dev.tfrc replaces provider hashicorp/aws")

	p.wrapped("plan").with("TF_CLI_CONFIG_FILE=../dev.tfrc").exits(1).says("is left to the CLI", "Provider development overrides are in effect")

	// The CLI stops at the backend that has not been initialised, before it contacts any host.
	p.write("cloud.tf", "terraform {\n  backend \"remote\" {}\n}\n")
	run := p.apply().exits(1)
	if first, _, _ := strings.Cut(run.stderr.String(), "\n"); !strings.Contains(first, "With remote execution nothing will be retried") {
		t.Errorf("the first line is %q", first)
	}
}

func TestBadInput(t *testing.T) {
	p := newProject(t, framework6)
	p.command(p.self, "exec").exits(2).says("exec needs a command")
	p.command(p.self, "exec", "--provider", "a/b/c/d", "--", p.cli, "apply").exits(2).says(`"a/b/c/d" is not a provider address`)
	p.refuses(p.command(p.self, "exec", "--", "no-such-cli", "apply"), "no-such-cli")
	p.refuses(p.command(p.self, "exec", "--rules", "missing.hcl", "--", p.cli, "apply"), "missing.hcl")
	p.refuses(p.command(p.self, "exec", "--report", "no/such/dir", "--", p.cli, "apply"), "opening the report")
	p.refuses(p.apply().with("TF_REATTACH_PROVIDERS={"), "TF_REATTACH_PROVIDERS is not valid")
	p.write(".terraform.lock.hcl", "provider {")
	p.refuses(p.applyNamed(), ".terraform.lock.hcl:1")
	p.wrapped("plan").exits(1).says("nothing will be retried", "Error:")
}

func TestAProviderThatFailsToStartIsLeftToTheCLI(t *testing.T) {
	p := newProject(t, sdk5)
	for _, host := range []string{"registry.terraform.io", "registry.opentofu.org"} {
		// It fails only for the relay, which gives its providers no relay's address.
		p.write(filepath.Join("../mirror", host, "hashicorp/helm/1.0.0", platform, "terraform-provider-helm_v1.0.0"),
			"#!/bin/sh\n[ -n \"$TF_REATTACH_PROVIDERS\" ] && exec '"+p.self+"' provider "+string(sdk5)+" helm 1.0.0\n")
	}
	p.setUp(function("it"), `provider "helm" {}`)
	p.command(p.self, "exec", "--provider", "helm", "--", p.cli, "apply", "-auto-approve").exits(1).says("starting provider")
	p.script(lagging("it"))
	run := p.apply().succeeds().says("hashicorp/helm is left to the CLI")
	holds(t, "notices", strings.Count(run.output(), "helm"), 2) // one line, which names it twice
	p.wrote("it", "Create Create")
}
