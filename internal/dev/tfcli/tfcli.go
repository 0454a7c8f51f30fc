// Package tfcli finds a Terraform or OpenTofu executable for tests and the demo.
package tfcli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hc-install/product"
	"github.com/hashicorp/hc-install/releases"
)

// fetchedVersion is pinned so that a fresh machine behaves the same every day.
const fetchedVersion = "1.11.4"

// A CLI is a Terraform or OpenTofu executable.
type CLI struct {
	// Path is absolute.
	Path string
}

// OpenTofu reports whether the executable is OpenTofu, whatever it is called.
// It runs the executable.
func (c CLI) OpenTofu(ctx context.Context) (bool, error) {
	cmd := exec.CommandContext(ctx, c.Path, "version")
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	out, err := cmd.Output()
	if err != nil {
		return false, fmt.Errorf("running %s version: %w", c.Path, err)
	}
	return strings.Contains(string(out), "OpenTofu v"), nil
}

// Find returns the executable that TF_ACC_TERRAFORM_PATH names, else terraform
// or tofu from PATH, else a Terraform that it downloads once into the user's
// cache directory.
func Find(ctx context.Context) (CLI, error) { return find(ctx, download) }

type installer func(ctx context.Context, dir string) (path string, err error)

func find(ctx context.Context, install installer) (CLI, error) {
	if named := os.Getenv("TF_ACC_TERRAFORM_PATH"); named != "" {
		cli, err := lookUp(named)
		if err != nil {
			return CLI{}, fmt.Errorf("TF_ACC_TERRAFORM_PATH: %w", err)
		}
		return cli, nil
	}
	for _, name := range []string{"terraform", "tofu"} {
		if cli, err := lookUp(name); err == nil {
			return cli, nil
		}
	}
	cli, err := cached(ctx, install)
	if err != nil {
		return CLI{}, fmt.Errorf("neither terraform nor tofu is on PATH, and fetching Terraform %s failed "+
			"(install one, or set TF_ACC_TERRAFORM_PATH): %w", fetchedVersion, err)
	}
	return cli, nil
}

func lookUp(name string) (CLI, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return CLI{}, err
	}
	path, err = filepath.Abs(path)
	return CLI{Path: path}, err
}

// cached installs beside the final place and then renames, because the test
// binaries of several packages can arrive here at once.
func cached(ctx context.Context, install installer) (CLI, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return CLI{}, err
	}
	dir := filepath.Join(cache, "terraform-provider-settle", "terraform-"+fetchedVersion)
	path := filepath.Join(dir, product.Terraform.BinaryName())
	if cli, err := lookUp(path); err == nil {
		return cli, nil
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return CLI{}, err
	}
	staging, err := os.MkdirTemp(dir, "download-")
	if err != nil {
		return CLI{}, err
	}
	defer func() { _ = os.RemoveAll(staging) }()

	installed, err := install(ctx, staging)
	if err != nil {
		return CLI{}, err
	}
	if cli, err := lookUp(path); err == nil {
		return cli, nil // another process got there first, and may be running it
	}
	if err := os.Rename(installed, path); err != nil {
		return CLI{}, err
	}
	return lookUp(path)
}

func download(ctx context.Context, dir string) (string, error) {
	release := releases.ExactVersion{
		Product:    product.Terraform,
		Version:    version.Must(version.NewVersion(fetchedVersion)),
		InstallDir: dir,
	}
	return release.Install(ctx)
}
