// Package simulator is an in-memory AWS for tests and the demo. The real SDK
// clients talk to it over the real wire formats. It is never linked into the
// released binary.
//
// It serves what the provider's resources need of ACM, IAM server certificates,
// CloudFront, both load balancing APIs, both API Gateways, Elastic Beanstalk,
// EC2 and STS, all on one endpoint. It validates, fills in defaults, pages,
// checks ETags and certificates, and refuses duplicates. The region comes from
// the request's signature, which is not verified. Things that the provider does
// not manage (load balancers, target groups, subnets, applications) are taken
// as given; "app/", "net/" or "gwy/" in an ARN tells a balancer's type. The
// behaviour follows AWS's documentation and its users' reports. It has not been
// compared with a live account.
//
// # Starting
//
// [Start] listens on loopback, for a Terraform process to use as AWS_ENDPOINT_URL:
//
//	sim, err := simulator.Start(simulator.Config{})
//	defer sim.Close()
//	t.Setenv("AWS_ENDPOINT_URL", sim.URL())
//
// [New] opens no socket and starts no goroutine. The result is an [net/http.Handler]
// and an [net/http.RoundTripper], and works in a testing/synctest bubble if it is
// made there. Either way, [Simulator.AWSConfig] gives in-process SDK clients:
//
//	client := acm.NewFromConfig(sim.AWSConfig("us-east-1"))
//
// The zero [Config] is an AWS with no delays or limits. [Simulator.Configure]
// changes it between steps. All methods are safe for concurrent use.
//
// # Certificates and lag
//
// [Simulator.Seed] adds an ACM or IAM certificate, and [SelfSigned] makes PEM to
// import or upload. A [Lag] hides a certificate from the services that consume it:
//
//	cert := sim.Seed(simulator.Certificate{Names: []string{"www.example.com"}})
//	sim.SetLag(cert.ARN, simulator.Lag{Calls: 3})   // refused three times, then accepted
//	sim.SetStatus(cert.ARN, "REVOKED")
//	sim.Configure(func(c *simulator.Config) {
//		c.Lag = simulator.Lag{For: time.Minute}     // every certificate made from now on
//		c.Validation = simulator.Delay{Calls: 2}    // PENDING_VALIDATION for two reads
//	})
//
// [Simulator.CatchUp] ends every lag and [Delay] under way.
//
// # Faults
//
// [Simulator.Inject] gives matching calls an [Effect]. [Simulator.SetHook] decides call by call.
//
//	sim.Inject(simulator.Fault{Service: simulator.ELBv2, Operation: "CreateListener",
//		Times: 1, Effect: simulator.LostReply})
//
// [Simulator.FailRollout] fails a Beanstalk launch or update through its events,
// [Simulator.SetDomainStatus] strands a domain name, and [Simulator.SetInUse] holds a
// certificate from outside.
//
// Operations have the SDK's names, so a tagged distribution is made by
// CreateDistributionWithTags.
//
// # Asserting
//
// [Simulator.Calls] and [Simulator.Count] read the log, and [Inputs] gives what was sent.
// [Simulator.Objects] and [Simulator.Census] list what exists, under the ids that
// Terraform stores. [Simulator.Remove] deletes an object behind Terraform's back.
//
//	sim.Count(simulator.ELBv2, "CreateListener")
//	simulator.Inputs[elasticloadbalancingv2.CreateListenerInput](sim)
//	sim.Objects(simulator.KindListener)[0].Certificates
package simulator
