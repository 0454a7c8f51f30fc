package storm

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
)

type verb string

const (
	create verb = "create"
	read   verb = "read"
	update verb = "update"
	remove verb = "delete"
)

// An action is what Terraform asks of one resource.
type action struct {
	*block
	verb   verb
	inputs inputs
	// collides is set if somebody else's object is in the way.
	collides bool
}

// A step is an action and what came of it.
type step struct {
	action
	before        shape.Value
	objectsBefore []simulator.Object

	weather weather
	calls   []simulator.Call
	err     error
	// lost is set if an object is not in the state, and the error rightly says that it may exist.
	lost bool
}

func (s *step) says(text string) bool { return s.err != nil && strings.Contains(s.err.Error(), text) }

// failedToLaunch recognises the one lag that cannot be waited out, since Beanstalk cannot mend a launch.
func (s *step) failedToLaunch() bool {
	return s.verb == create && s.exists() && s.says("CREATE_FAILED")
}

// lastLookupTime is the read lag that recovery must see through after an interrupt.
const lastLookupTime = 4 * time.Second

func (w *world) check(s *step) error {
	if !s.State.IsWhollyKnown() {
		return fmt.Errorf("the state holds unknown values, so Terraform would discard it: %v", s.State)
	}
	return cmp.Or(s.checkResult(), w.checkOthers(s), w.checkStrays(s), w.checkOwn(s))
}

func (s *step) checkResult() error {
	switch {
	case s.collides && (s.err == nil || s.exists()):
		return errors.New("it adopted somebody else's object")
	case !s.weather.mild():
		return nil
	case s.collides && !s.says("import {"):
		return errors.New("the error does not say how to import the object that is in the way")
	case s.part == privateDomain && s.verb == create && s.says("may exist"):
		return nil // the search for it outlasts the budget for faults, so a further one ends the create
	case !s.collides && s.err != nil && !s.failedToLaunch():
		return errors.New("it failed, although every fault and delay fitted in its budget")
	}
	return nil
}

// checkOthers makes sure that the step neither took nor touched an object that is not its own.
func (w *world) checkOthers(s *step) error {
	now := w.sim.Census()
	for _, was := range s.objectsBefore {
		if was.Kind == s.kind && was.ID == s.before.Get("id").Text() {
			continue
		}
		is, found := object(now, was.Kind, was.ID)
		switch {
		case was.Kind == s.kind && was.ID == s.id():
			return fmt.Errorf("it adopted %s", was.ID)
		case was.Kind == simulator.KindEnvironment && s.kind != was.Kind:
			// A rollout or termination that an earlier step left under way ends in its own time.
		case !found || !reflect.DeepEqual(is, was):
			return fmt.Errorf("it changed another's object from %+v to %+v", was, is)
		}
	}
	return nil
}

// checkStrays looks for objects that no state has. It removes one that the user was warned of, as the user would.
func (w *world) checkStrays(s *step) error {
	strays := slices.DeleteFunc(w.sim.Census(), func(o simulator.Object) bool {
		_, given := object(w.given, o.Kind, o.ID)
		owns := func(b *block) bool { return b != nil && b.kind == o.Kind && b.id() == o.ID }
		return given || owns(w.twin) || slices.ContainsFunc(w.blocks, owns)
	})
	if len(strays) == 0 {
		return nil
	}
	defeated := s.weather == outage || s.weather == interrupt && w.climate.ReadLag.For > lastLookupTime
	// ImportCertificate has neither a token nor a name, so each try whose result did not show may have made one.
	single := len(strays) == 1 && !s.exists() || s.part == imported
	switch {
	case s.verb != create || !defeated || !single:
		return fmt.Errorf("orphaned or doubled, with a read lag of %s: %+v", w.climate.ReadLag.For, strays)
	case !s.says("may exist") && !s.says("sent more than once"):
		return fmt.Errorf("the error does not say that an object may exist: %+v", strays)
	}
	s.lost = true
	for _, o := range strays {
		w.sim.Remove(o.Kind, o.ID)
	}
	return nil
}

// checkOwn holds the step's state against its object.
func (w *world) checkOwn(s *step) error {
	if !s.exists() {
		if s.err == nil && (s.verb == create || s.verb == update) {
			return errors.New("it succeeded and left no state")
		}
		return nil
	}
	id := s.id()
	if s.part == validation {
		id = s.State.Get("certificate_arn").Text()
	}
	own, found := object(w.sim.Objects(s.kind), s.kind, id)
	switch {
	case !found && s.err != nil && (s.verb == remove || s.verb == read || s.says("may exist")):
		return nil // the next refresh drops it
	case !found:
		return fmt.Errorf("the state has %s, which does not exist", id)
	case s.verb == remove && s.err == nil:
		return errors.New("it succeeded and left a state")
	case s.verb == update || s.verb == create && s.err == nil:
		return s.checkValues(own)
	}
	return nil
}

// checkValues wants AWS to have all that a step which succeeded asked for, and all that a failed one claims.
func (s *step) checkValues(own simulator.Object) error {
	if certificate := cmp.Or(s.inputs.iamID, s.inputs.certificate); certificate != "" {
		if s.kind != simulator.KindDistribution {
			certificate = s.inputs.certificate
		}
		claimed := strings.Contains(s.State.String(), certificate) && !strings.Contains(s.before.String(), certificate)
		if (claimed || s.err == nil) && !slices.Contains(own.Certificates, certificate) {
			return fmt.Errorf("the state has the certificate %s, but AWS has %v", certificate, own.Certificates)
		}
	}
	tags := tagsOf(s.State)
	if s.err == nil && len(tags) > 0 && tags["Revision"] != strconv.Itoa(s.inputs.revision) {
		return fmt.Errorf("the state has the tags %v", tags)
	}
	for key, value := range tags {
		if own.Tags[key] != value && (s.err == nil || !maps.Equal(tags, tagsOf(s.before))) {
			return fmt.Errorf("the state has the tags %v, but AWS has %v", tags, own.Tags)
		}
	}
	return nil
}

func tagsOf(state shape.Value) map[string]string {
	tags := map[string]string{}
	for key, value := range state.Get("tags_all").Attrs() {
		tags[key] = value.Text()
	}
	return tags
}

func object(objects []simulator.Object, kind simulator.Kind, id string) (simulator.Object, bool) {
	if i := slices.IndexFunc(objects, func(o simulator.Object) bool { return o.Kind == kind && o.ID == id }); i >= 0 {
		return objects[i], true
	}
	return simulator.Object{}, false
}
