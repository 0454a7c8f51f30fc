//go:build linux || darwin

package cluster

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli"
)

// TestMain lets the test binary stand in for the wrapper.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "exec" {
		env := cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv}
		os.Exit(cli.Run(context.Background(), env, os.Args[1:]))
	}
	os.Exit(m.Run())
}

func TestCluster(t *testing.T) {
	if os.Getenv("SETTLE_CLUSTER") != "1" {
		t.Skip("make test-cluster runs this test")
	}
	s := startServer(t, findTools(t))
	t.Run("rescued", func(t *testing.T) { testRescued(t, s) })
	t.Run("stopped", func(t *testing.T) { testStopped(t, s) })
}

type tools struct{ etcd, apiServer, mirror string }

func findTools(t *testing.T) tools {
	find := func(name string) string {
		path, err := exec.LookPath(filepath.Join(os.Getenv("SETTLE_CLUSTER_BIN"), name))
		if err != nil {
			t.Skipf("%v; put %s on PATH, or its directory in SETTLE_CLUSTER_BIN (see docs/testing.md)", err, name)
		}
		return must(filepath.Abs(path))
	}
	found := tools{etcd: find("etcd"), apiServer: find("kube-apiserver"), mirror: os.Getenv("SETTLE_CLUSTER_MIRROR")}
	if found.mirror == "" {
		found.mirror = filepath.Join(filepath.Dir(found.apiServer), "..", "plugins") // as conda lays them out
	}
	found.mirror = must(filepath.Abs(found.mirror))
	for _, provider := range []string{"kubernetes", "helm"} {
		if _, err := os.Stat(filepath.Join(found.mirror, "registry.terraform.io", "hashicorp", provider)); err != nil {
			t.Skipf("%v; set SETTLE_CLUSTER_MIRROR to a mirror that holds hashicorp/%s (see docs/testing.md)", err, provider)
		}
	}
	return found
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
