// Package change repeats a resource change, or a read, in the way that
// [diagnose] finds safe, and checks what only a read or a plan can show.
package change

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lookup"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/planned"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// Provider is a configured provider.
type Provider interface {
	lookup.Provider

	// Renew replaces its process with one that has cached nothing.
	Renew(ctx context.Context) error
}

// Policy is what all sessions of a run share.
type Policy struct {
	Judge   *diagnose.Judge
	Log     *progress.Log
	Ledger  *ledger.Ledger
	Planned *planned.Changes

	// Interrupted ends when the user stops the run. Nothing is repeated after that.
	Interrupted context.Context
}

// Session serves the changes and reads that the CLI sends to one provider instance.
type Session struct {
	Policy
	Provider Provider
	Address  string
	Version  int // the provider's major version

	// Scope is the same for sessions whose providers have the same configuration.
	Scope string

	// Capabilities are the CLI's, as it gave them to the provider.
	Capabilities []byte

	plans   plans
	lookups lookup.Cache
}

// Apply forwards a change, and repeats it for as long as rules and safety allow.
// Once the provider has answered, the CLI gets an answer whatever happens here.
func (s *Session) Apply(ctx context.Context, request []byte) (response []byte, err error) {
	c := &change{task: s.newTask(ctx)}
	if c.response, c.record, err = s.Provider.Call(ctx, wire.Apply, request); err != nil {
		return nil, err
	}
	defer s.answer(&response, &c.response)
	c.settle(request)
	return c.response, nil
}

// Query forwards a refresh, the state upgrade before it, a data source's read, an
// import or a plan, and repeats it likewise.
func (s *Session) Query(ctx context.Context, rpc wire.RPC, request []byte) (response []byte, err error) {
	q := &query{task: s.newTask(ctx), rpc: rpc, request: request}
	if q.response, q.record, err = s.Provider.Call(ctx, rpc, request); err != nil {
		return nil, err
	}
	defer s.answer(&response, &q.response)
	if q.settle(); rpc == wire.Plan {
		s.notePlan(ctx, request, q.response)
	}
	return q.response, nil
}

func (s *Session) newTask(ctx context.Context) task {
	return task{
		session: s, rpcContext: ctx, attempts: 1,
		try: diagnose.Try{Dialect: diagnose.ForProvider(s.Address), Version: s.Version, Ledger: s.Ledger, Began: time.Now()},
	}
}

// answer is deferred, so that a panic loses no response.
func (s *Session) answer(response, last *[]byte) {
	*response = *last
	if p := recover(); p != nil {
		s.Log.Say("internal error; the provider's last answer goes to the CLI as it is: panic: %v\n%s", p, debug.Stack())
	}
}

func (s *Session) resourceSchema(ctx context.Context, name string) (schema.Block, error) {
	return s.Provider.Schema(ctx, schema.Type{Name: name})
}
