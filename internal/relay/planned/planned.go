// Package planned holds the changes that a run has planned, whether or not it has made them yet.
package planned

import (
	"slices"
	"sync"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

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

	mu      sync.Mutex
	changes []Change
}

// Add notes a change that a provider has planned.
func (c *Changes) Add(change Change) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changes = append(c.changes, change)
}

// May reports whether the run has, or may have, a change that passes the test.
func (c *Changes) May(test func(Change) bool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.Saved || slices.ContainsFunc(c.changes, test)
}
