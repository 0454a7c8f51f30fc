package simulator

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
)

const week = 604800 // seconds

func secure(p types.ProtocolEnum) bool {
	return p == types.ProtocolEnumHttps || p == types.ProtocolEnumTls
}

// normalize validates a listener and fills in its defaults. On a create, old is nil.
func (a elbv2API) normalize(l, old *types.Listener) error {
	kind := balancerType(*l.LoadBalancerArn)
	isHTTP := l.Protocol == types.ProtocolEnumHttp || l.Protocol == types.ProtocolEnumHttps
	switch gateway := kind == types.LoadBalancerTypeEnumGateway; {
	case kind == "":
		return a.invalid("'%s' is not a valid load balancer ARN", *l.LoadBalancerArn)
	case gateway && (l.Port != nil || l.Protocol != ""):
		return a.invalid("A port or protocol cannot be specified for gateway listeners")
	case !gateway && (l.Port == nil || l.Protocol == ""):
		return a.invalid("A listener port and protocol must be specified")
	case outside(l.Port, 1, 65535):
		return a.invalid("Listener port '%d' must be between 1 and 65535", *l.Port)
	case isHTTP != (kind == types.LoadBalancerTypeEnumApplication), l.Protocol == types.ProtocolEnumGeneve:
		return a.invalid("Listener protocol '%s' is not supported by load balancers of type '%s'", l.Protocol, kind)
	case secure(l.Protocol) && len(l.Certificates) != 1:
		return a.invalid("A certificate must be specified for %s listeners, and only one", l.Protocol)
	case !secure(l.Protocol) && len(l.Certificates) > 0:
		return a.invalid("A certificate cannot be specified for %s listeners", l.Protocol)
	case !secure(l.Protocol) && aws.ToString(l.SslPolicy) != "":
		return a.invalid("An SSL policy cannot be specified for %s listeners", l.Protocol)
	case len(l.AlpnPolicy) > 0 && l.Protocol != types.ProtocolEnumTls:
		return a.invalid("An ALPN policy cannot be specified for %s listeners", l.Protocol)
	case len(l.AlpnPolicy) > 1, len(l.AlpnPolicy) == 1 &&
		!slices.Contains([]string{"HTTP1Only", "HTTP2Only", "HTTP2Optional", "HTTP2Preferred", "None"}, l.AlpnPolicy[0]):
		return refusef("ALPNPolicyNotFound", "ALPN policy %v is not supported", l.AlpnPolicy)
	}
	if secure(l.Protocol) {
		fill(&l.SslPolicy, "ELBSecurityPolicy-2016-08")
		l.Certificates[0].IsDefault = nil
	}
	return cmp.Or(a.normalizeMutualAuthentication(l), a.normalizeActions(l, old))
}

func (a elbv2API) normalizeMutualAuthentication(l *types.Listener) error {
	if l.Protocol == types.ProtocolEnumHttps {
		fill(&l.MutualAuthentication, types.MutualAuthenticationAttributes{})
	}
	m := l.MutualAuthentication
	if m == nil {
		return nil
	}
	fill(&m.Mode, "off")
	switch verify := *m.Mode == "verify"; {
	case !slices.Contains([]string{"off", "passthrough", "verify"}, *m.Mode):
		return a.invalid("Mutual authentication mode '%s' must be one of 'off, passthrough, verify'", *m.Mode)
	case len(m.ClientCertificateIdentityFilters) > 0 && (!verify || l.Protocol != types.ProtocolEnumTls):
		return a.invalid("Client certificate identity filters can only be specified for TLS listeners in mode 'verify'")
	case !secure(l.Protocol) && *m.Mode != "off", l.Protocol == types.ProtocolEnumTls && *m.Mode == "passthrough":
		return a.invalid("Mutual authentication cannot be specified for %s listeners", l.Protocol)
	case l.Protocol != types.ProtocolEnumHttps && !verify:
		l.MutualAuthentication = nil
	case verify != (aws.ToString(m.TrustStoreArn) != ""):
		return a.invalid("A trust store must be specified in mutual authentication mode 'verify', and in no other")
	case verify:
		fill(&m.IgnoreClientCertificateExpiry, false)
		m.AdvertiseTrustStoreCaNames = cmp.Or(m.AdvertiseTrustStoreCaNames, types.AdvertiseTrustStoreCaNamesEnumOff)
		m.TrustStoreAssociationStatus = types.TrustStoreAssociationStatusEnumActive
	case aws.ToBool(m.IgnoreClientCertificateExpiry), m.AdvertiseTrustStoreCaNames != "":
		return a.invalid("Trust store options cannot be specified in mutual authentication mode '%s'", *m.Mode)
	}
	return nil
}

func (a elbv2API) normalizeActions(l, old *types.Listener) error {
	if len(l.DefaultActions) == 0 {
		return a.invalid("A default action must be specified")
	}
	slices.SortStableFunc(l.DefaultActions, func(x, y types.Action) int { return cmp.Compare(aws.ToInt32(x.Order), aws.ToInt32(y.Order)) })
	for i := range l.DefaultActions {
		action := &l.DefaultActions[i]
		routes := slices.Contains([]types.ActionTypeEnum{
			types.ActionTypeEnumForward, types.ActionTypeEnumRedirect, types.ActionTypeEnumFixedResponse,
		}, action.Type)
		switch {
		case outside(action.Order, 1, 50000):
			return a.invalid("Action order '%d' must be between 1 and 50000", *action.Order)
		case routes != (i == len(l.DefaultActions)-1):
			return refusef("InvalidLoadBalancerAction", "The last action, and no other, must be a forward, redirect or fixed-response")
		case !routes && l.Protocol != types.ProtocolEnumHttps,
			action.Type != types.ActionTypeEnumForward && balancerType(*l.LoadBalancerArn) != types.LoadBalancerTypeEnumApplication:
			return refusef("InvalidLoadBalancerAction", "Actions of type '%s' are not supported on %s listeners", action.Type, l.Protocol)
		}
		if err := a.normalizeAction(action, old); err != nil {
			return err
		}
	}
	return nil
}

func (a elbv2API) normalizeAction(action *types.Action, old *types.Listener) error {
	for kind, configured := range map[types.ActionTypeEnum]bool{
		types.ActionTypeEnumForward:             action.ForwardConfig != nil || action.TargetGroupArn != nil,
		types.ActionTypeEnumRedirect:            action.RedirectConfig != nil,
		types.ActionTypeEnumFixedResponse:       action.FixedResponseConfig != nil,
		types.ActionTypeEnumAuthenticateOidc:    action.AuthenticateOidcConfig != nil,
		types.ActionTypeEnumAuthenticateCognito: action.AuthenticateCognitoConfig != nil,
		types.ActionTypeEnumJwtValidation:       action.JwtValidationConfig != nil,
	} {
		if configured != (kind == action.Type) {
			return a.invalid("An action of type '%s' must have the configuration of that type, and no other", action.Type)
		}
	}
	switch action.Type {
	case types.ActionTypeEnumForward:
		return a.normalizeForward(action)
	case types.ActionTypeEnumRedirect:
		c := action.RedirectConfig
		fill(&c.Host, "#{host}")
		fill(&c.Path, "/#{path}")
		fill(&c.Port, "#{port}")
		fill(&c.Protocol, "#{protocol}")
		fill(&c.Query, "#{query}")
	case types.ActionTypeEnumAuthenticateCognito:
		c := action.AuthenticateCognitoConfig
		fillSession(&c.Scope, &c.SessionCookieName, &c.SessionTimeout)
		c.OnUnauthenticatedRequest = cmp.Or(c.OnUnauthenticatedRequest, "authenticate")
	case types.ActionTypeEnumAuthenticateOidc:
		c := action.AuthenticateOidcConfig
		fillSession(&c.Scope, &c.SessionCookieName, &c.SessionTimeout)
		c.OnUnauthenticatedRequest = cmp.Or(c.OnUnauthenticatedRequest, "authenticate")
		if aws.ToBool(c.UseExistingClientSecret) && old != nil {
			for _, was := range old.DefaultActions {
				if was.AuthenticateOidcConfig != nil {
					c.ClientSecret = was.AuthenticateOidcConfig.ClientSecret
				}
			}
		}
		if c.UseExistingClientSecret = nil; aws.ToString(c.ClientSecret) == "" {
			return refusef("InvalidLoadBalancerAction", "You must either specify a client secret or set UseExistingClientSecret to true")
		}
	}
	return nil
}

func fillSession(scope, cookie **string, timeout **int64) {
	fill(scope, "openid")
	fill(cookie, "AWSELBAuthSessionCookie")
	fill(timeout, week)
}

// normalizeForward gives a single target both of its spellings.
func (a elbv2API) normalizeForward(action *types.Action) error {
	fill(&action.ForwardConfig, types.ForwardActionConfig{TargetGroups: []types.TargetGroupTuple{{TargetGroupArn: action.TargetGroupArn}}})
	c := action.ForwardConfig
	fill(&c.TargetGroupStickinessConfig, types.TargetGroupStickinessConfig{})
	sticky := c.TargetGroupStickinessConfig
	fill(&sticky.Enabled, false)
	switch {
	case len(c.TargetGroups) == 0, len(c.TargetGroups) > 5:
		return a.invalid("A forward action must have between 1 and 5 target groups")
	case action.TargetGroupArn != nil && (len(c.TargetGroups) > 1 || aws.ToString(c.TargetGroups[0].TargetGroupArn) != *action.TargetGroupArn):
		return a.invalid("TargetGroupArn and ForwardConfig can only be used together if they name the same single target group")
	case outside(sticky.DurationSeconds, 1, week), *sticky.Enabled && sticky.DurationSeconds == nil:
		return a.invalid("Target group stickiness duration must be between 1 and %d seconds", week)
	}
	for i := range c.TargetGroups {
		group := &c.TargetGroups[i]
		if aws.ToString(group.TargetGroupArn) == "" || outside(group.Weight, 0, 999) {
			return a.invalid("A target group must have an ARN, and a weight between 0 and 999")
		}
		fill(&group.Weight, 1)
	}
	if len(c.TargetGroups) == 1 {
		action.TargetGroupArn = c.TargetGroups[0].TargetGroupArn
	}
	return nil
}

// defaultAttributes returns the attributes that a protocol has. A gateway listener has no protocol.
func defaultAttributes(p types.ProtocolEnum) map[string]string {
	attributes := map[string]string{}
	switch p {
	case types.ProtocolEnumTcp, types.ProtocolEnumTcpUdp, "":
		attributes["tcp.idle_timeout.seconds"] = "350"
	case types.ProtocolEnumHttps:
		for _, name := range []string{
			"mtls_clientcert", "mtls_clientcert_issuer", "mtls_clientcert_leaf", "mtls_clientcert_serial_number",
			"mtls_clientcert_subject", "mtls_clientcert_validity", "tls_cipher_suite", "tls_version",
		} {
			attributes["routing.http.request.x_amzn_"+name+".header_name"] = ""
		}
		fallthrough
	case types.ProtocolEnumHttp:
		attributes["routing.http.response.server.enabled"] = "true"
		for _, name := range []string{
			"access_control_allow_credentials", "access_control_allow_headers", "access_control_allow_methods",
			"access_control_allow_origin", "access_control_expose_headers", "access_control_max_age",
			"content_security_policy", "strict_transport_security", "x_content_type_options", "x_frame_options",
		} {
			attributes["routing.http.response."+name+".header_value"] = ""
		}
	}
	return attributes
}

func (a elbv2API) describeAttributes(in *elbv2.DescribeListenerAttributesInput) (*elbv2.DescribeListenerAttributesOutput, error) {
	l, err := a.find(*in.ListenerArn, false)
	if err != nil {
		return nil, err
	}
	if l.settings.Protocol == types.ProtocolEnumTls {
		return nil, refusef("InvalidConfigurationRequest", "Listener attributes are not supported for TLS listeners")
	}
	return &elbv2.DescribeListenerAttributesOutput{Attributes: l.attributeList()}, nil
}

func (a elbv2API) modifyAttributes(in *elbv2.ModifyListenerAttributesInput) (*elbv2.ModifyListenerAttributesOutput, error) {
	l, err := a.find(*in.ListenerArn, false)
	if err != nil {
		return nil, err
	}
	changes, known := tagsFrom(in.Attributes), defaultAttributes(l.settings.Protocol)
	for key := range changes {
		if _, ok := known[key]; !ok {
			return nil, a.invalid("Listener attribute key '%s' is not supported on %s listeners", key, l.settings.Protocol)
		}
	}
	maps.Copy(l.attributes, changes)
	return &elbv2.ModifyListenerAttributesOutput{Attributes: l.attributeList()}, nil
}

func (l *listener) attributeList() []types.ListenerAttribute {
	attributes := defaultAttributes(l.settings.Protocol)
	for key, fallback := range attributes {
		attributes[key] = cmp.Or(l.attributes[key], fallback)
	}
	return tagList[types.ListenerAttribute](attributes)
}
