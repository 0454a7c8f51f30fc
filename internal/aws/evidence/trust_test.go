package evidence

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestTrust(t *testing.T) {
	role := arn.ARN{AccountID: "111122223333", Resource: "role/worker"}
	allow := func(principal string) string { return `{"Effect":"Allow","Principal":` + principal + `}` }
	lambda := allow(`{"Service":"lambda.amazonaws.com"}`)
	for _, c := range []struct{ statements, service, admitsOnly string }{
		{lambda, "ECS", "lambda.amazonaws.com"},
		{"[" + lambda + "," + allow(`{"AWS":["arn:aws:iam::111122223333:root"]}`) + "]", "ECS", "lambda.amazonaws.com, arn:aws:iam::111122223333:root"},
		{"[" + lambda + `,{"Effect":"Deny","Principal":{"Service":"ecs.amazonaws.com"}}]`, "ECS", "lambda.amazonaws.com"},

		{lambda, "Lambda", ""},
		{lambda, "Widgets", ""},
		{allow(`{"Service":["lambda.amazonaws.com","ecs-tasks.amazonaws.com"]}`), "ECS", ""},
		{allow(`{"Service":"ec2.amazonaws.com.cn"}`), "EKS", ""},
		{allow(`"*"`), "ECS", ""},
		{allow(`{"AWS":"*"}`), "ECS", ""},
		{allow(`{"AWS":"444455556666"}`), "ECS", ""},
		{`{"Effect":"Allow","NotPrincipal":{"Service":"lambda.amazonaws.com"}}`, "ECS", ""},
		{"[]", "ECS", ""},
		{"nonsense", "ECS", ""},
	} {
		got := Trust(role, `{"Statement":`+c.statements+"}", c.service)
		if never := got.Verdict == retry.Never; never != (c.admitsOnly != "") || never && !strings.Contains(got.Cause, "admits only "+c.admitsOnly+", so") {
			t.Errorf("%s for %s: got %+v", c.statements, c.service, got)
		}
	}
}
