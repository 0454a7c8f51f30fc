package awsclient

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"
	"github.com/aws/smithy-go/middleware"
	awsbase "github.com/hashicorp/aws-sdk-go-base/v2"
)

// refreshEarly renews temporary credentials before they can expire in flight.
const refreshEarly = time.Minute

// authenticate follows the official provider's order: keys in the provider
// block, else its web identity, else the SDK's chain; then each assume_role.
func (c *Clients) authenticate(ctx context.Context, cfg *Config, load []loadOption) error {
	var err error
	switch {
	case cfg.AccessKey != "" || cfg.SecretKey != "" || cfg.Token != "":
		if cfg.AccessKey == "" || cfg.SecretKey == "" {
			return errors.New("access_key and secret_key must be set together, and token needs both")
		}
		c.source = "access_key in the provider block"
		c.base.Credentials = credentials.NewStaticCredentialsProvider(cfg.AccessKey, cfg.SecretKey, cfg.Token)
	case cfg.AssumeRoleWithWebIdentity != nil:
		err = c.assumeWithWebIdentity(ctx, cfg)
	default:
		err = c.useChain(ctx, load)
	}
	if err != nil {
		return err
	}
	if c.base.Region == "" {
		return errNoRegion
	}
	for _, role := range cfg.AssumeRole {
		if err := c.assume(ctx, cfg, role); err != nil {
			return err
		}
	}
	return nil
}

func (c *Clients) useChain(ctx context.Context, load []loadOption) error {
	// The metadata services keep the SDK's own brief retries: away from EC2,
	// "no credentials" should be the answer within seconds.
	instance, container := c.gate, c.gate
	instance.service, container.service = "instance metadata", "the container credentials endpoint"
	metadataConfig := c.base.Copy()
	metadataConfig.APIOptions, metadataConfig.Retryer = []func(*middleware.Stack) error{instance.install}, nil
	metadata := imds.NewFromConfig(metadataConfig)

	chain, err := config.LoadDefaultConfig(ctx, append(slices.Clip(load),
		config.WithAPIOptions(c.base.APIOptions),
		config.WithRetryer(c.base.Retryer),
		config.WithEndpointResolverWithOptions(chainEndpoints{c.endpoints}), //nolint:staticcheck // Nothing newer reaches the chain's clients.
		config.WithEC2RoleCredentialOptions(func(o *ec2rolecreds.Options) { o.Client = metadata }),
		config.WithEndpointCredentialOptions(func(o *endpointcreds.Options) {
			o.APIOptions, o.Retryer = []func(*middleware.Stack) error{container.install}, nil
			o.HTTPClient = containerClient()
		}),
	)...)
	if err != nil {
		return fmt.Errorf("loading credentials: %w", err)
	}
	profile := profileOf(chain).Profile
	c.source = "the environment or the shared files" // until the chain says which
	c.base.Credentials = quietProcess{chain.Credentials}
	found, err := c.base.Credentials.Retrieve(ctx)
	if err != nil {
		return fmt.Errorf("no valid credentials were found in the provider block, the environment, "+
			"the shared files or instance metadata: %w", err)
	}
	c.source = describeSource(found.Source, profile)

	if c.base.Region == "" && found.Source == ec2rolecreds.ProviderName {
		out, err := metadata.GetRegion(ctx, nil)
		if err != nil {
			return fmt.Errorf("%w: asking instance metadata: %w", errNoRegion, err)
		}
		c.base.Region = out.Region
	}
	return nil
}

func describeSource(source, profile string) string {
	switch {
	case source == config.CredentialsSourceName:
		return "the AWS_ACCESS_KEY_ID environment variable"
	case source == ec2rolecreds.ProviderName:
		return "the EC2 instance's role"
	case source == endpointcreds.ProviderName:
		return "the container's role"
	case source == stscreds.WebIdentityProviderName:
		return "a web identity token file (AWS_WEB_IDENTITY_TOKEN_FILE, or the profile's)"
	case profile != "":
		return fmt.Sprintf("profile %q (%s)", profile, source)
	}
	return source
}

// chainEndpoints gives custom endpoints to the clients inside the SDK's chain.
type chainEndpoints struct{ custom endpoints }

//nolint:staticcheck // See its use.
func (r chainEndpoints) ResolveEndpoint(service, region string, _ ...any) (aws.Endpoint, error) {
	if e, ok := r.custom[service]; ok {
		return aws.Endpoint{URL: e.url.String(), SigningRegion: region, Source: aws.EndpointSourceCustom}, nil
	}
	return aws.Endpoint{}, &aws.EndpointNotFoundError{}
}

// quietProcess keeps the output of a credential_process out of errors: the SDK
// quotes what it cannot parse, secret key and all.
type quietProcess struct{ aws.CredentialsProvider }

func (p quietProcess) Retrieve(ctx context.Context) (aws.Credentials, error) {
	found, err := p.CredentialsProvider.Retrieve(ctx)
	if e, ok := errors.AsType[*processcreds.ProviderError](err); ok && strings.Contains(e.Error(), "parse failed") {
		return found, errors.New("the output of the profile's credential_process is not valid JSON")
	}
	return found, err
}

// InvalidateCredentials passes on the SDK's notice that AWS refused them as expired.
func (p quietProcess) InvalidateCredentials(rejected aws.Credentials) {
	if cache, ok := p.CredentialsProvider.(*aws.CredentialsCache); ok {
		cache.InvalidateCredentials(rejected)
	}
}

func (c *Clients) sts(cfg *Config) *sts.Client {
	return sts.NewFromConfig(c.configFor(sts.ServiceID, cfg.StsRegion))
}

func (c *Clients) assumeWithWebIdentity(ctx context.Context, cfg *Config) error {
	if c.base.Region == "" {
		return errNoRegion
	}
	role := cfg.AssumeRoleWithWebIdentity
	c.source = "the token in assume_role_with_web_identity"
	provider := stscreds.NewWebIdentityRoleProvider(c.sts(cfg), role.RoleARN, role, func(o *stscreds.WebIdentityRoleOptions) {
		o.RoleSessionName = role.SessionName
		o.Duration = role.Duration
		o.Policy = optional(role.Policy)
		o.PolicyARNs = policies(role.PolicyARNs)
	})
	return c.become(ctx, role.RoleARN, provider)
}

func (c *Clients) assume(ctx context.Context, cfg *Config, role awsbase.AssumeRole) error {
	provider := stscreds.NewAssumeRoleProvider(c.sts(cfg), role.RoleARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName = role.SessionName
		o.Duration = role.Duration
		o.ExternalID = optional(role.ExternalID)
		o.Policy = optional(role.Policy)
		o.PolicyARNs = policies(role.PolicyARNs)
		o.SourceIdentity = optional(role.SourceIdentity)
		if len(role.TransitiveTagKeys) > 0 {
			o.TransitiveTagKeys = role.TransitiveTagKeys
		}
		for _, key := range slices.Sorted(maps.Keys(role.Tags)) {
			o.Tags = append(o.Tags, ststypes.Tag{Key: aws.String(key), Value: aws.String(role.Tags[key])})
		}
	})
	return c.become(ctx, role.RoleARN, provider)
}

func (c *Clients) become(ctx context.Context, roleARN string, provider aws.CredentialsProvider) error {
	cache := aws.NewCredentialsCache(provider, func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = refreshEarly })
	if _, err := cache.Retrieve(ctx); err != nil {
		return fmt.Errorf("assuming role %s: %w", roleARN, err)
	}
	c.base.Credentials = cache
	c.source = fmt.Sprintf("role %s, assumed with %s", roleARN, c.source)
	return nil
}

func policies(arns []string) []ststypes.PolicyDescriptorType {
	var out []ststypes.PolicyDescriptorType
	for _, arn := range arns {
		out = append(out, ststypes.PolicyDescriptorType{Arn: aws.String(arn)})
	}
	return out
}

func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
