//go:build linux || darwin

package relay_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net/http"
	"os"
	"strconv"
	"strings"
)

// kind is an SDK and a protocol.
type kind string

const (
	sdk5       kind = "sdkv2-protocol5"
	framework5 kind = "framework-protocol5"
	framework6 kind = "framework-protocol6"
)

// The attributes of the test resources, beside id and secret. The create call
// takes the first three, of which name and zone force a new object. Each of
// the others has a call of its own, and no read returns the password.
var (
	createAttributes = []string{"name", "zone", "file"}
	updateAttributes = []string{"note", "listener", "role", "password"}
	readAttributes   = []string{"name", "zone", "note", "listener", "role"}
)

var providerName, providerVersion string

func serveProvider(k kind, name, version string) {
	providerName, providerVersion = name, version
	if os.Getenv("TEST_LOG_OFF") != "" {
		_ = errors.Join(os.Setenv("TF_LOG_SDK_PROTO", "off"), os.Setenv("TF_LOG_PROVIDER_AWS", "off"))
	}
	alive, err := http.Get(os.Getenv("TEST_CLOUD") + "/alive?pid=" + strconv.Itoa(os.Getpid()))
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		_, _ = io.Copy(io.Discard, alive.Body)
		_ = alive.Body.Close()
		os.Exit(1) // the test is over
	}()
	if k == sdk5 {
		serveSDK(name)
	} else {
		serveFramework(k, name)
	}
}

// client is what both SDKs' resources are made of.
type client struct {
	region string
	api    api
	ctx    context.Context // of the RPC, whose id the log needs
}

func (c client) in(ctx context.Context, a api) client { return client{c.region, a, ctx} }

func (c client) send(in call) (fields, error) {
	in.Region, in.Version, in.Process = c.region, providerVersion, strconv.Itoa(os.Getpid())
	body, _ := json.Marshal(in)
	answered := c.logCall(in.Op, body)
	response, err := http.Post(os.Getenv("TEST_CLOUD")+"/call", "application/json", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var out answer
	if err := json.NewDecoder(response.Body).Decode(&out); err != nil {
		return nil, err
	}
	answered(out)
	if out.Again {
		return c.send(in)
	}
	switch out.Err {
	case "":
		return out.Object, nil
	case "crash":
		panic("the test provider crashed")
	}
	return nil, errors.New(c.api.word(in, out.Err))
}

// get fails if the object is missing, as the read at the end of a change does.
func (c client) get(name string) (fields, error) {
	object, err := c.send(call{Op: "Get", Name: name})
	if object == nil && err == nil {
		err = errors.New("reading the object (" + name + "): couldn't find resource")
	}
	return object, err
}

func (c client) create(want fields) error {
	log.Printf("[INFO] the test provider is creating %s", want["name"])
	object := fields{"name": want["name"], "zone": want["zone"]}
	if want["file"] != "" {
		content, err := os.ReadFile(want["file"])
		if err != nil {
			return err
		}
		object["content"] = string(content)
	}
	_, err := c.send(call{Op: "Create", Name: want["name"], Create: object})
	if err == nil && c.api.readsBack {
		_, err = c.get(want["name"])
	}
	return err
}

// steps makes calls in turn. A poll goes on until the object is ready or has failed.
func (c client) steps(name, value string, ops ...string) error {
	for _, op := range ops {
		in := call{Op: op, Name: name, Value: value}
		object, err := c.send(in)
		for op == "Poll" && object["status"] == "pending" {
			object, err = c.send(in)
		}
		if err != nil {
			return err
		}
		if op == "Poll" && object["status"] != "ready" {
			return errors.New(c.api.word(in, "unexpected state 'failed', wanted target 'ready'"))
		}
	}
	return nil
}

func (c client) remove(name string) error {
	if err := c.steps(name, "yes", c.api.beforeDelete...); err != nil {
		return err
	}
	return c.steps(name, "", "Delete")
}

// update makes one call for each attribute that differs. Like aws_elb, it
// removes a listener before it adds the new one. Changing the note generates
// a secret, which is given out only then.
func (c client) update(have, want fields, keepSecret func(string)) error {
	isNew := have["name"] == ""
	if isNew {
		if err := c.steps(want["name"], "yes", c.api.afterCreate...); err != nil {
			return err
		}
	}
	for _, attribute := range updateAttributes {
		if have[attribute] == want[attribute] {
			continue
		}
		if attribute == "listener" && have[attribute] != "" {
			if _, err := c.send(call{Op: "DeleteListener", Name: want["name"]}); err != nil {
				return err
			}
		}
		ops := []string{attribute}
		if attribute == "role" && !isNew && c.api.aroundRole != nil {
			ops = c.api.aroundRole
		}
		if err := c.steps(want["name"], want[attribute], ops...); err != nil {
			return err
		}
		if attribute == "note" {
			keepSecret("secret for " + want[attribute])
		}
	}
	return nil
}

// errorsIn lets a script give several diagnostics at once.
func errorsIn(err error) []string {
	if err == nil {
		return nil
	}
	return strings.Split(err.Error(), " && ")
}
