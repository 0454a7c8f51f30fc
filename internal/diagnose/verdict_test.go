package diagnose

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func (d Decision) describe() string {
	names := [...]string{Stop: d.Stop, Resend: "resend", Reread: "reread", Finish: "finish"}
	text := names[d.Action]
	if d.Otherwise != Stop {
		text += " or " + names[d.Otherwise]
	}
	if d.Vouched {
		text += " vouched"
	}
	if d.MustVanish {
		text += " until gone"
	}
	return text
}

func TestTheRecordDecides(t *testing.T) {
	const creating, reading, waiting = "creating Thing (it)", "reading Thing (it)", "waiting for Thing (it) create"
	judge := judgeWith(t)
	for name, c := range map[string]struct {
		phase               retry.Phase
		resourceType, doing string
		record              string
		hasState            bool
		want                string
	}{
		"nothing done":                 {retry.Create, "", creating, "DescribeThings:404 CreateThing:400", false, "resend"},
		"a throttle with a 503":        {retry.Create, "", creating, "CreateThing:503:RequestLimitExceeded", false, "resend"},
		"a 500 before the throttle":    {retry.Create, "", creating, "CreateThing:500:InternalError CreateThing:400", false, "unknown-outcome"},
		"no reply before the throttle": {retry.Create, "", creating, "CreateThing:0 CreateThing:400", false, "unknown-outcome"},
		"a second create call":         {retry.Create, "", creating, "CreateThing CreateAlias:400", false, "incomplete"},
		"an adopted object":            {retry.Create, "", creating, "DescribeThings PutPart:400", true, "incomplete"},
		"the closing read":             {retry.Create, "", reading, "CreateThing GetThing:400", true, "reread"},
		"of a thing called waiting":    {retry.Create, "", "reading Thing (waiting-for-it)", "CreateThing GetThing:400", true, "reread"},
		"with no state":                {retry.Create, "", reading, "CreateThing GetThing:400", false, "incomplete"},
		"a status poll":                {retry.Create, "", waiting, "CreateThing GetThing:400", true, "status-wait"},
		"a poll that says both":        {retry.Create, "", reading + ": waiting for completion", "CreateThing GetThing:400", true, "status-wait"},
		"a read between steps":         {retry.Create, "", creating, "CreateThing GetThing:400", true, "incomplete"},
		"before it strips a default":   {retry.Create, "aws_default_security_group", "describing security group rules", "DescribeSecurityGroups CreateTags DescribeSecurityGroups:400", true, "incomplete"},
		"a part":                       {retry.Create, "", creating, "CreateThing PutPart:400", true, "incomplete"},
		"a reviewed part":              {retry.Create, "aws_security_group", creating, "CreateSecurityGroup AuthorizeSecurityGroupIngress:400", true, "finish"},
		"its create-only step":         {retry.Create, "aws_security_group", creating, "CreateSecurityGroup RevokeSecurityGroupEgress:400", true, "incomplete"},
		"an update, nothing done":      {retry.Update, "", waiting, "GetThing:400", false, "resend"},
		"an update in part":            {retry.Update, "", "updating", "TagThing PutPart:400", false, "incomplete"},
		"a reviewed update":            {retry.Update, "aws_instance", "updating", "StopInstances ModifyInstanceAttribute StartInstances:400", false, "resend"},
		"one to plan anew":             {retry.Update, "aws_route_table", "deleting Route", "CreateRoute DeleteRoute:400", false, "finish"},
		"its status poll":              {retry.Update, "aws_instance", waiting, "StopInstances DescribeInstances:400", false, "status-wait"},
		"its closing read":             {retry.Update, "aws_instance", reading, "StopInstances DescribeInstances:400", false, "reread or resend"},
		"a step not to repeat":         {retry.Update, "aws_lambda_function", "updating", "PublishVersion PutFunctionConcurrency:400", false, "incomplete"},
		"a delete":                     {retry.Delete, "", "deleting", "DeleteThing:400", false, "resend"},
		"a delete in part":             {retry.Delete, "", "deleting", "DetachThing DeleteThing:400", false, "resend until gone"},
		"after a last snapshot":        {retry.Delete, "", "deleting", "CreateSnapshot DeleteThing:400", false, "incomplete"},
		"a delete's poll":              {retry.Delete, "", waiting, "DeleteThing GetThing:400", false, "status-wait"},
	} {
		record := recordOf(c.record)
		try := Try{
			Dialect: AWS, Version: ReviewedVersion, Type: cmp.Or(c.resourceType, "aws_thing"), Phase: c.phase, Record: record, HasState: c.hasState,
			Errors: []string{awsText(c.doing, record[len(record)-1].Operation, 400, "Throttling", "Rate exceeded")},
		}
		if got := judge.Verdict(try).describe(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		for doubt, change := range map[string]func(*Try){
			"no record":                  func(t *Try) { t.Record = nil },
			"a record without that call": func(t *Try) { t.Record = recordOf("ListOthers") },
		} {
			doubted := try
			if change(&doubted); judge.Verdict(doubted).Action != Stop {
				t.Errorf("%s: goes on with %s", name, doubt)
			}
		}
		if try.Version++; c.resourceType != "" && judge.Verdict(try).Action != Stop && judge.Verdict(try).describe() != "reread" {
			t.Errorf("%s: the review holds for another major version", name)
		}
	}
}

func TestWithoutARecordOnlyAUsersRuleVouches(t *testing.T) {
	judge := judgeWith(t,
		retry.Rule{Name: "lag", Message: "not ready", Budget: 1},
		retry.Rule{Name: "conflict", Statuses: []int{409}, Budget: 1},
		retry.Rule{Name: "azure", Codes: []string{"PrincipalNotFound"}, Budget: 1},
	)
	for text, want := range map[string]string{
		"Error creating Topic: googleapi: Error 409: busy":                                      "resend vouched",
		"Client Error\n\nUnable to create thing: it is not ready":                               "resend vouched",
		`creating timeout-settings: Post "https://api.test/x?timeout=10s": it is not ready`:     "resend vouched",
		`creating "reading" (waiting-for-it): it is not ready`:                                  "resend vouched",
		`creating Role: StatusCode=400 -- Original Error: Code="PrincipalNotFound" Message="x"`: "resend vouched",
		"creating Batch Account: unexpected status 400 with error: PrincipalNotFound: no":       "resend vouched",

		"Error creating Topic: googleapi: Error 429: slow down":       "unknown-step",
		"Error reading thing: it is not ready":                        "unknown-outcome",
		"creating thing: failed to read it back: it is not ready":     "unknown-outcome",
		"creating thing: could not fetch the result: it is not ready": "unknown-outcome",
		`creating: Get "https://api.test/things/1": it is not ready`:  "unknown-outcome",
		"creating: GET /things/1 returned 404: it is not ready":       "unknown-outcome",
		"Client Error\n\nUnable to tag thing: it is not ready":        "unknown-outcome",
		"the thing was created, but it is not ready":                  "unknown-outcome",
		"creating thing: StatusCode=503: it is not ready":             "unknown-outcome",
		"creating thing: context deadline exceeded: it is not ready":  "unknown-outcome",
		"Error waiting for thing\n\nit is not ready":                  "status-wait",
		"creating Subnet: polling after CreateOrUpdate: not ready":    "status-wait",
		awsText("creating", "PutConcurrency", 400, "No", "not ready"): "unknown-outcome",
		awsText("creating", "CreateThing", 400, "Throttling", "no"):   "final", // AWS's rules are not for it
	} {
		try := Try{Dialect: Generic, Type: "other_thing", Phase: retry.Create, Errors: []string{text}}
		if got := judge.Verdict(try); got.describe() != want || got.Failure.Service == "Batch" {
			t.Errorf("%q: got %q under %q, want %q", text, got.describe(), got.Rule.Name, want)
		}
	}
	for phase, want := range map[retry.Phase]string{retry.Update: "unknown-step", retry.Delete: "resend vouched until gone", retry.Read: "resend"} {
		if got := judge.Verdict(Try{Dialect: Generic, Phase: phase, Errors: []string{"it is not ready"}}).describe(); got != want {
			t.Errorf("%s: got %q, want %q", phase, got, want)
		}
	}
}

func TestADataSourceThatInvokesIsNotRepeatedBlindly(t *testing.T) {
	for _, record := range []Record{nil, recordOf("Invoke:500")} {
		try := Try{Dialect: AWS, Phase: retry.Read, DataSource: true, Record: record, Errors: []string{awsText("invoking", "Invoke", 500, "InternalError", "")}}
		if got := judgeWith(t).Verdict(try).describe(); got != StopUnknownOutcome {
			t.Errorf("with record %v: got %q", record, got)
		}
	}
}

func TestEveryErrorMustMatch(t *testing.T) {
	judge := judgeWith(t, retry.Rule{Name: "brief", Codes: []string{"Brief"}, Budget: 1})
	throttled, invalid := awsText("putting", "PutRule", 400, "Throttling", "no"), awsText("putting", "PutRule", 400, "Invalid", "no")
	verdict := func(errors ...string) Verdict {
		return judge.Verdict(Try{Dialect: AWS, Phase: retry.Update, Record: recordOf("PutRule:400"), Errors: errors})
	}
	if verdict(throttled, invalid).Curable() || verdict(throttled+"\n"+invalid).Curable() {
		t.Error("an error without a rule hid behind one that has one")
	}
	if got := verdict(throttled + "\n" + awsText("putting", "PutRule", 400, "Brief", "no")); got.Action != Resend || got.Rule.Name != "brief" {
		t.Errorf("got %q under %q, want the rule with the shortest budget", got.describe(), got.Rule.Name)
	}
}

func TestNoErrorLosesItsProofToAnother(t *testing.T) {
	try := Try{
		Dialect: AWS, Version: ReviewedVersion, Type: "aws_iam_role", Phase: retry.Update, Record: recordOf("TagRole DeleteRolePolicy:400 PutRolePolicy:400"),
		Errors: []string{awsText("deleting", "DeleteRolePolicy", 400, "Throttling", "no"), awsText("adding", "PutRolePolicy", 400, "Throttling", "no")},
	}
	if got := judgeWith(t).Verdict(try); got.Action != Stop {
		t.Errorf("two calls were refused, but got %q with only %s owed", got.describe(), got.Owed)
	}
}

func TestAfterWriteNeedsAWrite(t *testing.T) {
	judge := judgeWith(t, retry.Rule{Name: "late", Message: "is late", AfterWrite: true, Budget: 1})
	for _, c := range []struct{ text, record, rule string }{
		{"reading Thing (it): it is late", "PutThing GetThing", "late"},
		{"reading Thing (it): it is late", "GetThing", ""},
		{"reading Thing (it): couldn't find resource", "PutThing GetThing:404:Gone", "written-object-not-readable"},
		{"reading Thing (it): empty result", "PutThing ListThings", "written-object-not-readable"},
		{"reading Thing (it) Logging: empty output", "PutThing GetThing", "written-object-not-readable"},
		{awsText("reading Thing (it)", "GetThing", 404, "NoSuchThing", ""), "PutThing GetThing:404", "written-object-not-readable"},
		{"reading Thing (it): couldn't find resource", "GetThing:404", ""},
		{awsText("setting", "PutKey", 404, "Odd", "The key does not exist."), "PutThing PutKey:404", ""},
	} {
		got := judge.Verdict(Try{Dialect: AWS, Type: "aws_thing", Phase: retry.Update, Record: recordOf(c.record), Errors: []string{c.text}})
		if got.Rule.Name != c.rule {
			t.Errorf("%q after %s: got rule %q, want %q", c.text, c.record, got.Rule.Name, c.rule)
		}
	}
}

func TestARuleThatIsOffIsNamedOnlyIfItWouldHelp(t *testing.T) {
	judge := judgeWith(t, retry.Rule{Name: "off", Codes: []string{"Late"}, Budget: 1, Disabled: true})
	for record, want := range map[string]string{"PutPart:400": "off", "CreateThing PutPart:400": ""} {
		try := Try{Dialect: AWS, Phase: retry.Create, Record: recordOf(record), Errors: []string{awsText("creating", "PutPart", 400, "Late", "")}}
		if got := judge.Verdict(try); got.Dormant.Name != want || got.Action != Stop {
			t.Errorf("after %s: got %q and %q", record, got.describe(), got.Dormant.Name)
		}
	}
}

func TestSummary(t *testing.T) {
	for record, want := range map[string]string{
		"":                                 "",
		"CreateA GetA PutB:400":            "Done: CreateA. Not done: PutB, and any step after it.",
		"CreateA GetA:400":                 "Done: CreateA. Not done: any step after GetA.",
		"CreateA:500 CreateA:503:SlowDown": "Done: nothing. Perhaps done: CreateA. Not done: any step after CreateA.",
	} {
		if got := recordOf(record).Summary(); got != want {
			t.Errorf("%s: got %q", record, got)
		}
	}
}

func TestUnsettled(t *testing.T) {
	for values, want := range map[string]string{
		"status=CREATING": "status", "stack_status=ROLLBACK_COMPLETE": "stack_status", "state=pending": "state", "status=UPDATE_IN_PROGRESS": "status",
		"status=ACTIVE state=running name=pending tags.status=failed": "",
	} {
		if got := Unsettled(valuesOf(values)); got != want {
			t.Errorf("%s: got %q", values, got)
		}
	}
}

func TestTheGuideListsTheReviewedTypes(t *testing.T) {
	guide, err := os.ReadFile("../../docs/guides/exec.md")
	if err != nil {
		t.Fatal(err)
	}
	listed := func(heading string, wanted func(Review) bool) {
		var types []string
		for _, review := range Reviews() {
			if wanted(review) {
				types = append(types, "`"+strings.TrimPrefix(review.Type, "aws_")+"`")
			}
		}
		if row := "| " + heading + " | " + strings.Join(types, ", ") + " |"; !strings.Contains(string(guide), row) {
			t.Errorf("the guide lacks the row\n%s", row)
		}
	}
	listed("Create", func(r Review) bool { return len(r.FinishFrom) > 0 })
	listed("Update", func(r Review) bool { return len(r.Repeatable)+len(r.ReplanFrom) > 0 })
}
