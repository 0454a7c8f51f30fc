package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	principalReason = "The service cannot see a role or user that the request names yet."
	principalAdvice = "Check that every principal exists. A group, or an ARN with a wildcard, cannot be one."
)

// neverAPrincipal holds the values that no wait makes valid: a service, a group,
// a malformed ARN, a wildcard, a bare name or id, and none at all.
var neverAPrincipal = anyOf(`
	\S*"service":\S*
	\S*:group/\S+
	\S*:iam:\d\S*
	\S*arn:\S*[*$]\S*
	\S*"AWS": ?"([^a\d]|a[^r]|ar[^n])\S*
	(no|empty|missing) principal
	validation errors? detected`)

// principalRules wait for a new role or user that a policy or grant names.
func principalRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyIAM, Phases: writing, Budget: iamBudget, Except: neverAPrincipal,
		Reason: principalReason, Advice: principalAdvice,
	}, []retry.Rule{{
		Name: "iam-principal-not-visible", Services: list{"IAM"}, Codes: list{"MalformedPolicyDocument", noCode},
		Message: `invalid principal`,
		Source:  awsProvider + "issues/1388",
	}, {
		Name: "s3-principal-not-visible", Services: list{"S3", "S3 Control"}, Codes: list{"MalformedPolicy", "InvalidRequest", noCode},
		Message: anyOf(`
			invalid principal
			invalid grantee`),
		Source: github + "hashicorp/terraform/pull/4315",
	}, {
		Name: "kms-principal-not-visible", Services: list{"KMS"}, Codes: list{"MalformedPolicyDocumentException", "InvalidArnException", noCode},
		Message: anyOf(`
			invalid princip(al|le)
			does not refer to a valid principal`),
		Source: awsProvider + "issues/7646",
	}, {
		// A misspelled service gets the same words, so the budget is short.
		Name: "lambda-principal-not-visible", Services: list{"Lambda"}, Codes: list{"InvalidParameterValueException", fromHandler, noCode},
		Message: `provided principal was invalid`, Budget: 30 * time.Second,
		Source: awsProvider + "issues/41617",
	}, {
		Name: "sns-principal-not-visible", Services: list{"SNS"}, Codes: list{"InvalidParameter", fromHandler, noCode},
		Message: `PrincipalNotFound`,
		Source:  github + "hashicorp/terraform/issues/31538",
	}, {
		Name: "sqs-principal-not-visible", Services: list{"SQS"}, Codes: list{"InvalidAttributeValue"},
		Message: `parameter Policy`,
		Advice:  "Check the policy's syntax, and that every principal in it exists.",
		Source:  awsService + "sqs/attribute_funcs.go",
	}, {
		Name: "ecr-principal-not-visible", Services: list{"ECR", "ECR PUBLIC"}, Codes: list{"InvalidParameterException", fromHandler, noCode},
		Message: anyOf(`
			principal not found
			invalid repository policy provided`),
		Advice: "Check the policy's syntax, and that every principal in it exists.",
		Source: awsService + "ecr/repository_policy.go",
	}, {
		Name: "efs-principal-not-visible", Services: list{"EFS"}, Codes: list{"InvalidPolicyException"},
		Message: `invalid principal`,
		Source:  awsService + "efs/file_system_policy.go",
	}, {
		Name: "eks-principal-not-visible", Services: list{"EKS"}, Codes: list{"InvalidParameterException", "ResourceNotFoundException", fromHandler, noCode},
		Message: anyOf(`
			invalid principal
			principalArn could not be found`),
		Source: awsProvider + "pull/35535",
	}, {
		Name: "secretsmanager-principal-not-visible", Services: list{"Secrets Manager"}, Codes: list{"MalformedPolicyDocumentException", noCode},
		Message: `unsupported principal`,
		Source:  awsService + "secretsmanager/secret.go",
	}, {
		Name: "backup-principal-not-visible", Services: list{"Backup"}, Codes: list{"InvalidParameterValueException", fromHandler, noCode},
		Message: `principal is not valid`,
		Source:  awsService + "backup/vault_policy.go",
	}, {
		Name: "lakeformation-principal-not-visible", Services: list{"LakeFormation"}, Codes: list{"InvalidInputException", fromHandler, noCode},
		Message: `invalid principal`,
		Source:  awsService + "lakeformation/permissions.go",
	}})
}

// unfilteredIAMRules are for messages that hold words which the other IAM
// groups except, such as a user's ARN or "explicit deny".
func unfilteredIAMRules() []retry.Rule {
	return sharing(retry.Rule{Family: FamilyIAM, Phases: writing, Budget: iamBudget, Except: `validation errors? detected`}, []retry.Rule{{
		Name: "cloud9-role-not-visible", Services: list{"Cloud9"}, Codes: list{"NotFoundException", "BadRequestException", fromHandler},
		Message: `(user|role|profile) \S+ does not exist`,
		Reason:  "Cloud9 cannot see the owner or the instance profile yet.",
		Advice:  "Check the owner's ARN and the instance profile.",
		Source:  awsService + "cloud9/environment_ec2.go",
	}, {
		// EKS blames an explicit deny whatever the cause.
		Name: "eks-key-permission-not-propagated", Services: list{"EKS"}, Codes: list{"InvalidParameterException", fromHandler, noCode},
		Message: `access denied to KMS key`,
		Reason:  permissionReason,
		Advice:  "Check that the key's policy lets the cluster's role use it.",
		Source:  awsProvider + "pull/50007",
	}, {
		// The message quotes the whole policy, wildcards and all.
		Name: "opensearch-principal-not-visible", Services: list{"OpenSearch", "Elasticsearch Service"}, Codes: list{"InvalidTypeException"},
		Message: `error setting policy`,
		Reason:  principalReason,
		Advice:  "Check the policy's syntax, and that every principal in it exists.",
		Source:  awsService + "elasticsearch/domain.go",
	}, {
		Name: "aws-caller-permission-not-propagated", Disabled: true, Codes: deniedCodes(), Phases: writing | retry.Delete,
		Except: anyOf(`
			explicit deny
			service control policy`,
			keyDenied),
		Reason: "A permission that the caller was just granted has not taken effect yet.",
		Advice: "Grant the action to the caller, and make this resource depend on that policy.",
		Source: awsProvider + "issues/6566",
	}})
}
