// Package child runs the processes of a real provider.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	pluginrunner "github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/record"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
)

// Spec says how to start a provider.
type Spec struct {
	Address    string
	Executable string
	Dir        string
	Env        []string
	SocketDir  string

	// Recorded is set if the provider logs its API calls.
	Recorded bool

	// Ahead is set if the command has a second walk, whose process can start during the first.
	Ahead bool

	Logger hclog.Logger
	Panics io.Writer // gets crash output at any log level

	// Adopt is told of each process, and its result is called when that has exited.
	Adopt func(pid int) (release func())
}

// Process is one running provider.
type Process struct {
	protocol wire.Protocol
	client   *plugin.Client
	conn     *grpc.ClientConn
	recorder *record.Recorder // nil if the provider logs no calls
	inUse    sync.RWMutex     // shared by the calls in flight
}

func start(spec Spec) (*Process, error) {
	output := spec.Logger.StandardWriter(&hclog.StandardLoggerOptions{ForceLevel: hclog.Warn})
	var stderr io.Writer = &panicFilter{address: spec.Address, out: spec.Panics}
	var recorder *record.Recorder
	if spec.Recorded {
		recorder = &record.Recorder{}
		stderr, spec.Env = io.MultiWriter(stderr, recorder), slices.Concat(spec.Env, recordEnv(spec))
	}
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig: plugin.HandshakeConfig{
			MagicCookieKey:   "TF_PLUGIN_MAGIC_COOKIE",
			MagicCookieValue: "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2",
		},
		VersionedPlugins: map[int]plugin.PluginSet{5: {}, 6: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         !slices.ContainsFunc(spec.Env, disablesTLS),
		SkipHostEnv:      true,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: spec.SocketDir},
		Logger:           spec.Logger,
		Stderr:           stderr,
		SyncStdout:       output,
		SyncStderr:       output,
		RunnerFunc: func(_ hclog.Logger, template *exec.Cmd, _ string) (pluginrunner.Runner, error) {
			cmd := &exec.Cmd{
				Path: spec.Executable, Dir: spec.Dir, Env: slices.Concat(spec.Env, template.Env),
				Stdin: template.Stdin, SysProcAttr: attributes(),
			}
			return &runner{cmd: cmd, adopt: spec.Adopt}, nil
		},
	})
	connected, err := client.Client()
	overGRPC, ok := connected.(*plugin.GRPCClient)
	if err == nil && !ok {
		err = errors.New("it does not speak gRPC")
	}
	if err != nil {
		client.Kill()
		return nil, fmt.Errorf("starting provider %s: %w", spec.Address, err)
	}
	return &Process{protocol: wire.Protocol(client.NegotiatedVersion()), client: client, conn: overGRPC.Conn, recorder: recorder}, nil
}

func disablesTLS(variable string) bool {
	const prefix = "TF_DISABLE_PLUGIN_TLS="
	return variable != prefix && strings.HasPrefix(variable, prefix)
}

// call makes a unary RPC. The tape is nil unless the RPC is recorded.
func (p *Process) call(ctx context.Context, rpc wire.RPC, request []byte) (response []byte, tape *record.Tape, err error) {
	if p.recorder != nil && (rpc == wire.Apply || rpc == wire.Read || rpc == wire.ReadData) {
		tape = p.recorder.Begin(ctx, string(rpc), wire.TypeOf(request))
	}
	err = p.conn.Invoke(ctx, p.protocol.Method(rpc), &request, &response, grpc.ForceCodecV2(wire.Codec{}))
	return response, tape, err
}

func (p *Process) schemas(ctx context.Context) (*wire.Schemas, error) {
	var response wire.Schemas
	if err := p.conn.Invoke(ctx, p.protocol.Method(wire.GetSchema), new([]byte), &response, grpc.ForceCodecV2(wire.Codec{})); err != nil {
		return nil, err
	}
	return &response, nil
}

// Stream opens an RPC of any kind. Its messages are of type *[]byte.
func (p *Process) Stream(ctx context.Context, rpc wire.RPC) (grpc.ClientStream, error) {
	either := &grpc.StreamDesc{ClientStreams: true, ServerStreams: true}
	return p.conn.NewStream(ctx, either, p.protocol.Method(rpc), grpc.ForceCodecV2(wire.Codec{}))
}

// Release must follow each use of a process that a [Pool] or an [Instance] handed out.
func (p *Process) Release() { p.inUse.RUnlock() }

// take keeps the process from ending until Release. It fails if the process is ending or has ended.
func (p *Process) take() bool {
	if p == nil || !p.inUse.TryRLock() {
		return false
	}
	if p.client.Exited() {
		p.Release()
		return false
	}
	return true
}

// retire ends the process once its calls have returned.
func (p *Process) retire() {
	go func() {
		p.inUse.Lock()
		defer p.inUse.Unlock()
		p.client.Kill()
	}()
}
