package diagnose

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func judgeWith(t testing.TB, own ...retry.Rule) *Judge {
	t.Helper()
	judge, err := New(own, Rules())
	if err != nil {
		t.Fatal(err)
	}
	return judge
}

func awsText(doing, operation string, status int, code, message string) string {
	return fmt.Sprintf("%s: operation error Widgets: %s, https response error StatusCode: %d, RequestID: 1, api error %s: %s",
		doing, operation, status, code, message)
}

// recordOf reads "CreateThing PutPart:400 GetThing:503:Throttling". A bare name succeeded.
func recordOf(text string) (record Record) {
	for call := range strings.FieldsSeq(text) {
		parts := append(strings.Split(call, ":"), "", "")
		status, err := strconv.Atoi(parts[1])
		if err != nil {
			status = 200
		}
		record = append(record, Call{Operation: parts[0], Status: status, Code: parts[2]})
	}
	return record
}

// valuesOf reads "name=shop arn=arn:...".
func valuesOf(text string) (fields ledger.Fields) {
	for pair := range strings.FieldsSeq(text) {
		path, value, _ := strings.Cut(pair, "=")
		fields = append(fields, ledger.Field{Path: path, Text: value})
	}
	return fields
}

// runThat returns a ledger of changes such as "create aws_iam_role name=shop".
func runThat(changes ...string) *ledger.Ledger {
	var l ledger.Ledger
	for _, change := range changes {
		words := strings.SplitN(change, " ", 3)
		c := ledger.Change{Type: words[1], Phase: retry.Create, After: valuesOf(words[2]), At: time.Now()}
		switch words[0] {
		case "update":
			c.Phase, c.Before = retry.Update, c.After
		case "delete":
			c.Phase, c.Before, c.After = retry.Delete, c.After, nil
		}
		if words[0] != "default" { // a create whose values the service filled in
			c.Planned = c.After
		}
		l.Add(c)
	}
	return &l
}
