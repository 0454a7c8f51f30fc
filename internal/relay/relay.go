// Package relay runs Terraform or OpenTofu with a relay between the CLI and
// unmodified providers, which repeats the changes that fail on a known
// transient error.
//
// The CLI finds the relay through TF_REATTACH_PROVIDERS. Its parts are:
//
//	workspace  the command line, the configuration and the CLI's settings
//	lockfile   the locked versions and their checksums
//	supervise  the CLI's process, signals, and clean-up after a kill
//	child      the real providers' processes
//	proxy      the gRPC server that the CLI connects to
//	change     when and how a failed change is repeated
//	record     each change's API calls, from the provider's log
//	lookup     whether a role or a certificate will ever be usable
//	planned    what the run is still to do
//	schema     resource values, and how two plans compare
//	wire       the plugin protocol's messages
//	progress   messages to the user, and the report
package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/change"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/child"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/planned"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/proxy"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/supervise"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

// Options says what to run and how.
type Options struct {
	// Command is the CLI and its arguments. It inherits this process's standard streams.
	Command []string

	// Providers are relayed beside those that have a dialect.
	Providers []lockfile.Address

	Judge *diagnose.Judge

	// Report, if set, is the file that waits are appended to.
	Report string

	// Messages gets the relay's own output, and providers' logs and crashes.
	Messages io.Writer

	// WatchdogArgs are the arguments with which this program calls [supervise.RunWatchdog].
	WatchdogArgs []string
}

// Run runs the command and returns its exit code. With an error, the command has not been run.
func Run(options Options) (int, error) {
	cli := exec.Command(options.Command[0], options.Command[1:]...)
	if cli.Err != nil {
		return 0, cli.Err
	}
	cli.Stdin, cli.Stdout, cli.Stderr = os.Stdin, os.Stdout, os.Stderr
	command, err := workspace.Parse(options.Command)
	if err != nil {
		return 0, err
	}
	users, err := usersReattachments()
	if err != nil {
		return 0, err
	}
	if cli.Env, err = users.environment(); err != nil {
		return 0, err
	}

	var report io.Writer
	if options.Report != "" {
		file, err := os.OpenFile(options.Report, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
		if err != nil {
			return 0, fmt.Errorf("opening the report: %w", err)
		}
		defer func() { _ = file.Close() }()
		report = file
	}
	log := progress.New(options.Messages, report, command.Dir)
	log.JobSummary = os.Getenv("GITHUB_STEP_SUMMARY")

	cover := coverage{command: command, named: options.Providers, strict: command.Changes(), say: log.Say}
	var providers []installed
	switch unsupported := supported(runtime.GOOS); {
	case command.Terragrunt():
		err = errors.New("exec cannot wrap Terragrunt; make exec Terragrunt's Terraform binary instead, as the exec guide shows")
	case command.Unknown():
		log.Say("this is not a Terraform command, so nothing will be retried; put exec -- directly before terraform or tofu.")
	case !command.Relayed():
	case unsupported != nil:
		err = cover.leaveAll(unsupported)
	default:
		providers, err = cover.choose(users)
	}
	if err != nil {
		return 0, err
	}
	if len(providers) > 0 {
		r := run{Options: options, command: command, cli: cli, log: log, entries: maps.Clone(users)}
		return r.relayed(cover, providers)
	}
	supervisor, err := supervise.Start(options.WatchdogArgs, "")
	if err != nil {
		return 0, err
	}
	defer supervisor.Close()
	return supervisor.Run(cli, func() {})
}

// run is a command that changes things, with providers to relay for.
type run struct {
	Options
	command workspace.Command
	cli     *exec.Cmd
	log     *progress.Log
	entries reattachments
}

func (r *run) relayed(cover coverage, providers []installed) (int, error) {
	sockets, err := socketDir()
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(sockets) }()
	supervisor, err := supervise.Start(r.WatchdogArgs, sockets)
	if err != nil {
		return 0, err
	}
	defer supervisor.Close()
	logger, closeLog := child.OpenLog(r.Messages)
	defer closeLog()

	pools := make([]*child.Pool, len(providers))
	defer closeAll(pools)
	problems := make([]error, len(providers))
	var starting sync.WaitGroup
	for i, provider := range providers {
		starting.Go(func() {
			pools[i], problems[i] = child.Start(child.Spec{
				Address: provider.Address.String(), Executable: provider.executable, Dir: r.command.Dir, Env: r.cli.Env,
				SocketDir: sockets, Logger: logger, Panics: r.Messages, Adopt: supervisor.Adopt,
				Recorded: diagnose.ForProvider(provider.Address.String()).Logs, Ahead: r.command.Changes() && r.command.SavedPlan() == "",
			})
		})
	}
	starting.Wait()

	interrupted, interrupt := context.WithCancel(context.Background())
	defer interrupt()
	policy := change.Policy{
		Judge: r.Judge, Log: r.log, Ledger: &ledger.Ledger{}, Planned: &planned.Changes{Saved: r.command.SavedPlan() != ""}, Interrupted: interrupted,
	}
	r.log.Address = policy.Planned.Address
	gate := &proxy.Gate{Dir: r.command.Dir}
	for i, pool := range pools {
		if pool == nil {
			if err := cover.leave(providers[i].Address, problems[i]); err != nil {
				return 0, err
			}
			continue
		}
		socket := filepath.Join(sockets, fmt.Sprint(i, socketSuffix))
		stop, err := (&proxy.Server{Pool: pool, Version: providers[i].Version.Segments()[0], Policy: policy, Gate: gate, Interrupt: interrupt}).Listen(socket)
		if err != nil {
			return 0, err
		}
		defer stop()
		if err := r.entries.add(pool.Address(), pool.Protocol(), socket); err != nil {
			return 0, err
		}
		// The schema is the CLI's first question, and takes a large provider about as long as the CLI takes to start.
		go func() { _, _ = pool.Schema(interrupted) }()
	}
	if r.cli.Env, err = r.entries.environment(); err != nil {
		return 0, err
	}
	defer r.log.Summarise()
	return supervisor.Run(r.cli, interrupt)
}

// socketDir makes a private directory whose name leaves room for a socket's
// within the 104 bytes that macOS allows.
func socketDir() (string, error) {
	parent := os.TempDir()
	if len(parent) > 45 || !filepath.IsAbs(parent) {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "settle")
}

func closeAll(pools []*child.Pool) {
	for _, pool := range pools {
		if pool != nil {
			pool.Close()
		}
	}
}
