package diagnose_test

import (
	"net/http"
	"testing"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestCloudControlDecisions(t *testing.T) {
	const (
		failed = "AWS SDK Go Service Operation Incomplete\n\nWaiting for Cloud Control API service CreateResource operation completion returned: " +
			"waiter state transitioned to FAILED. StatusMessage: "
		newRole = failed + "The role defined for the function cannot be assumed by Lambda. (Service: Lambda, Status Code: 400, Request ID: 1). ErrorCode: InvalidRequest"
		broke   = failed + "Try again. (Service: Lambda, Status Code: 500, Request ID: 1). ErrorCode: GeneralServiceException"
		slowed  = "AWS SDK Go Service Operation Unsuccessful\n\nCalling Cloud Control API service CreateResource operation returned: " +
			"operation error CloudControl: CreateResource, https response error StatusCode: 400, RequestID: 1, api error ThrottlingException: Rate exceeded"
	)
	polled := diagnose.Call{Operation: "GetResourceRequestStatus", Status: http.StatusOK}
	handed := diagnose.Record{{Operation: "CreateResource", Status: http.StatusOK}, polled}
	for name, c := range map[string]struct {
		try        diagnose.Try
		set, text  string
		stop       string
		mustVanish bool
	}{
		"named":            {try: diagnose.Try{Phase: retry.Create, Record: handed}, set: "function_name=app", text: newRole},
		"unnamed":          {try: diagnose.Try{Phase: retry.Create, Record: handed}, text: newRole, stop: diagnose.StopIncomplete},
		"names another":    {try: diagnose.Try{Phase: retry.Create, Record: handed}, set: "role_name=app", text: newRole, stop: diagnose.StopIncomplete},
		"has an id":        {try: diagnose.Try{Phase: retry.Create, Record: handed, HasState: true}, set: "function_name=app", text: newRole, stop: diagnose.StopIncomplete},
		"the handler lost": {try: diagnose.Try{Phase: retry.Create, Record: handed}, set: "function_name=app", text: broke, stop: diagnose.StopUnknownOutcome},
		"update":           {try: diagnose.Try{Phase: retry.Update, Record: handed}, set: "function_name=app", text: newRole, stop: diagnose.StopIncomplete},
		"delete":           {try: diagnose.Try{Phase: retry.Delete, Record: handed}, text: broke, mustVanish: true},
		"a request lost": {
			try: diagnose.Try{Phase: retry.Create, Record: diagnose.Record{{Operation: "CreateResource"}, handed[0], polled}},
			set: "function_name=app", text: newRole, stop: diagnose.StopUnknownOutcome,
		},
		"never handed over": {
			try:  diagnose.Try{Phase: retry.Create, Record: diagnose.Record{{Operation: "CreateResource", Status: http.StatusBadRequest, Code: "ThrottlingException"}}},
			text: slowed,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c.try.Type, c.try.Errors, c.try.Fields = "awscc_lambda_function", []string{c.text}, settings(c.set)
			got := judgeInRun(t, c.try)
			if got.Stop != c.stop || (got.Action == diagnose.Resend) != (c.stop == "") || got.MustVanish != c.mustVanish {
				t.Errorf("%+v under rule %q; want stop %q", got.Decision, got.Rule.Name, c.stop)
			}
		})
	}
}
