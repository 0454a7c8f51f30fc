//go:build unix

package tfcli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func script(t *testing.T, dir, name, prints string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\necho "+prints+"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFindPrefersTheVariableThenPathThenCache(t *testing.T) {
	bin := t.TempDir()
	t.Setenv("PATH", bin)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("TF_ACC_TERRAFORM_PATH", "")

	offline := func(context.Context, string) (string, error) { return "", errors.New("offline") }
	if _, err := find(t.Context(), offline); err == nil || !strings.Contains(err.Error(), "TF_ACC_TERRAFORM_PATH") {
		t.Errorf("with nothing to find, got %v", err)
	}
	fetched, err := find(t.Context(), func(_ context.Context, dir string) (string, error) {
		return script(t, dir, "terraform", "Terraform v1.11.4"), nil
	})
	if err != nil {
		t.Fatal(err)
	}

	want := func(path string, tofu bool) {
		t.Helper()
		cli, err := find(t.Context(), offline)
		if err != nil || cli.Path != path {
			t.Fatalf("got %q, %v; want %q", cli.Path, err, path)
		}
		if got, err := cli.OpenTofu(t.Context()); err != nil || got != tofu {
			t.Errorf("%s: OpenTofu() = %v, %v", path, got, err)
		}
	}
	want(fetched.Path, false)
	want(script(t, bin, "tofu", "OpenTofu v1.10.0"), true)
	want(script(t, bin, "terraform", "Terraform v1.12.0"), false)
	named := script(t, t.TempDir(), "terraform", "OpenTofu v1.10.0")
	t.Setenv("TF_ACC_TERRAFORM_PATH", named)
	want(named, true)

	t.Setenv("TF_ACC_TERRAFORM_PATH", named+"-typo")
	if _, err := find(t.Context(), offline); err == nil {
		t.Error("a wrong TF_ACC_TERRAFORM_PATH fell back to another executable")
	}
}
