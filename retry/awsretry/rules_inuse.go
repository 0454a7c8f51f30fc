package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// inUseRules wait for AWS to release an object after what used it was deleted.
func inUseRules() []retry.Rule {
	const (
		slowRelease       = 20 * time.Minute
		certificateAdvice = "Detach it from whatever still uses it. To replace a certificate, set create_before_destroy on it."
	)
	return sharing(retry.Rule{
		Family: FamilyInUse, Phases: retry.Delete, Budget: 5 * time.Minute,
		Reason: "Something has not released the object yet.",
		Advice: "Detach it from whatever still uses it. To replace it, set create_before_destroy on it.",
	}, []retry.Rule{{
		Name: "acm-certificate-in-use", Services: list{"ACM"}, Codes: list{"ResourceInUseException"},
		Message: anyOf(`
			certificate
			in use
			^$`),
		Budget: slowRelease,
		Reason: "A service has not released the certificate yet.", Advice: certificateAdvice,
		Source: awsService + "acm/certificate.go",
	}, {
		Name: "iam-certificate-in-use", Services: list{"IAM"}, Operations: list{"DeleteServerCertificate"}, Codes: list{"DeleteConflict"},
		Message: `in use|^$`, Budget: slowRelease,
		Reason: "A service has not released the server certificate yet.", Advice: certificateAdvice,
		Source: awsService + "iam/server_certificate.go",
	}, {
		Name: "ec2-object-in-use", Codes: list{"DependencyViolation", "InvalidGroup.InUse"}, Budget: slowRelease,
		Reason: "Something in the network, often an interface that AWS is still removing, depends on the object.",
		Advice: "Look for network interfaces, addresses and security group rules that still refer to it.",
		Source: awsService + "ec2/vpc_security_group.go",
	}, {
		Name: "ec2-gateway-in-use", Codes: list{"DependencyViolation"}, Message: `mapped public address\S*`,
		Phases: writing, // a gateway is detached in an update too
		Reason: "The network still has public addresses that use the gateway.",
		Advice: "Release the addresses of its NAT gateways, load balancers and instances first.",
		Source: awsService + "ec2/vpc_internet_gateway.go",
	}, {
		Name: "ec2-attachment-in-use", Services: list{"EC2"}, Operations: list{"Delete*", "Release*"},
		Codes: list{
			"VolumeInUse", "InvalidSnapshot.InUse", "InvalidNetworkInterface.InUse", "InvalidIPAddress.InUse",
			"InvalidPlacementGroup.InUse", "IncorrectState", "InvalidParameterValue",
		},
		Message: anyOf(`
			(is|currently) in use
			currently attached
			has non-deleted`),
		Except: `by ami-\w+`, Phases: writing | retry.Delete,
		Source: awsService + "ec2/ebs_volume.go",
	}, {
		Name: "ec2-insights-path-in-use", Codes: list{"AnalysisExistsForNetworkInsightsPath"}, Budget: 2 * time.Minute,
		Reason: "EC2 still sees an analysis of the path.",
		Advice: "Delete the path's analyses first.",
		Source: awsService + "ec2/vpc_network_insights_path.go",
	}, {
		Name: "elbv2-object-in-use", Services: list{"Elastic Load Balancing v2"}, Codes: list{"ResourceInUse", "TrustStoreInUse", noCode},
		Message: `in use by a listener`, Budget: 2 * time.Minute,
		Reason: "A listener or rule has not released the target group or trust store yet.",
		Source: awsService + "elbv2/target_group.go",
	}, {
		Name: "autoscaling-object-in-use", Services: list{"Auto Scaling"}, Codes: list{"ResourceInUse"},
		Message: `is attached to|instances`,
		Reason:  "An Auto Scaling group has not released its launch configuration or instances yet.",
		Source:  awsProvider + "pull/7819",
	}, {
		Name: "lambda-capacity-provider-in-use", Services: list{"Lambda"}, Operations: list{"DeleteCapacityProvider"},
		Codes: list{"ResourceConflictException"}, Message: `first remove its association`,
		Reason: "The functions that ran on the capacity provider have not released it yet.",
		Source: awsService + "lambda/capacity_provider.go",
	}, {
		Name: "lambda-replicas-in-use", Services: list{"Lambda"}, Codes: list{"InvalidParameterValueException", noCode},
		Message: `replicated function`, Budget: slowRelease,
		Reason: "CloudFront has not removed the function's replicas yet.",
		Advice: "Remove the function from every distribution, and destroy it later: replicas can last for hours.",
		Source: github + "silvermine/serverless-plugin-cloudfront-lambda-edge/issues/6",
	}, {
		Name:   "ecs-cluster-in-use",
		Codes:  list{"ClusterContainsTasksException", "ClusterContainsServicesException", "ClusterContainsContainerInstancesException"},
		Reason: "The cluster's services, tasks or instances have not stopped yet.",
		Advice: "Stop what still runs in the cluster.",
		Source: awsService + "ecs/cluster.go",
	}, {
		Name: "ecs-service-in-use", Services: list{"ECS"}, Codes: list{"InvalidParameterException"},
		Message: `cannot be stopped while deployments are active`,
		Reason:  "The service's deployments have not ended yet.",
		Advice:  "Scale the service to zero first.",
		Source:  awsService + "ecs/service.go",
	}, {
		Name: "waf-object-in-use", Codes: list{"WAFAssociatedItemException", "WAFReferencedItemException"},
		Source: awsProvider + "issues/39088",
	}, {
		Name: "rds-group-in-use", Services: list{"RDS", "DocDB", "Neptune"},
		Codes: list{"InvalidDBParameterGroupState", "InvalidOptionGroupStateFault", "InvalidGlobalClusterStateFault", "InvalidDBClusterStateFault"},
		Message: anyOf(`
			still members
			in use
			is not empty
			part of a global cluster`),
		Source: awsService + "rds/parameter_group.go",
	}, {
		Name: "elasticache-group-in-use", Services: list{"ElastiCache"}, Codes: list{"InvalidCacheParameterGroupState", "CacheSubnetGroupInUse"},
		Message: `still members|in use`,
		Source:  awsService + "elasticache/parameter_group.go",
	}, {
		Name: "efs-file-system-in-use", Codes: list{"FileSystemInUse"}, Except: `replicat(ion|ed|ing)`, Budget: 2 * time.Minute,
		Reason: "The file system's mount targets are not gone yet.",
		Source: github + "kanisterio/kanister/pull/1140",
	}, {
		// More often the queue does still use the environment, for want of create_before_destroy.
		Name: "batch-environment-in-use", Disabled: true, Services: list{"Batch"}, Codes: list{"ClientException"},
		Message: `existing JobQueue relationship`, Budget: 2 * time.Minute,
		Source: awsProvider + "pull/46927",
	}, {
		Name: "organizations-object-in-use", Services: list{"Organizations"}, Budget: time.Minute,
		Codes:  list{"PolicyInUseException", "OrganizationalUnitNotEmptyException"},
		Source: github + "alchemy-run/alchemy/pull/231",
	}, {
		Name: "eventbridge-rule-in-use", Services: list{"EventBridge"}, Codes: list{"ValidationException"},
		Message: `since it has (targets|rules)`, Budget: 2 * time.Minute,
		Source: awsService + "events/rule.go",
	}, {
		Name: "backup-plan-in-use", Services: list{"Backup"}, Codes: list{"InvalidRequestException"},
		Message: `selections must be deleted`, Budget: 2 * time.Minute,
		Source: awsService + "backup/plan.go",
	}, {
		Name: "config-channel-in-use", Services: list{"Config Service"}, Codes: list{"LastDeliveryChannelDeleteFailedException"},
		Message: `running configuration recorder`, Budget: 2 * time.Minute,
		Source: awsProvider + "pull/2910",
	}, {
		Name: "networkfirewall-object-in-use", Services: list{"Network Firewall"}, Codes: list{"InvalidOperationException"},
		Message: `still in use`, Budget: 10 * time.Minute,
		Source: awsService + "networkfirewall/rule_group.go",
	}, {
		Name: "networkmanager-object-in-use", Services: list{"NetworkManager"}, Codes: list{"ValidationException"},
		Message: `cannot be deleted due to existing`,
		Source:  awsService + "networkmanager/global_network.go",
	}, {
		Name: "directoryservice-directory-in-use", Services: list{"Directory Service"}, Codes: list{"ClientException"},
		Message: `authorized applications`,
		Source:  awsProvider + "pull/22027",
	}, {
		Name: "guardduty-detector-in-use", Services: list{"GuardDuty"}, Codes: list{"BadRequestException"},
		Message: `has invited or associated members`, Budget: 2 * time.Minute,
		Source: awsService + "guardduty/detector.go",
	}, {
		Name: "iot-policy-in-use", Services: list{"IoT"}, Operations: list{"DeletePolicy"}, Codes: list{"DeleteConflictException"},
		Message: `is attached to`,
		Reason:  "IoT can take five minutes to see that a policy is detached.",
		Source:  awsProvider + "pull/34329",
	}, {
		Name: "iot-thing-type-in-use", Services: list{"IoT"}, Codes: list{"InvalidRequestException"},
		Message: `minutes after deprecation`, Budget: 6 * time.Minute,
		Reason: "IoT keeps a thing type for five minutes after it is deprecated.",
		Advice: "Destroy it again later.",
		Source: awsService + "iot/thing_type.go",
	}, {
		Name: "globalaccelerator-object-in-use", Budget: 3 * time.Minute,
		Codes:  list{"AcceleratorNotDisabledException", "AssociatedListenerFoundException", "AssociatedEndpointGroupFoundException"},
		Reason: "Global Accelerator has not finished disabling the accelerator, or removing what it held.",
		Advice: "Disable the accelerator, and delete its endpoint groups and listeners first.",
		Source: alchemy + "2e01f033900b99335b9a710744cebc6d3c94a36f/packages/alchemy/src/AWS/GlobalAccelerator/common.ts",
	}, {
		Name: "transfer-endpoint-in-use", Services: list{"Transfer"}, Codes: list{"InvalidRequestException"},
		Message: `unable to delete VPC endpoint`, Except: `not authorized|access denied`, Budget: time.Minute,
		Reason: "The server's VPC endpoint cannot be removed yet.",
		Advice: "Check the state of the endpoint, and that the caller may delete it.",
		Source: awsService + "transfer/server.go",
	}, {
		Name: "vpclattice-object-in-use", Services: list{"VPC Lattice"}, Codes: list{"ConflictException", "ValidationException"},
		Message: `has existing association`,
		Source:  awsService + "vpclattice/resource_configuration.go",
	}, {
		Name: "servicediscovery-namespace-in-use", Services: list{"ServiceDiscovery"}, Operations: list{"DeleteNamespace"},
		Codes: list{"ResourceInUse"}, Message: `associated services`, Budget: 2 * time.Minute,
		Source: awsService + "servicediscovery/http_namespace.go",
	}})
}
