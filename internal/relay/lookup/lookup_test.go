package lookup

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/planned"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/schema"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/wire"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

const (
	roleARN        = "arn:aws:iam::111122223333:role/apps/worker"
	certificateARN = "arn:aws:acm:us-east-1:111122223333:certificate/1234"
	lambdaOnly     = `{"Statement":{"Effect":"Allow","Principal":{"Service":"lambda.amazonaws.com"}}}`
)

// account is hashicorp/aws in an account with at most one role and one certificate.
type account struct {
	trust, status string // "" if there is no such object
	code          string // of the error for a missing role
	region        string // that an import gives
	lookups       int
}

func (*account) Schema(context.Context, schema.Type) (schema.Block, error) {
	var attributes [][]byte
	for _, name := range []string{"name", "account_id", "assume_role_policy", "status", "region"} {
		attributes = append(attributes, wire.Message{}.With(1, []byte(name)).With(2, []byte(`"string"`)).Encode())
	}
	entry := wire.Message{}.With(1, []byte("it")).With(2, wire.Message{}.With(2, wire.Message{}.With(2, attributes...).Encode()).Encode())
	return schema.Find(wire.Message{}.With(2, entry.Encode()).Encode(), 5, schema.Type{Name: "it"})
}

func (a *account) Call(ctx context.Context, rpc wire.RPC, request []byte) ([]byte, func() diagnose.Record, error) {
	block, err := a.Schema(ctx, schema.Type{})
	state := func(path, text string) []byte {
		value, _ := block.Encode(block.Config(ledger.Field{Path: path, Text: text}))
		return value
	}
	var response wire.Message
	switch {
	case wire.TypeOf(request) == "aws_caller_identity":
		response = response.With(1, state("account_id", "111122223333"))
	case rpc == wire.Import:
		response = response.With(1, wire.Message{}.With(2, state("region", a.region)).Encode())
	case rpc == wire.Read && a.status != "":
		response = response.With(1, state("status", a.status))
	case rpc == wire.ReadData && a.trust != "":
		response = response.With(1, state("assume_role_policy", a.trust))
	case rpc == wire.ReadData:
		a.lookups++
		response = response.With(2, wire.Message{}.WithUint(1, 1).Encode())
	}
	return response.Encode(), func() diagnose.Record { return diagnose.Record{{Operation: "GetRole", Status: 404, Code: a.code}} }, err
}

func TestAsk(t *testing.T) {
	role := func(phase retry.Phase, path, text string) []planned.Change {
		return []planned.Change{{Type: "aws_iam_role", Phase: phase, Fields: ledger.Fields{{Path: path, Text: text}}}}
	}
	noRole, wrongTrust := account{code: "NoSuchEntity"}, account{trust: lambdaOnly}
	for name, c := range map[string]struct {
		subject string
		account account
		plans   []planned.Change
		made    bool
		says    string
		after   time.Duration
	}{
		"no such role":                {roleARN, noRole, nil, false, "worker does not exist", 21 * time.Second},
		"while another is planned":    {roleARN, noRole, role(retry.Create, "name_prefix", "other-"), false, "worker does not exist", 21 * time.Second},
		"it is planned":               {roleARN, noRole, role(retry.Create, "name", "worker"), false, "", 0},
		"one of unknown name is":      {roleARN, noRole, role(retry.Create, "path", "/"), false, "", 0},
		"a stack is":                  {roleARN, noRole, []planned.Change{{Type: "aws_cloudformation_stack"}}, false, "", 0},
		"this run made it":            {roleARN, noRole, nil, true, "", 0},
		"the lookup is denied":        {roleARN, account{code: "AccessDenied"}, nil, false, "", 0},
		"it is another account's":     {strings.Replace(roleARN, "1111", "9999", 1), noRole, nil, false, "", 0},
		"it trusts another service":   {roleARN, wrongTrust, nil, false, "lambda.amazonaws.com", 0},
		"but is to be updated":        {roleARN, wrongTrust, role(retry.Update, "name", "worker"), false, "", 0},
		"no such certificate":         {certificateARN, account{region: "us-east-1"}, nil, false, "does not exist in ACM", 21 * time.Second},
		"looked for in another place": {certificateARN, account{}, nil, false, "", 0},
		"it is revoked":               {certificateARN, account{status: "REVOKED"}, nil, false, "revoked", 0},
		"it is issued":                {certificateARN, account{status: "ISSUED"}, nil, false, "", 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			began, asker := time.Now(), Asker{Provider: &c.account, Cache: &Cache{}, Planned: &planned.Changes{}}
			for _, change := range c.plans {
				asker.Planned.Add(change)
			}
			try := diagnose.Try{Ledger: &ledger.Ledger{}, Began: began, Fields: ledger.Fields{{Path: "certificate_arn", Text: c.subject}}}
			verdict := diagnose.Verdict{Rule: retry.Rule{Family: awsretry.FamilyCertificate}, Failure: retry.Failure{Message: "The certificate is unknown."}}
			if c.subject != certificateARN {
				verdict = diagnose.Verdict{Rule: retry.Rule{Name: "ecs-role-not-assumable", Family: awsretry.FamilyIAM}, Failure: retry.Failure{Service: "ECS", Subject: c.subject}}
			}
			if c.made {
				try.Ledger.Add(ledger.Change{Type: "aws_iam_role", Phase: retry.Create, After: ledger.Fields{{Path: "arn", Text: c.subject}}, At: began})
			}

			finding := asker.Ask(t.Context(), try, verdict, began)
			for finding.Verdict != retry.Never && time.Since(began) < time.Minute {
				time.Sleep(time.Second)
				verdict.Failure.Since = time.Now() // each try has a record of its own
				finding = asker.Ask(t.Context(), try, verdict, began)
			}
			never := finding.Verdict == retry.Never
			if never != (c.says != "") || !strings.Contains(finding.Cause, c.says) || never && time.Since(began) != c.after || c.account.lookups > 21 {
				t.Errorf("%s: after %s and %d lookups: %+v", name, time.Since(began), c.account.lookups, finding)
			}
		})
	}
}

func TestOnlyTheRolesOwnCreateSettlesItsTrust(t *testing.T) {
	q := question{Asker: Asker{Planned: &planned.Changes{}}}
	q.Planned.Add(planned.Change{Type: "aws_iam_role", Phase: retry.Update, Fields: ledger.Fields{{Path: "name", Text: "worker"}}})
	for resourceType, want := range map[string]bool{"aws_iam_role": false, "aws_iam_role_policy": true} {
		q.verdict.Because = &ledger.Entry{Type: resourceType, Name: "worker", Phase: retry.Create}
		if got := q.trustMayChange("worker"); got != want {
			t.Errorf("after the create of an %s: got %t", resourceType, got)
		}
	}
}
