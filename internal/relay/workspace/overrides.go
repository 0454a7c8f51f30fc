package workspace

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl" // version 1, which is what the CLI reads its own configuration with

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/lockfile"
)

// Override is an entry of dev_overrides in the CLI's configuration.
type Override struct {
	Address lockfile.Address
	File    string
}

// CheckOverrides returns an error if the CLI would take a provider from a developer's build.
func (c Command) CheckOverrides(provider lockfile.Address) error {
	for _, override := range c.Overrides() {
		if provider.Selects(override.Address) || override.Address.Means(provider) {
			return fmt.Errorf("dev_overrides in %s replaces provider %s, and exec only starts locked versions", override.File, override.Address)
		}
	}
	return nil
}

// Overrides returns the providers that the CLI would take from a developer's build.
func (c Command) Overrides() []Override {
	var overrides []Override
	for _, file := range c.cliConfigFiles() {
		content, _ := os.ReadFile(file)
		var config struct {
			Installation struct {
				Overrides map[string]string `hcl:"dev_overrides"`
			} `hcl:"provider_installation"`
		}
		_ = hcl.Unmarshal(content, &config) // the CLI reports a broken one
		for _, key := range slices.Sorted(maps.Keys(config.Installation.Overrides)) {
			if address, err := lockfile.ParseAddress(key); err == nil {
				overrides = append(overrides, Override{address, file})
			}
		}
	}
	return overrides
}

func (c Command) cliConfigFiles() []string {
	if named := cmp.Or(c.Env.Get("TF_CLI_CONFIG_FILE"), c.Env.Get("TERRAFORM_CONFIG")); named != "" {
		return []string{named}
	}
	home := c.Env.Get("HOME")
	if home == "" {
		return nil
	}
	mains, dirs := []string{filepath.Join(home, ".terraformrc")}, []string{filepath.Join(home, ".terraform.d")}
	if c.namedOpenTofu() {
		mains = append([]string{filepath.Join(home, ".tofurc")}, mains...)
		if xdg := c.Env.Get("XDG_CONFIG_HOME"); xdg != "" {
			mains, dirs = append(mains, filepath.Join(xdg, "opentofu", "tofurc")), append(dirs, filepath.Join(xdg, "opentofu"))
		}
	}
	files, dir := []string{firstExisting(mains)}, firstExisting(dirs)
	for _, pattern := range []string{"*.tfrc", "*.tfrc.json"} {
		more, _ := filepath.Glob(filepath.Join(dir, pattern))
		files = append(files, more...)
	}
	return files
}

func firstExisting(paths []string) string {
	for _, path := range paths {
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return paths[0]
}
