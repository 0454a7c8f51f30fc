package diagnose

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

func TestBeganBefore(t *testing.T) {
	const (
		role, grant       = "aws_iam_role", "aws_iam_role_policy"
		unassumed, denied = "The role defined for the function cannot be assumed by Lambda.", "The provided execution role does not have permissions to call X"
	)
	values := map[string]string{role: "name=worker arn=" + roleARN, grant: "name=network role=worker"}
	for name, c := range map[string]struct{ own, before, during, message, want string }{
		"the role came first":              {"aws_lambda_function", role, "", unassumed, ""},
		"the role came later":              {"aws_lambda_function", "", role, unassumed, role},
		"the permission came later":        {"aws_lambda_function", role, grant, denied, grant},
		"a permission that was not wanted": {"aws_lambda_function", role, grant, unassumed, ""},
		"another of its own type":          {grant, role, grant, denied, ""},
	} {
		synctest.Test(t, func(t *testing.T) {
			run := &ledger.Ledger{}
			create := func(resourceType string) {
				time.Sleep(time.Second)
				if resourceType != "" {
					run.Add(ledger.Change{Type: resourceType, Phase: retry.Create, After: valuesOf(values[resourceType]), At: time.Now()})
				}
			}
			create(c.before)
			try := Try{Dialect: AWS, Type: c.own, Phase: retry.Create, Fields: valuesOf("role=" + roleARN), Ledger: run, Began: time.Now()}
			create(c.during)
			got := ""
			if e := try.BeganBefore(Verdict{Rule: retry.Rule{Name: "lag", Family: awsretry.FamilyIAM}, Failure: retry.Failure{Message: c.message}}); e != nil {
				got = e.Type
			}
			if got != c.want {
				t.Errorf("%s: got %q, want %q", name, got, c.want)
			}
		})
	}
}
