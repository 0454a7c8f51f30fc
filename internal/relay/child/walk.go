package child

import (
	"slices"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// The CLI opens a connection for each provider configuration in each of its walks,
// and closes none. The end of a walk shows only in the calls of the next one. If
// that sign misleads, as with parallel test runs, the instance starts a new process.

// walk is what an instance's calls show it to be for.
type walk uint8

const (
	unknownWalk walk = iota
	validateWalk
	planWalk
	applyWalk
)

// idleLimit ends a plan's process that no later walk does, as at the approval prompt.
const idleLimit = time.Minute

// Hold keeps the instance's process while the CLI waits for an RPC, and retires
// those that the RPC shows to be left over from an earlier walk.
func (i *Instance) Hold(rpc wire.RPC) (release func()) {
	p := i.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	i.holds++
	switch rpc {
	case wire.Apply:
		i.walk = applyWalk
		p.retireEarlier(applyWalk, i.opened, i.Key)
	case wire.Read, wire.Import:
		i.walk = max(i.walk, planWalk)
		p.retireEarlier(i.walk, i.opened, i.Key)
	case wire.Plan:
		i.walk = max(i.walk, planWalk) // an apply plans too, just before it applies
	case wire.OpenEphemeral:
		i.holds++ // what it opened, such as a tunnel, lives in the process
	case wire.CloseEphemeral:
		i.holds = max(i.holds-1, 1)
	default:
	}
	return i.release
}

func (i *Instance) release() {
	i.pool.mu.Lock()
	defer i.pool.mu.Unlock()
	now := time.Now()
	if i.holds, i.lastUsed = i.holds-1, now; i.holds > 0 || i.walk != planWalk {
		return
	}
	time.AfterFunc(idleLimit, func() {
		i.pool.mu.Lock()
		defer i.pool.mu.Unlock()
		if i.holds == 0 && i.lastUsed.Equal(now) {
			i.retire()
		}
	})
}

// Validating says that the CLI has begun a run anew, as each run of a test does.
func (p *Pool) Validating() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.retireEarlier(validateWalk, time.Now(), "")
}

// retireEarlier retires the instances that have been idle since before a walk of another kind began.
func (p *Pool) retireEarlier(current walk, began time.Time, key string) {
	for _, other := range slices.Clone(p.instances) {
		differs := other.walk != current && (other.walk != unknownWalk || current == validateWalk || other.Key == key)
		if differs && other.holds == 0 && other.lastUsed.Before(began) {
			other.retire()
		}
	}
}

// retire needs pool.mu.
func (i *Instance) retire() {
	if i.process != nil {
		i.process.retire()
		i.process = nil
		i.pool.instances = slices.DeleteFunc(i.pool.instances, func(other *Instance) bool { return other == i })
	}
}
