package diagnose

import (
	"cmp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	topicARN = "arn:aws:sns:us-east-1:111122223333:alerts"
	roleARN  = "arn:aws:iam::111122223333:role/worker"

	notVisible, notGone, notInEffect = "new-object-not-visible", "deleted-object-not-gone", "new-permission-not-in-effect"
)

type race struct{ own, code, message, rule string }

func (r race) verdict(judge *Judge, try Try) Verdict {
	try.Dialect, try.Type, try.Fields, try.Began = AWS, cmp.Or(try.Type, "aws_thing"), valuesOf(r.own), time.Now()
	try.Record, try.Errors = recordOf("UseThing:400"), []string{awsText("using Thing (shop-bus/it)", "UseThing", 400, cmp.Or(r.code, "OddException"), r.message)}
	return judge.Verdict(try)
}

// checkRaces also requires that the same words fail at once in a run that has done nothing.
func checkRaces(t *testing.T, try Try, races ...race) {
	t.Helper()
	judge := judgeWith(t)
	for _, r := range races {
		got := r.verdict(judge, try)
		if name := map[bool]string{true: got.Rule.Name}[got.Curable()]; name != r.rule || got.Curable() && (got.Because == nil || !got.Failure.Since.IsZero()) {
			t.Errorf("%s: %q: got rule %q because of %v, want %q", r.code, r.message, got.Rule.Name, got.Because, r.rule)
		}
		if idle := r.verdict(judge, Try{Phase: try.Phase}); idle.Curable() {
			t.Errorf("%q is waited on under %q without the ledger", r.message, idle.Rule.Name)
		}
	}
}

func TestANewObjectIsNotVisible(t *testing.T) {
	run := runThat(
		"create aws_cloudwatch_event_bus name=shop-bus", "create aws_sns_topic name=alerts arn="+topicARN,
		"create aws_cloudwatch_log_group name=/shop/web arn=arn:aws:logs:us-east-1:111122223333:log-group:/shop/web",
		"create aws_sqs_queue name=orders", "create aws_s3_bucket bucket=exist", "create aws_lambda_alias name=live function_name=old-function",
		"update aws_dynamodb_table name=old-table", "create aws_lb arn=arn:aws:elb:us-east-1:111122223333:loadbalancer/app/a",
	)
	const group = "log_group_name=/shop/web"
	checkRaces(t, Try{Phase: retry.Create, Ledger: run},
		race{"", "", "Event bus shop-bus does not exist.", notVisible},
		race{"", "", "No such event bus: 'shop-bus'", notVisible},
		race{"", "", "Unable to locate shop-bus in this account", notVisible},
		race{"", "", "Unknown event bus shop-bus", notVisible},
		race{"", "", "Validation failed. The topic " + topicARN + " could not be located.", notVisible},
		race{"", "", "Destination arn:aws:logs:us-east-1:111122223333:log-group:/shop/web:* was not found", notVisible},
		race{"", "", "The queue with name orders cannot be found.", notVisible},
		race{"", "", `"orders" not found`, notVisible},
		race{"", "QueueNotFoundFault", "queue orders", notVisible},
		race{"", "", "Cannot put rule orders on its bus: event bus shop-bus does not exist", notVisible},
		race{"", "", "Requested resource not found: Queue: orders not found", notVisible},
		race{"", "", "Resource not found: shop-bus", notVisible},
		race{group, "", "The specified log group does not exist.", notVisible},
		race{group, "", "Requested resource not found", notVisible},
		race{group, "LogGroupNotFound", "", notVisible},
		race{"policy={\"Resource\":\"" + topicARN + "\"}", "", "No topic was found.", notVisible},
		race{"target=arn:aws:elb:us-east-1:111122223333:loadbalancer/app/a", "", "One or more load balancers not found", notVisible},

		race{"", "", "Event bus shop-bus-2 does not exist.", ""},
		race{"", "", "Event bus shop does not exist.", ""},
		race{"", "", "Rule audit does not exist on event bus shop-bus.", ""},
		race{"", "", "Could not find rule audit-trail on event bus shop-bus.", ""},
		race{"", "", "Pattern is not valid for event bus shop-bus. Field detail-type not found.", ""},
		race{"", "", "Role shop-bus does not exist.", ""},
		race{"", "", "Topic arn:aws:sns:eu-west-1:111122223333:alerts does not exist", ""},
		race{"", "", "Matching orders not found", ""},
		race{"", "", "Function old-function not found", ""},
		race{"", "", "Table old-table not found", ""},
		race{"", "", "The specified log group does not exist.", ""},
		race{group, "", "The specified security group does not exist.", ""},
		race{group, "", "The log group /other does not exist.", ""},
		race{group, "", "The specified key does not exist.", ""},
		race{"", "", "Event pattern is not valid for event bus shop-bus.", ""},
		race{"", "", "Rule already exists on shop-bus, and the old one was not found", ""},
		race{"", "", "The limit of rules on shop-bus has been exceeded.", ""},
	)
	checkRaces(t, Try{Phase: retry.Delete, Ledger: run}, race{"", "", "Event bus shop-bus does not exist.", ""})
	checkRaces(t, Try{Phase: retry.Read, Ledger: run}, race{"", "", "Event bus shop-bus does not exist.", ""})
}

func TestADataSourceMisses(t *testing.T) {
	judge, run := judgeWith(t), runThat("create aws_security_group id=sg-1 tags.Name=web", "create aws_vpc id=vpc-1", "create aws_ssm_parameter name=/shop/url",
		"create aws_subnet id=subnet-1 cidr_block=10.0.1.0/24 tags.Tier=private tags.Env=prod", "create aws_kms_alias name=alias/shop",
		"create aws_s3_bucket bucket=site", "create aws_s3_object bucket=site key=index.html", "create aws_lb name=front", "create aws_iam_policy name=reader")
	for _, c := range []struct {
		source, own, text string
		waits             bool
	}{
		{"aws_security_group", "tags.Name=web", "no matching EC2 Security Group found", true},
		{"aws_security_group", "filter.values=web", "Your query returned no results. Please change your search criteria and try again.", true},
		{"aws_ssm_parameter", "name=/shop/url", "reading SSM Parameter (/shop/url): couldn't find resource", true},
		{"aws_subnet", "tags.Tier=private tags.Env=prod", "no matching EC2 Subnet found", true},
		{"aws_subnet", "vpc_id=vpc-1 cidr_block=10.0.1.0/24", "no matching EC2 Subnet found", true},
		{"aws_kms_key", "key_id=alias/shop", "reading KMS Key (alias/shop): couldn't find resource", true},
		{"aws_kms_alias", "name=alias/shop", "reading KMS Alias (alias/shop): empty result", true},
		{"aws_s3_object", "bucket=site key=index.html", "reading S3 Bucket (site) Object (index.html): couldn't find resource", true},
		{"aws_lb", "name=front", "Search returned 0 results, please revise so only one is returned", true},
		{"aws_lb", "name=front", "reading ELBv2 Load Balancers: couldn't find resource", true},
		{"aws_iam_policy", "name=reader", "no matching IAM Policy found", true},

		{"aws_subnet", "tags.Tier=pirvate tags.Env=prod", "no matching EC2 Subnet found", false},
		{"aws_subnet", "id=subnet-2 tags.Env=prod", "no matching EC2 Subnet found", false},
		{"aws_vpc", "tags.Env=prod", "no matching EC2 VPC found", false},
		{"aws_s3_object", "bucket=site key=idnex.html", "reading S3 Bucket (site) Object (idnex.html): couldn't find resource", false},
		{"aws_sqs_queue", "name=front", "reading SQS Queue (front) URL: couldn't find resource", false},
		{"aws_lb", "name=front", "Search returned 2 results, please revise so only one is returned", false},
		{"aws_security_group", "tags.Name=wbe vpc_id=vpc-1", "no matching EC2 Security Group found", false},
		{"aws_security_group", "tags.Name=web", "multiple EC2 Security Groups matched; use additional constraints", false},
		{"aws_ssm_parameter", "name=/shop/ur", "reading SSM Parameter (/shop/ur): couldn't find resource", false},
	} {
		try := Try{Dialect: AWS, Type: c.source, Phase: retry.Read, DataSource: true, Fields: valuesOf(c.own), Ledger: run, Errors: []string{c.text}}
		if got := judge.Verdict(try); (got.Action == Resend) != c.waits {
			t.Errorf("%s with %s: got %q", c.text, c.own, got.describe())
		}
	}
}

func TestADeletedObjectIsNotGone(t *testing.T) {
	run := runThat("delete aws_cloudwatch_event_rule name=shop-orders event_bus_name=shop-bus", "create aws_sqs_queue name=new-queue")
	const bus = "name=shop-bus"
	checkRaces(t, Try{Phase: retry.Delete, Ledger: run},
		race{bus, "", "Event bus shop-bus is referenced by rule shop-orders.", notGone},
		race{bus, "", "Cannot delete: 'shop-orders' still points at it", notGone},
		race{bus, "", "Event bus shop-bus still has rules.", notGone},

		race{bus, "", "Event bus shop-bus is referenced by rule audit-trail.", ""},
		race{bus, "", "Event bus shop-bus is referenced by rule audit.", ""},
		race{bus, "", "Event bus shop-bus is referenced by new-queue.", ""},
		race{bus, "", "Event bus shop-bus still has archives.", ""},
		race{"name=other-bus", "", "Event bus other-bus still has rules.", ""},
		race{bus, "", "Rule shop-orders is malformed.", ""},
	)
}

func TestANewPermissionIsNotInEffect(t *testing.T) {
	run := runThat(
		"create aws_iam_role_policy_attachment role=deployer policy_arn=arn:aws:iam::aws:policy/Admin",
		"create aws_iam_role name=worker arn="+roleARN+" assume_role_policy={}", "create aws_iam_user name=idle",
		"create aws_s3_bucket_public_access_block bucket=site", "create aws_s3_bucket_lifecycle_policy bucket=logs",
		"create aws_lambda_permission function_name=handler principal=elasticloadbalancing.amazonaws.com",
		"create aws_kms_key id=1234-abcd policy={}", "default aws_kms_key id=5678-abcd policy={}",
	)
	const (
		code     = "AccessDenied"
		deployer = "User: arn:aws:sts::111122223333:assumed-role/deployer/ci is not authorized to perform: "
		idle     = "User: arn:aws:iam::111122223333:user/idle is not authorized to perform: "
		identity = " because no identity-based policy allows the action"
	)
	checkRaces(t, Try{Phase: retry.Create, Ledger: run},
		race{"", code, deployer + "events:CreateEventBus" + identity, notInEffect},
		race{"", code, idle + `s3:PutBucketPolicy on resource: "arn:aws:s3:::site" because public policies are blocked`, notInEffect},
		race{"bucket=site", code, "Access Denied", notInEffect},
		race{"kms_key_id=1234-abcd", code, "", notInEffect},
		race{"", code, "elb principal does not have permission to invoke arn:aws:lambda:us-east-1:111122223333:function:handler", notInEffect},
		race{"role_arn=arn:aws:iam::111122223333:role/deployer", code, "Access denied for the queue", notInEffect},

		race{"", code, idle + "events:CreateEventBus" + identity, ""},
		race{"role=deployer", code, idle + "lambda:CreateFunction", ""},
		race{"", code, idle + "iam:PassRole on resource: " + roleARN, ""},
		race{"bucket=site", code, idle + "s3:PutBucketPolicy" + identity, ""},
		race{"", code, deployer + "s3:CreateBucket with an explicit deny in a service control policy", ""},
		race{"bucket=logs", code, "Access Denied", ""},
		race{"kms_key_id=5678-abcd", code, "Access Denied", ""},
		race{"bucket=site", "MalformedXML", "The XML is not well-formed", ""},
	)
}

func TestNotFoundInManyServices(t *testing.T) {
	const function, queueURL = "arn:aws:lambda:us-east-1:111122223333:function:resize", "https://sqs.us-east-1.amazonaws.com/111122223333/no-reply"
	run := runThat(
		"create aws_lambda_function function_name=resize arn="+function, "create aws_sqs_queue name=no-reply url="+queueURL,
		"create aws_kinesis_stream name=clicks", "create aws_ecr_repository name=shop/web", "create aws_route53_zone zone_id=Z0123 name=shop.test",
		"create aws_cognito_user_pool_client id=4abc name=web", "create aws_api_gateway_rest_api id=a1b2c3", "create aws_athena_workgroup name=reports",
		"create aws_secretsmanager_secret id=secret-1", "create aws_glue_catalog_database name=quota-exceeded", "create aws_vpc_endpoint id=vpce-1",
	)
	run.Add(ledger.Change{Type: "aws_cloudwatch_metric_alarm", Phase: retry.Create, After: ledger.Fields{{Path: "alarm_name", Text: "high load"}}})
	checkRaces(t, Try{Phase: retry.Create, Ledger: run},
		race{"", "", "The alarm 'high load' does not exist.", notVisible},
		race{"", "", "Stream clicks cannot be used because it does not exist.", notVisible},
		race{"", "", "Function not found: " + function + ":$LATEST", notVisible},
		race{"", "", "Stream clicks under account 111122223333 not found.", notVisible},
		race{"", "", "The repository with name 'shop/web' does not exist in the registry with id '111122223333'", notVisible},
		race{"", "", "No hosted zone found with ID: Z0123", notVisible},
		race{"", "", "WorkGroup reports is not found.", notVisible},
		race{"", "", "Database quota-exceeded not found.", notVisible},
		race{"", "QueueNotFound", "queue no-reply", notVisible},
		race{"queue_url=" + queueURL, "", "The specified queue does not exist.", notVisible},
		race{"secret_id=secret-1", "", "Secrets Manager can't find the specified secret.", notVisible},
		race{"rest_api_id=a1b2c3", "NotFoundException", "Invalid API identifier specified", notVisible},
		race{"client_id=4abc", "", "User pool client does not exist.", notVisible},
		race{"vpc_endpoint_id=vpce-1", "", "The VPC endpoint could not be found.", notVisible},
		race{"stream_name=clicks", "", "The destination clicks could not be located.", notVisible},
		race{"", "", "Stream clicks is not known to this region yet.", notVisible},
		race{"", "", "The stream 'clicks' is not a known stream.", notVisible},
		race{"", "", "Referenced function resize is missing.", notVisible},
		race{"", "", "We were not able to find the queue no-reply.", notVisible},
		race{"", "", "There is no stream called clicks", notVisible},
		race{"", "", "Database quota-exceeded doesn’t exist", notVisible},

		race{"", "", "Function resize is missing a handler.", ""},
		race{"", "", "Stream clicks has no consumer named audit", ""},
		race{"", "", "The stream clicks was found, but its consumer audit was not found", ""},
		race{"", "", "The alarm 'high load 2' does not exist.", ""},
		race{"", "", "Cannot use stream clicks: its consumer is missing.", ""},
		race{"", "", "Cannot read stream clicks because the key was not found.", ""},
		race{"", "", "Alias live for function resize not found", ""},
		race{"function_name=resize", "", "Function not found: " + function + "-old", ""},
		race{"stream_name=clicks", "", "Stream views under account 111122223333 not found.", ""},
		race{"description=clicks", "", "The destination clicks could not be located.", ""},
		race{"stream_name=clicks", "", "The role clicks could not be located.", ""},
		race{"client_id=4abc", "", "User pool client 9xyz does not exist.", ""},
		race{"repository=shop/web", "", "The image with tag 'v2' does not exist in the repository with name 'shop/web'", ""},
		race{"secret_id=secret-1", "", "Secrets Manager can't find the specified function.", ""},
	)
}

func TestHeldInManyServices(t *testing.T) {
	const group = "arn:aws:elasticloadbalancing:us-east-1:111122223333:targetgroup/web/1"
	run := runThat(
		"delete aws_lb_listener default_action.target_group_arn="+group, "delete aws_route53_record zone_id=Z0123", "delete aws_eks_node_group cluster_name=shop",
		"delete aws_iam_role_policy_attachment role=worker", "delete aws_cognito_user_pool_domain user_pool_id=pool-1", "delete aws_subnet id=subnet-1 vpc_id=vpc-1",
		"delete aws_s3_bucket_policy bucket=shop-site",
	)
	checkRaces(t, Try{Phase: retry.Delete, Ledger: run},
		race{"arn=" + group, "", "Target group '" + group + "' is currently in use by a listener or a rule", notGone},
		race{"zone_id=Z0123", "", "The hosted zone contains record sets and so cannot be deleted.", notGone},
		race{"name=shop", "", "Cluster still has nodegroups attached", notGone},
		race{"name=worker", "", "Cannot delete entity, must detach all policies first.", notGone},
		race{"id=pool-1", "", "The user pool cannot be deleted. It has a domain configured that should be deleted first.", notGone},
		race{"id=vpc-1", "", "The network 'vpc-1' has dependencies and cannot be deleted.", notGone},
		race{"id=vpc-1", "", "resource vpc-1 has a dependent object", notGone},

		race{"id=vpc-1", "", "The network 'vpc-1' has dependencies, such as audit-trail", ""},
		race{"id=vpc-1", "", "The network 'vpc-1' has dependent archives", ""},
		race{"id=vpc-2", "", "The network 'vpc-2' has dependencies and cannot be deleted.", ""},
		race{"id=vpc-1", "", "The network 'vpc-1' has a dependent object: 'subnet-2'", ""},
		race{"name=worker", "", "Cannot delete entity, must delete access keys first.", ""},
		race{"bucket=shop-site", "", "shop-site is in use by audit-trail", ""},
		race{"id=pool-1", "", "The user pool cannot be deleted because deletion protection is activated for its domain.", ""},
	)
}

func TestGrantsOfManyKinds(t *testing.T) {
	run := runThat(
		"create aws_iam_user_group_membership user=ana groups=admins", "create aws_iam_group_membership group=staff users=ben",
		"create aws_iam_role_policy role=ci name=deploy", "create aws_iam_role name=builder inline_policy.policy={}",
		"create aws_iam_policy_attachment roles=runner", "create aws_kms_key_policy key_id=1234-abcd policy={}", "create aws_s3_bucket_policy bucket=site policy={}",
	)
	const code, iam, sts, denied = "AccessDeniedException", "arn:aws:iam::111122223333:", "arn:aws:sts::111122223333:assumed-role/", " is not authorized to perform: a:B"
	checkRaces(t, Try{Phase: retry.Create, Ledger: run},
		race{"", code, "User: " + iam + "user/people/ana" + denied, notInEffect},
		race{"", code, "User: " + iam + "user/ben" + denied, notInEffect},
		race{"", code, "User: " + sts + "builder/a@b.test" + denied, notInEffect},
		race{"", "UnauthorizedOperation", "You are not authorized to perform this operation. User: " + sts + "runner/i-1" + denied, notInEffect},
		race{"", code, "Role " + iam + "role/teams/shop/ci lacks permission for the queue", notInEffect},
		race{"", code, "The call by " + iam + "user/ana was refused.", notInEffect},
		race{"", "", sts + "ci/1 has no permission to create tables", notInEffect},
		race{"", code, "User: " + iam + "user/eve" + denied + " on resource: arn:aws:kms:us-east-1:111122223333:key/1234-abcd because no resource-based policy allows it", notInEffect},
		race{"bucket=site", code, "User: " + iam + "user/eve" + denied + ` on resource: "arn:aws:s3:::site/index.html"`, notInEffect},

		race{"", code, "User: " + iam + "user/ci" + denied, ""},
		race{"", code, "User: " + sts + "ana/ci" + denied, ""},
		race{"role=ci", code, "The call by " + iam + "user/eve was refused.", ""},
		race{"", code, "User: " + iam + "user/ana" + denied + " because no permissions boundary allows it", ""},
	)
}

func TestALongIAMLagGetsItsOwnBudget(t *testing.T) {
	const function = "arn:aws:lambda:us-east-1:111122223333:function:resize"
	judge, run := judgeWith(t), runThat(
		"create aws_iam_role name=worker arn="+roleARN, "create aws_iam_instance_profile name=web role=worker", "create aws_lambda_function function_name=resize arn="+function,
		"create aws_iam_service_linked_role name=AWSServiceRoleForECS", "create aws_launch_template id=lt-1", "create aws_iam_user name=ana arn=arn:aws:iam::111122223333:user/ana",
	)
	for _, c := range []struct{ call, own, code, message string }{
		{"Lambda: CreateFunction", "role=" + roleARN, "InvalidParameterValueException", "The role defined for the function cannot be assumed by Lambda."},
		{"Lambda: CreateEventSourceMapping", "function_name=" + function, "InvalidParameterValueException", "The provided execution role does not have permissions to call ReceiveMessage on SQS"},
		{"ECS: CreateService", "iam_role=worker", "InvalidParameterException", "Unable to assume role and validate the specified targetGroupArn."},
		{"ECS: CreateService", "", "InvalidParameterException", "Unable to assume the service linked role. Please verify that the ECS service linked role exists."},
		{"EKS: CreateCluster", "role_arn=" + roleARN, "InvalidParameterException", "Role with arn: " + roleARN + ", could not be assumed because it does not exist or the trusted entity is not correct"},
		{"EC2: RunInstances", "iam_instance_profile=web", "InvalidParameterValue", "Value (web) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name"},
		{"Auto Scaling: CreateAutoScalingGroup", "launch_template.id=lt-1", "ValidationError", "You must use a valid fully-formed launch template. Value (web) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name"},
		{"S3: PutBucketPolicy", `policy={"AWS":"arn:aws:iam::111122223333:user/ana"}`, "MalformedPolicy", "Invalid principal in policy"},
	} {
		_, operation, _ := strings.Cut(c.call, ": ")
		try := Try{
			Dialect: AWS, Type: "aws_thing", Phase: retry.Create, Fields: valuesOf(c.own), Began: time.Now(),
			Record: Record{{Operation: operation, Status: 400, Code: c.code, At: time.Now()}},
			Errors: []string{strings.Replace(awsText("creating Thing (it)", operation, 400, c.code, c.message), "Widgets: "+operation, c.call, 1)},
		}
		if idle := judge.Verdict(try); idle.Curable() && idle.Failure.Since.IsZero() {
			t.Errorf("%s: the provider's waiting does not count in a run that has done nothing", c.call)
		}
		try.Ledger = run
		if got := judge.Verdict(try); got.Action != Resend || !got.Failure.Since.IsZero() {
			t.Errorf("%s: %q: got %q under %q because of %v", c.call, c.message, got.describe(), got.Rule.Name, got.Because)
		}
	}
}

func TestClosingReadsInManyWordings(t *testing.T) {
	judge := judgeWith(t)
	for text, want := range map[string]string{
		"reading Thing (it)\n\ncouldn't find resource":                                                "reread",
		"reading Thing (it): empty result\n\nempty result":                                            "reread",
		"reading Thing\n\nID: it\nCause: couldn't find resource":                                      "reread",
		awsText("listing tags for Thing (it)", "GetThing", 404, "ResourceNotFoundException", "Gone."): "reread",
		awsText("getting Thing (it)", "GetThing", 404, "NotFoundException", ""):                       "reread",
		"waiting for Thing (it) create\n\ncouldn't find resource (21 retries)":                        "status-wait",
		"creating Thing\n\nID: it\nCause: couldn't find resource":                                     "incomplete",
	} {
		try := Try{Dialect: AWS, Type: "aws_thing", Phase: retry.Create, HasState: true, Record: recordOf("CreateThing GetThing:404"), Errors: []string{text}}
		if got := judge.Verdict(try).describe(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestOnlyWhatIsRecentCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		try, bus := Try{Phase: retry.Create, Ledger: runThat("create aws_event_bus name=shop-bus")}, race{message: "Bus shop-bus does not exist."}
		judge := judgeWith(t)
		time.Sleep(3 * time.Second)
		if got := bus.verdict(judge, try).Because; got == nil {
			t.Error("a change of 3 s ago does not count")
		}
		time.Sleep(time.Hour)
		if bus.verdict(judge, try).Curable() {
			t.Error("a change of an hour ago counts")
		}
	})
}

func TestAUsersFinalRuleBeatsTheLedger(t *testing.T) {
	judge := judgeWith(t, retry.Rule{Name: "mine", Codes: []string{"BusNotFound"}, Final: true})
	try := Try{Phase: retry.Create, Ledger: runThat("create aws_event_bus name=shop-bus")}
	if got := (race{code: "BusNotFound", message: "shop-bus"}).verdict(judge, try); got.Rule.Name != "mine" {
		t.Errorf("got rule %q", got.Rule.Name)
	}
}
