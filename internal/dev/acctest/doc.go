// Package acctest runs acceptance tests: the real Terraform or OpenTofu CLI, the
// provider in process, and a simulated AWS for each test. They run under plain
// "go test", and are skipped with -short.
//
// It imports the provider, so use it from an external test package:
//
//	package elbv2_test
//
//	func TestAccListener(t *testing.T) {
//		h := acctest.New(t) // parallel
//		config := listener(h, h.Certificate(acctest.ACM))
//		h.Sim.Inject(simulator.Fault{Operation: "CreateListener", Times: 1, Effect: simulator.Denied})
//		h.Run(
//			h.Fails(resource.TestStep{Config: config}, `not authorized`, nil),
//			resource.TestStep{Config: config}, // the library checks that the next plan is empty
//		)
//	}
//
// [Dependent] is the suite for a resource that serves a certificate.
// [Harness.Example] loads a directory under examples/. [Harness.Moved] and
// [Harness.Compatible] plan from checked-in state files. [Traced] searches the
// trace log for secrets.
//
// An apply step runs the CLI five times or more, and a step that fails twice, so
// put many assertions in few steps.
//
// # Against a real account
//
// With SETTLE_ACC_LIVE=1, tests that start with [Portable] run against the
// account or emulator that the AWS environment variables name, and the others
// are skipped. A test that needs one of these is skipped while it is unset:
//
//	SETTLE_ACC_DOMAIN             a domain whose subdomains the tests may claim
//	SETTLE_ACC_SUBNET_IDS         comma-separated subnets, in different zones
//	SETTLE_ACC_LOAD_BALANCER_ARN  an Application Load Balancer
//	SETTLE_ACC_TARGET_GROUP_ARN   an HTTP target group in its VPC
//	SETTLE_ACC_APPLICATION        an Elastic Beanstalk application
//	SETTLE_ACC_SOLUTION_STACK     a current Elastic Beanstalk solution stack
//
// Certificates are self-signed, which CloudFront and API Gateway refuse. For
// those, SETTLE_ACC_CERTIFICATE_ARNS lists two issued ACM certificates for
// *.SETTLE_ACC_DOMAIN. What the tests make carries the tag "settle-acc", and
//
//	SETTLE_ACC_LIVE=1 go run ./internal/dev/acctest/sweep
//
// deletes what an interrupted run left behind.
package acctest
