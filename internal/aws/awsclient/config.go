package awsclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
	"github.com/aws/smithy-go/middleware"
	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
	"github.com/hashicorp/aws-sdk-go-base/v2/validation"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/aws/evidence"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// Config is a provider block, decoded.
type Config struct {
	// Config holds the settings shared with the official provider. Those for
	// its retryer, logger, HTTP client and endpoints are not read.
	awsbase.Config

	// Endpoints holds custom endpoints by any of a [Service]'s keys.
	Endpoints map[string]string
	// AllowMixedEndpoints turns emulator isolation off.
	AllowMixedEndpoints  bool
	SkipRegionValidation bool

	// Rules and PollPace make the engine. MaxRetries is its limit on tries.
	Rules    []retry.Rule
	PollPace retry.Pace

	// Transport, if set, carries every request in place of the network.
	Transport http.RoundTripper
}

type loadOption = func(*config.LoadOptions) error

var errNoRegion = errors.New("no region is set: set region in the provider block, AWS_REGION, or region in the profile")

// New finds credentials and, unless told to skip both checks, asks STS once
// whose they are.
//
// It does not call [awsbase.GetAwsConfig], whose STS and metadata requests go
// out before the engine or isolation could be put in their way.
func New(ctx context.Context, cfg Config) (*Clients, error) {
	load, err := loadOptions(&cfg)
	if err != nil {
		return nil, err
	}
	// Without credentials to find, loading reads files and sends nothing.
	base, err := config.LoadDefaultConfig(ctx, append(slices.Clip(load), config.WithCredentialsProvider(aws.AnonymousCredentials{}))...)
	if err != nil {
		return nil, fmt.Errorf("loading the AWS configuration: %w", err)
	}
	c := &Clients{base: base, maxTries: cmp.Or(cfg.MaxRetries, base.RetryMaxAttempts)}
	if c.endpoints, err = resolveEndpoints(ctx, cfg.Endpoints, base); err != nil {
		return nil, err
	}
	if err := checkRegions(&cfg, base.Region); err != nil {
		return nil, err
	}

	c.gate = gate{transport: cfg.Transport}
	if !cfg.AllowMixedEndpoints {
		c.gate.isolation = newIsolation(c.endpoints)
	}
	c.base.APIOptions = []func(*middleware.Stack) error{userAgent(cfg.UserAgent), c.gate.install}
	c.engine, err = retry.New(cfg.Rules, retry.Options{
		Describe: awsretry.Describe, MaxTries: c.maxTries, PollPace: cfg.PollPace, Advise: c.advise,
	})
	if err != nil {
		return nil, err
	}
	// The calls that configure the provider carry no certificate, and need no evidence.
	awsretry.Install(&c.base, awsretry.Options{Engine: c.engine})

	if err := c.authenticate(ctx, &cfg, load); err != nil {
		return nil, err
	}
	if buildable, ok := c.base.HTTPClient.(*awshttp.BuildableClient); ok {
		// Each SDK client would copy a buildable one, and keep its own connections.
		c.base.HTTPClient = buildable.Freeze()
	}
	if err := c.identify(ctx, &cfg); err != nil {
		return nil, err
	}
	if err := c.gatherEvidence(); err != nil {
		return nil, err
	}
	return c, nil
}

// gatherEvidence has the engine ask ACM and IAM about certificates, through a
// second set of clients that never retry.
func (c *Clients) gatherEvidence() error {
	noRules, err := retry.New(nil, retry.Options{})
	if err != nil {
		return err
	}
	once := &Clients{base: c.base, endpoints: c.endpoints}
	awsretry.Install(&once.base, awsretry.Options{Engine: noRules})
	inspector := evidence.New(
		func(region string) evidence.ACM { return once.ACM(region) },
		func() evidence.IAM { return once.IAM() },
	)
	awsretry.Install(&c.base, awsretry.Options{Engine: c.engine, Inspect: inspector.Inspect})
	return nil
}

func loadOptions(cfg *Config) ([]loadOption, error) {
	client, err := newHTTPClient(cfg)
	if err != nil {
		return nil, err
	}
	configFiles, err := cfg.ResolveSharedConfigFiles()
	if err != nil {
		return nil, err
	}
	credentialsFiles, err := cfg.ResolveSharedCredentialsFiles()
	if err != nil {
		return nil, err
	}
	var mode imds.EndpointModeState
	if err := mode.SetFromString(cfg.EC2MetadataServiceEndpointMode); cfg.EC2MetadataServiceEndpointMode != "" && err != nil {
		return nil, fmt.Errorf("ec2_metadata_service_endpoint_mode: %w", err)
	}
	return []loadOption{func(o *config.LoadOptions) error {
		o.Region = cfg.Region
		o.SharedConfigProfile = cfg.Profile
		o.HTTPClient = client
		o.Logger = logging.Nop{}
		// The "auto" mode would ask instance metadata past the gate, for the sake
		// of timeouts and retries that are replaced here anyway.
		o.DefaultsModeOptions.Mode = aws.DefaultsModeLegacy
		o.EC2IMDSClientEnableState = cfg.EC2MetadataServiceEnableState
		o.EC2IMDSEndpoint = cfg.EC2MetadataServiceEndpoint
		o.EC2IMDSEndpointMode = mode
		if len(configFiles) > 0 {
			o.SharedConfigFiles = configFiles
		}
		if len(credentialsFiles) > 0 {
			o.SharedCredentialsFiles = credentialsFiles
		}
		if cfg.UseFIPSEndpoint {
			o.UseFIPSEndpoint = aws.FIPSEndpointStateEnabled
		}
		if cfg.UseDualStackEndpoint {
			o.UseDualStackEndpoint = aws.DualStackEndpointStateEnabled
		}
		if cfg.CustomCABundle != "" {
			bundle, err := cfg.CustomCABundleReader()
			if err != nil {
				return fmt.Errorf("custom_ca_bundle: %w", err)
			}
			o.CustomCABundle = bundle
		}
		return nil
	}}, nil
}

func checkRegions(cfg *Config, region string) error {
	if cfg.SkipRegionValidation {
		return nil
	}
	for _, name := range []string{region, cfg.StsRegion} {
		if name == "" {
			continue
		}
		if err := validation.SupportedRegion(name); err != nil {
			return fmt.Errorf("%w. If the region is newer than this provider, set skip_region_validation = true", err)
		}
	}
	return nil
}

// identify learns the account, and holds it against the account lists.
func (c *Clients) identify(ctx context.Context, cfg *Config) error {
	if cfg.SkipCredsValidation && cfg.SkipRequestingAccountId {
		if len(cfg.AllowedAccountIds) > 0 {
			return errors.New("allowed_account_ids cannot be checked while skip_credentials_validation and skip_requesting_account_id are both set")
		}
		return nil
	}
	out, err := c.sts(cfg).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		if cfg.SkipCredsValidation {
			return fmt.Errorf("asking for the account id, which skip_requesting_account_id = true would skip: %w", err)
		}
		return fmt.Errorf("validating credentials: %w", err)
	}
	c.accountID = aws.ToString(out.Account)
	if err := cfg.VerifyAccountIDAllowed(c.accountID); err != nil {
		return fmt.Errorf("%w. The credentials come from %s; see allowed_account_ids and forbidden_account_ids", err, c.source)
	}
	return nil
}
