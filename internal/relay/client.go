package relay

import (
	"context"
	"os/exec"
	"sync"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/change"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/child"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/planned"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/proxy"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

// client is one CLI process, and the providers that were started for it.
type client struct {
	run       *run
	command   workspace.Command // its Env leads to no relay
	policy    change.Policy
	interrupt func()

	mu         sync.Mutex
	executable string // the CLI's, or "" while that is not known
	pools      []*child.Pool
}

func (r *run) newClient(ctx context.Context, command workspace.Command, executable string, log *progress.Log) *client {
	c := &client{run: r, command: command, executable: executable}
	ctx, c.interrupt = context.WithCancel(ctx)
	// A command line that cannot be read may apply anything.
	changes := &planned.Changes{Saved: command.SavedPlan() != "" || !command.Relayed()}
	if command.SavedPlan() != "" {
		changes.Show = func() ([]byte, error) { return c.show(ctx) }
	}
	log.Address = changes.Address
	c.policy = change.Policy{Judge: r.Judge, Log: log, Ledger: &ledger.Ledger{}, Planned: changes, Interrupted: ctx}
	return c
}

// identify names the executable that is really running. A wrapper around it might log what [client.show] prints.
func (c *client) identify(executable string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.executable = executable
}

// show prints the saved plan. It starts providers of its own, whose sockets go with the scratch directory.
func (c *client) show(ctx context.Context) ([]byte, error) {
	c.mu.Lock()
	cmd := exec.CommandContext(ctx, c.executable, "show", "-json", c.command.SavedPlan())
	c.mu.Unlock()
	cmd.Dir = c.command.Dir
	// The wrapper of the setup-terraform action copies all output to GITHUB_OUTPUT.
	cmd.Env = c.command.Env.Without("TF_LOG", "TF_CLI_ARGS", "TF_TEMP_LOG_PATH=", "GITHUB_OUTPUT=").
		With("CHECKPOINT_DISABLE", "1").With("TMPDIR", c.run.scratch)
	return c.run.supervisor.Output(cmd)
}

// start starts a provider as the CLI would have, in its directory and with its environment.
func (c *client) start(provider installed) (*proxy.Server, error) {
	r, address := c.run, provider.Address.String()
	pool, err := child.Start(child.Spec{
		Address: address, Executable: provider.executable, Dir: c.command.Dir, Env: c.command.Env,
		SocketDir: r.scratch, Logger: r.logger, Panics: r.Messages, Adopt: r.supervisor.Adopt,
		Recorded: diagnose.ForProvider(address).Logs, Ahead: c.command.Changes() && c.command.SavedPlan() == "",
	})
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pools = append(c.pools, pool)
	return &proxy.Server{Pool: pool, Version: provider.Version.Segments()[0], Policy: c.policy, Interrupt: c.interrupt}, nil
}

func (c *client) close() {
	c.policy.Log.Summarise()
	c.interrupt()
	c.mu.Lock()
	defer c.mu.Unlock()
	var closing sync.WaitGroup
	for _, pool := range c.pools {
		closing.Go(pool.Close)
	}
	closing.Wait()
}
