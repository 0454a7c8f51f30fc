package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	permissionReason = "The role's permissions have not reached the service yet."
	permissionAdvice = "Check that the role's policy grants what the error names, and make this resource depend on that policy."
)

// permissionRules wait for a new policy to take effect. Each service here tries
// the permission out, as the role or as itself, before it accepts a change.
func permissionRules() []retry.Rule {
	const (
		policyReason = "The policy that lets the service use the destination has not taken effect yet."
		policyAdvice = "Check the destination's own policy, and make this resource depend on it."
	)
	return sharing(retry.Rule{
		Family: FamilyIAM, Phases: writing, Budget: iamBudget,
		Except: anyOf(passRole, `explicit deny`, `validation errors? detected`),
		Reason: permissionReason,
		Advice: permissionAdvice,
	}, []retry.Rule{{
		Name: "lambda-permission-not-propagated", Services: list{"Lambda"}, Codes: list{"InvalidParameterValueException", fromHandler, noCode},
		Message: anyOf(`
			role does not have permission
			ensure the role can perform`),
		Source: awsProvider + "issues/8248",
	}, {
		Name: "eks-permission-not-propagated", Services: list{"EKS"}, Codes: list{"InvalidParameterException", fromHandler, noCode},
		Message: anyOf(`
			doesn't have the Amazon EKS managed policies
			role's policy must include`),
		Source: awsService + "eks/cluster.go",
	}, {
		Name: "firehose-permission-not-propagated", Services: list{"Firehose"}, Codes: list{"InvalidArgumentException", fromHandler},
		Message: anyOf(`
			access was denied
			is not authorized to
			has permissions
			verify that the IAM role has access`),
		Source: awsProvider + "pull/5541",
	}, {
		Name: "kinesisanalytics-permission-not-propagated", Services: list{"Kinesis Analytics", "Kinesis Analytics V2"},
		Codes: list{"InvalidArgumentException", fromHandler, noCode},
		Message: anyOf(`
			(in)?sufficient privileges
			does not provide invoke permissions
			check the role provided`),
		Source: awsService + "kinesisanalyticsv2/application.go",
	}, {
		Name: "glue-permission-not-propagated", Services: list{"Glue"}, Codes: list{"InvalidInputException", fromHandler},
		Message: anyOf(`
			is not authorized
			insufficient Lake Formation permission
			role provided does not have access`),
		Source: awsService + "glue/crawler.go",
	}, {
		Name: "codebuild-permission-not-propagated", Services: list{"CodeBuild"}, Codes: list{"InvalidInputException", fromHandler},
		Message: `not authorized to perform|^$`,
		Source:  awsService + "codebuild/project.go",
	}, {
		Name: "sfn-permission-not-propagated", Services: list{"SFN"}, Codes: list{"AccessDeniedException", noCode},
		Message: anyOf(`
			IAM role is not authorized
			not authorized to create managed-rule`),
		Source: awsService + "sfn/state_machine.go",
	}, {
		Name: "rds-permission-not-propagated", Services: list{"RDS", "DocDB", "Neptune"}, Codes: list{"InvalidParameterValue", fromHandler, noCode},
		Message: anyOf(`
			IAM role ARN value is invalid
			bucket cannot be downloaded`),
		Source: awsProvider + "issues/5409",
	}, {
		Name: "apigateway-permission-not-propagated", Services: list{"API Gateway"}, Codes: list{"BadRequestException", fromHandler, noCode},
		Message: anyOf(`
			role ARN does not have required permissions
			could not successfully write to CloudWatch Logs`),
		Source: awsService + "apigateway/account.go",
	}, {
		Name: "logs-permission-not-propagated", Services: list{"CloudWatch Logs"}, Codes: list{"InvalidParameterException", fromHandler, noCode},
		Message: anyOf(`
			could not deliver test message
			could not execute the lambda function`),
		Advice: "Check that the destination is active and lets CloudWatch Logs write to it or invoke it.",
		Source: awsService + "logs/subscription_filter.go",
	}, {
		Name: "config-permission-not-propagated", Codes: list{"InsufficientDeliveryPolicyException"}, Except: `\S*:user/\S+`,
		Advice: "Check the recorder's role and the bucket's policy.",
		Source: awsService + "configservice/delivery_channel.go",
	}, {
		Name: "config-rule-permission-not-propagated", Services: list{"Config Service"}, Codes: list{"InsufficientPermissionsException"},
		Message: anyOf(`
			lambda function
			execution role
			ExecutionRoleArn
			delivery bucket`),
		Reason: policyReason, Advice: policyAdvice,
		Source: awsService + "configservice/config_rule.go",
	}, {
		Name: "cognito-permission-not-propagated", Codes: list{"InvalidSmsRoleAccessPolicyException"},
		Source: awsService + "cognitoidp/user_pool.go",
	}, {
		Name: "autoscaling-permission-not-propagated", Services: list{"Auto Scaling"}, Codes: list{"ValidationError", fromHandler, noCode},
		Message: `unable to publish test message`,
		Source:  awsService + "autoscaling/lifecycle_hook.go",
	}, {
		Name: "appautoscaling-permission-not-propagated", Codes: list{"FailedResourceAccessException"},
		Message: `security token|not authorized`,
		Source:  awsService + "appautoscaling/policy.go",
	}, {
		Name: "backup-permission-not-propagated", Services: list{"Backup"}, Codes: list{"InvalidParameterValueException", fromHandler, noCode},
		Message: `is not authorized to call`,
		Source:  awsService + "backup/selection.go",
	}, {
		Name: "bedrock-permission-not-propagated", Services: list{"Bedrock", "Bedrock Agent", "Bedrock AgentCore Control"},
		Codes: list{"ValidationException", fromHandler},
		Message: anyOf(`
			failed to validate permissions
			access denied while validating
			role lacks permission
			AccessDeniedException from Kendra
			\[security_exception\]
			403 Forbidden`),
		Source: awsService + "bedrockagent/knowledge_base.go",
	}, {
		Name: "bedrock-gateway-permission-not-propagated", Services: list{"Bedrock AgentCore Control"}, Codes: list{"AccessDeniedException"},
		Message: `policy engine \S+ does not have the required permissions`,
		Source:  github + "awslabs/nx-plugin-for-aws/pull/996",
	}, {
		Name: "sagemaker-permission-not-propagated", Services: list{"SageMaker"}, Codes: list{"ValidationException", fromHandler, noCode},
		Message: `invalid S3Uri provided`, Except: `NoSuchBucket|does not exist`,
		Source: awsService + "sagemaker/feature_group.go",
	}, {
		Name: "datasync-permission-not-propagated", Services: list{"DataSync"}, Codes: list{"InvalidRequestException", fromHandler, noCode},
		Message: `access test failed`,
		Source:  awsProvider + "pull/10984",
	}, {
		Name: "emr-permission-not-propagated", Services: list{"EMR"}, Codes: list{"InvalidRequestException", fromHandler},
		Message: `does not have permission to access`,
		Source:  awsService + "emr/studio.go",
	}, {
		Name: "gamelift-permission-not-propagated", Services: list{"GameLift"}, Codes: list{"InvalidRequestException", fromHandler, noCode},
		Message: anyOf(`
			GameLift is not authorized
			provided (build|resource) is not accessible`),
		Source: awsService + "gamelift/build.go",
	}, {
		Name: "mwaa-permission-not-propagated", Services: list{"MWAA"}, Operations: list{"*Environment"}, Codes: list{"ValidationException", fromHandler},
		Message: anyOf(`
			unable to check PublicAccessBlock
			unable to (access|read)`),
		Source: awsProvider + "issues/26429",
	}, {
		Name: "appconfig-permission-not-propagated", Services: list{"AppConfig"}, Codes: list{"BadRequestException", fromHandler},
		Message: `operation: access denied`,
		Source:  awsProvider + "issues/38206",
	}, {
		Name: "pinpoint-permission-not-propagated", Services: list{"Pinpoint"}, Codes: list{"BadRequestException", fromHandler, noCode},
		Message: `make sure the IAM role is configured correctly`,
		Source:  awsService + "pinpoint/event_stream.go",
	}, {
		Name: "shield-permission-not-propagated", Services: list{"Shield"}, Codes: list{"InvalidParameterException", fromHandler, noCode},
		Message: `does not have a valid DRT managed policy`,
		Source:  awsService + "shield/drt_access_role_arn_association.go",
	}, {
		Name: "quicksight-permission-not-propagated", Services: list{"QuickSight"}, Operations: list{"*DataSource"},
		Codes: list{"AccessDeniedException"}, Message: `insufficient permission to access the manifest`,
		Source: awsService + "quicksight/data_source.go",
	}, {
		// Here "you" is the data access role. In a call that takes no role, it is the caller.
		Name: "transcribe-permission-not-propagated", Services: list{"Transcribe"}, Operations: list{"CreateLanguageModel"}, NeedsOperation: true,
		Codes: list{"BadRequestException", fromHandler}, Message: `that you have read permission`,
		Source: awsService + "transcribe/language_model.go",
	}, {
		Name: "sns-permission-not-propagated", Services: list{"SNS"}, Codes: list{"InvalidParameter", fromHandler, noCode},
		Message: `is not a valid role to allow SNS`,
		Source:  awsService + "sns/platform_application.go",
	}, {
		Name: "ses-permission-not-propagated", Services: list{"SES", "SESv2"},
		Codes: list{
			"InvalidLambdaFunction", "InvalidLambdaConfiguration", "InvalidS3Configuration", "InvalidFirehoseDestination",
			"InvalidParameterValue", "BadRequestException", fromHandler, noCode,
		},
		Message: anyOf(`
			could not (invoke lambda|write to bucket|access kinesis|assume)
			unable to write to S3 bucket`),
		Reason: policyReason, Advice: policyAdvice,
		Source: awsService + "ses/receipt_rule.go",
	}, {
		Name: "s3-notification-permission-not-propagated", Services: list{"S3"}, Codes: list{"InvalidArgument", fromHandler, noCode},
		Message: `unable to validate the following destination`,
		Reason:  policyReason, Advice: policyAdvice,
		Source: github + "zappa/Zappa/pull/1441",
	}, {
		Name:   "cloudtrail-permission-not-propagated",
		Codes:  list{"InsufficientS3BucketPolicyException", "InsufficientSnsTopicPolicyException"},
		Reason: policyReason, Advice: policyAdvice,
		Source: awsProvider + "issues/820",
	}, {
		Name: "secretsmanager-permission-not-propagated", Services: list{"Secrets Manager"}, Codes: list{"AccessDeniedException", noCode},
		Message: `cannot invoke the specified Lambda function`,
		Reason:  policyReason, Advice: policyAdvice,
		Source: awsService + "secretsmanager/secret_rotation.go",
	}, {
		Name: "opensearch-permission-not-propagated", Services: list{"OpenSearch", "Elasticsearch Service"}, Codes: list{"ValidationException", fromHandler, noCode},
		Message: `resource access policy specified for the CloudWatch Logs`,
		Reason:  policyReason, Advice: policyAdvice,
		Source: awsService + "opensearch/domain.go",
	}, {
		Name: "acmpca-permission-not-propagated", Services: list{"ACM PCA"}, Codes: list{"ValidationException", fromHandler, noCode},
		Message: `check your S3 bucket permissions`,
		Reason:  policyReason, Advice: policyAdvice,
		Source: awsService + "acmpca/certificate_authority.go",
	}, {
		Name: "ssm-permission-not-propagated", Services: list{"SSM"}, Codes: list{"ResourceDataSyncInvalidConfigurationException"},
		Message: `S3 write failed`,
		Reason:  policyReason, Advice: policyAdvice,
		Source: awsService + "ssm/resource_data_sync.go",
	}, {
		Name: "route53-permission-not-propagated", Codes: list{"InsufficientCloudWatchLogsResourcePolicy"}, Budget: time.Minute,
		Reason: policyReason,
		Advice: "Check that a CloudWatch Logs resource policy in us-east-1 lets Route 53 write to the log group, and depend on it.",
		Source: alchemy + "b45b4d601af5feea51681ab040d7df78e67c4140/packages/alchemy/src/AWS/Route53/QueryLoggingConfig.ts",
	}, {
		// More often nothing grants the permission, or the grant waits for this very call.
		Name: "elbv2-permission-not-propagated", Disabled: true, Services: list{"Elastic Load Balancing v2"},
		Codes: list{"AccessDenied"}, Message: `principal does not have permission to invoke`,
		Reason: policyReason, Advice: policyAdvice,
		Source: github + "terraform-aws-modules/terraform-aws-alb/issues/210",
	}})
}
