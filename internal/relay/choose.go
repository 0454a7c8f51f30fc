package relay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

// coverage decides which providers of a command are relayed.
type coverage struct {
	command workspace.Command
	named   []lockfile.Address // with --provider

	// strict makes it an error if a named provider cannot be relayed.
	strict bool

	say func(format string, args ...any)
}

// installed is a locked provider that has passed the CLI's checks.
type installed struct {
	lockfile.Provider
	executable string
}

func defaultProviders() (addresses []lockfile.Address) {
	for _, dialect := range diagnose.Dialects() {
		namespace, name, _ := strings.Cut(dialect.Provider, "/")
		addresses = append(addresses, lockfile.Address{Namespace: namespace, Type: name})
	}
	return addresses
}

func selects(addresses []lockfile.Address, provider lockfile.Address) bool {
	return slices.ContainsFunc(addresses, func(a lockfile.Address) bool { return a.Selects(provider) })
}

// leave leaves one provider to the CLI, or returns the cause if that would mislead.
func (c coverage) leave(provider lockfile.Address, cause error) error {
	if c.strict && selects(c.named, provider) {
		return cause
	}
	c.say("provider %s is left to the CLI, so none of its errors will be retried: %s.", provider, firstLine(cause))
	return nil
}

// leaveAll is [coverage.leave] for a cause that no provider escapes.
func (c coverage) leaveAll(cause error) error {
	if c.strict && len(c.named) > 0 {
		return cause
	}
	c.say("nothing will be retried: %s.", firstLine(cause))
	return nil
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return strings.TrimRight(line, ".: ")
}

// choose returns the providers to relay for, and says why it leaves one out.
func (c coverage) choose(users reattachments) ([]installed, error) {
	if c.command.Changes() && c.command.Remote() {
		c.say("this configuration uses HCP Terraform or the remote backend. " +
			"With remote execution nothing will be retried: exec only protects workspaces that execute locally.")
	}
	locked, err := lockfile.Read(c.command.Dir)
	if err != nil {
		return nil, c.leaveAll(err)
	}
	wanted := append(defaultProviders(), c.named...)
	locked = slices.DeleteFunc(locked, func(p lockfile.Provider) bool { return !selects(wanted, p.Address) })
	if err := c.mentionUnlocked(locked); err != nil {
		return nil, err
	}
	locked = slices.DeleteFunc(locked, func(p lockfile.Provider) bool {
		taken := users.has(p.Address)
		if taken {
			c.say("%s already names provider %s, so none of its errors will be retried.", reattachVariable, p.Address)
		}
		return taken
	})

	executables, problems := verify(c.command, locked, c.command.DataDir)
	var chosen []installed
	for i, provider := range locked {
		if problems[i] == nil {
			chosen = append(chosen, installed{provider, executables[i]})
		} else if err := c.leave(provider.Address, problems[i]); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// mentionUnlocked tells an apply of the providers that the user may take to be covered.
func (c coverage) mentionUnlocked(locked []lockfile.Provider) error {
	if !c.command.Changes() {
		return nil
	}
	for _, address := range c.named {
		if slices.ContainsFunc(locked, func(p lockfile.Provider) bool { return address.Selects(p.Address) }) {
			continue
		}
		// A provider that is only ever taken from a developer's build has no lock.
		if overridden := c.command.CheckOverrides(address); overridden == nil {
			c.say("provider %s is not in the lock file of %s, so none of its errors will be retried.", address, c.command.Dir)
		} else if err := c.leave(address, overridden); err != nil {
			return err
		}
	}
	if len(locked) == 0 && len(c.named) == 0 {
		c.say("nothing will be retried: %s and the other default providers are not in the lock file of %s. To cover another, add --provider.",
			diagnose.AWS.Provider, c.command.Dir)
	}
	return nil
}

// verify makes the checks that the CLI skips for a reattached provider, side by
// side. It returns an executable or a problem for each provider.
func verify(command workspace.Command, providers []lockfile.Provider, dataDir string) ([]string, []error) {
	executables, problems := make([]string, len(providers)), make([]error, len(providers))
	allowed := sync.OnceValue(func() bool {
		// A saved plan brings its own configuration, and the CLI checks that it was made with this lock file.
		return command.SavedPlan() != "" || command.CheckVersions(providers) == nil
	})
	var checks sync.WaitGroup
	for i, provider := range providers {
		checks.Go(func() { allowed() })
		checks.Go(func() {
			if problems[i] = command.CheckOverrides(provider.Address); problems[i] != nil {
				return
			}
			if executables[i], problems[i] = provider.Executable(dataDir); !allowed() {
				problems[i] = cmp.Or(command.CheckVersions(providers[i:i+1]), problems[i])
			}
		})
	}
	checks.Wait()
	return executables, problems
}

// supported returns an error on a system where the relay cannot tell who connects to it.
func supported(goos string) error {
	if goos != "linux" && goos != "darwin" {
		return fmt.Errorf("exec works on Linux and macOS, and not on %s", goos)
	}
	return nil
}
