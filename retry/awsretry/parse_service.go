package awsretry

import (
	"regexp"
	"strings"
)

// spelling holds the other ways in which text refers to a service.
type spelling struct {
	id        string // the SDK's ServiceID
	resources string // prefixes of resource types, after the provider's name
	names     string // in providers' messages and the Java SDK, where that is not the id
}

var spellings = [...]spelling{
	{"AccessAnalyzer", "accessanalyzer", "IAMAccessAnalyzer"},
	{"ACM", "acm", "CertificateManager"},
	{"ACM PCA", "acmpca", ""},
	{"API Gateway", "api_gateway", ""},
	{"ApiGatewayV2", "apigatewayv2", ""},
	{"AppConfig", "appconfig", ""},
	{"Application Auto Scaling", "appautoscaling", ""},
	{"AppRunner", "apprunner", ""},
	{"AppStream", "appstream", ""},
	{"AppSync", "appsync", ""},
	{"AuditManager", "auditmanager", ""},
	{"Auto Scaling", "autoscaling launch_configuration", "LaunchConfiguration"},
	{"Backup", "backup", ""},
	{"Batch", "batch", ""},
	{"Bedrock", "bedrock", ""},
	{"Bedrock Agent", "bedrockagent", ""},
	{"Bedrock AgentCore Control", "bedrockagentcore", "BedrockAgentCore"},
	{"Cloud9", "cloud9", ""},
	{"CloudFormation", "cloudformation", ""},
	{"CloudFront", "cloudfront", ""},
	{"CloudTrail", "cloudtrail", ""},
	{"CloudWatch Logs", "cloudwatch_log", "Logs CloudWatchLog"},
	{"codeartifact", "codeartifact", ""},
	{"CodeBuild", "codebuild", ""},
	{"CodeDeploy", "codedeploy", ""},
	{"CodePipeline", "codepipeline", ""},
	{"Cognito Identity Provider", "cognito_user", "CognitoUser CognitoIDP CognitoIdentityProviderService"},
	{"Config Service", "config", ""},
	{"Database Migration Service", "dms", "DMS"},
	{"DataSync", "datasync", ""},
	{"Directory Service", "directory_service", ""},
	{"DocDB", "docdb", "DocumentDB"},
	{"DynamoDB", "dynamodb", "DynamoDBv2"},
	{
		"EC2", "ec2 instance vpc subnet security_group route route_table internet_gateway nat_gateway eip " +
			"network_interface network_acl launch_template ebs volume_attachment spot flow_log vpn ami key_pair",
		"",
	},
	{"ECR", "ecr", ""},
	{"ECR PUBLIC", "ecrpublic", ""},
	{"ECS", "ecs", ""},
	{"EFS", "efs", "ElasticFileSystem"},
	{"EKS", "eks", ""},
	{"Elastic Beanstalk", "elastic_beanstalk", ""},
	{"Elastic Load Balancing", "elb load_balancer lb_ssl_negotiation_policy lb_cookie_stickiness_policy", "ELB"},
	{"Elastic Load Balancing v2", "lb alb", "ELBv2 LB ALB"},
	{"ElastiCache", "elasticache", ""},
	{"Elasticsearch Service", "elasticsearch", "Elasticsearch"},
	{"EMR", "emr", "ElasticMapReduce"},
	{"EventBridge", "cloudwatch_event", "CloudWatchEvents CloudWatchEvent Events"},
	{"Firehose", "kinesis_firehose", "KinesisFirehose"},
	{"GameLift", "gamelift", ""},
	{"Glue", "glue", ""},
	{"GuardDuty", "guardduty", ""},
	{"IAM", "iam", "IdentityManagement"},
	{"imagebuilder", "imagebuilder", ""},
	{"IoT", "iot", ""},
	{"Kinesis", "kinesis_stream", ""},
	{"Kinesis Analytics", "kinesis_analytics", ""},
	{"Kinesis Analytics V2", "kinesisanalyticsv2", ""},
	{"KMS", "kms", ""},
	{"LakeFormation", "lakeformation", ""},
	{"Lambda", "lambda", "LambdaInternal"},
	{"Lex Model Building Service", "lex", "Lex"},
	{"MemoryDB", "memorydb", ""},
	{"MWAA", "mwaa", ""},
	{"Neptune", "neptune", ""},
	{"Network Firewall", "networkfirewall", ""},
	{"NetworkManager", "networkmanager", ""},
	{"OpenSearch", "opensearch", "OpenSearchService"},
	{"Organizations", "organizations", ""},
	{"Pinpoint", "pinpoint", ""},
	{"QuickSight", "quicksight", ""},
	{"RDS", "rds db", ""},
	{"Redshift", "redshift", ""},
	{"Redshift Serverless", "redshiftserverless", ""},
	{"Route 53", "route53_record route53_zone route53_health_check", ""},
	{"Route53Resolver", "route53_resolver", ""},
	{"S3", "s3_bucket s3_object", ""},
	{"S3 Control", "s3control s3_access_point", "S3AccessPoint"},
	{"SageMaker", "sagemaker", ""},
	{"Scheduler", "scheduler", "EventBridgeScheduler"},
	{"Secrets Manager", "secretsmanager", ""},
	{"SecurityHub", "securityhub", ""},
	{"SecurityLake", "securitylake", ""},
	{"Service Catalog", "servicecatalog", ""},
	{"ServiceDiscovery", "service_discovery", ""},
	{"SES", "ses", "SimpleEmailService"},
	{"SESv2", "sesv2", ""},
	{"SFN", "sfn", "StepFunctions StepFunction"},
	{"Shield", "shield", ""},
	{"SNS", "sns", ""},
	{"SQS", "sqs", ""},
	{"SSM", "ssm", "SimpleSystemsManagement"},
	{"SSO Admin", "ssoadmin", "SSO"},
	{"STS", "", "SecurityTokenService"},
	{"Transcribe", "transcribe", ""},
	{"Transfer", "transfer", ""},
	{"VPC Lattice", "vpclattice", ""},
	{"WAF Regional", "wafregional", ""},
	{"WAFV2", "wafv2", ""},
	{"WorkSpaces", "workspaces", ""},
}

var (
	resourceAddress = regexp.MustCompile(`(?:^|\s)(?:module\.\S+\.)?(?:data\.)?((?:aws|settle)_\w+)\.[\w-]`)
	objectName      = regexp.MustCompile(`\([^)]*\)|"[^"]*"|\B'[^']*'`)
	providerVerb    = regexp.MustCompile(`(?i)(?:^|\s)[a-z]+ing (?:for )?((?:[\w-]+ ?){1,4})`)
)

// inferService returns the service that a resource type or a provider's words
// point to. It returns "" in doubt: a rule with codes and a message can still
// match then, which it could not after a wrong guess.
func inferService(resourceType, lead string) string {
	lead = objectName.ReplaceAllString(lead, "")
	if m := resourceAddress.FindStringSubmatch(lead); resourceType == "" && m != nil {
		resourceType = m[1]
	}
	if resourceType != "" {
		return serviceOfResource(resourceType)
	}
	// Providers put the service after the verb: "creating API Gateway v2 Domain Name".
	m := providerVerb.FindStringSubmatch(lead)
	if m == nil {
		return ""
	}
	for words := strings.Fields(m[1]); len(words) > 0; words = words[:len(words)-1] {
		if service := serviceNamed(strings.Join(words, "")); service != "" {
			return service
		}
	}
	return ""
}

func serviceOfResource(resourceType string) (service string) {
	provider, kind, _ := strings.Cut(resourceType, "_")
	if provider == "awscc" { // its types start with CloudFormation's name for the service
		name, _, _ := strings.Cut(kind, "_")
		return serviceNamed(name)
	}
	if provider != "aws" && provider != "settle" {
		return ""
	}
	longest := 0
	for _, s := range spellings {
		for prefix := range strings.FieldsSeq(s.resources) {
			if len(prefix) > longest && strings.HasPrefix(kind+"_", prefix+"_") {
				service, longest = s.id, len(prefix)
			}
		}
	}
	return service
}

func serviceNamed(name string) string {
	if name == "AmazonElasticLoadBalancing" {
		return "" // the Java SDK's name for both versions
	}
	name = strings.ReplaceAll(name, " ", "")
	short := strings.TrimPrefix(strings.TrimPrefix(name, "Amazon"), "AWS")
	for _, s := range spellings {
		for known := range strings.FieldsSeq(strings.ReplaceAll(s.id, " ", "") + " " + s.names) {
			if strings.EqualFold(known, name) || strings.EqualFold(known, short) {
				return s.id
			}
		}
	}
	return ""
}
