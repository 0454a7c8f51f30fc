package relay

import (
	"errors"
	"fmt"
	"slices"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

// choose returns the locked providers to relay for. It says why it leaves one
// out, and fails where running the command would mislead.
func choose(command workspace.Command, named []lockfile.Address, users reattachments, goos string, log *progress.Log) ([]lockfile.Provider, error) {
	switch {
	case command.Terragrunt():
		return nil, errors.New("exec cannot wrap Terragrunt, which runs the CLI in directories of its own; " +
			"make exec Terragrunt's Terraform binary instead, as the exec guide shows")
	case command.Unknown():
		// The words are not repeated: those after env or sh -c can hold secrets.
		log.Say("this is not a Terraform command, so nothing will be retried; put exec -- directly before terraform or tofu.")
		return nil, nil
	case !command.Changes() && command.Name != "plan" && command.Name != "refresh" && command.Name != "import":
		return nil, nil
	case goos != "linux" && goos != "darwin":
		return nil, fmt.Errorf("exec cannot protect %s on %s, only on Linux and macOS; run the command without it", command.Name, goos)
	}
	if command.Remote() {
		log.Say("this configuration uses HCP Terraform or the remote backend. " +
			"With remote execution nothing will be retried: exec only protects workspaces that execute locally.")
	}

	wanted := append([]lockfile.Address{{Namespace: "hashicorp", Type: "aws"}}, named...)
	isWanted := func(provider lockfile.Address) bool {
		return slices.ContainsFunc(wanted, func(a lockfile.Address) bool { return a.Selects(provider) })
	}
	locked, err := lockfile.Read(command.Dir)
	if err != nil {
		return nil, err
	}
	for _, override := range command.Overrides() {
		overridden := func(a lockfile.Address) bool { return a.Selects(override.Address) || override.Address.Means(a) }
		// hashicorp/aws is only a default: its override is no obstacle where other providers are named and it is not in use.
		inUse := len(named) == 0 || slices.ContainsFunc(named, overridden) ||
			slices.ContainsFunc(locked, func(p lockfile.Provider) bool { return overridden(p.Address) })
		if inUse && slices.ContainsFunc(wanted, overridden) {
			return nil, fmt.Errorf("dev_overrides in %s replaces provider %s, and exec only starts locked versions; "+
				"remove the override, or run the command without exec", override.File, override.Address)
		}
	}

	locked = slices.DeleteFunc(locked, func(p lockfile.Provider) bool { return !isWanted(p.Address) })
	if len(named) == 0 {
		named = wanted
	}
	for _, address := range named {
		if !slices.ContainsFunc(locked, func(p lockfile.Provider) bool { return address.Selects(p.Address) }) {
			log.Say("provider %s is not in the lock file of %s, so none of its changes will be retried.", address, command.Dir)
		}
	}
	return slices.DeleteFunc(locked, func(p lockfile.Provider) bool {
		taken := users.has(p.Address)
		if taken {
			log.Say("%s already names provider %s, so none of its changes will be retried.", reattachVariable, p.Address)
		}
		return taken
	}), nil
}
