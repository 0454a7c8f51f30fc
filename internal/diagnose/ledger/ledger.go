// Package ledger remembers what a run has created, deleted and granted, and says
// whether an error is about any of it.
//
// It knows no cloud. It goes by the words of resource types and attribute names,
// and keeps only the values by which objects are found.
package ledger

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// window is how long before a change began another counts as just done. It
// covers the slowest propagation that the clouds document.
const window = 10 * time.Minute

// Entry is one change of the run.
type Entry struct {
	Type  string
	Name  string // the most readable of its identifiers
	Phase retry.Phase
	At    time.Time // zero for a change that was read from a log

	kind   kind
	hasARN bool
}

// String says what happened, as in "role shop-task was created 3s ago".
func (e *Entry) String() string {
	text := strings.TrimSpace(e.kind.spoken()+" "+e.Name) + " was " + e.Phase.String() + "d"
	switch {
	case e.At.IsZero():
		return text + " in this run"
	case time.Since(e.At) < time.Second:
		return text + " under 1s ago"
	}
	return fmt.Sprintf("%s %s ago", text, time.Since(e.At).Round(time.Second))
}

// relation is what a value is to an entry.
type relation uint8

const (
	made      relation = iota // it identifies a new object
	deleted                   // it identifies a deleted object
	held                      // a deleted object referred to it
	grantee                   // it is a principal that was given something
	governed                  // its policy or access settings changed
	described                 // it is a trait of a new object, such as a tag
	madeKind                  // it is the last word of a new object's kind
)

type key struct {
	relation relation
	value    string
}

// Ledger holds the changes of one run. The zero value is empty, and it is safe
// for concurrent use.
type Ledger struct {
	mu sync.RWMutex

	// entries has only the latest entry of each kind under a key, so that a lookup
	// takes no longer as the run goes on.
	entries map[key][]*Entry
}

// Change is a create, update or delete that succeeded.
type Change struct {
	Type          string
	Phase         retry.Phase
	Before, After Fields
	At            time.Time

	// Planned has the values that the plan knew. A policy that the service filled in grants nothing new.
	Planned Fields
}

// Add enters a change.
func (l *Ledger) Add(c Change) {
	object := c.After
	if c.Phase == retry.Delete {
		object = c.Before
	}
	k := kindOf(c.Type, object)
	ids := object.identifiers(k)
	e := &Entry{Type: c.Type, Name: object.Name(c.Type), Phase: c.Phase, At: c.At, kind: k, hasARN: slices.ContainsFunc(ids, isARN)}

	l.mu.Lock()
	defer l.mu.Unlock()
	if c.Phase == retry.Delete {
		l.index(e, deleted, ids...)
		l.index(e, held, object.references()...)
		if k.blocksAccess() {
			l.index(e, governed, ids...)
		}
		return
	}
	old := c.Before.identifiers(k)
	l.index(e, made, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return slices.Contains(old, id) })...)
	had := c.Before.traits()
	l.index(e, described, slices.DeleteFunc(c.After.traits(), func(trait string) bool { return slices.Contains(had, trait) })...)
	l.index(e, madeKind, k.noun())
	principals, objects := grants(k, ids, c)
	l.index(e, grantee, principals...)
	l.index(e, governed, objects...)
}

func (l *Ledger) index(e *Entry, r relation, values ...string) {
	if l.entries == nil {
		l.entries = map[key][]*Entry{}
	}
	for _, value := range values {
		k := key{r, value}
		others := slices.DeleteFunc(l.entries[k], func(other *Entry) bool { return other.kind == e.kind })
		l.entries[k] = append(others, e)
	}
}

// View is the ledger as one failed change or read sees it.
type View struct {
	ledger *Ledger
	own    Fields
	after  time.Time

	// Guess takes the resource to refer to any new object of a kind that its error
	// speaks of. It is for a log, which does not give a resource's values.
	Guess bool
}

// For returns the view of a resource or data source that has these values, and
// whose change or read began then. A nil ledger has an empty view.
func (l *Ledger) For(own Fields, began time.Time) View {
	return View{ledger: l, own: own, after: began.Add(-window)}
}

// find returns the latest entry under a key that is recent and passes the test, if there is one.
func (v View) find(r relation, value string, test func(*Entry) bool) *Entry {
	if v.ledger == nil {
		return nil
	}
	v.ledger.mu.RLock()
	defer v.ledger.mu.RUnlock()
	for _, e := range slices.Backward(v.ledger.entries[key{r, value}]) {
		if (e.At.IsZero() || e.At.After(v.after)) && (test == nil || test(e)) {
			return e
		}
	}
	return nil
}
