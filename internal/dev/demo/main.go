// Command demo applies a configuration to a simulated AWS whose certificates lag:
// first with the certificate rules off, then with them on. It exits with an error
// unless the first apply fails for the lag, the second succeeds, and each destroy
// leaves nothing behind.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
)

const lag = 6 * time.Second

func main() {
	pluginDir := flag.String("plugin-dir", "", "take the provider from this mirror `directory`, instead of where init looks by itself")
	flag.Parse()
	if flag.NArg() != 1 {
		fmt.Fprintln(os.Stderr, "usage: demo [-plugin-dir DIR] CONFIGURATION_DIR")
		os.Exit(2)
	}
	if err := run(flag.Arg(0), *pluginDir); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(configDir, pluginDir string) error {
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

	d := demo{sim: sim, workspace: workspace{cli: cli.Path, dir: dir, endpoint: sim.URL()}}
	if err := d.init(ctx, configDir, pluginDir); err != nil {
		return err
	}
	fmt.Printf("In this simulated AWS, other services cannot see a new certificate for %s.\n", lag)

	fmt.Print("\n=== 1. With the certificate rules off ===\n\n")
	switch applyErr, err := d.round(ctx, `["certificate"]`); {
	case err != nil:
		return err
	case applyErr == nil:
		return errors.New("the apply succeeded without the rules")
	}

	fmt.Print("\n=== 2. With the default rules ===\n\n")
	return errors.Join(d.round(ctx, "[]"))
}

type demo struct {
	workspace
	sim *simulator.Simulator
}

// round applies and destroys. The apply's own failure comes back apart from err,
// since one round expects it.
func (d demo) round(ctx context.Context, disabledRules string) (applyErr, err error) {
	d.sim.ResetCalls()
	if err := d.quietly(ctx, "plan", "-out=plan", "-var=disabled_rules="+disabledRules); err != nil {
		return nil, err
	}
	applyErr = d.aloud(ctx, "apply", "plan")

	fmt.Println("\nCalls that carried the certificate:")
	for _, consumer := range []struct {
		name    string
		service simulator.Service
		refusal string
	}{
		{"CloudFront", simulator.CloudFront, "InvalidViewerCertificate"},
		{"Load balancer", simulator.ELBv2, "CertificateNotFound"},
	} {
		outcomes := d.outcomes(consumer.service)
		fmt.Printf("  %-14s %s\n", consumer.name, strings.Join(outcomes, ", "))
		if !slices.Contains(outcomes, consumer.refusal) {
			return applyErr, fmt.Errorf("%s never answered %s", consumer.name, consumer.refusal)
		}
	}

	if err := d.quietly(ctx, "destroy", "-auto-approve"); err != nil {
		return applyErr, err
	}
	if left := d.sim.Census(); len(left) > 0 {
		return applyErr, fmt.Errorf("the destroy left %d objects, among them %s", len(left), left[0].ID)
	}
	fmt.Println("Destroyed. Nothing is left in the simulator.")
	return applyErr, nil
}

func (d demo) outcomes(service simulator.Service) []string {
	var outcomes []string
	for _, call := range d.sim.Calls(service, "") {
		if len(call.Certificates) > 0 {
			outcomes = append(outcomes, call.Outcome)
		}
	}
	return outcomes
}
