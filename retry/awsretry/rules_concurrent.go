package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	concurrentReason = "The object is still busy with an earlier change."
	concurrentAdvice = "Look for another run or tool that changes the same object, or order the changes with depends_on."
)

// concurrentChangeRules wait for an object to finish an earlier change.
func concurrentChangeRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyConcurrentChange, Budget: 2 * time.Minute,
		Reason: concurrentReason, Advice: concurrentAdvice,
	}, []retry.Rule{{
		// Assumed: the wording for a domain name that is still updating. The source shows no such retry.
		Name: "apigateway-domain-busy", Services: list{"API Gateway", "ApiGatewayV2"},
		Operations: list{"CreateDomainName", "UpdateDomainName", "DeleteDomainName"}, Codes: list{"ConflictException", "BadRequestException"},
		NeedsOperation: true, // a route or a stage gets the same words
		Message: anyOf(`
			concurrent modification
			(is|currently) updating
			being updated
			update is (already )?in progress`,
			inState(`updating`)),
		Pace:   domainNamePace(),
		Reason: "API Gateway is still applying an earlier change to the domain name.",
		Source: awsService + "apigatewayv2/domain_name.go",
	}, {
		Name: "apigateway-concurrent-change", Services: list{"API Gateway", "ApiGatewayV2"}, Codes: list{"ConflictException", "BadRequestException", noCode},
		Message: anyOf(`
			try again later
			concurrent modification`),
		Except: `already exist`,
		Reason: "API Gateway is applying another change to the same API.",
		Source: awsProvider + "issues/776",
	}, {
		Name: "elasticbeanstalk-environment-busy", Services: list{"Elastic Beanstalk"},
		Codes: list{"InvalidParameterValue", "OperationInProgressFailure"},
		Message: anyOf(`
			must be Ready
			in progress
			currently pending`),
		Reason: "The environment is not ready, probably because of an earlier change.",
		Advice: "Read the environment's events. One whose launch failed gives the same answer for good, and must be replaced.",
		Source: github + "einaregilsson/beanstalk-deploy/issues/19",
	}, {
		Name: "cloudfront-distribution-not-disabled", Codes: list{"DistributionNotDisabled", "ResourceNotDisabled"},
		Phases: retry.Delete, Pace: cloudFrontPace(),
		Reason: "CloudFront does not see the distribution, tenant or connection group as disabled yet.",
		Advice: "Check that it is disabled and deployed.",
		Source: awsService + "cloudfront/distribution.go",
	}, {
		Name: "cloudfront-stale-etag", Services: list{"CloudFront"}, Codes: list{"PreconditionFailed"}, Rebuild: true, Pace: cloudFrontPace(),
		Reason: "The object changed after its ETag was read.",
		Source: awsService + "cloudfront/distribution.go",
	}, {
		Name: "elb-listener-not-removed", Services: list{"Elastic Load Balancing"}, Operations: list{"CreateLoadBalancerListeners"},
		Codes: list{"DuplicateListener"}, Phases: retry.Update, AfterWrite: true,
		Reason: "The load balancer still has the listener that was removed from this port.",
		Advice: "Check that no two listeners share a port.",
		Source: awsService + "elb/load_balancer.go",
	}, {
		Name: "elb-subnet-not-detached", Services: list{"Elastic Load Balancing"}, Operations: list{"AttachLoadBalancerToSubnets"},
		Codes: list{"InvalidConfigurationRequest"}, Message: `multiple subnets in the same`, Phases: retry.Update, AfterWrite: true,
		Reason: "The load balancer still has the subnet that was detached in this zone.",
		Advice: "Check that no two subnets share an Availability Zone.",
		Source: awsService + "elb/load_balancer.go",
	}, {
		Name: "elbv2-target-not-running", Services: list{"Elastic Load Balancing v2"}, Codes: list{"InvalidTarget"},
		Message: `not in a running state`, Phases: writing,
		Reason: "The instance is not running yet.",
		Advice: "Check that the instance is not stopped.",
		Source: awsService + "elbv2/target_group_attachment.go",
	}, {
		Name: "lambda-function-busy", Services: list{"Lambda"}, Codes: list{"ResourceConflictException", "ResourceInUseException"},
		Message: anyOf(`
			in progress
			concurrent update
			state: '?pending
			mapping because it is in use`),
		Budget: 5 * time.Minute,
		Source: awsProvider + "issues/5154",
	}, {
		Name: "s3-concurrent-change", Services: list{"S3", "S3 Control"}, Codes: list{"OperationAborted", noCode},
		Message: `conflicting conditional operation|^$`,
		Source:  awsService + "s3/service_package.go",
	}, {
		// S3 reports a missing body, wrongly, when the bucket's lifecycle is being set at the same time.
		Name: "s3-replication-concurrent-change", Services: list{"S3"}, Operations: list{"PutBucketReplication"},
		Codes: list{"MissingRequestBodyError"}, Phases: writing, Budget: 30 * time.Second,
		Source: github + "terraform-aws-modules/terraform-aws-s3-bucket/issues/360",
	}, {
		Name: "ec2-peering-not-active", Services: list{"EC2"}, Codes: list{"OperationNotPermitted"},
		Message: `only to active peerings`, Phases: writing, Budget: time.Minute,
		Reason: "The peering connection is not active yet.",
		Advice: "Accept the connection first: take its id from the resource that accepts it.",
		Source: github + "cloudposse/terraform-aws-vpc-peering-multi-account/issues/8",
	}, {
		Name: "ec2-object-not-ready", Services: list{"EC2"}, Codes: list{"IncorrectState", "IncorrectInstanceState", "InvalidInstanceID"},
		Message: anyOf(`
			pending|modifying
			the pending-instance-creation
			is in invalid state`,
			inProgress, inState(`pending|modifying|in-progress`)),
		Except: anyOf(`pendingAcceptance`, inState(`pending-?acceptance`)),
		Source: awsProvider + "issues/19699",
	}, {
		Name: "ec2-concurrent-change", Services: list{"EC2"},
		Codes: list{
			"ConcurrentMutationLimitExceeded", "OperationNotPermitted", "InvalidParameterValue",
			"VpnConnectionLimitExceeded", "VpnGatewayLimitExceeded", "VpnConcentratorLimitExceeded",
		},
		Message: anyOf(`
			another change
			while another endpoint
			pending VPNs
			mutating objects`),
		Source: awsService + "ec2/service_package.go",
	}, {
		Name: "ec2-stale-version", Codes: list{"PrefixListVersionMismatch"}, Rebuild: true,
		Reason: "The prefix list changed after its version was read.",
		Source: awsService + "ec2/vpc_managed_prefix_list_entry.go",
	}, {
		Name: "waf-stale-token", Codes: list{"WAFOptimisticLockException", "WAFStaleDataException"}, Rebuild: true,
		Reason: "The object changed after its token was read.",
		Source: awsService + "wafregional/token_handlers.go",
	}, {
		Name: "autoscaling-group-busy", Codes: list{"ScalingActivityInProgress", "ResourceContention"}, Budget: 5 * time.Minute,
		Source: awsService + "autoscaling/group.go",
	}, {
		// The limit counts the attachments that are under way, so it clears when they finish.
		Name: "autoscaling-attachments-busy", Services: list{"Auto Scaling"}, Codes: list{"ValidationError"},
		Message: `update too many`, Budget: 5 * time.Minute,
		Reason: "The group is attaching or detaching as many load balancers at once as it can.",
		Advice: "Change at most ten load balancers or target groups at a time.",
		Source: awsService + "autoscaling/attachment.go",
	}, {
		Name: "eks-cluster-busy", Services: list{"EKS"}, Codes: list{"ResourceInUseException"},
		Message: anyOf(`
			in progress
			status (creating|deleting|updating)
			not in active state`),
		Budget: 10 * time.Minute,
		Source: github + "aws-controllers-k8s/community/issues/1192",
	}, {
		Name: "ecs-cluster-busy", Services: list{"ECS"}, Codes: list{"UpdateInProgressException", "ClientException"},
		Message: anyOf(`
			in progress
			busy state
			cluster was not active`),
		Source: awsService + "ecs/cluster_capacity_providers.go",
	}, {
		Name: "rds-database-busy", Services: list{"RDS", "DocDB", "Neptune"},
		Codes: list{"InvalidDBInstanceState", "InvalidDBClusterStateFault", "InvalidDBParameterGroupState"},
		Message: anyOf(`
			concurrent(ly)?
			rebooting|upgrading
			is (backing-up|configuring-\S+)
			request later
			has pending changes
			not valid for physical replication
			does not have any host`,
			notAvailable, inState(`backing-up|configuring-\S+|rebooting|upgrading`)),
		Except: notComingBack, Budget: 5 * time.Minute,
		Source: awsProvider + "pull/18",
	}, {
		Name: "elasticache-cluster-busy", Services: list{"ElastiCache", "MemoryDB"},
		Codes: list{
			"InvalidCacheClusterState", "InvalidReplicationGroupState", "InvalidUserGroupState", "InvalidCacheParameterGroupState",
			"InvalidParameterGroupStateFault", "InvalidUserState", "InvalidServerlessCacheStateFault",
		},
		Message: anyOf(`
			has pending changes
			must be in available state`,
			notAvailable), Except: notComingBack, Budget: 5 * time.Minute,
		Source: github + "umotif-public/terraform-aws-elasticache-redis/issues/54",
	}, {
		Name: "redshift-cluster-busy", Services: list{"Redshift", "Redshift Serverless"}, Codes: list{"InvalidClusterState", "ConflictException"},
		Message: `operation running`, Budget: 5 * time.Minute,
		Source: awsService + "redshift/logging.go",
	}, {
		Name: "redshift-workgroup-not-ready", Services: list{"Redshift Serverless"}, Codes: list{"ValidationException"},
		Message: `until at least one snapshot exists`, Phases: writing, Budget: 10 * time.Minute,
		Reason: "A new workgroup cannot be resized before its first recovery point.",
		Advice: "Take a snapshot of the namespace, or apply again later.",
		Source: awsProvider + "pull/38865",
	}, {
		Name: "dynamodb-table-busy", Services: list{"DynamoDB"}, Operations: list{"Update*", "Delete*", "*agResource"},
		Codes: list{"ResourceInUseException"}, Message: `being (created|updated)`, Budget: 5 * time.Minute,
		Source: github + "hashicorp/terraform/issues/9559",
	}, {
		Name: "dynamodb-concurrent-change", Services: list{"DynamoDB"}, Codes: list{"LimitExceededException"},
		Message: `simultaneously`, Budget: 5 * time.Minute,
		Reason: "DynamoDB is changing as many tables or indexes at once as it allows.",
		Source: awsProvider + "issues/1776",
	}, {
		Name: "kinesis-stream-busy", Services: list{"Kinesis"}, Codes: list{"LimitExceededException", "ResourceInUseException"},
		Message: anyOf(`
			simultaneously be in
			in state (creating|updating)`),
		Source: awsService + "kinesis/service_package.go",
	}, {
		Name: "cloudformation-stack-set-busy", Services: list{"CloudFormation"}, Codes: list{"OperationInProgressException"},
		Message: `another operation|^$`, Budget: 10 * time.Minute,
		Source: awsService + "cloudformation/service_package.go",
	}, {
		Name: "logs-concurrent-change", Services: list{"CloudWatch Logs"}, Codes: list{"OperationAbortedException", "ConflictException"},
		Message: anyOf(`
			conflicting operation
			try again`),
		Except: `already exist|different`,
		Source: awsProvider + "issues/42194",
	}, {
		Name: "iam-entity-busy", Codes: list{"EntityTemporarilyUnmodifiable"},
		Source: awsService + "iam/user_login_profile.go",
	}, {
		Name: "efs-file-system-busy", Codes: list{"IncorrectFileSystemLifeCycleState"}, Phases: writing,
		Except: anyOf(`deleting|deleted`, inState(`deleting|deleted|error`)),
		Reason: "The file system is not available yet.",
		Advice: "Check the file system's state.",
		Source: github + "aws/aws-sdk/issues/236",
	}, {
		Name: "rds-integration-busy", Codes: list{"IntegrationConflictOperationFault"}, Budget: 5 * time.Minute,
		Source: github + "aws-cloudformation/aws-cloudformation-resource-providers-rds/pull/512",
	}, {
		Name: "ssm-concurrent-change", Codes: list{"TooManyUpdates"},
		Source: awsProvider + "issues/1082",
	}, {
		Name: "bedrock-agent-busy", Services: list{"Bedrock Agent"}, Codes: list{"ValidationException", "ConflictException"},
		Message: anyOf(`
			in (preparing|updating|creating|versioning) state
			OptLock\w*`),
		Source: awsProvider + "issues/42256",
	}, {
		Name: "route53-zone-busy", Services: list{"Route 53"}, Codes: list{"InvalidInput", "InvalidChangeBatch"},
		Message: `marked disabled for mutation`, Budget: 5 * time.Minute,
		Source: github + "go-to-k/cdkd/blob/00d4db697c712066384b4b5d8d7b7ea39bc8b43d/src/deployment/retryable-errors.ts",
	}, {
		Name: "ssoadmin-concurrent-change", Services: list{"SSO Admin"}, Codes: list{"ConflictException"},
		Operations: list{"Attach*", "Detach*", "Provision*", "*AccountAssignment"}, Except: `already`,
		Source: awsService + "ssoadmin/service_package.go",
	}, {
		Name: "securityhub-concurrent-change", Services: list{"SecurityHub"}, Operations: list{"EnableOrganizationAdminAccount"},
		Codes: list{"ResourceConflictException"}, Except: `already`,
		Source: awsProvider + "blob/1971f2d88d928c2aeaf74b0769c848d884d673c9/internal/service/securityhub/service_package.go",
	}, {
		Name: "securitylake-concurrent-change", Services: list{"SecurityLake"}, Operations: list{"*AwsLogSource"},
		Codes: list{"ConflictException"}, Except: `already`,
		Source: awsProvider + "issues/42973",
	}, {
		Name: "fms-organization-busy", Codes: list{"InvalidOperationException"}, Message: `currently (onboarding|offboarding)`,
		Budget: 5 * time.Minute,
		Source: awsService + "fms/service_package.go",
	}, {
		Name: "storagegateway-gateway-busy", Codes: list{"InvalidGatewayRequestException"}, Message: `connection is busy`,
		Source: awsProvider + "blob/1971f2d88d928c2aeaf74b0769c848d884d673c9/internal/service/storagegateway/service_package.go",
	}, {
		Name: "waf-tags-busy", Codes: list{"WAFTagOperationException", "WAFTagOperationInternalErrorException"}, Message: `retry your request`,
		Source: awsProvider + "blob/17e12eeb5772b7965843ce59d4cc35d82017d4c4/internal/service/wafv2/service_package.go",
	}, {
		Name: "workspaces-directory-busy", Services: list{"WorkSpaces"}, Codes: list{"InvalidResourceStateException"},
		Operations: list{"RegisterWorkspaceDirectory", "DeregisterWorkspaceDirectory"},
		Except: anyOf(`
			already
			workspaces (assigned|associated)`),
		Reason: "WorkSpaces does not see the directory as ready yet.",
		Advice: "Check that the directory is active.",
		Source: awsService + "workspaces/directory.go",
	}, {
		Name: "backup-framework-busy", Services: list{"Backup"}, Operations: list{"UpdateFramework"}, Codes: list{"ConflictException"},
		Except: `already exist`,
		Source: awsService + "backup/framework.go",
	}, {
		Name: "transfer-server-busy", Services: list{"Transfer"}, Codes: list{"ConflictException"},
		Message: `not yet available`, Budget: 5 * time.Minute,
		Source: awsService + "transfer/server.go",
	}, {
		// AWS's API models describe each of these codes as a clash with work that is under way.
		Name: "aws-operation-pending",
		Codes: list{
			"ConflictingResourceUpdateException", "RetryableConflictException", "ResourceDataSyncConflictException",
			"OpsMetadataTooManyUpdatesException", "SnapshotScheduleUpdateInProgress", "BackupInProgress", "StaleTag",
			"AccountSetupInProgressException", "RegionSetupInProgressException",
		},
		Source: github + "boto/botocore/tree/1.43.11/botocore/data",
	}, {
		Name: "aws-concurrent-change",
		Codes: list{
			"ConcurrentModificationException", "ConcurrentModification", "ConcurrentUpdateException", "ConcurrentUpdatingException",
			"ConcurrentAccess", "ConcurrentAccessException", "ConcurrentOperationException", "ResourceConcurrentModificationException",
			"ConcurrentTagAccess", "PolicyChangesInProgressException",
		},
		Except: `already exists`,
		Reason: "Another request is changing the same object.",
		Source: awsProvider + "issues/5073",
	}})
}

// What databases say while they are busy, and the states that do not pass by themselves.
var (
	notAvailable = anyOf(`
		not (currently )?(in (the |an )?)?'?available
		being modified
		modifying|creating`,
		inProgress, inState(`modifying|creating`))

	notComingBack = anyOf(`
		stopped|deleting|incompatible|inaccessible|failed
		being deleted`,
		inState(`stopped|deleting|([a-z]+[-_])*failed|incompatible-\S+|inaccessible-\S+|storage-full`))
)

const inProgress = `(in progress|(is|are|an|currently|already|still) in-progress)`
