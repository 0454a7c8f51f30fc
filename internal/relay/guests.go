package relay

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/proxy"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

// guestPoll is how soon the providers of a guest that has exited are ended.
const guestPoll = 100 * time.Millisecond

// guests serves the CLI processes that inherit the relay's address, and that the
// providers were not started for: a nested run that passes the shims by, or a CLI
// whose directory or environment a script has changed. Each gets its own providers.
type guests struct {
	host      *client
	providers []installed // the host's

	mu     sync.Mutex
	byPID  map[int]*guest
	ended  chan struct{}
	active sync.WaitGroup
}

type guest struct {
	*client

	starting sync.Mutex
	servers  map[string]*proxy.Server // by provider address
	gone     bool
}

func newGuests(host *client, providers []installed) *guests {
	return &guests{host: host, providers: providers, byPID: map[int]*guest{}, ended: make(chan struct{})}
}

// isHost reports whether a process would have started the very providers that the host has.
func (g *guests) isHost(peer proxy.Peer) bool {
	_, env, _ := detach(peer.Env) // without one, it is unlike the host's
	ours, theirs := g.host.command, workspace.Running(peer.Args, peer.Dir, env)
	locked, _ := lockfile.Read(theirs.Dir)
	relocked := func(p installed) bool {
		return !slices.ContainsFunc(locked, func(now lockfile.Provider) bool { return now.String() == p.String() })
	}
	same := theirs.Purpose() == ours.Purpose() && theirs.SavedPlan() == ours.SavedPlan() && theirs.Env.Like(ours.Env) &&
		!slices.ContainsFunc(g.providers, relocked)
	if same {
		g.host.identify(peer.Executable)
	}
	return same
}

// serve returns the server that takes a guest's calls in place of the host's.
func (g *guests) serve(peer proxy.Peer, hosts *proxy.Server) (*proxy.Server, error) {
	guest, err := g.guest(peer)
	if err != nil {
		return nil, err
	}
	guest.starting.Lock()
	defer guest.starting.Unlock()
	address := hosts.Pool.Address()
	if guest.gone {
		return nil, context.Canceled
	}
	if guest.servers[address] == nil {
		i := slices.IndexFunc(g.providers, func(p installed) bool { return p.Address.String() == address })
		provider, err := g.choose(guest.command, g.providers[i])
		if err == nil {
			guest.servers[address], err = guest.start(provider)
		}
		if err != nil {
			return nil, err
		}
	}
	server := guest.servers[address]
	if server.Pool.Protocol() != hosts.Pool.Protocol() {
		return nil, fmt.Errorf("the two runs' versions of provider %s speak different protocols", address)
	}
	return server, nil
}

func (g *guests) guest(peer proxy.Peer) (*guest, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.byPID == nil {
		return nil, context.Canceled
	}
	if known := g.byPID[peer.PID]; known != nil {
		return known, nil
	}
	_, env, err := detach(peer.Env)
	if err != nil {
		return nil, err
	}
	r, command := g.host.run, workspace.Running(peer.Args, peer.Dir, env)
	arrived := &guest{client: r.newClient(g.host.policy.Interrupted, command, peer.Executable, r.newLog(command)), servers: map[string]*proxy.Server{}}
	g.byPID[peer.PID] = arrived
	g.active.Go(func() {
		g.awaitExit(peer)
		arrived.starting.Lock()
		defer arrived.starting.Unlock()
		arrived.gone = true
		arrived.close()
	})
	return arrived, nil
}

func (g *guests) awaitExit(peer proxy.Peer) {
	for peer.Alive() {
		select {
		case <-g.ended:
			return
		case <-time.After(guestPoll):
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.byPID, peer.PID)
}

// choose returns a guest's own version of a provider. An init that inherited the
// relay's address neither locks nor installs that provider, so the host's package
// stands in where the guest's lock file and constraints allow it.
func (g *guests) choose(command workspace.Command, hosts installed) (installed, error) {
	locked, err := lockfile.Read(command.Dir)
	if err != nil {
		return installed{}, err
	}
	provider := hosts.Provider
	if i := slices.IndexFunc(locked, func(p lockfile.Provider) bool { return p.Address == hosts.Address }); i >= 0 {
		provider = locked[i]
	}
	packages := command.DataDir
	if !provider.InstalledIn(packages) && provider.InstalledIn(g.host.command.DataDir) {
		packages = g.host.command.DataDir
	}
	executables, problems := verify(command, []lockfile.Provider{provider}, packages)
	return installed{provider, executables[0]}, problems[0]
}

func (g *guests) close() {
	g.mu.Lock()
	g.byPID = nil
	g.mu.Unlock()
	close(g.ended)
	g.active.Wait()
}
