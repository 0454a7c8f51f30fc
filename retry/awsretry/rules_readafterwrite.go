package awsretry

import (
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// readAfterWriteRules wait on an object that the same operation has just made.
// They name their operations, because elsewhere not-found is an ordinary answer.
func readAfterWriteRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyReadAfterWrite, Phases: writing, AfterWrite: true, Budget: 2 * time.Minute,
		Advice: "Check whether something else deleted it.",
	}, []retry.Rule{{
		Name: "acm-certificate-not-readable", Services: list{"ACM"}, Codes: list{"ResourceNotFoundException"},
		Operations: list{"DescribeCertificate", "GetCertificate", "*TagsForCertificate", "AddTagsToCertificate", "RemoveTagsFromCertificate", "UpdateCertificateOptions"},
		Reason:     "ACM does not show the new certificate yet.",
		Source:     awsService + "acm/certificate.go",
	}, {
		Name: "iam-entity-not-readable", Services: list{"IAM"}, Codes: list{"NoSuchEntity"},
		Operations: list{"GetRole*", "GetUser*", "GetGroup*", "GetPolicy*", "GetInstanceProfile", "GetServerCertificate", "List*", "Tag*", "Untag*"},
		Reason:     "IAM does not show the new object yet.",
		Source:     awsProvider + "pull/18435",
	}, {
		Name: "elbv2-listener-not-readable", Services: list{"Elastic Load Balancing v2"}, Codes: list{"ListenerNotFound"},
		Operations: list{"Describe*", "ModifyListenerAttributes", "AddTags"},
		Reason:     "The load balancer does not show the new listener yet.",
		Source:     awsService + "elbv2/listener.go",
	}, {
		Name: "elbv2-target-group-not-readable", Services: list{"Elastic Load Balancing v2"}, Codes: list{"TargetGroupNotFound"},
		Operations: list{"Describe*", "ModifyTargetGroupAttributes", "AddTags"},
		Reason:     "Elastic Load Balancing does not show the new target group yet.",
		Source:     awsProvider + "issues/20454",
	}, {
		// Assumed for Classic Load Balancers: the source reports this lag for the newer kinds.
		Name: "elb-load-balancer-not-readable", Services: list{"Elastic Load Balancing"}, Codes: list{"LoadBalancerNotFound"},
		Reason: "Elastic Load Balancing does not show the new load balancer yet.",
		Source: awsProvider + "issues/15214",
	}, {
		Name: "elbv2-load-balancer-not-readable", Services: list{"Elastic Load Balancing v2"}, Codes: list{"LoadBalancerNotFound"},
		Operations: list{"DescribeLoadBalancer*", "ModifyLoadBalancerAttributes", "DescribeTags", "AddTags"},
		Reason:     "Elastic Load Balancing does not show the new load balancer yet.",
		Source:     awsProvider + "issues/15214",
	}, {
		Name: "cloudfront-distribution-not-readable", Services: list{"CloudFront"}, Codes: list{"NoSuchDistribution", "NoSuchResource"},
		Operations: list{"GetDistribution*", "ListTagsForResource", "TagResource"},
		Reason:     "CloudFront does not show the new distribution yet.",
		Source:     awsService + "cloudfront/distribution.go",
	}, {
		// Assumed from how other services lag. The source shows no such retry.
		Name: "apigateway-domain-not-readable", Services: list{"API Gateway", "ApiGatewayV2"}, Codes: list{"NotFoundException"},
		Operations: list{"GetDomainName", "GetTags", "TagResource"},
		Reason:     "API Gateway does not show the new domain name yet.",
		Source:     awsService + "apigatewayv2/domain_name.go",
	}, {
		Name: "ec2-object-not-readable", Services: list{"EC2"}, Operations: list{"Describe*"}, Codes: ec2NotFoundCodes(),
		Message: ec2ID,
		Reason:  "EC2 does not show the new object yet.",
		Source:  "https://docs.aws.amazon.com/AWSEC2/latest/APIReference/query-api-troubleshooting.html",
	}, {
		Name: "ec2-image-not-readable", Services: list{"EC2"}, Codes: list{"InvalidAMIID.NotFound"},
		Operations: list{"DescribeImage*", "ModifyImageAttribute", "CreateTags"},
		Reason:     "EC2 does not show the new image yet.",
		Source:     github + "ansible/ansible/pull/4368",
	}, {
		Name: "ec2-placement-group-not-readable", Services: list{"EC2"}, Operations: list{"DescribePlacementGroups"},
		Codes:  list{"InvalidPlacementGroup.Unknown"},
		Reason: "EC2 does not show the new placement group yet.",
		Source: awsProvider + "issues/9915",
	}, {
		Name: "s3-bucket-not-readable", Services: list{"S3"}, Codes: list{"NoSuchBucket"},
		Operations: list{"GetBucket*", "GetPublicAccessBlock", "HeadBucket"},
		Reason:     "S3 does not show the new bucket yet.",
		Source:     awsService + "s3/bucket.go",
	}, {
		Name: "kms-key-not-readable", Services: list{"KMS"}, Codes: list{"NotFoundException"},
		Operations: list{"DescribeKey", "GetKey*", "ListResourceTags", "PutKeyPolicy", "EnableKey*", "DisableKey*", "TagResource"},
		Reason:     "KMS does not show the new key yet.",
		Source:     awsService + "kms/key.go",
	}, {
		Name: "kms-key-not-enabled", Services: list{"KMS"}, Operations: list{"*KeyRotation"}, Codes: list{"DisabledException"},
		Reason: "KMS does not see the key as enabled yet.",
		Advice: "Enable the key: the rotation of a disabled key cannot be changed.",
		Source: github + "hashicorp/terraform/pull/14029",
	}, {
		Name: "aws-object-not-readable", Budget: time.Minute,
		Operations: list{"GetDashboard", "DescribeSecret", "DescribeRepositories", "DescribeRules", "GetResource"},
		Codes:      list{"ResourceNotFound", "ResourceNotFoundException", "RepositoryNotFoundException", "RuleNotFound"},
		Reason:     "The service does not show the new object yet.",
		Source:     awsProvider + "issues/49472",
	}})
}

// ec2NotFoundCodes lists the objects that are commonly made and used in one
// apply. Images and key pairs are left out: a missing one is nearly always a mistake.
func ec2NotFoundCodes() list {
	return list{
		"InvalidVpcID.NotFound", "InvalidSubnetID.NotFound", "InvalidRouteTableID.NotFound", "InvalidGroup.NotFound",
		"InvalidSecurityGroupID.NotFound", "InvalidSecurityGroupRuleId.NotFound", "InvalidNetworkInterfaceID.NotFound",
		"InvalidNetworkAclID.NotFound", "InvalidInstanceID.NotFound", "InvalidVolume.NotFound", "InvalidAllocationID.NotFound",
		"InvalidAssociationID.NotFound", "InvalidInternetGatewayID.NotFound", "InvalidGatewayID.NotFound",
		"InvalidNatGatewayID.NotFound", "NatGatewayNotFound", "InvalidTransitGatewayID.NotFound",
		"InvalidTransitGatewayAttachmentID.NotFound", "InvalidVpnGatewayID.NotFound", "InvalidCustomerGatewayID.NotFound",
		"InvalidVpnConnectionID.NotFound", "InvalidDhcpOptionID.NotFound", "InvalidDhcpOptionsID.NotFound",
		"InvalidVpcPeeringConnectionID.NotFound", "InvalidVpcEndpointId.NotFound", "InvalidPrefixListID.NotFound",
		"InvalidLaunchTemplateId.NotFound", "InvalidSpotInstanceRequestID.NotFound", "InvalidElasticIpID.NotFound",
	}
}

// ec2ID finds an id in place of the object. A name there is a mistake.
var ec2ID = anyOf(`
	['"\[]*(sgr?|subnet|rtb|rtbassoc|eni|acl|aclassoc|i|vol|eipalloc|eipassoc|pl|lt|sir)-([\da-fx]{3,}|\d+)(,\S*)?
	['"\[]*(igw|eigw|nat|tgw|tgw-attach|tgw-rtb|vgw|cgw|vpn|dopt|pcx|vpce|vpce-svc)-([\da-fx]{3,}|\d+)(,\S*)?
	ID '?vpc-\S+`)

// referenceRules wait on an object that another resource has just made.
func referenceRules() []retry.Rule {
	return sharing(retry.Rule{
		Family: FamilyReadAfterWrite, Phases: writing, Budget: 2 * time.Minute,
		Advice: "Check that it exists, in this region and account.",
	}, []retry.Rule{{
		Name: "ec2-object-not-visible", Services: list{"EC2"}, Codes: ec2NotFoundCodes(),
		Operations: list{
			"Create*", "Run*", "Request*", "Attach*", "Associate*", "Authorize*", "Accept*", "Assign*", "Modify*", "Replace*",
			"Enable*", "RevokeSecurityGroupEgress",
		},
		Message: anyOf(ec2ID, `^$`), Except: `different networks`,
		Reason: "EC2 cannot see the new object everywhere yet.",
		Source: awsProvider + "issues/35568",
	}, {
		Name: "ec2-vpn-association-not-visible", Operations: list{"CreateClientVpnRoute"},
		Codes: list{"InvalidClientVpnActiveAssociationNotFound"}, Budget: 5 * time.Minute,
		Reason: "The Client VPN endpoint's association with the subnet is not active yet.",
		Advice: "Take the route's subnet from the network association, so that Terraform makes that first.",
		Source: awsService + "ec2/vpnclient_route.go",
	}, {
		Name: "s3-bucket-not-visible", Services: list{"S3"}, Codes: list{"NoSuchBucket"},
		Operations: list{"PutBucket*", "PutPublicAccessBlock", "PutObjectLockConfiguration"},
		Reason:     "S3 cannot see the new bucket everywhere yet.",
		Source:     awsService + "s3/bucket_policy.go",
	}, {
		Name: "s3-versioning-not-visible", Services: list{"S3"}, Codes: list{"InvalidRequest", noCode},
		Message: anyOf(`
			versioning must be 'enabled'
			destination bucket must have versioning enabled`),
		Reason: "S3 does not see versioning as enabled on the bucket yet.",
		Advice: "Enable versioning on both buckets, and make the replication depend on it.",
		Source: github + "terraform-aws-modules/terraform-aws-s3-bucket/issues/172",
	}, {
		// ACLs are off by default, and more often nothing turns them on.
		Name: "s3-ownership-not-visible", Disabled: true, Operations: list{"PutBucketAcl"},
		Codes: list{"AccessControlListNotSupported"}, Budget: time.Minute,
		Reason: "S3 does not see the ownership controls that allow ACLs yet.",
		Advice: "Set the bucket's object ownership to allow ACLs, and make the ACL depend on that.",
		Source: github + "cloudposse/terraform-aws-s3-bucket/issues/174",
	}, {
		// More often the account has no logging role at all.
		Name: "apigateway-logging-role-not-visible", Disabled: true, Services: list{"API Gateway", "ApiGatewayV2"},
		Codes: list{"BadRequestException"}, Message: `role ARN must be set in account settings`,
		Reason: "API Gateway does not see the account's logging role yet.",
		Advice: "Set the role with aws_api_gateway_account, and make the stage depend on it.",
		Source: github + "aws-samples/serverless-patterns/issues/620",
	}, {
		Name: "kms-key-not-visible", Services: list{"KMS"}, Operations: list{"CreateAlias", "CreateGrant"}, Codes: list{"NotFoundException"},
		Message: `does not exist`,
		Reason:  "KMS cannot see the new key everywhere yet.",
		Source:  awsService + "kms/alias.go",
	}, {
		Name: "codeartifact-key-not-visible", Services: list{"codeartifact"}, Codes: list{"ValidationException"},
		Message: `KMS key not found`,
		Reason:  "CodeArtifact cannot see the new key yet.",
		Source:  awsService + "codeartifact/domain.go",
	}, {
		Name: "waf-object-not-visible", Codes: list{"WAFUnavailableEntityException"}, Budget: 10 * time.Minute,
		Reason: "WAF cannot see the new web ACL, or what it refers to, yet.",
		Source: awsProvider + "issues/17527",
	}, {
		Name: "ecs-target-group-not-attached", Services: list{"ECS"}, Codes: list{"InvalidParameterException", noCode},
		Message: `does not have an associated load balancer`,
		Reason:  "ECS does not see the target group behind a load balancer yet.",
		Advice:  "Make the service depend on the listener or rule that forwards to the target group.",
		Source:  awsService + "ecs/service.go",
	}, {
		Name: "appautoscaling-service-not-visible", Services: list{"Application Auto Scaling"}, Codes: list{"ValidationException", noCode},
		Message: `ECS service doesn't exist`,
		Reason:  "Application Auto Scaling cannot see the new ECS service yet.",
		Source:  awsService + "appautoscaling/target.go",
	}, {
		Name: "appautoscaling-target-not-visible", Services: list{"Application Auto Scaling"}, Operations: list{"Put*"},
		Codes: list{"ObjectNotFoundException"}, Message: `no scalable target registered`,
		Reason: "Application Auto Scaling cannot see the new scalable target yet.",
		Advice: "Take the resource id and dimension from the scalable target, so that Terraform makes it first.",
		Source: awsService + "appautoscaling/scheduled_action.go",
	}, {
		Name: "cloudfront-function-not-active", Services: list{"CloudFront"}, Codes: list{"InvalidLambdaFunctionAssociation"},
		Message: `is pending`, Pace: cloudFrontPace(),
		Reason: "The new version of the Lambda function is not active yet.",
		Advice: "Check the function's state.",
		Source: github + "aws-samples/cloudfront-authorization-at-edge/issues/245",
	}, {
		Name: "dynamodb-backups-not-ready", Codes: list{"ContinuousBackupsUnavailableException"}, Except: `not enabled`,
		Reason: "DynamoDB is still enabling backups for the new table.",
		Advice: "Apply again once the table is active.",
		Source: awsService + "dynamodb/table.go",
	}, {
		Name: "organizations-not-ready", Codes: list{"FinalizingOrganizationException"}, Budget: 4 * time.Minute,
		Reason: "AWS is still setting up the new organization.",
		Advice: "Apply again later: this can take an hour.",
		Source: awsService + "organizations/account.go",
	}})
}
