package workspace

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
)

// Remote reports whether the configuration uses HCP Terraform or the remote
// backend. Whether runs then execute there is a setting that only the server knows.
func (c Command) Remote() bool {
	return c.Env.Get("TF_FORCE_LOCAL_BACKEND") == "" && readModule(c.Dir, c.namedOpenTofu()).remote
}

func (c Command) namedOpenTofu() bool { return strings.Contains(filepath.Base(c.program), "tofu") }

// CheckVersions returns an error if a module of the configuration does not allow one of the locked versions.
func (c Command) CheckVersions(locked []lockfile.Provider) error {
	openTofu := c.namedOpenTofu() ||
		slices.ContainsFunc(locked, func(p lockfile.Provider) bool { return p.Address.Host == "registry.opentofu.org" })
	for _, m := range c.modules(openTofu) {
		for declared, allowed := range m.constraints {
			address, err := lockfile.ParseAddress(cmp.Or(m.sources[declared.name], declared.name))
			if err != nil {
				continue // the CLI rejects it
			}
			for _, provider := range locked {
				if !address.Means(provider.Address) {
					continue
				}
				if meets, err := provider.Meets(allowed.constraint); err != nil {
					return fmt.Errorf("%s: %w", allowed.where, err)
				} else if !meets {
					return fmt.Errorf("the lock file selects provider %s, but %s requires version %q; run init -upgrade",
						provider, allowed.where, allowed.constraint)
				}
			}
		}
	}
	return nil
}

// modules follows module calls from the root. The manifest alone will not do,
// because it still lists modules whose calls have been removed.
func (c Command) modules(openTofu bool) []module {
	var manifest struct{ Modules []struct{ Key, Dir string } }
	if text, err := os.ReadFile(filepath.Join(c.DataDir, "modules", "modules.json")); err == nil {
		_ = json.Unmarshal(text, &manifest) // the CLI reports a broken one
	}
	dirs, pending := map[string]string{}, []string{""}
	for _, installed := range manifest.Modules {
		dirs[installed.Key] = resolve(c.Dir, installed.Dir)
		if c.Name == "test" && strings.HasPrefix(installed.Key, "test.") {
			pending = append(pending, installed.Key)
		}
	}
	dirs[""] = c.Dir

	var modules []module
	byDir := map[string]module{}
	for ; len(pending) > 0; pending = pending[1:] {
		key := pending[0]
		dir, installed := dirs[key]
		if !installed {
			continue
		}
		delete(dirs, key)
		m, seen := byDir[dir]
		if !seen {
			m = readModule(dir, openTofu)
			byDir[dir], modules = m, append(modules, m)
		}
		for _, call := range m.calls {
			pending = append(pending, strings.TrimPrefix(key+"."+call, "."))
		}
	}
	return modules
}
