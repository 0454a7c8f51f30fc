package awsretry_test

import (
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// wholeText stands for a message that is not cut out of the text.
const wholeText = "\x00"

var parseCases = []struct {
	name, text string
	want       retry.Failure
}{
	{
		"v2 modelled error",
		"creating ELBv2 Listener (web): operation error Elastic Load Balancing v2: CreateListener, https response error StatusCode: 400, RequestID: r-1, CertificateNotFound: Certificate 'arn:aws:acm:eu-west-1:111122223333:certificate/c1' not found",
		retry.Failure{Service: "Elastic Load Balancing v2", Operation: "CreateListener", Status: 400, RequestID: "r-1", Code: "CertificateNotFound", Message: "Certificate 'arn:aws:acm:eu-west-1:111122223333:certificate/c1' not found", Subject: "arn:aws:acm:eu-west-1:111122223333:certificate/c1", Outcome: retry.Refused},
	},
	{
		"v2 generic error after the SDK's own attempts",
		"operation error IAM: CreateRole, exceeded maximum number of attempts, 25, https response error StatusCode: 400, RequestID: r-1, api error Throttling: Rate exceeded",
		retry.Failure{Service: "IAM", Operation: "CreateRole", Status: 400, RequestID: "r-1", Code: "Throttling", Message: "Rate exceeded", Outcome: retry.Refused},
	},
	{
		"v2 with a host id and no message",
		"operation error S3: CreateBucket, https response error StatusCode: 409, RequestID: R1, HostID: aB+/c=, BucketAlreadyOwnedByYou: \n\nSome detail.",
		retry.Failure{Service: "S3", Operation: "CreateBucket", Status: 409, RequestID: "R1", Code: "BucketAlreadyOwnedByYou", Outcome: retry.Refused},
	},
	{
		"v2 under a provider's timeout, with Terraform's trailer",
		"timeout while waiting for state to become 'success' (timeout: 2m0s): last error: operation error EC2: CreateTags, https response error StatusCode: 400, RequestID: , api error InvalidGroup.NotFound: gone\n  with module.a[\"x y\"].aws_security_group.b[0],\n  on main.tf line 3, in resource \"aws_security_group\" \"b\":\n   3: resource {",
		retry.Failure{Service: "EC2", Operation: "CreateTags", Status: 400, Code: "InvalidGroup.NotFound", Message: "gone", Outcome: retry.Refused},
	},
	{
		"v2 in a diagnostic's detail, quoting another service",
		"creating Domain\n\noperation error ApiGatewayV2: CreateDomainName, https response error StatusCode: 400, RequestID: r-1, BadRequestException: not yet issued (Service: AWSCertificateManager; Status Code: 500; Error Code: Inner; Request ID: r-2)\n\nAdvice follows.",
		retry.Failure{Service: "ApiGatewayV2", Operation: "CreateDomainName", Status: 400, RequestID: "r-1", Code: "BadRequestException", Message: "not yet issued (Service: AWSCertificateManager; Status Code: 500; Error Code: Inner; Request ID: r-2)", Outcome: retry.Refused},
	},
	{
		"v2 server error",
		"operation error SQS: CreateQueue, https response error StatusCode: 503, RequestID: r-1, api error ServiceUnavailable: later",
		retry.Failure{Service: "SQS", Operation: "CreateQueue", Status: 503, RequestID: "r-1", Code: "ServiceUnavailable", Message: "later", Outcome: retry.Unknown},
	},
	{
		"v2 without its operation",
		"creating SQS Queue (q): api error QueueDeletedRecently: wait",
		retry.Failure{Service: "SQS", Code: "QueueDeletedRecently", Message: "wait", Outcome: retry.Refused},
	},
	{
		"v2 failing to get credentials",
		"operation error IAM: CreateRole, get identity: get credentials: operation error STS: AssumeRole, https response error StatusCode: 500, RequestID: r-1, api error InternalFailure: oops",
		retry.Failure{Service: "IAM", Operation: "CreateRole", Status: 500, RequestID: "r-1", Code: "InternalFailure", Message: "oops", Outcome: retry.NotSent},
	},
	{
		"v2 with no credentials at all",
		"operation error IAM: CreateRole, get identity: no EC2 IMDS role found, dial tcp 127.0.0.1:1: i/o timeout",
		retry.Failure{Service: "IAM", Operation: "CreateRole", Message: "get identity: no EC2 IMDS role found, dial tcp 127.0.0.1:1: i/o timeout", Outcome: retry.NotSent},
	},
	{
		"v2 truncated reply",
		"operation error IAM: CreateRole, https response error StatusCode: 200, RequestID: r-1, deserialization failed, unexpected EOF",
		retry.Failure{Service: "IAM", Operation: "CreateRole", Status: 200, RequestID: "r-1", Code: retry.CodeConnectionLost, Message: "https response error StatusCode: 200, RequestID: r-1, deserialization failed, unexpected EOF", Outcome: retry.Unknown},
	},
	{
		"v2 interrupted",
		"operation error IAM: CreateRole, request canceled, context canceled",
		retry.Failure{Service: "IAM", Operation: "CreateRole", Message: "request canceled, context canceled", Outcome: retry.Unknown},
	},
	{
		"v1",
		"Error creating ELB MyBalancer: CertificateNotFound: Server Certificate not found for the key: x\n\tstatus code: 400, request id: r-1",
		retry.Failure{Service: "Elastic Load Balancing", Status: 400, RequestID: "r-1", Code: "CertificateNotFound", Message: "Server Certificate not found for the key: x", Outcome: retry.Refused},
	},
	{
		"v1 with an address, and no message",
		"Error: AWS.SimpleQueueService.QueueDeletedRecently: \n\tstatus code: 400, request id: r-1\nwith aws_sqs_queue.q,",
		retry.Failure{Service: "SQS", Status: 400, RequestID: "r-1", Code: "AWS.SimpleQueueService.QueueDeletedRecently", Outcome: retry.Refused},
	},
	{
		"v1 modelled error",
		"error creating Lambda Function (1): InvalidParameterValueException: no role\n{\n  RespMetadata: {\n    StatusCode: 400,\n    RequestID: \"r-1\"\n  },\n  Message_: \"no role\"\n}",
		retry.Failure{Service: "Lambda", Status: 400, RequestID: "r-1", Code: "InvalidParameterValueException", Message: "no role", Outcome: retry.Refused},
	},
	{
		"v1 behind an old-style address",
		"* aws_alb_listener.web: oops: CertificateNotFound: x\n\tstatus code: 400, request id: [r-1]",
		retry.Failure{Service: "Elastic Load Balancing v2", Status: 400, RequestID: "r-1", Code: "CertificateNotFound", Message: "x", Outcome: retry.Refused},
	},
	{
		"v1 network fault",
		"error creating IAM Role (r): RequestError: send request failed\ncaused by: Post \"https://iam.test/\": read tcp 127.0.0.1:1->127.0.0.1:2: read: connection reset by peer",
		retry.Failure{Service: "IAM", Code: retry.CodeConnectionLost, Message: `send request failed caused by: Post "https://iam.test/": read tcp 127.0.0.1:1->127.0.0.1:2: read: connection reset by peer`, Outcome: retry.Unknown},
	},
	{
		"bare code that quotes another service",
		"creating API Gateway v2 Domain Name (a.test): BadRequestException: not yet issued (Service: AWSCertificateManager; Status Code: 400; Error Code: RequestInProgressException)",
		retry.Failure{Service: "ApiGatewayV2", Code: "BadRequestException", Message: "not yet issued (Service: AWSCertificateManager; Status Code: 400; Error Code: RequestInProgressException)", Outcome: retry.Refused},
	},
	{
		"bare code from a change that was accepted",
		"waiting for EKS Node Group (n) create: unexpected state 'CREATE_FAILED'. last error: NodeCreationFailure: no nodes",
		retry.Failure{Service: "EKS", Code: "NodeCreationFailure", Message: "no nodes", Outcome: retry.Unknown},
	},
	{
		"CLI",
		"An error occurred (ThrottlingException) when calling the PutRule operation (reached max retries: 4): Rate exceeded",
		retry.Failure{Operation: "PutRule", Code: "ThrottlingException", Message: "Rate exceeded", Outcome: retry.Refused},
	},
	{
		"CLI server error",
		"An error occurred (InternalFailure) when calling the CreateRole operation: Unknown",
		retry.Failure{Operation: "CreateRole", Code: "InternalFailure", Message: "Unknown", Outcome: retry.Unknown},
	},
	{
		"CLI bare status",
		"An error occurred (504) when calling the CreateBucket operation: Gateway Timeout",
		retry.Failure{Operation: "CreateBucket", Status: 504, Code: "504", Message: "Gateway Timeout", Outcome: retry.Unknown},
	},
	{
		"Java v1",
		"com.amazonaws.services.ec2.model.AmazonEC2Exception: no such group (Service: AmazonEC2; Status Code: 400; Error Code: InvalidGroup.NotFound; Request ID: r-1; Proxy: null)",
		retry.Failure{Service: "EC2", Status: 400, RequestID: "r-1", Code: "InvalidGroup.NotFound", Message: "no such group", Outcome: retry.Refused},
	},
	{
		"Java v1 for either load balancer",
		"no certificate (Service: AmazonElasticLoadBalancing; Status Code: 400; Error Code: CertificateNotFound; Request ID: r-1)",
		retry.Failure{Status: 400, RequestID: "r-1", Code: "CertificateNotFound", Message: "no certificate", Outcome: retry.Refused},
	},
	{
		"Java v1 quoting another service",
		"unseen (Service: AmazonCloudFront; Status Code: 400; Error Code: Inner) (Service: AWSCognitoIdentityProviderService; Status Code: 400; Error Code: Outer; Request ID: r-1)",
		retry.Failure{Service: "Cognito Identity Provider", Status: 400, RequestID: "r-1", Code: "Outer", Message: "unseen (Service: AmazonCloudFront; Status Code: 400; Error Code: Inner)", Outcome: retry.Refused},
	},
	{
		"CloudFormation",
		`Resource handler returned message: "no role (Service: Lambda, Status Code: 400, Request ID: r-1)" (RequestToken: t, HandlerErrorCode: InvalidRequest)`,
		retry.Failure{Service: "Lambda", Status: 400, RequestID: "r-1", Code: "InvalidRequest", Message: "no role", Outcome: retry.Refused},
	},
	{
		"CloudFormation without its code",
		`Invalid request provided: no role (Service: Ecs, Status Code: 400, Request ID: r-1)`,
		retry.Failure{Service: "ECS", Status: 400, RequestID: "r-1", Code: "InvalidRequest", Message: "Invalid request provided: no role", Outcome: retry.Refused},
	},
	{
		"CloudFormation for a service that no rule names",
		`Resource handler returned message: "no role (Service: Pipes, Status Code: 400, Request ID: r-1)"`,
		retry.Failure{Service: "Pipes", Status: 400, RequestID: "r-1", Code: "GeneralServiceException", Message: "no role", Outcome: retry.Refused},
	},
	{
		"CloudFormation without the call",
		`Resource handler returned message: "busy" (RequestToken: t, HandlerErrorCode: ResourceConflict)`,
		retry.Failure{Service: "CloudFormation", Code: "ResourceConflict", Message: "busy", Outcome: retry.Unknown},
	},
	{
		"CloudFormation's own fault",
		`Resource handler returned message: "null" (RequestToken: t, HandlerErrorCode: InternalFailure)`,
		retry.Failure{Message: wholeText},
	},
	{
		"Cloud Control without the call",
		`waiter state transitioned to FAILED. StatusMessage: no role. ErrorCode: InvalidRequest`,
		retry.Failure{Service: "CloudFormation", Code: "InvalidRequest", Message: "no role", Outcome: retry.Unknown},
	},
	{
		"Cloud Control with the code first",
		`operation CREATE failed with "InvalidRequest": no role (Service: Lambda, Status Code: 400, Request ID: r-1)`,
		retry.Failure{Service: "Lambda", Status: 400, RequestID: "r-1", Code: "InvalidRequest", Message: "no role", Outcome: retry.Refused},
	},
	{
		"v2 shortened by a tool",
		"Bus aws:cloudwatch:EventBus EventBridge: DeleteEventBus, https response error StatusCode: 400, RequestID: r-1, error ValidationException: has rules",
		retry.Failure{Service: "EventBridge", Operation: "DeleteEventBus", Status: 400, RequestID: "r-1", Code: "ValidationException", Message: "has rules", Outcome: retry.Refused},
	},
	{
		"bare code with no colon before it",
		"adding IAM Role NoSuchEntity: no role",
		retry.Failure{Service: "IAM", Code: "NoSuchEntity", Message: "no role", Outcome: retry.Refused},
	},
	{"a network fault that looks like a code", `got SocketException: connection reset`, retry.Failure{Code: retry.CodeConnectionLost, Message: wholeText, Outcome: retry.Unknown}},
	{
		"Beanstalk update events",
		"updating Elastic Beanstalk Environment (e-abc): 2026-01-05 10:00:00.5 +0000 UTC: Listener failed (Service: AmazonElasticLoadBalancing; Status Code: 400; Error Code: CertificateNotFound)\n2026-01-05 10:00:01 +0000 UTC: Failed to deploy configuration.",
		retry.Failure{Service: "Elastic Beanstalk", Operation: "UpdateEnvironment", Code: "ErrorEvent", Message: "Listener failed (Service: AmazonElasticLoadBalancing; Status Code: 400; Error Code: CertificateNotFound) Failed to deploy configuration.", Outcome: retry.Refused},
	},
	{
		"Beanstalk launch events from an old provider",
		"Error waiting for Elastic Beanstalk Environment (e-abc) to become ready: 1 error occurred:\n\t* 2026-01-05 10:00:00 +0000 UTC (e-abc) : Launch failed.",
		retry.Failure{Service: "Elastic Beanstalk", Operation: "CreateEnvironment", Code: "ErrorEvent", Message: "Launch failed.", Outcome: retry.Unknown},
	},
	{"unknown host", `Post "https://a.test/": dial tcp: lookup a.test: no such host`, retry.Failure{Code: retry.CodeUnknownHost, Message: wholeText, Outcome: retry.NotSent}},
	{"refused", `Post "http://a.test/": dial tcp 127.0.0.1:1: connect: connection refused`, retry.Failure{Code: retry.CodeConnectionRefused, Message: wholeText, Outcome: retry.NotSent}},
	{"refused at the last of many attempts", `exceeded maximum number of attempts, 9, dial tcp 127.0.0.1:1: connect: connection refused`, retry.Failure{Code: retry.CodeConnectionRefused, Message: wholeText, Outcome: retry.Unknown}},
	{"dial timeout", `dial tcp 127.0.0.1:1: i/o timeout`, retry.Failure{Code: retry.CodeTimeout, Message: wholeText, Outcome: retry.NotSent}},
	{"read timeout", `read tcp 127.0.0.1:1->127.0.0.1:2: i/o timeout`, retry.Failure{Code: retry.CodeTimeout, Message: wholeText, Outcome: retry.Unknown}},
	{"hang-up", `request send failed, Post "http://a.test/": EOF`, retry.Failure{Code: retry.CodeConnectionLost, Message: wholeText, Outcome: retry.Unknown}},
	{"untrusted TLS", `tls: failed to verify certificate: x509: certificate signed by unknown authority`, retry.Failure{Code: retry.CodeUntrustedTLS, Message: wholeText, Outcome: retry.NotSent}},
	{"a certificate that does not parse", `x509: malformed certificate`, retry.Failure{Message: wholeText}},
	{"a wait that timed out", `timeout while waiting for state to become 'ready'`, retry.Failure{Message: wholeText, Outcome: retry.Unknown}},
	{"another cloud's server error", `googleapi: Error 503: backend error`, retry.Failure{Message: wholeText, Outcome: retry.Unknown}},
	{"another cloud's code", `creating Widget: PrincipalNotFound: no such principal`, retry.Failure{Code: "PrincipalNotFound", Message: wholeText, Outcome: retry.Refused}},
	{
		"v2 with its spaces gone and its id hidden",
		"operation error Lambda:CreateFunction, https response error StatusCode:400,RequestID:<an id>, InvalidParameterValueException: no role",
		retry.Failure{Service: "Lambda", Operation: "CreateFunction", Status: 400, RequestID: "<an id>", Code: "InvalidParameterValueException", Message: "no role", Outcome: retry.Refused},
	},
	{"v1 with its spaces gone", "Oops: later status code:503,request id:r-1", retry.Failure{Status: 503, RequestID: "r-1", Message: "Oops: later", Outcome: retry.Unknown}},
	{"Java with its spaces gone", "later (Service:AmazonEC2;Status Code:503;Error Code:Unavailable)", retry.Failure{Service: "EC2", Status: 503, Code: "Unavailable", Message: "later", Outcome: retry.Unknown}},
	{"a code alone", "creating SQS Queue (a:b): ThrottlingException", retry.Failure{Service: "SQS", Code: "ThrottlingException", Outcome: retry.Refused}},
	{"a name alone", "no such queue: ThrottlingException", retry.Failure{Message: wholeText}},
	{"a name before the code", "creating IAM Role: MyRole: NoSuchEntity: no", retry.Failure{Service: "IAM", Code: "NoSuchEntity", Message: "no", Outcome: retry.Refused}},
	{"a code that quotes another", "creating IAM Role: ValidationError: Throttling: no", retry.Failure{Service: "IAM", Code: "ValidationError", Message: "Throttling: no", Outcome: retry.Refused}},
	{"no code", "no role\n\nwith aws_opensearch_domain.a,", retry.Failure{Service: "OpenSearch", Message: "no role"}},
	{
		"Cloud Control cut short, under a resource that names the service",
		"waiter state transitioned to FAILED. StatusMessage:\nno role\n\nwith awscc_lambda_function.a,",
		retry.Failure{Service: "Lambda", Code: "GeneralServiceException", Message: "no role", Outcome: retry.Unknown},
	},
	{"a client's timeout", `Get "https://a.test/": net/http: request canceled (Client.Timeout exceeded while awaiting headers)`, retry.Failure{Code: retry.CodeTimeout, Message: wholeText, Outcome: retry.Unknown}},
	{"a quoted status", `unexpected status "502 Bad Gateway"`, retry.Failure{Message: wholeText, Outcome: retry.Unknown}},
	{"a quoted error", `an error on the server ("Internal Server Error") has prevented it`, retry.Failure{Message: wholeText, Outcome: retry.Unknown}},
	{"a status in brackets", `Service Unavailable (HTTP 503)`, retry.Failure{Message: wholeText, Outcome: retry.Unknown}},
	{"a status after a protocol", `got HTTP/1.1 503`, retry.Failure{Message: wholeText, Outcome: retry.Unknown}},
	{"nothing", "", retry.Failure{}},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		t.Run(c.name, func(t *testing.T) {
			want := c.want
			if want.Message == wholeText {
				want.Message = c.text
			}
			if got := awsretry.Parse(c.text); got != want {
				t.Errorf("got  %#v\nwant %#v", got, want)
			}
			for i := 1; i < len(c.text)-1; i++ {
				if c.text[i] != ' ' || strings.ContainsAny(c.text[i-1:i]+c.text[i+1:i+2], " \n") {
					continue
				}
				wrapped := c.text[:i] + "\r\n  " + c.text[i+1:]
				if got := awsretry.Parse(wrapped); got != want {
					t.Fatalf("wrapped as %q:\ngot  %#v\nwant %#v", wrapped, got, want)
				}
			}
		})
	}
}

func TestNamesDecideNothingInParse(t *testing.T) {
	words := []string{
		"timeout-settings", "waiting-for-x", "jobs-waiting", "update-env", "client.timeout", "grpc-http2", "my-error", "my_stream",
		"logs/error=503/a", "https://a.test/v1/503?timeout=10s&code=503", "https://a.test/aws_iam_role.a", "billing-s3",
	}
	phrases := append([]string{"waiting for approval", "Gateway Timeout", "connection reset", "web error 503", "no such host", "aws_iam_role.a"}, words...)
	for template, names := range map[string][]string{
		`creating Widget (NAME): it is broken`:                                                     phrases,
		`Post "NAME": refused by policy`:                                                           phrases,
		`creating Widget 'NAME': Throttling: slow down`:                                            phrases,
		`creating SQS Queue (NAME): Throttling: too fast for "NAME"`:                               phrases,
		`no role "NAME" (Service: Lambda, Status Code: 400, Request ID: r-1)`:                      phrases,
		`Resource handler returned message: "no role 'NAME'" (RequestToken: t)`:                    phrases,
		`operation error S3: GetObject, Get "NAME": dial tcp: connection refused`:                  phrases,
		`cannot use NAME for SQS`:                                                                  words,
		`cannot use NAME: it has 3 parts`:                                                          words,
		`cannot use NAME 503 times`:                                                                words,
		`cannot use NAME error: it is broken`:                                                      words,
		`NAME: Elastic Beanstalk Environment (e-a): 2026-01-05 10:00:00 +0000 UTC: Launch failed.`: words,
	} {
		parse := func(name string) retry.Failure {
			f := awsretry.Parse(strings.ReplaceAll(template, "NAME", name))
			f.Message = ""
			return f
		}
		for _, name := range names {
			if got, want := parse(name), parse("shop"); got != want {
				t.Errorf("%s, with the name %q:\ngot  %#v\nwant %#v", template, name, got, want)
			}
		}
	}
}
