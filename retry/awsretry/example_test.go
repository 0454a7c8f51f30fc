package awsretry_test

import (
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

func ExampleInstall() {
	cfg := aws.Config{Region: "us-east-1"} // in a provider, from config.LoadDefaultConfig
	awsretry.Install(&cfg, awsretry.Options{})

	// Clients made from cfg, as by acm.NewFromConfig(cfg), now retry by the
	// catalog. The SDK's own retryer is off, so that waits do not multiply.
	fmt.Println(cfg.Retryer().MaxAttempts())
	// Output: 1
}
