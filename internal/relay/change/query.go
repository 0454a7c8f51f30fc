package change

import (
	"context"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// query is an RPC that changes nothing, from its first answer on.
type query struct {
	task
	rpc     wire.RPC
	request []byte
}

// settle leaves the final response in q.response.
func (q *query) settle() {
	answer, err := wire.ParseAnswer(q.rpc, q.response)
	if err != nil || !answer.Diagnostics.Failed() {
		return
	}
	q.try.Phase, q.try.Type, q.try.DataSource = retry.Read, wire.TypeOf(q.request), q.rpc == wire.ReadData
	if q.try.DataSource {
		q.readArguments()
	}
	q.judge(answer.Diagnostics)

	note := q.repeat(q.label(), limits{region: q.try.Fields.Get("region")}, func(ctx context.Context) error {
		response, record, err := q.call(ctx, q.rpc, q.request)
		if err != nil {
			return err
		}
		next, err := wire.ParseAnswer(q.rpc, response)
		if err != nil {
			return broken(err)
		}
		if answer, q.response, q.record = next, response, record; !answer.Diagnostics.Failed() {
			return nil
		}
		q.judge(answer.Diagnostics)
		return q.outcome()
	})
	if note != "" {
		answer.Diagnostics.Annotate(note)
		q.response = answer.Encode()
	}
}

func (q *query) label() progress.Change {
	label := progress.Change{Provider: q.session.Address, Type: q.try.Type, Phase: retry.Read, Fields: q.try.Fields}
	switch q.rpc {
	case wire.ReadData:
		label.Read = progress.DataSource
		return label
	case wire.Import:
		label.Read = progress.Import
		return label
	case wire.Plan:
		label.Read = progress.Plan
	default:
		label.Read = progress.Refresh
	}
	if block, err := q.session.resourceSchema(q.rpcContext, q.try.Type); err == nil {
		state, _ := block.Decode(wire.StateOf(q.request))
		label.Fields = block.Fields(state)
		label.ID = label.Fields.Get("id")
	}
	return label
}

// readArguments finds what a data source refers to. Without that, the ledger only helps less.
func (q *query) readArguments() {
	request, _ := wire.ParseDataRequest(q.request)
	block, err := q.session.Provider.Schema(q.rpcContext, schema.Type{Name: q.try.Type, Data: true})
	if err != nil {
		return
	}
	if config, err := block.Decode(request.Config); err == nil {
		q.try.Fields = block.Fields(config)
	}
}
