package relay

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/workspace"
)

const (
	reattachVariable = "TF_REATTACH_PROVIDERS"

	// socketSuffix lets a nested wrapper tell an outer one's entries from the user's.
	socketSuffix = ".settle"
)

// reattachments is the content of TF_REATTACH_PROVIDERS, by provider address.
type reattachments map[string]json.RawMessage

type reattachment struct {
	Protocol        string
	ProtocolVersion wire.Protocol
	Pid             int
	Test            bool // keeps the CLI from killing Pid
	Addr            struct{ Network, String string }
}

// detach takes the entries of an outer wrapper out of an environment, and returns the user's own too.
func detach(env workspace.Env) (reattachments, workspace.Env, error) {
	entries := reattachments{}
	text := env.Get(reattachVariable)
	if text == "" {
		return entries, env, nil
	}
	var given reattachments
	if err := json.Unmarshal([]byte(text), &given); err != nil {
		return nil, nil, fmt.Errorf("%s is not valid: %w", reattachVariable, err)
	}
	for address, raw := range given {
		var entry reattachment
		if json.Unmarshal(raw, &entry) != nil || !strings.HasSuffix(entry.Addr.String, socketSuffix) {
			entries[address] = raw
		}
	}
	env, err := entries.into(env)
	return entries, env, err
}

func (r reattachments) has(provider lockfile.Address) bool {
	for text := range r {
		if address, err := lockfile.ParseAddress(text); err == nil && address.Means(provider) {
			return true
		}
	}
	return false
}

func (r reattachments) add(address string, protocol wire.Protocol, socket string) (err error) {
	entry := reattachment{Protocol: "grpc", ProtocolVersion: protocol, Pid: os.Getpid(), Test: true}
	entry.Addr.Network, entry.Addr.String = "unix", socket
	r[address], err = json.Marshal(entry)
	return err
}

// into returns an environment with r in place of its own entries.
func (r reattachments) into(env workspace.Env) (workspace.Env, error) {
	if len(r) == 0 {
		return env.Without(reattachVariable + "="), nil
	}
	text, err := json.Marshal(r)
	return env.With(reattachVariable, string(text)), err
}
