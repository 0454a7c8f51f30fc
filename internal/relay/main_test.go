//go:build linux || darwin

package relay_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli"
)

// TestMain lets the test binary stand in for the wrapper and for each provider.
func TestMain(m *testing.M) {
	if code, shimmed := cli.RunShim(cli.Env{Stderr: os.Stderr, Getenv: os.Getenv}, os.Args); shimmed {
		os.Exit(code)
	}
	switch {
	case len(os.Args) > 1 && (os.Args[1] == "exec" || os.Args[1] == "explain"):
		var stderr io.Writer = os.Stderr
		if words := os.Getenv("TEST_PANIC_ON"); words != "" {
			stderr = trap(words)
		}
		env := cli.Env{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: stderr, Getenv: os.Getenv}
		os.Exit(cli.Run(context.Background(), env, os.Args[1:]))
	case len(os.Args) == 5 && os.Args[1] == "provider":
		serveProvider(kind(os.Args[2]), os.Args[3], os.Args[4])
		os.Exit(0)
	}
	os.Exit(m.Run())
}

// trap is a stderr that makes the relay panic when it says these words.
type trap string

func (t trap) Write(text []byte) (int, error) {
	if bytes.Contains(text, []byte(t)) {
		panic("trapped")
	}
	return os.Stderr.Write(text)
}
