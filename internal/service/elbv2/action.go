package elbv2

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
)

// actionsToSend numbers the actions that have no order, and drops the values that AWS reports but refuses.
func actionsToSend(actions []types.Action) []types.Action {
	var last int32
	for i := range actions {
		a := &actions[i]
		if unlessZero(a.Order) == nil {
			a.Order = new(max(int32(i), last) + 1)
		}
		last = *a.Order
		if c := a.AuthenticateCognitoConfig; c != nil {
			c.SessionTimeout = unlessZero(c.SessionTimeout)
		}
		if o := a.AuthenticateOidcConfig; o != nil {
			o.SessionTimeout = unlessZero(o.SessionTimeout)
			if o.ClientSecret == nil {
				// The listener was imported, and ignore_changes hides the configured secret.
				o.UseExistingClientSecret = new(true)
			}
		}
		if r := a.FixedResponseConfig; r != nil {
			field.Ensure(&r.StatusCode) // the SDK insists on one, and AWS decides whether "" will do
		}
		if f := a.ForwardConfig; f != nil && f.TargetGroupStickinessConfig != nil {
			f.TargetGroupStickinessConfig.DurationSeconds = unlessZero(f.TargetGroupStickinessConfig.DurationSeconds)
		}
	}
	return actions
}

func unlessZero[N int32 | int64](n *N) *N {
	if n == nil || *n == 0 {
		return nil
	}
	return n
}

// actionsAsKnown arranges what AWS returned the way the state has it. AWS lists actions in any order, and
// describes a forward to one target group both by its ARN and by a block, whichever was sent.
func actionsAsKnown(actions, known []types.Action) []types.Action {
	slices.SortStableFunc(actions, func(a, b types.Action) int { return cmp.Compare(aws.ToInt32(a.Order), aws.ToInt32(b.Order)) })
	position := func(a types.Action) int {
		return slices.IndexFunc(known, func(k types.Action) bool { return aws.ToInt32(k.Order) == aws.ToInt32(a.Order) })
	}
	if !slices.ContainsFunc(actions, func(a types.Action) bool { return position(a) < 0 }) {
		slices.SortStableFunc(actions, func(a, b types.Action) int { return cmp.Compare(position(a), position(b)) })
	}
	for i := range actions {
		var was types.Action
		if i < len(known) {
			was = known[i]
		}
		switch a := &actions[i]; {
		case was.ForwardConfig == nil && (was.Type == types.ActionTypeEnumForward || plainForward(a)):
			a.TargetGroupArn, a.ForwardConfig = new(soleTarget(a)), nil
		case was.TargetGroupArn == nil && a.ForwardConfig != nil:
			a.TargetGroupArn = nil
		}
	}
	return actions
}

// soleTarget returns the target group that an action forwards everything to, or "".
func soleTarget(a *types.Action) string {
	switch f := a.ForwardConfig; {
	case f == nil:
		return aws.ToString(a.TargetGroupArn)
	case len(f.TargetGroups) == 1:
		return aws.ToString(f.TargetGroups[0].TargetGroupArn)
	}
	return ""
}

func sticky(a *types.Action) bool {
	f := a.ForwardConfig
	return f != nil && f.TargetGroupStickinessConfig != nil && aws.ToBool(f.TargetGroupStickinessConfig.Enabled)
}

// plainForward reports whether an action says no more than a bare target group ARN would.
func plainForward(a *types.Action) bool {
	if soleTarget(a) == "" || sticky(a) {
		return false
	}
	return a.ForwardConfig == nil || a.ForwardConfig.TargetGroups[0].Weight == nil || *a.ForwardConfig.TargetGroups[0].Weight == 1
}

func sameSoleTarget(a, b *types.Action) bool {
	return soleTarget(a) != "" && soleTarget(a) == soleTarget(b)
}

func samePlainForward(a, b *types.Action) bool {
	return sameSoleTarget(a, b) && plainForward(a) && plainForward(b)
}

// omitsStickiness reports whether an action leaves stickiness as AWS has it.
func omitsStickiness(a types.Action) bool {
	return a.ForwardConfig != nil && a.ForwardConfig.TargetGroupStickinessConfig == nil
}

// keepStickiness copies into next the stickiness that it omits, since an update replaces all actions.
func keepStickiness(next, current []types.Action) {
	from := slices.IndexFunc(current, func(a types.Action) bool { return sticky(&a) })
	if to := slices.IndexFunc(next, omitsStickiness); from >= 0 && to >= 0 {
		next[to].ForwardConfig.TargetGroupStickinessConfig = current[from].ForwardConfig.TargetGroupStickinessConfig
	}
}
