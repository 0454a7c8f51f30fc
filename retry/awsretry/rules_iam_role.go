package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	iamBudget = 2 * time.Minute

	roleReason = "The service cannot assume the role yet."
	roleAdvice = "Check that the role exists and that its trust policy names the service."
)

// notAssumable holds the ways in which services say that they cannot assume a role.
var notAssumable = anyOf(`
	(to|not|cannot|\w+n't) assume(d|.?role)?
	be assumed
	(in|error|while) assuming
	not assumable
	assume role permission
	\S*sts:AssumeRole\S*
	trust (policy|policies|relationship)
	trusted entity
	\S+\.com is a trusted service
	role validation failed`)

// beyondPropagation holds the words that rule a lag out: the caller itself is
// denied, a policy denies outright, or the value is no role at all.
var beyondPropagation = anyOf(`
	(^|\S*AccessDenied(Exception)?: )user:? (arn:\S+|with)
	you are not authorized
	the caller
	calling role
	` + passRole + `
	explicit deny
	\S*:user/\S+
	cross.account (pass ?role|role|access)
	validation errors? detected
	already exists`)

const passRole = `(\S*iam:)?PassRole`

// roleRules wait for a new role or instance profile to reach a service. Services
// that use only common wording are left to aws-role-not-assumable.
func roleRules() []retry.Rule {
	const (
		profileReason = "The service cannot see the instance profile, or the role in it, yet."
		profileAdvice = "Check the instance profile's name, and that it holds a role."
		unseenReason  = "The service cannot see the role yet."
	)
	return sharing(retry.Rule{
		Family: FamilyIAM, Phases: writing, Budget: iamBudget, Except: beyondPropagation,
		Reason: roleReason,
		Advice: roleAdvice,
	}, []retry.Rule{{
		Name: "lambda-role-not-assumable", Services: list{"Lambda"}, Codes: list{"InvalidParameterValueException", fromHandler, noCode},
		Message: anyOf(`
			cannot be assumed
			invalid for CreateGrant
			does not refer to a valid principal`),
		Except: anyOf(`
			not supported
			is disabled
			pending deletion
			exception: \w*NotFoundException\w*`),
		Reason: "Lambda cannot assume the role yet.",
		Source: github + "apex/up/issues/189",
	}, {
		Name: "ecs-role-not-assumable", Services: list{"ECS"}, Codes: list{"InvalidParameterException", "ClientException", fromHandler, noCode},
		Message: anyOf(`
			service role being passed
			not able to validate the provided access credentials`,
			notAssumable),
		Source: github + "hashicorp/terraform/issues/4375",
	}, {
		Name: "eks-role-not-assumable", Services: list{"EKS"}, Codes: list{"InvalidParameterException", fromHandler, noCode},
		Message: anyOf(`
			error in role params
			role provided in the request does not exist
			\S*:role/\S+ does not exist`,
			notAssumable),
		Source: awsService + "eks/cluster.go",
	}, {
		Name: "glue-role-not-assumable", Services: list{"Glue"}, Codes: list{"InvalidInputException", "AccessDeniedException", fromHandler},
		Message: anyOf(`
			TrustPolicy
			invalid role provided
			security token included in the request is invalid`,
			notAssumable),
		Source: awsService + "glue/crawler.go",
	}, {
		Name: "codedeploy-role-not-assumable", Services: list{"CodeDeploy"}, Codes: list{"InvalidRoleException", fromHandler, noCode},
		Message: anyOf(`does not give you permission`, notAssumable),
		Source:  github + "aws/aws-sdk-ruby/issues/772",
	}, {
		Name: "codepipeline-role-not-assumable", Services: list{"CodePipeline"}, Codes: list{"InvalidStructureException"},
		Message: `not authorized`,
		Source:  awsService + "codepipeline/codepipeline.go",
	}, {
		Name: "cognito-role-not-assumable", Codes: list{"InvalidSmsRoleTrustRelationshipException"},
		Source: awsService + "cognitoidp/user_pool.go",
	}, {
		Name: "cloudtrail-role-not-assumable", Services: list{"CloudTrail"},
		Codes:   list{"InvalidCloudWatchLogsRoleArnException", "InvalidCloudWatchLogsLogGroupArnException"},
		Message: `access denied|verify in IAM`,
		Advice:  "Check that the role trusts CloudTrail and may write to the log group.",
		Source:  github + "cloudposse/terraform-aws-cloudtrail-cloudwatch-alarms/issues/2",
	}, {
		Name: "dms-role-not-assumable", Services: list{"Database Migration Service"}, Codes: list{"AccessDeniedFault"},
		Message: anyOf(`not configured properly`, notAssumable),
		Advice:  "Check the role's name and trust policy. DMS looks for dms-vpc-role by that name.",
		Source:  awsProvider + "issues/32824",
	}, {
		Name: "redshift-role-not-assumable", Services: list{"Redshift"}, Codes: list{"InvalidParameterValue", fromHandler, noCode},
		Message: `role must delegate access`,
		Source:  awsService + "redshift/scheduled_action.go",
	}, {
		Name: "sagemaker-role-not-assumable", Services: list{"SageMaker"}, Codes: list{"ValidationException", fromHandler, noCode},
		Message: anyOf(`execution role ARN is invalid`, notAssumable),
		Source:  awsService + "sagemaker/feature_group.go",
	}, {
		Name: "sfn-role-not-assumable", Services: list{"SFN"}, Codes: list{"AccessDeniedException", noCode},
		Message: anyOf(`neither the global service principal`, notAssumable),
		Source:  awsService + "sfn/state_machine.go",
	}, {
		Name: "lex-role-not-assumable", Services: list{"Lex Model Building Service"}, Codes: list{"BadRequestException", fromHandler, noCode},
		Message: `can't access your IAM role`,
		Source:  awsService + "lexmodels/bot_alias.go",
	}, {
		Name: "s3control-role-not-assumable", Services: list{"S3 Control"}, Codes: list{"InvalidIamRole"},
		Source: awsService + "s3control/access_grants_location.go",
	}, {
		Name: "opensearch-role-not-assumable", Services: list{"OpenSearch", "Elasticsearch Service"}, Codes: list{"ValidationException", fromHandler, noCode},
		Message: anyOf(`
			the passed role
			enable a service-linked role
			authentication error
			must be authori(s|z)ed to describe`),
		Source: awsService + "elasticsearch/domain.go",
	}, {
		Name: "ec2-fleet-role-not-assumable", Services: list{"EC2"}, Codes: list{"InvalidSpotFleetRequestConfig"},
		Message: `(SpotFleetRequestConfig\.)?IamFleetRole`,
		Source:  awsService + "ec2/ec2_spot_fleet_request.go",
	}, {
		Name: "waf-role-not-visible", Codes: list{"WAFServiceLinkedRoleErrorException"}, Message: `retry`,
		Reason: unseenReason,
		Advice: "Check that the caller may create WAF's service-linked role.",
		Source: awsProvider + "blob/17e12eeb5772b7965843ce59d4cc35d82017d4c4/internal/service/wafv2/service_package.go",
	}, {
		Name: "codestarnotifications-role-not-visible", Codes: list{"ConfigurationException"},
		Message: `service-linked role .* might not yet exist`, Budget: 15 * time.Minute,
		Reason: "AWS is still creating the service-linked role for the account's first notification rule.",
		Advice: "Check that the caller may create service-linked roles.",
		Source: github + "aws-ia/ecs-blueprints/issues/58",
	}, {
		Name: "ssm-role-not-visible", Services: list{"SSM"}, Codes: list{"ValidationException", fromHandler, noCode},
		Message: anyOf(`
			nonexistent role
			not existing role`),
		Reason: unseenReason,
		Source: awsService + "ssm/activation.go",
	}, {
		Name: "appstream-role-not-visible", Services: list{"AppStream"}, Codes: list{"InvalidRoleException", fromHandler, noCode},
		Message: `because your IAM role`,
		Reason:  unseenReason,
		Source:  awsService + "appstream/fleet.go",
	}, {
		Name: "autoscaling-role-not-visible", Services: list{"Auto Scaling"}, Codes: list{"ValidationError", fromHandler, noCode},
		Message: `service.linked role (does not exist|is not yet ready)`,
		Reason:  unseenReason,
		Source:  awsProvider + "issues/7646",
	}, {
		Name: "iam-role-not-visible", Services: list{"IAM"}, Operations: list{"AddRoleToInstanceProfile"}, NeedsOperation: true,
		Codes: list{"NoSuchEntity", "InvalidParameterValue", fromHandler, noCode},
		Message: anyOf(`
			the role with name
			invalid IAM instance profile`),
		Reason: "IAM cannot see the role or the instance profile yet.",
		Advice: "Check the role's name.",
		Source: awsService + "iam/instance_profile.go",
	}, {
		Name: "ec2-profile-not-visible", Services: list{"EC2"}, Codes: list{"InvalidParameterValue", "InvalidSpotFleetRequestConfig", fromHandler, noCode},
		Message: anyOf(`
			invalid IAM instance profile
			has no associated IAM roles`),
		Except: `\(arn:\S+ for parameter iamInstanceProfile\.name`, // an ARN, given in place of the name
		Reason: profileReason, Advice: profileAdvice,
		Source: github + "hashicorp/terraform/pull/939",
	}, {
		Name: "autoscaling-profile-not-visible", Services: list{"Auto Scaling"}, Codes: list{"ValidationError", fromHandler, noCode},
		Message: anyOf(`
			invalid IAM instance profile
			invalid IamInstanceProfile
			has no associated IAM roles`),
		Reason: profileReason, Advice: profileAdvice,
		Source: awsService + "autoscaling/group.go",
	}, {
		Name: "emr-profile-not-visible", Services: list{"EMR"}, Codes: list{"ValidationException", "AccessDeniedException", fromHandler, noCode},
		Message: anyOf(`
			invalid InstanceProfile
			failed to authorize instance profile`),
		Reason: profileReason, Advice: profileAdvice,
		Source: awsProvider + "pull/3027",
	}, {
		Name: "elasticbeanstalk-profile-not-visible", Services: list{"Elastic Beanstalk"},
		Codes: list{"ConfigurationValidationException", codeErrorEvent},
		Message: anyOf(`
			instance profile \S+ (associated with the environment )?does not exist
			invalid IamInstanceProfile
			invalid IAM instance profile`),
		Reason: profileReason, Advice: profileAdvice,
		Source: github + "cloudposse/terraform-aws-elastic-beanstalk-environment/pull/267",
	}, {
		Name: "imagebuilder-profile-not-visible", Services: list{"imagebuilder"}, Codes: list{"InvalidParameterValueException", fromHandler, noCode},
		Message: `instance profile does not exist`,
		Reason:  profileReason, Advice: profileAdvice,
		Source: awsService + "imagebuilder/infrastructure_configuration.go",
	}, {
		Name: "rds-profile-not-visible", Services: list{"RDS"}, Codes: list{"ValidationError", fromHandler, noCode},
		Message: `couldn't fetch the role from instance profile`,
		Reason:  profileReason, Advice: profileAdvice,
		Source: awsService + "rds/instance.go",
	}, {
		Name: "servicecatalog-profile-not-visible", Services: list{"Service Catalog"}, Codes: list{"InvalidParametersException", fromHandler},
		Message: `profile does not exist`,
		Reason:  profileReason, Advice: profileAdvice,
		Source: awsService + "servicecatalog/constraint.go",
	}})
}
