package acctest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/acm"
	acmtypes "github.com/aws/aws-sdk-go-v2/service/acm/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest/live"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const simulatedELB = "arn:aws:elasticloadbalancing:" + simulator.DefaultRegion + ":" + simulator.DefaultAccountID

func liveIdentity() (id string, port int) {
	return fmt.Sprintf("%08x", rand.Uint32()), 10000 + rand.N(50000)
}

// Name returns a name for the test's objects. It is fixed in the simulator, as
// state fixtures need, and unique in a live run.
func (h *Harness) Name() string {
	if h.Sim != nil {
		return live.Mark + "-test"
	}
	return live.Mark + "-" + h.id
}

// Host returns a host name that the certificates of [Harness.Certificate] cover.
func (h *Harness) Host() string { return h.Name() + "." + h.domain() }

// Port returns a listener port: 443, or a random one on a live run's shared balancer.
func (h *Harness) Port() int { return h.port }

// LoadBalancerARN returns an Application Load Balancer.
func (h *Harness) LoadBalancerARN() string {
	return h.given(live.LoadBalancerVariable, simulatedELB+":loadbalancer/app/test/50dc6c495c0c9188")
}

// TargetGroupARN returns an HTTP target group for that balancer.
func (h *Harness) TargetGroupARN() string {
	return h.given("SETTLE_ACC_TARGET_GROUP_ARN", simulatedELB+":targetgroup/test/73e2d6bc24d8a067")
}

// Subnets returns subnet ids in different zones, as an HCL list.
func (h *Harness) Subnets() string {
	ids := h.given("SETTLE_ACC_SUBNET_IDS", "subnet-0000000a,subnet-0000000b")
	return `["` + strings.ReplaceAll(ids, ",", `", "`) + `"]`
}

// Application returns the name of an Elastic Beanstalk application.
func (h *Harness) Application() string { return h.given("SETTLE_ACC_APPLICATION", "test") }

// SolutionStack returns the name of an Elastic Beanstalk solution stack.
func (h *Harness) SolutionStack() string {
	return h.given("SETTLE_ACC_SOLUTION_STACK", "64bit Amazon Linux 2023 v4.3.0 running Python 3.12")
}

func (h *Harness) domain() string { return h.given("SETTLE_ACC_DOMAIN", "example.com") }

func (h *Harness) given(variable, simulated string) string {
	if h.Sim != nil {
		return simulated
	}
	value := os.Getenv(variable)
	if value == "" {
		h.t.Skipf("a live run of this test needs %s", variable)
	}
	return value
}

// Source is where a certificate is kept.
type Source string

// The sources of certificates.
const (
	ACM Source = "acm"
	IAM Source = "iam"
)

// A Certificate exists outside the test's configuration.
type Certificate struct {
	Source Source
	ARN    string
	// ID is an IAM certificate's id, by which CloudFront names it.
	ID string
}

// iamPath suits every consumer, and CloudFront insists on it.
const iamPath = "/cloudfront/"

// Certificate returns another usable certificate that covers [Harness.Host].
func (h *Harness) Certificate(source Source) Certificate {
	h.t.Helper()
	if h.Sim != nil {
		seeded := h.Sim.Seed(simulator.Certificate{IAM: source == IAM, Path: iamPath})
		return Certificate{Source: source, ARN: seeded.ARN, ID: seeded.ID}
	}
	if issued := strings.Split(os.Getenv("SETTLE_ACC_CERTIFICATE_ARNS"), ","); source == ACM && issued[0] != "" {
		if h.issued++; h.issued > len(issued) {
			h.t.Skipf("a live run of this test needs %d ARNs in SETTLE_ACC_CERTIFICATE_ARNS", h.issued)
		}
		return Certificate{Source: ACM, ARN: issued[h.issued-1]}
	}
	return h.upload(source, simulator.SelfSigned("*."+h.domain()))
}

func (h *Harness) upload(source Source, pair simulator.KeyPair) Certificate {
	h.t.Helper()
	ctx := context.WithoutCancel(h.t.Context()) // the test's context ends before its clean-up
	clients, err := live.Clients(ctx)
	h.must(err)

	if source == IAM {
		name := fmt.Sprintf("%s-%04x", h.Name(), rand.N(1<<16))
		out, err := clients.IAM().UploadServerCertificate(ctx, &iam.UploadServerCertificateInput{
			ServerCertificateName: &name, Path: new(iamPath), CertificateBody: &pair.Certificate, PrivateKey: &pair.PrivateKey,
		})
		h.must(err)
		h.t.Cleanup(func() {
			_, err := clients.IAM().DeleteServerCertificate(ctx, &iam.DeleteServerCertificateInput{ServerCertificateName: &name})
			h.must(err)
		})
		return Certificate{Source: IAM, ARN: *out.ServerCertificateMetadata.Arn, ID: *out.ServerCertificateMetadata.ServerCertificateId}
	}

	out, err := clients.ACM("").ImportCertificate(ctx, &acm.ImportCertificateInput{
		Certificate: []byte(pair.Certificate), PrivateKey: []byte(pair.PrivateKey),
		Tags: []acmtypes.Tag{{Key: new(live.Mark), Value: new(h.Name())}},
	})
	h.must(err)
	h.t.Cleanup(func() {
		_, err := clients.ACM("").DeleteCertificate(ctx, &acm.DeleteCertificateInput{CertificateArn: out.CertificateArn})
		h.must(err)
	})
	return Certificate{Source: ACM, ARN: *out.CertificateArn}
}
