//go:build linux || darwin

package relay_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func (c *cloud) isRunning(process string) (running bool) {
	c.locked(func() { running = c.running[process] })
	return running
}

func TestEachWalkOfEachConfigurationHasItsOwnProcess(t *testing.T) {
	p := newProject(t, framework6)
	regions := map[string]string{"a": "east", "b": "west", "twin": "east"}
	configure := func(role string) {
		var config []string
		for alias, region := range regions {
			config = append(config, fmt.Sprintf("provider \"aws\" {\n  alias = %q\n  region = %q\n}", alias, region), function(alias, "provider = aws."+alias, role))
		}
		p.write("main.tf", strings.Join(config, "\n"))
	}
	configure(`role = "old"`)
	p.direct("init").succeeds()
	p.direct("apply", "-auto-approve").succeeds()

	// The first call on each object is the plan's refresh.
	scripts := map[string][]step{}
	for alias := range regions {
		scripts[alias] = []step{{op: "role", during: func() {
			for deadline := time.Now().Add(30 * time.Second); p.isRunning(p.callsOn(alias)[0].Process); time.Sleep(10 * time.Millisecond) {
				if time.Now().After(deadline) {
					t.Errorf("the plan's process for %s lives on during the apply", alias)
					return
				}
			}
		}}}
	}
	configure(`role = "new"`)
	p.script(scripts)
	p.apply().succeeds()

	processes := map[string]bool{}
	for alias, region := range regions {
		p.wrote(alias, "role")
		for _, in := range p.callsOn(alias) {
			holds(t, "the region of "+alias, in.Region, region)
			processes[in.Process] = true
		}
	}
	holds(t, "processes that made calls", len(processes), 2*len(regions))
	if started, _ := p.processes(); started > len(processes)+1 {
		t.Errorf("%d processes were started", started)
	}
	p.noProviderLeft()
}

func TestTerraformTestKeepsFewProcesses(t *testing.T) {
	const runs, few = 4, 4
	p := newProject(t, framework5)
	var file strings.Builder
	for i := range runs {
		fmt.Fprintf(&file, "run \"r%d\" {\n  variables { region = \"region-%d\" }\n}\n", i, i)
	}
	p.write("it.tftest.hcl", file.String())
	p.setUp(`variable "region" {}`, `provider "aws" { region = var.region }`, function("it", "role = var.region"))
	p.script(map[string][]step{"it": {{op: "Create", err: roleLag("CreateFunction")}}})
	p.wrapped("test").succeeds().says(fmt.Sprint(runs, " passed"))
	p.wrote("it", "Create Create "+strings.Repeat("role ", runs)+"Delete")
	p.locked(func() {
		if t.Logf("%d processes were started, and at most %d ran at once", p.started, p.peak); p.peak > few {
			t.Fail()
		}
	})
	p.noProviderLeft()
}
