// Command demo shows an apply that fails on a lag and then the same apply with
// Settle: once for exec around a toy provider, and once for Settle's own resources
// in a simulated AWS. It exits with an error unless each first apply fails for the
// lag, each second succeeds, and each destroy leaves nothing behind.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
)

type options struct{ pluginDir, settle, execConfig, config string }

func main() {
	var o options
	flag.StringVar(&o.pluginDir, "plugin-dir", "", "take the providers from this mirror `directory`, instead of where init looks by itself")
	flag.StringVar(&o.execConfig, "exec", "", "first apply the toy provider's configuration in this `directory` under exec")
	flag.StringVar(&o.settle, "settle", "terraform-provider-settle", "the `binary` that has exec")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: demo [-plugin-dir DIR] [-exec DIR] [-settle BINARY] CONFIGURATION_DIR")
		os.Exit(2)
	}
	o.config = flag.Arg(0)
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	cli, err := tfcli.Find(ctx)
	if err != nil {
		return err
	}
	sim, err := simulator.Start(simulator.Config{Lag: simulator.Lag{For: lag}})
	if err != nil {
		return err
	}
	defer sim.Close()
	dir, err := os.MkdirTemp("", "settle-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()

	w := workspace{cli: cli.Path, dir: filepath.Join(dir, "exec"), endpoint: sim.URL()}
	if o.execConfig != "" {
		if err := w.init(ctx, o.execConfig, o.pluginDir); err != nil {
			return err
		}
		if err := showExec(ctx, w, o.settle); err != nil {
			return err
		}
	}
	w.dir = filepath.Join(dir, "resources")
	if err := w.init(ctx, o.config, o.pluginDir); err != nil {
		return err
	}
	return showResources(ctx, w, sim)
}
