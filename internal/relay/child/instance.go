package child

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// Instance is a provider that the CLI has configured for one walk. As without the
// relay, it has a process of its own, which reads anew the files that the
// configuration names and has cached nothing from another walk.
type Instance struct {
	// Key stands for the provider and its configuration.
	Key string

	pool      *Pool
	configure []byte // the request
	opened    time.Time

	starting sync.Mutex

	// pool.mu guards these.
	process  *Process // nil once retired
	walk     walk
	holds    int
	lastUsed time.Time
}

// Configure returns a new instance, and the provider's response to its configuration.
func (p *Pool) Configure(ctx context.Context, config wire.Value, request []byte) (*Instance, []byte, error) {
	sum := sha256.Sum256(config)
	i := &Instance{Key: p.spec.Address + " " + hex.EncodeToString(sum[:]), pool: p, configure: request, opened: time.Now()}
	process, response, err := i.start(ctx)
	if err != nil {
		return nil, nil, err
	}
	i.adopt(process)
	process.Release()
	return i, response, nil
}

func (i *Instance) start(ctx context.Context) (*Process, []byte, error) {
	process, err := i.pool.claim(ctx)
	if err != nil {
		return nil, nil, err
	}
	response, _, err := process.call(ctx, wire.Configure, i.configure)
	if err != nil {
		process.Release()
		process.retire()
		return nil, nil, err
	}
	return process, response, nil
}

func (i *Instance) adopt(process *Process) {
	i.pool.mu.Lock()
	defer i.pool.mu.Unlock()
	i.retire()
	i.process, i.lastUsed = process, time.Now()
	i.pool.instances = append(i.pool.instances, i)
}

// Process returns the instance's process, and starts another if that was retired too soon.
func (i *Instance) Process(ctx context.Context) (*Process, error) {
	i.starting.Lock()
	defer i.starting.Unlock()
	i.pool.mu.Lock()
	process := i.process
	if process != nil {
		process.inUse.RLock() // even if it has crashed, which the call will then report
	}
	i.pool.mu.Unlock()
	if process != nil {
		return process, nil
	}
	return i.restart(ctx)
}

// Renew replaces the instance's process with one that has cached nothing.
func (i *Instance) Renew(ctx context.Context) error {
	i.starting.Lock()
	defer i.starting.Unlock()
	process, err := i.restart(ctx)
	if err == nil {
		process.Release()
	}
	return err
}

func (i *Instance) restart(ctx context.Context) (*Process, error) {
	process, response, err := i.start(ctx)
	if err != nil {
		return nil, err
	}
	if answer, _ := wire.ParseAnswer(wire.Configure, response); answer.Diagnostics.Failed() {
		process.Release()
		process.retire()
		return nil, fmt.Errorf("configuring provider %s again: %s", i.pool.spec.Address, strings.Join(answer.Diagnostics.Errors(), "\n"))
	}
	i.adopt(process)
	return process, nil
}

// Call makes a unary RPC. Its record may have to wait for the log, and so is a function.
func (i *Instance) Call(ctx context.Context, rpc wire.RPC, request []byte) ([]byte, func() diagnose.Record, error) {
	process, err := i.Process(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer process.Release()
	response, tape, err := process.call(ctx, rpc, request)
	return response, tape.Record, err
}

// Schema returns the schema of one resource type or data source.
func (i *Instance) Schema(ctx context.Context, t schema.Type) (schema.Block, error) {
	return i.pool.block(ctx, t)
}
