package diagnose

import (
	"slices"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Review is the proof that a part-done change of one resource type can be finished.
// It holds for major version [ReviewedVersion] of hashicorp/aws.
type Review struct {
	Type string

	// FinishFrom lists the calls at which a failed create can be finished as an
	// update. From each of them on, the create has only steps that a read shows to
	// be missing and that the update makes in the same way. A read is listed only
	// if the create repeats it until the object is visible, and awaits no status.
	FinishFrom []string

	// ReplanFrom is the same for a failed update, whose rest is planned anew. No
	// step from there on may depend on what an earlier one changed.
	ReplanFrom []string

	// Repeatable lists the calls of an update that change nothing more when they
	// are made again. An update that has made no others is sent again as it was
	// approved, so it skips nothing.
	Repeatable []string
}

// ReviewedVersion is the major version of hashicorp/aws that [Reviews] holds for.
const ReviewedVersion = 6

type calls = []string

// Reviews lists the reviewed resource types. The exec guide says how one earns its place.
func Reviews() []Review {
	return []Review{
		{Type: "aws_cloudwatch_event_rule", FinishFrom: calls{"DescribeRule"}},
		{Type: "aws_cloudwatch_log_group", FinishFrom: calls{"PutRetentionPolicy"}, Repeatable: calls{"TagResource", "UntagResource", "PutRetentionPolicy"}},
		{Type: "aws_dynamodb_table", FinishFrom: calls{"UpdateTimeToLive", "UpdateContinuousBackups"}, Repeatable: calls{"TagResource", "UntagResource"}},
		{Type: "aws_elastic_beanstalk_environment", Repeatable: calls{"UpdateEnvironment"}},
		{Type: "aws_elb", Repeatable: calls{"DeleteLoadBalancerListeners"}},
		// Its read keeps a role that was never added, so its create cannot be finished.
		{Type: "aws_iam_instance_profile", Repeatable: calls{"TagInstanceProfile", "UntagInstanceProfile", "RemoveRoleFromInstanceProfile"}},
		{Type: "aws_iam_policy", Repeatable: calls{"TagPolicy", "UntagPolicy"}},
		{Type: "aws_iam_role", Repeatable: calls{
			"TagRole", "UntagRole", "UpdateAssumeRolePolicy", "UpdateRole", "UpdateRoleDescription", "DeleteRolePolicy", "PutRolePolicy",
		}},
		// Once StartInstances has succeeded, the same update would reboot the instance again.
		{Type: "aws_instance", FinishFrom: calls{"ModifyInstanceAttribute"}, Repeatable: calls{"StopInstances", "ModifyInstanceAttribute"}},
		{Type: "aws_lambda_function", Repeatable: calls{"TagResource", "UntagResource", "UpdateFunctionConfiguration", "PutFunctionConcurrency"}},
		{Type: "aws_lb_target_group", FinishFrom: calls{"DescribeTargetGroups", "ModifyTargetGroupAttributes"}},
		{
			Type: "aws_route_table", FinishFrom: calls{"DescribeRouteTables", "CreateRoute"},
			ReplanFrom: calls{"DescribeRouteTables", "CreateRoute", "ReplaceRoute", "DeleteRoute"},
		},
		{
			Type: "aws_secretsmanager_secret", FinishFrom: calls{"DescribeSecret", "PutResourcePolicy"},
			Repeatable: calls{"TagResource", "UntagResource", "UpdateSecret", "PutResourcePolicy"},
		},
		{
			Type: "aws_security_group", FinishFrom: calls{"AuthorizeSecurityGroupIngress", "AuthorizeSecurityGroupEgress"},
			ReplanFrom: calls{"AuthorizeSecurityGroupIngress", "AuthorizeSecurityGroupEgress", "RevokeSecurityGroupIngress", "RevokeSecurityGroupEgress"},
		},
		{Type: "aws_sns_topic", FinishFrom: calls{"SetTopicAttributes"}, Repeatable: calls{"TagResource", "UntagResource", "SetTopicAttributes"}},
		{Type: "aws_ssm_parameter", Repeatable: calls{"AddTagsToResource", "RemoveTagsFromResource"}},
		{Type: "aws_subnet", FinishFrom: calls{"ModifySubnetAttribute"}},
		{Type: "aws_vpc", FinishFrom: calls{"ModifyVpcAttribute"}, Repeatable: calls{"CreateTags", "DeleteTags", "ModifyVpcAttribute"}},
	}
}

func reviewOf(t *Try) Review {
	reviews := Reviews()
	i := slices.IndexFunc(reviews, func(r Review) bool { return r.Type == t.Type })
	if i < 0 || t.Version != ReviewedVersion && !t.FromLog {
		return Review{}
	}
	return reviews[i]
}

func (r Review) finishable(phase retry.Phase) []string {
	switch phase {
	case retry.Create:
		return r.FinishFrom
	case retry.Update:
		return r.ReplanFrom
	default:
		return nil
	}
}
