package elbv2

import (
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

func actionFields() []field.Field[types.Action] {
	return []field.Field[types.Action]{
		field.Enum("type", "The kind of action. Each needs the block of its name, and `forward` may have `target_group_arn` instead.",
			func(a *types.Action) *types.ActionTypeEnum { return &a.Type }).Required().AnyCase(),
		field.Int("order", "Actions run from the lowest order to the highest. Defaults to the action's position, from 1.",
			func(a *types.Action) **int32 { return &a.Order }).Computed().Between(1, 50000),
		field.String("target_group_arn", "The one target group to forward to.",
			func(a *types.Action) **string { return &a.TargetGroupArn },
		).Validate(field.ARN).OnlyWhen(ofType(types.ActionTypeEnumForward)).SameWhen(sameSoleTarget),
		forwardField(), redirectField(), fixedResponseField(), cognitoField(), oidcField(), jwtField(),
		field.Check(checkAction),
	}
}

func ofType(kind types.ActionTypeEnum) func(*types.Action) bool {
	return func(a *types.Action) bool { return a.Type == kind }
}

func checkAction(a *types.Action, config field.Config) error {
	if a.Type != types.ActionTypeEnumForward {
		block := strings.ReplaceAll(string(a.Type), "-", "_")
		switch block {
		case "redirect", "fixed_response", "authenticate_cognito", "authenticate_oidc", "jwt_validation":
			if config.Unset(block) {
				return field.Blame("type", fmt.Errorf("%q needs a %s block", a.Type, block))
			}
		}
		return nil
	}
	if config.Unset("target_group_arn") && config.Unset("forward") {
		return field.Blame("type", errors.New(`"forward" needs target_group_arn or a forward block`))
	}
	for _, group := range field.Ensure(&a.ForwardConfig).TargetGroups {
		if a.TargetGroupArn != nil && group.TargetGroupArn != nil && *a.TargetGroupArn != *group.TargetGroupArn {
			return field.Blame("target_group_arn", errors.New("can go with a forward block only if that has the same one target group"))
		}
	}
	return nil
}

func forwardField() field.Field[types.Action] {
	type (
		forward    = types.ForwardActionConfig
		group      = types.TargetGroupTuple
		stickiness = types.TargetGroupStickinessConfig
	)
	return field.Block("forward", "Forwards to one or more target groups.",
		func(a *types.Action) **forward { return &a.ForwardConfig },
		field.BlockSet("target_group", "A target group and its share of requests.",
			func(f *forward) *[]group { return &f.TargetGroups },
			field.String("arn", "The target group's ARN.", func(g *group) **string { return &g.TargetGroupArn }).Required().Validate(field.ARN),
			field.Int("weight", "Its share, relative to the others.", func(g *group) **int32 { return &g.Weight }).Default(1).Between(0, 999),
		).Required().Items(1, 5),
		field.Block("stickiness", "Keeps a client with one target group.",
			func(f *forward) **stickiness { return &f.TargetGroupStickinessConfig },
			field.Bool("enabled", "Whether stickiness is on.", func(s *stickiness) **bool { return &s.Enabled }).Default(false),
			field.Int("duration", "How many seconds it lasts.", func(s *stickiness) **int32 { return &s.DurationSeconds }).Required().Between(1, 604800),
		).Unmanaged().AbsentWhen(func(s *stickiness) bool { return !aws.ToBool(s.Enabled) }),
	).OnlyWhen(ofType(types.ActionTypeEnumForward)).SameWhen(samePlainForward)
}

func redirectField() field.Field[types.Action] {
	type redirect = types.RedirectActionConfig
	return field.Block("redirect", "Answers with a redirect. `#{host}` and the like stand for parts of the request's URL.",
		func(a *types.Action) **redirect { return &a.RedirectConfig },
		field.Enum("status_code", "Whether the redirect is permanent or temporary.",
			func(r *redirect) *types.RedirectActionStatusCodeEnum { return &r.StatusCode }).Required(),
		field.String("protocol", "The new protocol.", func(r *redirect) **string { return &r.Protocol }).
			Default("#{protocol}").OneOf("#{protocol}", "HTTP", "HTTPS"),
		field.String("host", "The new host name.", func(r *redirect) **string { return &r.Host }).Default("#{host}").Validate(field.Length(1, 128)),
		field.String("port", "The new port.", func(r *redirect) **string { return &r.Port }).Default("#{port}"),
		field.String("path", "The new path, starting with `/`.", func(r *redirect) **string { return &r.Path }).
			Default("/#{path}").Validate(field.Length(1, 128)),
		field.String("query", "The new query, without the `?`.", func(r *redirect) **string { return &r.Query }).
			Default("#{query}").Validate(field.Length(0, 128)),
	).OnlyWhen(ofType(types.ActionTypeEnumRedirect))
}

func fixedResponseField() field.Field[types.Action] {
	type response = types.FixedResponseActionConfig
	return field.Block("fixed_response", "Answers without asking a target.",
		func(a *types.Action) **response { return &a.FixedResponseConfig },
		field.String("content_type", "The type of the body.", func(r *response) **string { return &r.ContentType }).
			Required().OneOf("text/plain", "text/css", "text/html", "application/javascript", "application/json"),
		field.String("message_body", "The body.", func(r *response) **string { return &r.MessageBody }).Validate(field.Length(0, 1024)),
		field.String("status_code", "The HTTP status: 2XX, 4XX or 5XX.", func(r *response) **string { return &r.StatusCode }).
			Computed().Validate(field.Matches(`^[245]\d\d$`, "be a 2XX, 4XX or 5XX status")),
	).OnlyWhen(ofType(types.ActionTypeEnumFixedResponse))
}
