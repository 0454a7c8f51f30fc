package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A workspace is a throwaway Terraform directory whose AWS is at endpoint.
type workspace struct {
	cli, dir, endpoint string

	// wrapper goes before the CLI on the command line.
	wrapper []string
}

// emptyFile stands in for the user's CLI and AWS configuration.
const emptyFile = "empty.tfrc"

func (w workspace) init(ctx context.Context, configDir, pluginDir string) error {
	if err := os.CopyFS(w.dir, os.DirFS(configDir)); err != nil {
		return fmt.Errorf("copying %s: %w", configDir, err)
	}
	if err := os.WriteFile(filepath.Join(w.dir, emptyFile), nil, 0o600); err != nil {
		return err
	}
	if pluginDir == "" {
		return w.quietly(ctx, "init")
	}
	pluginDir, err := filepath.Abs(pluginDir)
	if err != nil {
		return err
	}
	return w.quietly(ctx, "init", "-plugin-dir="+pluginDir)
}

// quietly shows the CLI's output only if it fails.
func (w workspace) quietly(ctx context.Context, subcommand string, args ...string) error {
	if out, err := w.command(ctx, subcommand, args).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", subcommand, err, out)
	}
	return nil
}

func (w workspace) aloud(ctx context.Context, subcommand string, args ...string) error {
	cmd := w.command(ctx, subcommand, args)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stdout
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", subcommand, err)
	}
	return nil
}

func (w workspace) command(ctx context.Context, subcommand string, args []string) *exec.Cmd {
	words := slices.Concat(w.wrapper, []string{w.cli, subcommand, "-no-color", "-input=false"}, args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Env = w.dir, w.environment()
	// Killing the CLI at once would orphan the provider.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// environment drops every setting that could lead to the user's own account or job summary.
func (w workspace) environment() []string {
	inherited := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "AWS_") || strings.HasPrefix(entry, "TF_") || strings.HasPrefix(entry, "GITHUB_STEP_SUMMARY=")
	})
	empty := filepath.Join(w.dir, emptyFile)
	return append(inherited,
		"AWS_ENDPOINT_URL="+w.endpoint,
		"AWS_ACCESS_KEY_ID=demo",
		"AWS_SECRET_ACCESS_KEY=demo",
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE="+empty,
		"AWS_SHARED_CREDENTIALS_FILE="+empty,
		"TF_CLI_CONFIG_FILE="+empty,
		"TF_IN_AUTOMATION=1",
		"CHECKPOINT_DISABLE=1",
	)
}
