package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// namedReferenceRules wait on an object that a request names and that another
// resource has just made. A typo gets the same answer, so the budget is short,
// and only calls that are reported to lag are covered by default.
func namedReferenceRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyReadAfterWrite, Phases: writing, Budget: 30 * time.Second,
		Reason: "The service cannot see an object that the request names yet.",
		Advice: "Check the name, and take it from the resource that makes the object so that Terraform waits for it.",
	}, []retry.Rule{{
		// A policy of AWS's own, whose ARN has no account, is never new.
		Name: "iam-entity-not-visible", Services: list{"IAM"}, Codes: list{"NoSuchEntity"},
		Operations: list{"Attach*", "Put*", "AddUserToGroup", "CreateAccessKey", "CreateLoginProfile"},
		Message: anyOf(`
			(role|user|group) with name
			role not found
			\S*:iam::\d+:policy/\S+`),
		Except: `with name arn:\S+`,
		Source: github + "alchemy-run/alchemy/pull/193",
	}, {
		Name: "lambda-function-not-visible", Services: list{"Lambda"}, Codes: list{"ResourceNotFoundException", "InvalidParameterValueException"},
		Operations: list{"AddPermission", "Put*", "CreateEventSourceMapping", "CreateAlias", "CreateFunctionUrlConfig"},
		Message: anyOf(`
			function not found
			function does not exist
			request cannot be processed`),
		Budget: time.Minute,
		Source: awsProvider + "issues/22373",
	}, {
		Name: "lambda-security-group-not-visible", Services: list{"Lambda"}, Operations: list{"*CapacityProvider"},
		Codes: list{"InvalidParameterValueException"}, Message: `security group IDs are invalid`,
		Source: github + "go-to-k/cdkd/issues/3227",
	}, {
		Name: "elbv2-object-not-visible", Services: list{"Elastic Load Balancing v2"}, Operations: list{"CreateRule", "RegisterTargets"},
		Codes:  list{"ListenerNotFound", "TargetGroupNotFound"},
		Source: github + "kubernetes-sigs/aws-load-balancer-controller/pull/1472",
	}, {
		Name: "logs-group-not-visible", Services: list{"CloudWatch Logs"}, Operations: list{"PutRetentionPolicy"},
		Codes:  list{"ResourceNotFoundException"},
		Source: github + "eksctl-io/eksctl/issues/4454",
	}, {
		Name: "codedeploy-topic-not-visible", Codes: list{"InvalidTriggerConfigException"}, Message: `topic ARN arn:\S+ is not valid`,
		Budget: time.Minute,
		Source: github + "hashicorp/terraform/pull/5599",
	}, {
		Name: "cognito-provider-not-visible", Services: list{"Cognito Identity Provider"}, Operations: list{"*UserPoolClient"},
		Codes: list{"InvalidParameterException"}, Message: `does not exist for user pool`,
		Source: github + "lgallard/terraform-aws-cognito-user-pool/issues/71",
	}, {
		Name: "kms-key-not-usable", Services: list{"KMS"}, Operations: list{"Encrypt", "GenerateDataKey*", "GetPublicKey"},
		Codes: list{"NotFoundException"}, Message: `(key|alias) '?arn:[a-z-]+:kms:\S+`,
		Source: github + "sigstore/cosign/issues/1474",
	}, {
		Name: "appautoscaling-table-not-visible", Services: list{"Application Auto Scaling"}, Codes: list{"ValidationException"},
		Message: `DynamoDB (table|index) does not exist`,
		Source:  github + "terraform-aws-modules/terraform-aws-dynamodb-table/issues/15",
	}, {
		Name: "dynamodb-replica-not-visible", Services: list{"DynamoDB"}, Operations: list{"UpdateTable"}, Codes: list{"ValidationException"},
		Message: `replica update or delete action of the request was not found`, AfterWrite: true,
		Advice: "Check that the table has a replica in that region.",
		Source: awsProvider + "pull/49768",
	}, {
		Name: "bedrock-index-not-visible", Services: list{"Bedrock Agent"}, Operations: list{"*KnowledgeBase"},
		Codes: list{"ValidationException", fromHandler}, Message: `no such index`, Budget: time.Minute,
		Advice: "Create the vector index, which a new collection lacks, and make the knowledge base depend on it.",
		Source: github + "aws/modern-data-architecture-accelerator/issues/33",
	}, {
		// Audit Manager says this of a role that it cannot see yet.
		Name: "auditmanager-role-not-visible", Services: list{"AuditManager"}, Codes: list{"ResourceNotFoundException"},
		Operations: list{"CreateAssessment", "BatchCreateDelegationByAssessment"}, Message: `nonexistent resource`,
		Source: awsService + "auditmanager/assessment.go",
	}, {
		Name: "aws-named-object-not-visible", Disabled: true, Budget: 2 * time.Minute,
		Operations: list{"Create*", "Put*", "Attach*", "Add*", "Associate*", "Start*"},
		Codes:      append(refusalCodes(), "NoSuchEntity", "NotFoundException", "ResourceNotFoundException", "EntityNotFoundException"),
		Message: anyOf(`
			does not exist
			cannot be found
			not found
			found named
			doesn't contain any methods
			no integration defined
			invalid stage identifier`),
		Source: github + "focusaurus/hexagonal-lambda/issues/1",
	}, {
		// An account that never signed up for the service gets the same answer.
		Name: "aws-account-not-ready", Disabled: true, Codes: list{"SubscriptionRequiredException", "OptInRequired"},
		Except: `marketplace`, Budget: 10 * time.Minute,
		Reason: "AWS has not switched the service on in the new account yet.",
		Advice: "Check that the account's sign-up is complete and that the region is enabled.",
		Source: github + "awslabs/aws-deployment-framework/pull/540",
	}})
}
