// Package relay runs Terraform or OpenTofu with a relay between the CLI and
// unmodified providers, which repeats the changes that fail on a known
// transient error.
//
// The CLI finds the relay through TF_REATTACH_PROVIDERS. Its parts are:
//
//	workspace  the command line, the configuration and the CLI's settings
//	lockfile   the locked versions and their checksums
//	shim       the links that catch each CLI that a command starts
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
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"syscall"

	"github.com/hashicorp/go-hclog"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/child"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/proxy"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/shim"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/supervise"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

// Options says what to run and how.
type Options struct {
	// Command is the CLI, or a program that starts it, and its arguments. It inherits this process's standard streams.
	Command []string

	// Shimmed is set if the command came through a shim, and so is the CLI whatever its name.
	Shimmed bool

	// Settings are handed to this program when it is started through the command's shims.
	Settings []byte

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

// run is one command under exec.
type run struct {
	Options
	command workspace.Command // its Env is the one to start it with, but for the relay's address
	program shim.Program
	isCLI   bool
	users   reattachments

	report     io.Writer
	log        *progress.Log
	logger     hclog.Logger
	scratch    string // holds the sockets and the shims
	supervisor *supervise.Supervisor
}

// Run runs the command and returns its exit code. With an error, the command has not been run.
func Run(options Options) (int, error) {
	r, err := newRun(options)
	if err != nil {
		return 0, err
	}
	if r.Shimmed && !r.command.Relayed() {
		err := syscall.Exec(r.program.Path, r.Command, r.command.Env)
		return 0, fmt.Errorf("starting %s: %w", r.program.Path, err)
	}

	defer func() { r.supervisor.EndAlike() }() // after all clean-up

	// Most of the heap is providers' schemas, which need no scanning. Collecting
	// often costs little, and saves leaving as much room again for garbage.
	debug.SetGCPercent(15)

	var reportErr error
	if r.Report != "" {
		var file *os.File
		if file, reportErr = os.OpenFile(r.Report, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644); reportErr == nil {
			defer func() { _ = file.Close() }()
			r.report = file
		} else if !r.Shimmed {
			return 0, fmt.Errorf("opening the report: %w", reportErr)
		}
	}
	if r.log = r.newLog(r.command); reportErr != nil {
		r.log.Say("this run is left out of the report: %v.", reportErr)
	}

	if !r.isCLI || r.command.Relayed() {
		if err := r.prepare(); err != nil {
			if err := r.coverage(r.log.Say).leaveAll(err); err != nil {
				return 0, err
			}
		}
		defer func() { _ = os.RemoveAll(r.scratch) }()
	}
	if r.supervisor, err = supervise.Start(r.WatchdogArgs, r.scratch); err != nil {
		return 0, err
	}
	defer r.supervisor.Close()
	if r.scratch == "" {
		return r.launch(r.command.Env, func() {})
	}
	return r.covered()
}

func newRun(options Options) (r *run, err error) {
	r = &run{Options: options}
	if r.command, err = workspace.Parse(r.Command); err != nil {
		return nil, err
	}
	if r.program, err = shim.Find(r.Command[0], r.command.Purpose()); err != nil {
		return nil, err
	}
	if r.users, r.command.Env, err = detach(r.command.Env); err != nil {
		return nil, err
	}
	// A version manager may find its files through this word, which must not be a shim's path.
	r.Command = append([]string{r.program.Path}, r.Command[1:]...)
	if r.isCLI = r.Shimmed || r.command.NamesCLI(); r.isCLI {
		r.command.Env = r.program.Mark(r.command.Env)
	}
	return r, nil
}

func (r *run) newLog(command workspace.Command) *progress.Log {
	log := progress.New(r.Messages, r.report, command.Dir)
	log.JobSummary = command.Env.Get("GITHUB_STEP_SUMMARY")
	return log
}

func (r *run) coverage(say func(string, ...any)) coverage {
	return coverage{command: r.command, named: r.Providers, strict: r.isCLI && r.command.Changes(), say: say}
}

// prepare makes the scratch directory, with shims for the CLIs that the command starts in its turn.
func (r *run) prepare() error {
	if err := supported(runtime.GOOS); err != nil {
		return err
	}
	// The name must fit in PATH, and leave room for a socket's within the 104 bytes that macOS allows.
	parent := os.TempDir()
	if len(parent) > 45 || !filepath.IsAbs(parent) || strings.ContainsRune(parent, filepath.ListSeparator) {
		parent = "/tmp"
	}
	scratch, err := os.MkdirTemp(parent, "settle")
	if err != nil {
		return err
	}
	env, err := shim.Dir(scratch).Install(r.command.Env, r.Settings)
	if err != nil {
		_ = os.RemoveAll(scratch)
		return err
	}
	r.scratch, r.command.Env = scratch, env
	return nil
}

// covered runs the command behind its shims. If it is the CLI, or may be, it is relayed too.
func (r *run) covered() (int, error) {
	cover := r.coverage(r.log.Say)
	if !r.isCLI || r.program.Again {
		cover.say = func(string, ...any) {} // another exec has said it, or will
	}
	var executable string // stays empty for a script, which must get no arguments of ours
	if r.isCLI {
		executable, _ = filepath.Abs(r.program.Path)
	}
	var providers []installed
	if r.isCLI || r.command.Changes() && r.command.LooksLikeCLI() {
		var err error
		if providers, err = cover.choose(r.users); err != nil {
			return 0, err
		}
	}

	var closeLog func()
	r.logger, closeLog = child.OpenLog(r.Messages)
	defer closeLog()
	host := r.newClient(context.Background(), r.command, executable, r.log)
	defer host.close()
	code, visited, err := r.relayed(host, providers, cover)

	idle := r.command.LooksLikeCLI() && !r.command.Relayed()
	if err == nil && !r.isCLI && !idle && !visited && !shim.Dir(r.scratch).Used() {
		// The command's words are not repeated: those after env or sh -c can hold secrets.
		r.log.Say("the command started no terraform or tofu through exec, so nothing was retried. " +
			"If it names the CLI by a path, or puts another first on PATH, put exec -- directly before that CLI.")
	}
	return code, err
}

// relayed runs the command with the address of a relay for each provider, and reports whether it used any.
func (r *run) relayed(host *client, providers []installed, cover coverage) (code int, visited bool, err error) {
	servers, problems := make([]*proxy.Server, len(providers)), make([]error, len(providers))
	var starting sync.WaitGroup
	for i, provider := range providers {
		starting.Go(func() { servers[i], problems[i] = host.start(provider) })
	}
	starting.Wait()

	guests := newGuests(host, providers)
	defer guests.close()
	gate := &proxy.Gate{IsHost: guests.isHost, Guest: guests.serve}
	entries := maps.Clone(r.users)
	for i, server := range servers {
		socket, stop := filepath.Join(r.scratch, fmt.Sprint(i, socketSuffix)), func() {}
		if server != nil {
			server.Gate = gate
			stop, problems[i] = server.Listen(socket)
		}
		if problems[i] != nil {
			if err := cover.leave(providers[i].Address, problems[i]); err != nil {
				return 0, false, err
			}
			continue
		}
		defer stop()
		if err := entries.add(server.Pool.Address(), server.Pool.Protocol(), socket); err != nil {
			return 0, false, err
		}
		if r.isCLI {
			// The schema is the CLI's first question, and takes a large provider about as long as the CLI takes to start.
			go func() { _, _ = server.Pool.Schema(host.policy.Interrupted) }()
		}
	}
	env, err := entries.into(r.command.Env)
	if err == nil {
		code, err = r.launch(env, host.interrupt)
	}
	return code, gate.Visited(), err
}

func (r *run) launch(env workspace.Env, interrupt func()) (int, error) {
	cmd := &exec.Cmd{Path: r.program.Path, Args: r.Command, Env: env, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	return r.supervisor.Run(cmd, interrupt)
}
