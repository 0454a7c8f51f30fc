package elbv2

import (
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// listener is a listener with its attributes, which AWS keeps apart.
type listener struct {
	types.Listener
	attributes map[string]string
}

// protocol returns the protocol that the listener has or will have. Gateway listeners never report theirs.
func (l *listener) protocol() types.ProtocolEnum {
	switch balancer := aws.ToString(l.LoadBalancerArn); {
	case l.Protocol != "":
		return l.Protocol
	case strings.Contains(balancer, ":loadbalancer/gwy/"):
		return types.ProtocolEnumGeneve
	case !strings.Contains(balancer, ":loadbalancer/app/"):
		return ""
	case len(l.Certificates) > 0:
		return types.ProtocolEnumHttps
	}
	return types.ProtocolEnumHttp
}

func speaks(protocols ...types.ProtocolEnum) func(*listener) bool {
	return func(l *listener) bool { return slices.Contains(protocols, l.protocol()) }
}

func listenerFields() []field.Field[listener] {
	return []field.Field[listener]{
		field.String("arn", "The listener's ARN.", func(l *listener) **string { return &l.ListenerArn }).ReadOnly(),
		field.String("load_balancer_arn", "The load balancer to listen on.",
			func(l *listener) **string { return &l.LoadBalancerArn }).Required().Replace().Validate(field.ARN),
		field.Int("port", "The port to listen on. A Gateway Load Balancer has none.",
			func(l *listener) **int32 { return &l.Port }).Between(1, 65535),
		field.Enum("protocol", "The protocol that clients use. On an Application Load Balancer it defaults to HTTPS with a certificate, and HTTP without.",
			func(l *listener) *types.ProtocolEnum { return &l.Protocol }).Computed().AnyCase(),
		field.String("ssl_policy", "The security policy of an HTTPS or TLS listener. AWS's default is `ELBSecurityPolicy-2016-08`.",
			func(l *listener) **string { return &l.SslPolicy }).Computed().ChangesWith("protocol"),
		field.StringFunc("certificate_arn", "The default certificate of an HTTPS or TLS listener, from ACM or IAM.",
			func(l *listener) *string { return first(l.Certificates).CertificateArn },
			func(l *listener, arn *string) {
				if arn != nil {
					l.Certificates = []types.Certificate{{CertificateArn: arn}}
				}
			}).Certificate(field.CertificateUse{IAM: true}),
		field.StringFunc("alpn_policy", "Which HTTP versions a TLS listener negotiates.",
			func(l *listener) *string { return new(first(l.AlpnPolicy)) },
			func(l *listener, policy *string) {
				if policy != nil {
					l.AlpnPolicy = []string{*policy}
				}
			}).OneOf("HTTP1Only", "HTTP2Only", "HTTP2Optional", "HTTP2Preferred", alpnNone).AnyCase().Equivalent(bothWithoutALPN),
		field.BlockList("default_action", "What to do with a request that no rule matches.",
			func(l *listener) *[]types.Action { return &l.DefaultActions }, actionFields()...).Required(),
		mutualAuthenticationField(),
		field.Group(attributeFields()...),
	}
}

const alpnNone = "None"

func bothWithoutALPN(a, b string) bool { return strings.EqualFold(a+b, alpnNone) }

func first[E any](list []E) (e E) {
	if len(list) > 0 {
		return list[0]
	}
	return e
}

func verifies(m *types.MutualAuthenticationAttributes) bool {
	return m != nil && aws.ToString(m.Mode) == "verify"
}

func mutualAuthenticationField() field.Field[listener] {
	type mutual = types.MutualAuthenticationAttributes
	return field.Block("mutual_authentication", "How an HTTPS or TLS listener treats client certificates.",
		func(l *listener) **mutual { return &l.MutualAuthentication },
		field.String("mode", "Whether to verify client certificates, pass them on, or ask for none.",
			func(m *mutual) **string { return &m.Mode }).Required().OneOf("off", "passthrough", "verify").AnyCase(),
		field.String("trust_store_arn", "The trust store to verify against. Required in the mode `verify`.",
			func(m *mutual) **string { return &m.TrustStoreArn }).Validate(field.ARN).OnlyWhen(verifies),
		field.Bool("ignore_client_certificate_expiry", "Whether the mode `verify` accepts expired certificates.",
			func(m *mutual) **bool { return &m.IgnoreClientCertificateExpiry }).Default(false).OnlyWhen(verifies),
		field.Enum("advertise_trust_store_ca_names", "Whether the mode `verify` tells clients which authorities it trusts.",
			func(m *mutual) *types.AdvertiseTrustStoreCaNamesEnum { return &m.AdvertiseTrustStoreCaNames },
		).Computed().ChangesWith("mode").OnlyWhen(verifies),
		field.Check(func(m *mutual, config field.Config) error {
			if verifies(m) && config.Unset("trust_store_arn") {
				return field.Blame("trust_store_arn", errors.New(`must be set when mode is "verify"`))
			}
			for _, name := range []string{"trust_store_arn", "ignore_client_certificate_expiry", "advertise_trust_store_ca_names"} {
				if config.Set("mode") && !verifies(m) && config.Set(name) {
					return field.Blame(name, errors.New(`can be set only when mode is "verify"`))
				}
			}
			return nil
		}),
	).Unmanaged().AbsentWhen(func(m *mutual) bool { return aws.ToString(m.Mode) == "off" })
}
