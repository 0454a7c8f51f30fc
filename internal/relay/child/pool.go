package child

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// Pool holds the processes of one provider: one for each [Instance], and at most
// one that has no configuration yet.
type Pool struct {
	spec     Spec
	protocol wire.Protocol

	schemaMu sync.Mutex
	schema   *wire.Schemas
	blocks   map[schema.Type]schema.Block

	spareMu sync.Mutex
	spare   *Process
	claimed bool

	mu        sync.Mutex
	started   []*Process
	instances []*Instance // that have a process
	closed    bool
}

// Start starts the provider's first process, and so learns its protocol.
func Start(spec Spec) (*Pool, error) {
	first, err := start(spec)
	if err != nil {
		return nil, err
	}
	return &Pool{spec: spec, protocol: first.protocol, spare: first, started: []*Process{first}, blocks: map[schema.Type]schema.Block{}}, nil
}

// Address returns the provider's source address.
func (p *Pool) Address() string { return p.spec.Address }

// Protocol returns the version that the provider speaks.
func (p *Pool) Protocol() wire.Protocol { return p.protocol }

// Schema returns the provider's response to [wire.GetSchema], asking for it once.
func (p *Pool) Schema(ctx context.Context) (_ *wire.Schemas, err error) {
	p.schemaMu.Lock()
	defer p.schemaMu.Unlock()
	if p.schema != nil {
		return p.schema, nil
	}
	process := p.running()
	if process == nil {
		return nil, errors.New("provider " + p.spec.Address + " has exited")
	}
	defer process.Release()
	p.schema, err = process.schemas(ctx)
	return p.schema, err
}

func (p *Pool) block(ctx context.Context, t schema.Type) (schema.Block, error) {
	all, err := p.Schema(ctx)
	if err != nil {
		return nil, err
	}
	p.schemaMu.Lock()
	defer p.schemaMu.Unlock()
	if block, ok := p.blocks[t]; ok {
		return block, nil
	}
	response, err := all.About(t.Name)
	if err != nil {
		return nil, err
	}
	block, err := schema.Find(response, p.protocol, t)
	if err == nil {
		p.blocks[t] = block
	}
	return block, err
}

// Any returns a process for a call that does not depend on configuration.
func (p *Pool) Any(ctx context.Context) (*Process, error) {
	if process := p.running(); process != nil {
		return process, nil
	}
	return p.Unconfigured(ctx)
}

func (p *Pool) running() *Process {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, process := range p.started {
		if process.take() {
			return process
		}
	}
	return nil
}

// Unconfigured returns a process that has no configuration.
func (p *Pool) Unconfigured(ctx context.Context) (_ *Process, err error) {
	p.spareMu.Lock()
	defer p.spareMu.Unlock()
	if !p.spare.take() {
		p.spare, err = p.another(ctx)
	}
	return p.spare, err
}

// claim takes the unconfigured process out of the pool, or starts one.
func (p *Pool) claim(ctx context.Context) (*Process, error) {
	p.spareMu.Lock()
	spare, first := p.spare, !p.claimed
	p.spare, p.claimed = nil, true
	p.spareMu.Unlock()
	if first && p.spec.Ahead {
		go func() {
			if next, err := p.Unconfigured(context.WithoutCancel(ctx)); err == nil {
				next.Release()
			}
		}()
	}
	if spare.take() {
		return spare, nil
	}
	return p.another(ctx)
}

// another starts a process, and takes it.
func (p *Pool) another(ctx context.Context) (*Process, error) {
	process, err := start(p.spec)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	closed := p.closed
	p.started = append(slices.DeleteFunc(p.started, func(old *Process) bool { return old.client.Exited() }), process)
	p.mu.Unlock()
	if closed {
		process.client.Kill()
		return nil, errors.New("the run has ended")
	}

	known, err := p.Schema(ctx)
	if err == nil && !known.Optional() {
		// Older providers set themselves up in this call.
		_, err = process.schemas(ctx)
	}
	if err != nil {
		process.client.Kill()
		return nil, err
	}
	process.inUse.RLock()
	return process, nil
}

// Stop asks every process to end the calls that it has in flight.
func (p *Pool) Stop(ctx context.Context) {
	p.each(func(process *Process) { _, _, _ = process.call(ctx, wire.Stop, nil) }) // one that has exited has nothing to end
}

// Close ends all processes, and returns when they are gone.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.mu.Unlock()
	p.each(func(process *Process) { process.client.Kill() })
}

func (p *Pool) each(do func(*Process)) {
	p.mu.Lock()
	started := slices.Clone(p.started)
	p.mu.Unlock()
	var group sync.WaitGroup
	for _, process := range started {
		group.Go(func() { do(process) })
	}
	group.Wait()
}
