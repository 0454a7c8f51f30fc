package resourcekit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/aws/smithy-go"
	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/field"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/resourcekit/shape"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

func TestConcealedFailure(t *testing.T) {
	def := (&cloud{}).definition()
	def.Fields[2] = field.Text("key", "-", func(w *widget) *string { return &w.key }).Sensitive()
	def.Secrets = func(w *widget) []string { return []string{w.name, w.token} }
	r := &managed[widget]{kind: newKind(def)}

	refusal := &smithy.GenericAPIError{Code: "Invalid", Message: "bad www.example.com"}
	stopped := &retry.Error{Err: refusal, Stop: retry.StopEvidence, Cause: "It does not cover www.example.com."}
	err := field.Blame("name", fmt.Errorf("%w\n\nhunter2hunter2, and %w", stopped, Quote("event www.example.com")))
	d := r.concealedFailure("create", shape.Null(), err, hcl(`"name":"www.example.com","key":"hunter2hunter2"`))

	if d.Summary() != "It does not cover www.example.com" {
		t.Errorf("the summary is %q, want the cause in the provider's own words", d.Summary())
	}
	for _, want := range []string{"bad [redacted]", "[redacted], and event [redacted]"} {
		if !strings.Contains(d.Detail(), want) {
			t.Errorf("the detail lacks %q:\n%s", want, d.Detail())
		}
	}
	if placed, ok := d.(diag.DiagnosticWithPath); !ok || placed.Path().String() != "name" {
		t.Errorf("the argument at fault is lost: %#v", d)
	}
}
