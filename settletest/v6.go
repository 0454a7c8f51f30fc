package settletest

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// serverV6 puts protocol 6's messages in the terms of [serve].
type serverV6 struct {
	tfprotov6.ProviderServer
	session *session
}

// wrapV6 returns a server with the same optional interfaces as the one it is given.
func wrapV6(session *session, server tfprotov6.ProviderServer) tfprotov6.ProviderServer {
	s := &serverV6{server, session}
	type (
		lists   = tfprotov6.ListResourceServer
		actions = tfprotov6.ActionServer
		stores  = tfprotov6.StateStoreServer
	)
	l, hasLists := server.(lists)
	a, hasActions := server.(actions)
	st, hasStores := server.(stores)
	switch {
	case hasLists && hasActions && hasStores:
		return &struct {
			*serverV6
			lists
			actions
			stores
		}{s, l, a, st}
	case hasLists && hasStores:
		return &struct {
			*serverV6
			lists
			stores
		}{s, l, st}
	case hasActions && hasStores:
		return &struct {
			*serverV6
			actions
			stores
		}{s, a, st}
	case hasStores:
		return &struct {
			*serverV6
			stores
		}{s, st}
	case hasLists && hasActions:
		return &struct {
			*serverV6
			lists
			actions
		}{s, l, a}
	case hasLists:
		return &struct {
			*serverV6
			lists
		}{s, l}
	case hasActions:
		return &struct {
			*serverV6
			actions
		}{s, a}
	}
	return s
}

func (s *serverV6) StopProvider(ctx context.Context, req *tfprotov6.StopProviderRequest) (*tfprotov6.StopProviderResponse, error) {
	s.session.stop()
	return s.ProviderServer.StopProvider(ctx, req)
}

func (s *serverV6) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	gone := func() bool {
		found, err := s.ProviderServer.ReadResource(ctx, &tfprotov6.ReadResourceRequest{
			TypeName: req.TypeName, CurrentState: req.PriorState, CurrentIdentity: req.PlannedIdentity, Private: req.PlannedPrivate, ProviderMeta: req.ProviderMeta,
		})
		return err == nil && found != nil && found.Deferred == nil && len(errorsIn(found.Diagnostics)) == 0 && isNull(found.NewState)
	}
	return serve(ctx, s.session, change(req.TypeName, req.PriorState, req.PlannedState, gone),
		func() (*tfprotov6.ApplyResourceChangeResponse, error) {
			return s.ProviderServer.ApplyResourceChange(ctx, req)
		},
		func(r *tfprotov6.ApplyResourceChangeResponse) (*[]*tfprotov6.Diagnostic, *value) {
			return &r.Diagnostics, r.NewState
		})
}

func (s *serverV6) ReadDataSource(ctx context.Context, req *tfprotov6.ReadDataSourceRequest) (*tfprotov6.ReadDataSourceResponse, error) {
	return serve(ctx, s.session, lookup(req.TypeName, req.Config),
		func() (*tfprotov6.ReadDataSourceResponse, error) { return s.ProviderServer.ReadDataSource(ctx, req) },
		func(r *tfprotov6.ReadDataSourceResponse) (*[]*tfprotov6.Diagnostic, *value) {
			return &r.Diagnostics, nil
		})
}

func (s *serverV6) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return serve(ctx, s.session, read(req.TypeName),
		func() (*tfprotov6.ReadResourceResponse, error) { return s.ProviderServer.ReadResource(ctx, req) },
		func(r *tfprotov6.ReadResourceResponse) (*[]*tfprotov6.Diagnostic, *value) { return &r.Diagnostics, nil })
}

func (s *serverV6) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return serve(ctx, s.session, read(req.TypeName),
		func() (*tfprotov6.PlanResourceChangeResponse, error) {
			return s.ProviderServer.PlanResourceChange(ctx, req)
		},
		func(r *tfprotov6.PlanResourceChangeResponse) (*[]*tfprotov6.Diagnostic, *value) {
			return &r.Diagnostics, nil
		})
}

func (s *serverV6) ImportResourceState(ctx context.Context, req *tfprotov6.ImportResourceStateRequest) (*tfprotov6.ImportResourceStateResponse, error) {
	return serve(ctx, s.session, read(req.TypeName),
		func() (*tfprotov6.ImportResourceStateResponse, error) {
			return s.ProviderServer.ImportResourceState(ctx, req)
		},
		func(r *tfprotov6.ImportResourceStateResponse) (*[]*tfprotov6.Diagnostic, *value) {
			return &r.Diagnostics, nil
		})
}

func (s *serverV6) GetProviderSchema(ctx context.Context, req *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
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
		return schema.ValueType(), blockV6(schema.Block)
	})
	s.session.schemas.Store(&find)
	return resp, nil
}

func blockV6(schema *tfprotov6.SchemaBlock) block {
	if schema == nil {
		return nil
	}
	b := block{}
	for _, a := range schema.Attributes {
		described := attribute{secret: a.Sensitive || a.WriteOnly}
		if object := a.NestedType; object != nil {
			described.nested = blockV6(&tfprotov6.SchemaBlock{Attributes: object.Attributes})
			described.keyed = object.Nesting == tfprotov6.SchemaObjectNestingModeMap
		}
		b[a.Name] = described
	}
	for _, nested := range schema.BlockTypes {
		b[nested.TypeName] = attribute{nested: blockV6(nested.Block), keyed: nested.Nesting == tfprotov6.SchemaNestedBlockNestingModeMap}
	}
	return b
}
