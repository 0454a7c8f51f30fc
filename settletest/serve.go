package settletest

import (
	"context"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// request describes an RPC that may be repeated.
type request struct {
	typeName   string
	phase      retry.Phase
	dataSource bool

	// prior is the object before a change. wanted is its plan, or a data source's configuration.
	prior, wanted *value

	// gone reports whether a read of prior finds nothing.
	gone func() bool
}

func (r request) String() string {
	if r.dataSource {
		return "read of data source " + r.typeName
	}
	return r.phase.String() + " of " + r.typeName
}

func read(typeName string) request { return request{typeName: typeName, phase: retry.Read} }

func lookup(typeName string, config *value) request {
	return request{typeName: typeName, phase: retry.Read, dataSource: true, wanted: config}
}

func change(typeName string, prior, planned *value, gone func() bool) request {
	r := request{typeName: typeName, phase: retry.Update, prior: prior, wanted: planned, gone: gone}
	switch {
	case isNull(planned):
		r.phase = retry.Delete
	case isNull(prior):
		r.phase = retry.Create
	}
	return r
}

// exchange is a request and its responses, which have type R.
type exchange[R any, D diagnostic] struct {
	*session
	request
	send func() (*R, error)

	// parts finds a response's diagnostics, and the new state if it is that of a change.
	parts func(*R) (*[]*D, *value)

	last       *R // is at every moment fit to hand to the CLI
	try        diagnose.Try
	verdict    diagnose.Verdict
	mustVanish bool
}

// serve sends a request, and repeats it for as long as rules and safety allow.
func serve[R any, D diagnostic](ctx context.Context, s *session, r request, send func() (*R, error), parts func(*R) (*[]*D, *value)) (*R, error) {
	began := time.Now()
	first, err := send()
	if err != nil || first == nil {
		return first, err
	}
	x := &exchange[R, D]{session: s, request: r, send: send, parts: parts, last: first}
	if x.failed() {
		x.rescue(ctx, began)
	}
	if !x.failed() && r.phase != retry.Read {
		x.enterInLedger()
	}
	return x.last, nil
}

func (x *exchange[R, D]) failed() bool {
	diagnostics, _ := x.parts(x.last)
	return len(errorsIn(*diagnostics)) > 0
}

func (x *exchange[R, D]) enterInLedger() {
	_, state := x.parts(x.last)
	before, beforeOK := x.fields(x.request, x.prior)
	planned, _ := x.fields(x.request, x.wanted)
	after, afterOK := x.fields(x.request, state)
	if beforeOK && afterOK && isNull(state) == (x.phase == retry.Delete) {
		x.ledger.Add(ledger.Change{Type: x.typeName, Phase: x.phase, Before: before, Planned: planned, After: after, At: time.Now()})
	}
}

func (x *exchange[R, D]) rescue(ctx context.Context, began time.Time) {
	described := x.wanted
	if x.phase == retry.Delete {
		described = x.prior
	}
	fields, ok := x.fields(x.request, described)
	if !ok {
		return // a verdict can depend on the values
	}
	x.try = diagnose.Try{
		Dialect: diagnose.ForError(x.typeName, ""), Type: x.typeName, Phase: x.phase, DataSource: x.dataSource,
		Fields: fields, Ledger: &x.ledger, Began: began,
	}
	x.judgeLast()
	if !x.verdict.Curable() {
		return
	}
	if note := x.repeat(ctx); note != "" {
		diagnostics, _ := x.parts(x.last)
		*diagnostics = withNote(*diagnostics, note)
	}
}

func (x *exchange[R, D]) judgeLast() {
	diagnostics, state := x.parts(x.last)
	x.try.Errors, x.try.HasState = errorsIn(*diagnostics), x.phase == retry.Create && !isNull(state)
	x.verdict = x.judge.Verdict(x.try)
	x.mustVanish = x.mustVanish || x.verdict.MustVanish
}

// again sends the request once more. It reports whether that succeeded, or else
// judges the failure. A success that lacks its proof leaves the last error standing.
func (x *exchange[R, D]) again() (succeeded bool, err error) {
	next, err := x.send()
	if err != nil || next == nil {
		halt := &haltError{why: "the provider did not answer the last try, which may have taken effect"}
		if err != nil {
			halt.detail = err.Error()
		}
		return false, halt
	}
	diagnostics, state := x.parts(next)
	earlier, earlierState := x.parts(x.last)
	failed := len(errorsIn(*diagnostics)) > 0
	noObject := x.phase&(retry.Create|retry.Update) != 0 && isNull(state)
	switch {
	case !failed && noObject:
		return false, &haltError{why: "the last try returned no object"}
	case !failed && x.mustVanish && !x.gone():
		return false, &haltError{why: "the delete went through when it was sent again, but a read does not show that the object is gone"}
	case noObject && !isNull(earlierState):
		*earlier = withWarnings(*diagnostics, *earlier) // the earlier response knows more of the object
	default:
		*diagnostics, x.last = withWarnings(*diagnostics, *earlier), next
	}
	if failed {
		x.judgeLast()
	}
	return !failed, nil
}
