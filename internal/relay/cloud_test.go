//go:build linux || darwin

package relay_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// fields are an object's attributes. All are strings.
type fields map[string]string

// call is what a test provider sends to the cloud.
type call struct {
	Op, Name, Value string
	Create          fields
	Region, Version string
	Process         string
}

type answer struct {
	Object fields
	Err    string
	Again  bool // the SDK sends the call once more by itself
}

// cloud is the service behind the test providers. Tests script its failures by object name.
type cloud struct {
	url string

	mu      sync.Mutex
	objects []fields
	calls   []call
	scripts map[string][]step
	started int // provider processes
	running map[string]bool
	peak    int // of those running
}

// step is what happens at the next call of an operation on an object.
type step struct {
	op     string
	err    string
	took   bool         // the call takes effect in spite of err
	again  bool         // see answer
	always bool         // the step is never used up
	then   func(fields) // changes the object behind the provider's back
	during func()       // runs before the answer, outside the lock
}

func newCloud(t *testing.T) *cloud {
	c := &cloud{scripts: map[string][]step{}, running: map[string]bool{}}
	mux := http.NewServeMux()
	mux.HandleFunc("/call", func(w http.ResponseWriter, r *http.Request) {
		var in call
		if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
			t.Error(err)
		}
		out, during := c.handle(in)
		if during != nil {
			during()
		}
		_ = json.NewEncoder(w).Encode(out)
	})
	// A provider holds this request open, which tells a live process from a zombie.
	mux.HandleFunc("/alive", func(w http.ResponseWriter, r *http.Request) {
		pid := r.FormValue("pid")
		c.locked(func() {
			c.running[pid] = true
			c.started, c.peak = c.started+1, max(c.peak, len(c.running))
		})
		defer c.locked(func() { delete(c.running, pid) })
		_, _ = io.WriteString(w, "\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	server := httptest.NewServer(mux)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	c.url = server.URL
	return c
}

func (c *cloud) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}

func (c *cloud) handle(in call) (answer, func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.calls = append(c.calls, in)
	var next step
	if i := slices.IndexFunc(c.scripts[in.Name], func(s step) bool { return s.op == in.Op }); i >= 0 {
		if next = c.scripts[in.Name][i]; !next.always {
			c.scripts[in.Name] = slices.Delete(c.scripts[in.Name], i, i+1)
		}
	}
	object := c.find(in.Name)
	if next.err == "" || next.took {
		object = c.perform(in, object)
	}
	if next.then != nil {
		next.then(object)
	}
	return answer{maps.Clone(object), next.err, next.again}, next.during
}

func (c *cloud) perform(in call, object fields) fields {
	switch {
	case in.Op == "Create":
		object = maps.Clone(in.Create)
		object["id"], object["version"], object["region"] = in.Name, in.Version, in.Region
		c.objects = append(c.objects, object)
	case object == nil:
	case in.Op == "Delete":
		object["deleted"] = "yes"
	case in.Op == "DeleteListener":
		delete(object, "listener")
	case in.Op == "Poll" && object["status"] == "":
		object["status"] = "pending"
	case in.Op == "Poll" && object["zone"] == "doomed":
		object["status"] = "failed"
	case in.Op == "Poll":
		object["status"] = "ready"
	case in.Op == "Stop":
		object["stopped"] = "yes"
	case in.Op == "Start", in.Op == "Snapshot":
		delete(object, "stopped")
		object["tally"] += "|" // of what does harm when it is done twice
	case in.Op == "role" && object["zone"] == "slow":
		delete(object, "status")
		object[in.Op] = in.Value
	case in.Op != "Get":
		object[in.Op] = in.Value
	}
	return object
}

func (c *cloud) find(name string) fields {
	for _, object := range slices.Backward(c.objects) {
		if object["name"] == name && object["deleted"] == "" {
			return object
		}
	}
	return nil
}

// script replaces all scripts, and forgets the calls and processes so far.
func (c *cloud) script(scripts map[string][]step) {
	c.locked(func() {
		c.scripts, c.calls, c.started, c.peak = map[string][]step{}, nil, 0, 0
		for name, steps := range scripts {
			c.scripts[name] = slices.Clone(steps)
		}
	})
}

func (c *cloud) object(name string) (object fields) {
	c.locked(func() { object = maps.Clone(c.find(name)) })
	return object
}

// callsOn lists the calls on an object.
func (c *cloud) callsOn(name string) (calls []call) {
	c.locked(func() {
		calls = slices.DeleteFunc(slices.Clone(c.calls), func(in call) bool { return in.Name != name })
	})
	return calls
}

// writes lists the operations on an object, but for reads.
func (c *cloud) writes(name string) (ops []string) {
	for _, in := range c.callsOn(name) {
		if in.Op != "Get" {
			ops = append(ops, in.Op)
		}
	}
	return ops
}

func (c *cloud) processes() (started, running int) {
	c.locked(func() { started, running = c.started, len(c.running) })
	return started, running
}

func awsError(operation string, status int, code, message string) string {
	return fmt.Sprintf("operation error Lambda: %s, https response error StatusCode: %d, RequestID: 1, api error %s: %s",
		operation, status, code, message)
}

// roleLag is an error that the built-in catalog waits on.
func roleLag(operation string) string {
	return awsError(operation, 400, "InvalidParameterValueException", "The role defined for the function cannot be assumed by Lambda.")
}

// policyLag is one too, for the role of a [secret].
const policyLag = "operation error Secrets Manager: PutResourcePolicy, https response error StatusCode: 400, RequestID: 1, " +
	"MalformedPolicyDocumentException: This resource policy contains an unsupported principal."

func denied(operation string) string {
	return awsError(operation, 403, "AccessDeniedException", "User is not authorized to perform this.")
}

func twice(s step) []step { return []step{s, s} }
