//go:build linux || darwin

package relay_test

import (
	"os"
	"sync"
	"syscall"
	"testing"
)

// waiting starts an apply in which one create sleeps for an hour, with partial
// state, and another is in flight until finish is called.
func waiting(t *testing.T, p *project) (run *process, finish func()) {
	t.Helper()
	p.setUp(secret("sleeper", `role = "r"`), function("in_flight"))
	p.write("../fast.hcl", "min_wait = \"1h\"\nmax_wait = \"1h\"\nfamily {\n name = \"iam\"\n budget = \"2h\"\n}\n")
	release := make(chan struct{})
	finish = sync.OnceFunc(func() { close(release) })
	t.Cleanup(finish)
	p.script(map[string][]step{
		"sleeper":   {{op: "role", err: policyLag}},
		"in_flight": {{op: "Create", err: roleLag("CreateFunction"), during: func() { <-release }}},
	})
	run = p.apply().with("TMPDIR=" + p.scratch()).start()
	eventually(t, "both creates have begun", func() bool { return run.said("is waiting") && len(p.writes("in_flight")) == 1 })
	return run, finish
}

// scratch returns a temporary directory whose name is short enough for the relay's sockets.
func (p *project) scratch() string {
	if p.tmp == "" {
		var err error
		p.tmp, err = os.MkdirTemp("/tmp", "relay")
		must(p.t, err)
		p.t.Cleanup(func() { _ = os.RemoveAll(p.tmp) })
	}
	return p.tmp
}

func (p *project) noSocketLeft() {
	p.t.Helper()
	eventually(p.t, "the sockets are removed", func() bool {
		left, err := os.ReadDir(p.scratch())
		return err == nil && len(left) == 0
	})
}

func TestInterrupt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		signal syscall.Signal
		group  bool
	}{
		"a terminal's Ctrl-C":    {syscall.SIGINT, true},
		"SIGINT to the wrapper":  {syscall.SIGINT, false},
		"SIGTERM to the wrapper": {syscall.SIGTERM, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, sdk5)
			run, finish := waiting(t, p)
			target := run.cmd.Process.Pid
			if c.group {
				target = -target
			}
			must(t, syscall.Kill(target, c.signal))
			eventually(t, "the sleeper is woken and the provider is stopped", func() bool {
				return run.said("gave up") && len(p.writes("stop of in_flight")) == 1
			})
			finish()

			run.exits(1).says("Interrupt received", "cannot be assumed by Lambda", "the run was interrupted").omits("Two interrupts")
			p.wrote("sleeper", "Create role")
			p.wrote("in_flight", "Create")
			holds(t, "the partial create in state", p.state()["sleeper"].Status, "tainted")
			p.noProviderLeft()
			p.noSocketLeft()
		})
	}
}

// The wrapper gets no signal here, so only the Stop RPC can end the wait.
func TestStopRPC(t *testing.T) {
	p := newProject(t, sdk5)
	p.write("../cli", "#!/bin/sh\necho $$ > ../cli.pid\nexec '"+p.cli+"' \"$@\"\n")
	p.cli = "../cli"
	run, finish := waiting(t, p)
	p.command("sh", "-c", "kill -INT $(cat ../cli.pid)").succeeds()
	eventually(t, "the sleeper is woken", func() bool { return run.said("gave up") })
	finish()
	run.exits(1).says("the run was interrupted")
	p.wrote("in_flight", "Create")
}

func TestStopReachesAProviderThatIsBeingConfigured(t *testing.T) {
	p := newProject(t, sdk5)
	// The id has the alias configured in a process of its own, and during the apply: only then does the CLI send Stop.
	p.setUp(function("hangs"), function("other", "provider = aws.slow"),
		"provider \"aws\" {\n  alias = \"slow\"\n  region = aws_lambda_function.hangs.id\n}")
	run := p.apply().start()
	eventually(t, "the alias is being configured", func() bool { return len(p.writes("hangs")) == 2 })
	must(t, run.cmd.Process.Signal(syscall.SIGINT))
	run.exits(1).says("Interrupt received")
}

func TestKilledWrapperLeavesNoChild(t *testing.T) {
	p := newProject(t, sdk5)
	run, _ := waiting(t, p)
	must(t, run.cmd.Process.Kill())
	run.exits(-1) // returns once the CLI has closed its output too
	p.noProviderLeft()
	p.noSocketLeft()
}

func TestProviderCrashIsShown(t *testing.T) {
	p := newProject(t, framework6)
	p.setUp(secret("partial", `role = "r"`))
	p.script(map[string][]step{"partial": {{op: "role", err: policyLag}, {op: "role", err: "crash"}}})
	p.apply().exits(1).says("hashicorp/aws crashed", "panic: the test provider crashed", "goroutine ", "may have taken effect")
	holds(t, "the partial create in state", p.state()["partial"].Status, "tainted")
}
