package proxy

import (
	"context"
	"errors"
	"io"
	"net"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/grpc/test/bufconn"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

type endpoint struct{ conn *grpc.ClientConn }

func (e endpoint) Stream(ctx context.Context, rpc wire.RPC) (grpc.ClientStream, error) {
	either := &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}
	return e.conn.NewStream(ctx, either, wire.Protocol(6).Method(rpc), grpc.ForceCodecV2(wire.Codec{}))
}

func serve(t *testing.T, handle func(grpc.ServerStream) error) endpoint {
	listener := bufconn.Listen(1 << 16)
	server := grpc.NewServer(grpc.ForceServerCodecV2(wire.Codec{}),
		grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error { return handle(stream) }))
	go func() { _ = server.Serve(listener) }()
	conn, err := grpc.NewClient("passthrough:memory", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(); server.Stop() })
	return endpoint{conn}
}

func relayTo(t *testing.T, provider func(grpc.ServerStream) error) endpoint {
	to := serve(t, provider)
	return serve(t, func(stream grpc.ServerStream) error { return pipe(stream, to, "WriteStateBytes") })
}

func TestPipeStreamsBothWays(t *testing.T) {
	stream, err := relayTo(t, func(stream grpc.ServerStream) error {
		for {
			var message []byte
			if err := stream.RecvMsg(&message); errors.Is(err, io.EOF) {
				return status.Error(codes.DataLoss, "the provider's own status")
			} else if err != nil {
				return err
			}
			message = append(message, '!')
			if err := stream.SendMsg(&message); err != nil {
				return err
			}
		}
	}).Stream(t.Context(), "WriteStateBytes")
	if err != nil {
		t.Fatal(err)
	}
	// Each answer must arrive before the next message is sent, so nothing can be buffered until the end.
	for _, text := range []string{"one", "", "three"} {
		message := []byte(text)
		var answer []byte
		if err := errors.Join(stream.SendMsg(&message), stream.RecvMsg(&answer)); err != nil || string(answer) != text+"!" {
			t.Fatalf("got %q, %v", answer, err)
		}
	}
	_ = stream.CloseSend()
	if got := status.Convert(stream.RecvMsg(new([]byte))); got.Code() != codes.DataLoss || got.Message() != "the provider's own status" {
		t.Errorf("the stream ended with %v", got)
	}
}

func TestPipePassesOnCancellation(t *testing.T) {
	began, ended := make(chan struct{}), make(chan error)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := relayTo(t, func(stream grpc.ServerStream) error {
		close(began)
		<-stream.Context().Done()
		ended <- stream.Context().Err()
		return nil
	}).Stream(ctx, "WriteStateBytes")
	if err != nil {
		t.Fatal(err)
	}
	<-began
	cancel()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("the provider's call ended with %v", err)
	}
}

func TestOnlyGoPluginsStreamsAreHeld(t *testing.T) {
	ended, end := context.WithCancel(t.Context())
	end()
	if err := hold(ended, "/plugin.GRPCStdio/StreamStdio"); err != nil {
		t.Error(err)
	}
	if err := hold(t.Context(), "/plugin.GRPCController/Shutdown"); status.Code(err) != codes.Unimplemented {
		t.Errorf("got %v", err)
	}
}
