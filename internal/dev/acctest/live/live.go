// Package live holds what the acceptance tests and their sweeper agree on when
// they run against a real account or an outside emulator.
package live

import (
	"context"
	"os"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/awsclient"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

const (
	// Variable opts in, when it is "1".
	Variable = "SETTLE_ACC_LIVE"
	// LoadBalancerVariable names the balancer that the tests put listeners on.
	LoadBalancerVariable = "SETTLE_ACC_LOAD_BALANCER_ARN"
	// Mark starts every name that the tests choose, and is the key of a tag on
	// everything they make.
	Mark = "settle-acc"
)

// Enabled reports whether the user opted in.
func Enabled() bool { return os.Getenv(Variable) == "1" }

// Clients returns clients for the account that the environment names.
func Clients(ctx context.Context) (*awsclient.Clients, error) {
	return awsclient.New(ctx, awsclient.Config{Rules: awsretry.Rules()})
}
