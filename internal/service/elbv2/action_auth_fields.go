package elbv2

import (
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// Descriptions that both ways of signing in share.
const (
	docExtraParams     = "Query parameters to add to the redirect to the authorization endpoint."
	docUnauthenticated = "What to do with a user who is not signed in. AWS's default is `authenticate`."
	docScope           = "The claims to ask for. AWS's default is `openid`."
	docCookieName      = "The name of the session cookie. AWS's default is `AWSELBAuthSessionCookie`."
	docSessionTimeout  = "How many seconds a session lasts. AWS's default is 604800."
)

func cognitoField() field.Field[types.Action] {
	type cognito = types.AuthenticateCognitoActionConfig
	return field.Block("authenticate_cognito", "Signs users in through Amazon Cognito.",
		func(a *types.Action) **cognito { return &a.AuthenticateCognitoConfig },
		field.String("user_pool_arn", "The user pool's ARN.", func(c *cognito) **string { return &c.UserPoolArn }).Required().Validate(field.ARN),
		field.String("user_pool_client_id", "The user pool's app client.", func(c *cognito) **string { return &c.UserPoolClientId }).Required(),
		field.String("user_pool_domain", "The user pool's domain, or its prefix.", func(c *cognito) **string { return &c.UserPoolDomain }).Required(),
		field.Map("authentication_request_extra_params", docExtraParams,
			func(c *cognito) *map[string]string { return &c.AuthenticationRequestExtraParams }),
		field.Enum("on_unauthenticated_request", docUnauthenticated,
			func(c *cognito) *types.AuthenticateCognitoActionConditionalBehaviorEnum {
				return &c.OnUnauthenticatedRequest
			}).Computed().AnyCase(),
		field.String("scope", docScope, func(c *cognito) **string { return &c.Scope }).Computed(),
		field.String("session_cookie_name", docCookieName, func(c *cognito) **string { return &c.SessionCookieName }).Computed(),
		field.Int("session_timeout", docSessionTimeout, func(c *cognito) **int64 { return &c.SessionTimeout }).Computed().EmptyIsUnset(),
	).OnlyWhen(ofType(types.ActionTypeEnumAuthenticateCognito))
}

func oidcField() field.Field[types.Action] {
	type oidc = types.AuthenticateOidcActionConfig
	return field.Block("authenticate_oidc", "Signs users in through an OpenID Connect provider.",
		func(a *types.Action) **oidc { return &a.AuthenticateOidcConfig },
		field.String("issuer", "The provider's issuer identifier.", func(o *oidc) **string { return &o.Issuer }).Required(),
		field.String("authorization_endpoint", "The URL where users sign in.", func(o *oidc) **string { return &o.AuthorizationEndpoint }).Required(),
		field.String("token_endpoint", "The URL that issues tokens.", func(o *oidc) **string { return &o.TokenEndpoint }).Required(),
		field.String("user_info_endpoint", "The URL that describes a user.", func(o *oidc) **string { return &o.UserInfoEndpoint }).Required(),
		field.String("client_id", "The OAuth 2.0 client.", func(o *oidc) **string { return &o.ClientId }).Required(),
		field.String("client_secret", "The client's secret. AWS never returns it, so a change made elsewhere is not noticed.",
			func(o *oidc) **string { return &o.ClientSecret }).Required().Sensitive().Secret(),
		field.Map("authentication_request_extra_params", docExtraParams,
			func(o *oidc) *map[string]string { return &o.AuthenticationRequestExtraParams }),
		field.Enum("on_unauthenticated_request", docUnauthenticated,
			func(o *oidc) *types.AuthenticateOidcActionConditionalBehaviorEnum { return &o.OnUnauthenticatedRequest }).Computed().AnyCase(),
		field.String("scope", docScope, func(o *oidc) **string { return &o.Scope }).Computed(),
		field.String("session_cookie_name", docCookieName, func(o *oidc) **string { return &o.SessionCookieName }).Computed(),
		field.Int("session_timeout", docSessionTimeout, func(o *oidc) **int64 { return &o.SessionTimeout }).Computed().EmptyIsUnset(),
	).OnlyWhen(ofType(types.ActionTypeEnumAuthenticateOidc))
}

func jwtField() field.Field[types.Action] {
	type (
		jwt   = types.JwtValidationActionConfig
		claim = types.JwtValidationActionAdditionalClaim
	)
	return field.Block("jwt_validation", "Lets through only requests with a valid JSON Web Token.",
		func(a *types.Action) **jwt { return &a.JwtValidationConfig },
		field.String("issuer", "Who must have issued the token.", func(j *jwt) **string { return &j.Issuer }).
			Required().Validate(field.Length(1, 256)),
		field.String("jwks_endpoint", "The URL of the issuer's public keys.", func(j *jwt) **string { return &j.JwksEndpoint }).
			Required().Validate(field.Length(1, 256)),
		field.BlockSet("additional_claim", "A further claim that the token must make.",
			func(j *jwt) *[]claim { return &j.AdditionalClaims },
			field.String("name", "The claim's name.", func(c *claim) **string { return &c.Name }).Required(),
			field.Enum("format", "How the token writes the claim's value.",
				func(c *claim) *types.JwtValidationActionAdditionalClaimFormatEnum { return &c.Format }).Required(),
			field.Set("values", "The values that the claim must have.", func(c *claim) *[]string { return &c.Values }).
				Required().Items(1, 10).Validate(field.Each(field.Length(1, 256))),
		).Items(0, 10),
	).OnlyWhen(ofType(types.ActionTypeEnumJwtValidation))
}
