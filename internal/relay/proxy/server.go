// Package proxy serves the plugin protocol to the CLI on a Unix socket, and
// passes each call to a real provider as raw bytes.
package proxy

import (
	"context"
	"errors"
	"math"
	"net"
	"runtime/debug"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/change"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/child"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// Server relays for one provider.
type Server struct {
	Pool    *child.Pool
	Version int // the provider's major version
	Policy  change.Policy
	Gate    *Gate

	// Interrupt must end Policy.Interrupted.
	Interrupt func()
}

// Listen serves on a new socket until stop is called.
func (s *Server) Listen(socket string) (stop func(), err error) {
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return nil, err
	}
	server := grpc.NewServer(
		grpc.ForceServerCodecV2(wire.Codec{}),
		grpc.MaxRecvMsgSize(math.MaxInt32), // leaves the limits to the CLI and the provider
		grpc.UnknownServiceHandler(s.handle),
	)
	go func() {
		if err := server.Serve(gatedListener{listener, s.Gate}); err != nil && !errors.Is(err, grpc.ErrServerStopped) {
			s.Policy.Log.Say("the relay for %s stopped listening: %v", s.Pool.Address(), err)
		}
	}()
	return server.Stop, nil
}

// connection is what the CLI takes for one provider process. It poses as the
// peer's address, which is how gRPC lets a handler tell connections apart.
type connection struct {
	refusal    error
	guest      *Peer // nil for the host
	configured atomic.Pointer[configured]
}

type configured struct {
	instance *child.Instance
	session  *change.Session
}

func (*connection) Network() string { return "unix" }
func (*connection) String() string  { return "cli" }

func connectionOf(ctx context.Context) (*connection, error) {
	if from, ok := peer.FromContext(ctx); ok {
		if conn, ok := from.Addr.(*connection); ok {
			return conn, conn.refusal
		}
	}
	return nil, errors.New("a call came on an unknown connection")
}

func (s *Server) handle(_ any, stream grpc.ServerStream) (err error) {
	defer func() {
		// Other changes are in flight, and their results must still reach the CLI.
		if p := recover(); p != nil {
			err = status.Errorf(codes.Internal, "settle: panic: %v\n%s", p, debug.Stack())
		}
	}()
	ctx := stream.Context()
	method, _ := grpc.Method(ctx)
	rpc, forProvider := s.Pool.Protocol().RPC(method)
	if !forProvider {
		return hold(ctx, method)
	}
	conn, err := connectionOf(ctx)
	if err == nil {
		s, err = s.serverFor(conn)
	}
	if err != nil {
		return status.Errorf(codes.FailedPrecondition, "settle: %v", err)
	}

	if rpc == wire.Stop {
		s.Interrupt()
	} else if current := conn.configured.Load(); current != nil && rpc != wire.Configure {
		defer current.instance.Hold(rpc)()
	} else if rpc == wire.ValidateResource {
		s.Pool.Validating() // in other walks, the CLI configures the provider first
	}
	if rpc == wire.GetSchema {
		return s.sendSchema(stream)
	}
	if answer := s.intercept(conn, rpc); answer != nil {
		var request []byte
		if err := stream.RecvMsg(&request); err != nil {
			return err
		}
		response, err := answer(ctx, request)
		if err != nil {
			return err
		}
		return stream.SendMsg(&response)
	}
	process, err := s.route(ctx, conn, rpc)
	if err != nil {
		return err
	}
	defer process.Release()
	return pipe(stream, process, rpc)
}

func (s *Server) sendSchema(stream grpc.ServerStream) error {
	if err := stream.RecvMsg(new([]byte)); err != nil {
		return err
	}
	response, err := s.Pool.Schema(stream.Context())
	if err != nil {
		return err
	}
	return stream.SendMsg(response)
}

// hold keeps go-plugin's own streams open. Without any, gRPC would close the
// connection after half an hour of quiet, and the next would be unconfigured.
func hold(ctx context.Context, method string) error {
	if method != "/plugin.GRPCStdio/StreamStdio" && method != "/plugin.GRPCBroker/StartStream" {
		return status.Errorf(codes.Unimplemented, "settle: unknown method %s", method)
	}
	<-ctx.Done()
	return nil
}

type unary func(ctx context.Context, request []byte) ([]byte, error)

// intercept returns the relay's own handler for rpc, if it has one.
func (s *Server) intercept(conn *connection, rpc wire.RPC) unary {
	current := conn.configured.Load()
	switch {
	case rpc == wire.Configure:
		return func(ctx context.Context, request []byte) ([]byte, error) { return s.configure(ctx, conn, request) }
	case rpc == wire.Stop:
		// The connection's calls, such as a Configure that waits for credentials, may be on any process.
		return func(ctx context.Context, _ []byte) ([]byte, error) {
			s.Pool.Stop(ctx)
			return nil, nil
		}
	case current == nil:
	case rpc == wire.Apply:
		return current.session.Apply
	case rpc == wire.Plan, rpc == wire.Upgrade, rpc == wire.Read, rpc == wire.ReadData, rpc == wire.Import:
		return func(ctx context.Context, request []byte) ([]byte, error) {
			return current.session.Query(ctx, rpc, request)
		}
	}
	return nil
}

func (s *Server) configure(ctx context.Context, conn *connection, request []byte) ([]byte, error) {
	parsed, err := wire.ParseConfigureRequest(request)
	if err != nil {
		return nil, err
	}
	instance, response, err := s.Pool.Configure(ctx, parsed.Config, request)
	if err != nil {
		return nil, err
	}
	conn.configured.Store(&configured{instance, &change.Session{
		Policy: s.Policy, Provider: instance, Address: s.Pool.Address(), Version: s.Version,
		Scope: instance.Key, Capabilities: parsed.Capabilities,
	}})
	return response, nil
}

// route picks the process for a call that passes through.
func (s *Server) route(ctx context.Context, conn *connection, rpc wire.RPC) (*child.Process, error) {
	if current := conn.configured.Load(); current != nil {
		return current.instance.Process(ctx)
	}
	switch rpc {
	case wire.GetMetadata, wire.GetIdentitySchemas, wire.GetFunctions, wire.CallFunction:
		return s.Pool.Any(ctx)
	default:
		return s.Pool.Unconfigured(ctx)
	}
}
