package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const lag = 6 * time.Second

// showResources applies Settle's own resources, with the certificate rules off and then on.
func showResources(ctx context.Context, w workspace, sim *simulator.Simulator) error {
	d := demo{w, sim}
	fmt.Printf("Settle's own resources, in a simulated AWS where other services cannot see a new certificate for %s.\n", lag)

	fmt.Print("\n=== With the certificate rules off ===\n\n")
	switch applyErr, err := d.round(ctx, `["certificate"]`); {
	case err != nil:
		return err
	case applyErr == nil:
		return errors.New("the apply succeeded without the rules")
	}

	fmt.Print("\n=== With the default rules ===\n\n")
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
