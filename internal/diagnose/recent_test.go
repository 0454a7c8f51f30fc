package diagnose

import (
	"cmp"
	"testing"
	"testing/synctest"
	"time"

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
	judge, run := judgeWith(t), runThat("create aws_security_group id=sg-1 tags.Name=web", "create aws_vpc id=vpc-1", "create aws_ssm_parameter name=/shop/url")
	for _, c := range []struct {
		source, own, text string
		waits             bool
	}{
		{"aws_security_group", "tags.Name=web", "no matching EC2 Security Group found", true},
		{"aws_security_group", "filter.values=web", "Your query returned no results. Please change your search criteria and try again.", true},
		{"aws_ssm_parameter", "name=/shop/url", "reading SSM Parameter (/shop/url): couldn't find resource", true},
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
		"create aws_kms_key id=1234-abcd policy={}",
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
		race{"bucket=site", "MalformedXML", "The XML is not well-formed", ""},
	)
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
