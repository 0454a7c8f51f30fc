// Package planned holds the changes that a run has planned, whether or not it has made them yet.
package planned

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// patience is how long after the read of a saved plan began [Changes.Address] still waits for it.
// The CLI starts each provider for its schema, which takes a large one several seconds.
const patience = 10 * time.Second

// Change is a planned create, update or delete.
type Change struct {
	Type   string
	Phase  retry.Phase
	Fields ledger.Fields // the values that the plan knows
}

// Changes are those of one run. It is safe for concurrent use.
type Changes struct {
	// Saved is set if the run applies a saved plan, whose planning the relay has not seen.
	Saved bool

	// Show, if set, returns the saved plan as the CLI's show -json prints it. It
	// is called once, when the plan is first needed.
	Show func() ([]byte, error)

	mu      sync.Mutex
	changes []Change

	once     sync.Once
	deadline time.Time
	loaded   chan struct{}
	plan     *savedPlan // nil if it could not be read
}

// Add notes a change that a provider has planned.
func (c *Changes) Add(change Change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changes = append(c.changes, change)
}

// May reports whether the run has, or may have, a change that passes the test.
// Until a saved plan has been read, it may have any.
func (c *Changes) May(test func(Change) bool) bool {
	c.mu.Lock()
	seen := slices.ContainsFunc(c.changes, test)
	c.mu.Unlock()
	if seen || !c.Saved {
		return seen
	}
	plan := c.savedPlan(false)
	return plan == nil || slices.ContainsFunc(plan.changes, test)
}

// Address returns the address of the one change in a saved plan that fits a
// resource's values, or "". For a delete, those are the prior values. It may
// wait a few seconds for the plan to be read.
func (c *Changes) Address(resourceType string, phase retry.Phase, fields ledger.Fields) string {
	if c == nil || !c.Saved {
		return ""
	}
	plan := c.savedPlan(true)
	if plan == nil {
		return ""
	}
	has := make(map[ledger.Field]bool, len(fields))
	for _, field := range fields {
		has[byAttribute(field)] = true
	}
	var address string
	for _, step := range plan.steps[action{resourceType, phase}] {
		if slices.ContainsFunc(step.fields, func(known ledger.Field) bool { return !has[byAttribute(known)] }) {
			continue
		}
		if address != "" {
			return ""
		}
		address = step.address
	}
	return address
}

// byAttribute cuts a path to its first step. Without the schema, a plan's paths
// keep the keys of nested maps, which a resource's own paths leave out.
func byAttribute(field ledger.Field) ledger.Field {
	field.Path, _, _ = strings.Cut(field.Path, ".")
	return field
}

// savedPlan starts the read if need be, and returns nil unless it has succeeded.
func (c *Changes) savedPlan(wait bool) *savedPlan {
	if c.Show == nil {
		return nil
	}
	c.once.Do(func() {
		c.loaded, c.deadline = make(chan struct{}), time.Now().Add(patience)
		go func() {
			defer close(c.loaded)
			if text, err := c.Show(); err == nil {
				c.plan = parse(text)
			}
		}()
	})
	if wait {
		select {
		case <-c.loaded:
		case <-time.After(time.Until(c.deadline)):
		}
	}
	select {
	case <-c.loaded:
		return c.plan
	default:
		return nil
	}
}
