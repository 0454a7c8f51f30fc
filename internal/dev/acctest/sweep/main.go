// Command sweep deletes what live acceptance tests left behind in the account
// and region that the environment names. Do not run it while tests are running.
//
// It takes only objects whose name starts with "settle-acc-" or, where the tests
// choose no name, that carry the tag "settle-acc".
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest/live"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "sweep:", err)
		os.Exit(1)
	}
}

func run() error {
	if !live.Enabled() {
		return fmt.Errorf("this deletes objects in the account that the environment names; set %s=1 to go ahead", live.Variable)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	clients, err := live.Clients(ctx)
	if err != nil {
		return err
	}
	s := sweeper{aws: clients, balancer: os.Getenv(live.LoadBalancerVariable), deleted: func(what string) { fmt.Println("deleted", what) }}
	return s.sweep(ctx)
}
