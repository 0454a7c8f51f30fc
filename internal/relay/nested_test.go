//go:build linux || darwin

package relay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

// nesting is a project whose apply runs a command with local-exec.
func nesting(t *testing.T, inner string) (p *project, nest func(command string) *process) {
	t.Helper()
	p = newProject(t, framework6)
	p.onPath()
	p.setUp(function("outer"))
	p.write("inner/main.tf", inner)
	return p, func(command string) *process {
		p.write("nested.tf", fmt.Sprintf("resource \"terraform_data\" \"nested\" {\n  triggers_replace = timestamp()\n"+
			"  provisioner \"local-exec\" { command = %q }\n}\n", command))
		must(t, os.RemoveAll(filepath.Join(p.dir, "inner/terraform.tfstate")))
		p.locked(func() { p.objects = slices.DeleteFunc(p.objects, func(o fields) bool { return o["name"] == "inner" }) })
		p.script(lagging("inner"))
		return p.apply()
	}
}

func linuxOnly(t *testing.T) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux shows a process's directory and environment")
	}
}

func TestNestedRuns(t *testing.T) {
	p, nest := nesting(t, requiring("2.0.0")+function("inner"))
	commands := []string{
		"cd inner && terraform init && terraform apply -auto-approve",
		"terraform-provider-settle exec --rules ../fast.hcl -- " + p.cli + " -chdir=inner apply -auto-approve",
	}
	if runtime.GOOS == "linux" {
		commands = append(commands, p.cli+" -chdir=inner apply -auto-approve")
	}
	for _, command := range commands {
		nest(command).succeeds()
		p.wrote("inner", "Create Create")
		holds(t, "the versions after "+command, p.object("outer")["version"]+" "+p.object("inner")["version"], reviewed+" 2.0.0")
	}
	p.noProviderLeft()
	p.noSocketLeft()
}

// Such an init takes the provider to be attached, and installs none.
func TestANestedInitThatPassesTheShimsBy(t *testing.T) {
	linuxOnly(t)
	p, nest := nesting(t, requiring(">= 1")+function("inner"))
	command := "cd inner && " + p.cli + " init && " + p.cli + " apply -auto-approve"
	nest(command).succeeds()
	holds(t, "the version", p.object("inner")["version"], reviewed)

	p.write("inner/main.tf", requiring("2.0.0")+function("inner"))
	nest(command).exits(1).says("TF_REATTACH_PROVIDERS")
	p.wrote("inner", "")
}

// A version manager can set the credentials too, and the provider must get those.
func TestTheProviderHasTheEnvironmentOfTheCLI(t *testing.T) {
	linuxOnly(t)
	p := newProject(t, sdk5)
	p.setUp(function("it"))
	other := newCloud(t)
	other.script(lagging("it"))
	p.write("../terraform", "#!/bin/sh\nTEST_CLOUD="+other.url+" exec '"+p.cli+"' \"$@\"\n")
	p.cli = "../terraform"
	p.apply().succeeds()
	p.wrote("it", "")
	holds(t, "calls to the cloud that the script chose", len(other.writes("it")), 2)
}
