//go:build linux || darwin

package relay_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// subject is a change of many steps. Its calls are those of a run with no fault.
// A + marks one whose failure exec must get over, if it is known to have changed nothing.
type subject struct {
	name, resourceType string
	before, after      string // arguments; "" for an object that does not exist
	calls              string
	doomed             bool // it fails even with no fault
}

func subjects() []subject {
	const (
		old, changed = "note = \"old\"\nrole = \"old\"\n", "note = \"new\"\nrole = \"new\"\n"
		slow         = "zone = \"slow\"\n"
		unlogged     = "provider = aws.unlogged\n"
	)
	return []subject{
		// No read shows Harden, whether the instance is stopped, a password or a status.
		{name: "group_create", resourceType: "aws_security_group", after: changed, calls: "Create+ Poll Poll Harden note+ role+ Get+"},
		{name: "group_update", resourceType: "aws_security_group", before: old, after: changed, calls: "note+ role Get+"},
		{
			name: "instance_update", resourceType: "aws_instance", before: old + `password = "old"`, after: changed + `password = "new"`,
			calls: "note+ Stop+ role+ Start+ password Get",
		},
		{name: "database_create", resourceType: "aws_db_instance", after: `note = "new"`, calls: "Create+ Poll Poll note Get+"},
		{name: "database_doomed", resourceType: "aws_db_instance", after: `zone = "doomed"`, calls: "Create Poll Poll", doomed: true},
		{name: "database_update", resourceType: "aws_db_instance", before: slow + `role = "old"`, after: slow + `role = "new"`, calls: "role+ Poll Poll Get+"},
		{name: "database_delete", resourceType: "aws_db_instance", before: old, calls: "Unlock+ Snapshot+ Delete"},

		// Without a record, only the user's rule vouches for a create.
		{name: "unlogged_create", resourceType: "aws_security_group", after: unlogged + `note = "new"`, calls: "Create+ Poll Poll Harden note Get"},
		{name: "widget_create", resourceType: "other_widget", after: `note = "new"`, calls: "Create+ Get note Get"},
		{name: "widget_update", resourceType: "other_widget", before: old, after: changed, calls: "note role Get"},
	}
}

func (s subject) hasRecord() bool {
	return !strings.HasPrefix(s.name, "unlogged") && s.resourceType != "other_widget"
}

// fault is what befalls one call.
type fault struct {
	steps   []step
	harmful bool // nobody can know that it changed nothing
}

func (s subject) faults(op string) map[string]fault {
	answer := func(status int, code, message string) string {
		return fmt.Sprintf("status %d: %s: %s", status, code, message)
	}
	lost := `Post "https://cloud.invalid/": read tcp 10.0.0.1:1->10.0.0.2:443: read: connection reset by peer`
	if a := apis[strings.TrimPrefix(s.resourceType, "aws")]; a.service != "" {
		lead := fmt.Sprintf("operation error %s: %s, https response error StatusCode: ", a.service, a.operations[op])
		answer = func(status int, code, message string) string {
			return fmt.Sprintf("%s%d, RequestID: 1, api error %s: %s", lead, status, code, message)
		}
		lost = lead + "0, RequestID: , request send failed, " + lost
	}
	throttled, broke := answer(429, "ThrottlingException", "Rate exceeded"), answer(500, "InternalFailure", "Internal server error")
	reads := op == "Get" || op == "Poll"
	faults := map[string]fault{
		"refused":   {steps: []step{{err: answer(409, "Conflict", "The parent is not ready yet.")}}},
		"throttled": {steps: []step{{err: throttled}}},
		"broke":     {steps: []step{{err: broke}}, harmful: !reads},
		"lost":      {steps: []step{{err: lost, took: true}}, harmful: !reads},
	}
	if reads {
		faults["missing"] = fault{steps: []step{{err: "couldn't find resource"}}}
		return faults
	}
	faults["broke_late"] = fault{steps: []step{{err: broke, took: true}}, harmful: true}
	faults["lost_then_throttled"] = fault{steps: []step{{err: lost, took: true, again: true}, {err: throttled}}, harmful: true}
	return faults
}

// trial is a copy of a subject with one fault, or with none.
type trial struct {
	subject
	script  []step
	rescued bool
}

func trials(subjects []subject) map[string]trial {
	all := map[string]trial{}
	for _, s := range subjects {
		all[s.name] = trial{subject: s, rescued: !s.doomed}
		var earlier []step
		for i, word := range strings.Fields(s.calls) {
			op, marked := strings.CutSuffix(word, "+")
			for kind, f := range s.faults(op) {
				script := slices.Clone(earlier)
				for _, next := range f.steps {
					next.op = op
					script = append(script, next)
				}
				all[fmt.Sprint(s.name, "_", i, "_", op, "_", kind)] = trial{s, script, marked && !f.harmful && (s.hasRecord() || kind == "refused")}
			}
			earlier = append(earlier, step{op: op})
		}
	}
	return all
}

// TestEveryFaultAtEveryCall holds exec to its promise: a change that succeeds
// leaves what a run with no fault would have left, and one that fails doubles nothing.
func TestEveryFaultAtEveryCall(t *testing.T) {
	t.Parallel()
	// The SDKs differ only in what a failed change returns, so the second needs fewer subjects.
	few := slices.DeleteFunc(subjects(), func(s subject) bool {
		return !slices.Contains([]string{"group_create", "instance_update", "widget_create"}, s.name)
	})
	for k, subjects := range map[kind][]subject{sdk5: subjects(), framework5: few} {
		t.Run(string(k), func(t *testing.T) {
			p, all := newProject(t, k), trials(subjects)
			run := p.applyTrials(all)
			state, completed := p.state(), map[string]bool{}
			for _, m := range regexp.MustCompile(`\.(\w+): \w+ complete after`).FindAllStringSubmatch(run.stdout.String(), -1) {
				completed[m[1]] = true
			}

			for name, c := range all {
				var calls []string
				for _, in := range p.callsOn(name) {
					calls = append(calls, in.Op)
				}
				got, want := p.everMade(name), p.everMade(c.name)
				problem := ""
				switch {
				case name == c.name && strings.Join(calls, " ") != strings.ReplaceAll(c.calls, "+", ""):
					problem = "the calls are not those listed"
				case len(p.unplayed(name)) > 0:
					problem = "the fault never struck"
				case len(got) > 1 || len(got) == 1 && len(got[0]["tally"]) > len(want[0]["tally"]):
					problem = "something was done twice"
				case c.doomed && completed[name]:
					problem = "a change that fails has succeeded"
				case c.rescued && !completed[name]:
					problem = "it was not rescued"
				case !completed[name] && c.before != "" && state[name].Attributes == nil:
					problem = "the state has lost the object"
				case !completed[name]:
				case !reflect.DeepEqual(got, want):
					problem = "it succeeded, but the cloud differs"
				case !reflect.DeepEqual(nameless(state[name]), nameless(state[c.name])):
					problem = fmt.Sprintf("it succeeded, but the state is %v and not %v", state[name], state[c.name])
				}
				if problem != "" {
					t.Errorf("%s: %s\ncalls %v\ncloud %v\nclean %v", name, problem, calls, got, want)
				}
			}
			t.Logf("%d of %d changes succeeded", len(completed), len(all))
		})
	}
}

// applyTrials makes the objects that are to be updated or deleted, and then applies every trial at once.
func (p *project) applyTrials(all map[string]trial) *process {
	scripts := map[string][]step{}
	// Each has a file of its own, since the CLI parses the whole file again for every error.
	declareAll := func(arguments func(trial) string) {
		for name, c := range all {
			block := ""
			if arguments(c) != "" {
				block = declare(c.resourceType, name, arguments(c))
			}
			p.write(name+".tf", block)
		}
	}

	// The first changes of one type are held until 30 are in flight, so that their log lines mix.
	var inFlight sync.WaitGroup
	crowd, held := make(chan struct{}), 0
	for name, c := range all {
		if scripts[name] = slices.Clone(c.script); c.name == "group_create" && c.script != nil && held < 30 {
			held++
			inFlight.Add(1)
			scripts[name][0].during = func() {
				inFlight.Done()
				select {
				case <-crowd:
				case <-time.After(time.Minute):
					p.t.Error("30 creates of one type were never in flight together")
				}
			}
		}
	}
	holds(p.t, "creates held", held, 30)
	go func() { inFlight.Wait(); close(crowd) }()

	p.write("versions.tf", requiringBoth)
	p.keepStateRemotely()
	p.write("../fast.hcl", "min_wait = \"10ms\"\nmax_wait = \"20ms\"\nrule {\n name = \"parent\"\n message = \"not ready yet\"\n budget = \"1m\"\n}\n")
	declareAll(func(c trial) string { return c.before })
	p.setUp("provider \"aws\" {\n  alias = \"unlogged\"\n  region = \"unlogged\"\n}\n")
	p.direct("apply", "-auto-approve", "-parallelism=60").succeeds()
	declareAll(func(c trial) string { return c.after })
	p.script(scripts)
	return p.wrappingBoth("apply", "-auto-approve", "-refresh=false", "-parallelism=60").exits(1).omits("inconsistent", "invalid object", "private data", "panic")
}

// keepStateRemotely saves time: the local backend writes the whole state out after each change.
func (p *project) keepStateRemotely() {
	file := filepath.Join(p.dir, "terraform.tfstate")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			http.ServeFile(w, r, file)
			return
		}
		state, err := io.ReadAll(r.Body)
		if err = errors.Join(err, os.WriteFile(file, state, 0o600)); err != nil {
			p.t.Error(err)
		}
	}))
	p.t.Cleanup(server.Close)
	p.write("backend.tf", fmt.Sprintf("terraform {\n  backend \"http\" { address = %q }\n}\n", server.URL))
}

// everMade lists the objects of a name, deleted or not, without that name.
func (c *cloud) everMade(name string) (objects []fields) {
	c.locked(func() {
		for _, object := range c.objects {
			if object["name"] == name {
				object = maps.Clone(object)
				delete(object, "name")
				delete(object, "id")
				objects = append(objects, object)
			}
		}
	})
	return objects
}

func (c *cloud) unplayed(name string) (steps []step) {
	c.locked(func() { steps = c.scripts[name] })
	return steps
}

func nameless(i instance) instance {
	i.Attributes = maps.Clone(i.Attributes)
	delete(i.Attributes, "name")
	delete(i.Attributes, "id")
	return i
}
