package settletest

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// serverV5 puts protocol 5's messages in the terms of [serve].
type serverV5 struct {
	tfprotov5.ProviderServer
	session *session
}

// wrapV5 returns a server with the same optional interfaces as the one it is given.
func wrapV5(session *session, server tfprotov5.ProviderServer) tfprotov5.ProviderServer {
	s := &serverV5{server, session}
	type (
		lists   = tfprotov5.ListResourceServer
		actions = tfprotov5.ActionServer
	)
	l, hasLists := server.(lists)
	a, hasActions := server.(actions)
	switch {
	case hasLists && hasActions:
		return &struct {
			*serverV5
			lists
			actions
		}{s, l, a}
	case hasLists:
		return &struct {
			*serverV5
			lists
		}{s, l}
	case hasActions:
		return &struct {
			*serverV5
			actions
		}{s, a}
	}
	return s
}

func (s *serverV5) StopProvider(ctx context.Context, req *tfprotov5.StopProviderRequest) (*tfprotov5.StopProviderResponse, error) {
	s.session.stop()
	return s.ProviderServer.StopProvider(ctx, req)
}

func (s *serverV5) ApplyResourceChange(ctx context.Context, req *tfprotov5.ApplyResourceChangeRequest) (*tfprotov5.ApplyResourceChangeResponse, error) {
	gone := func() bool {
		found, err := s.ProviderServer.ReadResource(ctx, &tfprotov5.ReadResourceRequest{
			TypeName: req.TypeName, CurrentState: req.PriorState, CurrentIdentity: req.PlannedIdentity, Private: req.PlannedPrivate, ProviderMeta: req.ProviderMeta,
		})
		return err == nil && found != nil && found.Deferred == nil && len(errorsIn(found.Diagnostics)) == 0 && isNull((*value)(found.NewState))
	}
	return serve(ctx, s.session, change(req.TypeName, (*value)(req.PriorState), (*value)(req.PlannedState), gone),
		func() (*tfprotov5.ApplyResourceChangeResponse, error) {
			return s.ProviderServer.ApplyResourceChange(ctx, req)
		},
		func(r *tfprotov5.ApplyResourceChangeResponse) (*[]*tfprotov5.Diagnostic, *value) {
			return &r.Diagnostics, (*value)(r.NewState)
		})
}

func (s *serverV5) ReadDataSource(ctx context.Context, req *tfprotov5.ReadDataSourceRequest) (*tfprotov5.ReadDataSourceResponse, error) {
	return serve(ctx, s.session, lookup(req.TypeName, (*value)(req.Config)),
		func() (*tfprotov5.ReadDataSourceResponse, error) { return s.ProviderServer.ReadDataSource(ctx, req) },
		func(r *tfprotov5.ReadDataSourceResponse) (*[]*tfprotov5.Diagnostic, *value) {
			return &r.Diagnostics, nil
		})
}

func (s *serverV5) ReadResource(ctx context.Context, req *tfprotov5.ReadResourceRequest) (*tfprotov5.ReadResourceResponse, error) {
	return serve(ctx, s.session, read(req.TypeName),
		func() (*tfprotov5.ReadResourceResponse, error) { return s.ProviderServer.ReadResource(ctx, req) },
		func(r *tfprotov5.ReadResourceResponse) (*[]*tfprotov5.Diagnostic, *value) { return &r.Diagnostics, nil })
}

func (s *serverV5) PlanResourceChange(ctx context.Context, req *tfprotov5.PlanResourceChangeRequest) (*tfprotov5.PlanResourceChangeResponse, error) {
	return serve(ctx, s.session, read(req.TypeName),
		func() (*tfprotov5.PlanResourceChangeResponse, error) {
			return s.ProviderServer.PlanResourceChange(ctx, req)
		},
		func(r *tfprotov5.PlanResourceChangeResponse) (*[]*tfprotov5.Diagnostic, *value) {
			return &r.Diagnostics, nil
		})
}

func (s *serverV5) ImportResourceState(ctx context.Context, req *tfprotov5.ImportResourceStateRequest) (*tfprotov5.ImportResourceStateResponse, error) {
	return serve(ctx, s.session, read(req.TypeName),
		func() (*tfprotov5.ImportResourceStateResponse, error) {
			return s.ProviderServer.ImportResourceState(ctx, req)
		},
		func(r *tfprotov5.ImportResourceStateResponse) (*[]*tfprotov5.Diagnostic, *value) {
			return &r.Diagnostics, nil
		})
}

func (s *serverV5) GetProviderSchema(ctx context.Context, req *tfprotov5.GetProviderSchemaRequest) (*tfprotov5.GetProviderSchemaResponse, error) {
	resp, err := s.ProviderServer.GetProviderSchema(ctx, req)
	if err != nil || resp == nil {
		return resp, err
	}
	find := schemaFinder(func(typeName string, dataSource bool) (tftypes.Type, block) {
		schema := resp.ResourceSchemas[typeName]
		if dataSource {
			schema = resp.DataSourceSchemas[typeName]
		}
		if schema == nil {
			return nil, nil
		}
		return schema.ValueType(), blockV5(schema.Block)
	})
	s.session.schemas.Store(&find)
	return resp, nil
}

func blockV5(schema *tfprotov5.SchemaBlock) block {
	if schema == nil {
		return nil
	}
	b := block{}
	for _, a := range schema.Attributes {
		b[a.Name] = attribute{secret: a.Sensitive || a.WriteOnly}
	}
	for _, nested := range schema.BlockTypes {
		b[nested.TypeName] = attribute{nested: blockV5(nested.Block), keyed: nested.Nesting == tfprotov5.SchemaNestedBlockNestingModeMap}
	}
	return b
}
