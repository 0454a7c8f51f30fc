package apigateway

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	api "github.com/aws/aws-sdk-go-v2/service/apigateway"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/kittest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

const (
	addRegional    = "add types=REGIONAL, add regionalCertificateArn=ARN"
	addEdge        = "add types=EDGE, add certificateArn=ARN"
	removeRegional = "remove types=REGIONAL, remove regionalCertificateArn="
	removeEdge     = "remove types=EDGE, remove certificateArn="

	edgePolicy, regionalPolicy = "SecurityPolicy_TLS13_2025_EDGE", "SecurityPolicy_TLS13_1_3_2025_09"
)

type world struct {
	*kittest.World
	certificate string
}

func inWorld(t *testing.T, name string, test func(world)) {
	t.Helper()
	settings := simulator.Config{RateLimits: true, Transition: simulator.Delay{For: time.Minute}}
	kittest.InWorld(t, name, Resources()[0], settings, func(w *kittest.World) { test(world{w, w.Sim.Seed(simulator.Certificate{}).ARN}) })
}

// config leaves the endpoint_configuration block out for the kind "".
func (w world) config(kind string, more object) string {
	config := object{"domain_name": "api.example.com"}
	if kind != "" {
		config["endpoint_configuration"] = endpointOf(kind)
	}
	switch {
	case more["certificate_body"] != nil:
	case kind == "REGIONAL":
		config["regional_certificate_arn"] = w.certificate
	default:
		config["certificate_arn"] = w.certificate
	}
	maps.Copy(config, more)
	text, err := json.Marshal(config)
	w.Must(err)
	return string(text)
}

// wantMigration applies a configuration, and checks the calls that it takes and that nothing is left to do.
func (w world) wantMigration(config string, want ...string) {
	w.T.Helper()
	w.Sim.ResetCalls()
	w.Must(w.Apply(w.Ctx, config))
	var got []string
	short := strings.NewReplacer(w.certificate, "ARN", "/endpointConfiguration/", "", "/mutualTlsAuthentication/", "", " /", " ")
	for _, in := range simulator.Inputs[api.UpdateDomainNameInput](w.Sim) {
		var patches []string
		for _, p := range in.PatchOperations {
			patches = append(patches, string(p.Op)+" "+strings.TrimPrefix(short.Replace(*p.Path+"="+aws.ToString(p.Value)), "/"))
		}
		got = append(got, strings.Join(patches, ", "))
	}
	if !slices.Equal(got, want) {
		w.T.Errorf("sent %q, want %q", got, want)
	}
	if edge := w.Text("cloudfront_domain_name") != ""; edge == (w.Text("regional_domain_name") != "") || edge != strings.Contains(config, `"EDGE"`) {
		w.T.Errorf("the DNS targets did not follow the endpoint type: %v", w.State)
	}
	w.Must(w.Refresh(w.Ctx))
	plan, err := w.Plan(w.Ctx, config)
	if w.Must(err); !plan.Empty() {
		w.T.Errorf("the plan is not empty for the state %v", w.State)
	}
}

func enhanced(policy, mode string) object {
	return object{"security_policy": policy, "endpoint_access_mode": mode}
}

func TestMigration(t *testing.T) {
	mutual := object{"mutual_tls_authentication": []object{{"truststore_uri": "s3://a/b"}}}
	for name, test := range map[string]struct {
		from, to  string
		old, next object
		want      []string
	}{
		"from the default":  {"", "REGIONAL", nil, nil, []string{addRegional, removeEdge}},
		"to edge":           {"REGIONAL", "EDGE", nil, nil, []string{addEdge, removeRegional}},
		"the default named": {"", "EDGE", nil, nil, nil},
		"to mutual TLS":     {"EDGE", "REGIONAL", nil, mutual, []string{addRegional, removeEdge, "replace truststoreUri=s3://a/b"}},
		"from mutual TLS":   {"REGIONAL", "EDGE", mutual, nil, []string{"replace truststoreUri=", addEdge, removeRegional}},
		"to an enhanced policy": {
			"EDGE", "REGIONAL", nil, enhanced(regionalPolicy, "STRICT"),
			[]string{addRegional, removeEdge, "replace securityPolicy=" + regionalPolicy + ", replace endpointAccessMode=STRICT"},
		},
		"between enhanced policies": {
			"EDGE", "REGIONAL", enhanced(edgePolicy, "STRICT"), enhanced(regionalPolicy, "BASIC"),
			[]string{"replace endpointAccessMode=BASIC", addRegional + ", replace securityPolicy=" + regionalPolicy, removeEdge},
		},
		"from an enhanced policy": {
			"REGIONAL", "EDGE", enhanced(regionalPolicy, "BASIC"), enhanced("TLS_1_2", ""),
			[]string{"replace securityPolicy=TLS_1_2, replace endpointAccessMode=", addEdge, removeRegional},
		},
	} {
		inWorld(t, name, func(w world) {
			w.Must(w.Apply(w.Ctx, w.config(test.from, test.old)))
			w.wantMigration(w.config(test.to, test.next), test.want...)
		})
	}
}

func TestMigrationWithFaults(t *testing.T) {
	inWorld(t, "lost replies", func(w world) {
		w.Must(w.Apply(w.Ctx, w.config("EDGE", nil)))
		w.Inject("UpdateDomainName", simulator.LostReply, simulator.LostReply)
		w.wantMigration(w.config("REGIONAL", nil), addRegional, removeEdge)
	})
	for kind, rest := range map[string]string{"REGIONAL": removeEdge, "EDGE": removeRegional} {
		inWorld(t, "stopped halfway, then to "+kind, func(w world) {
			w.Must(w.Apply(w.Ctx, w.config("EDGE", nil)))
			w.Inject("UpdateDomainName", simulator.Effect{}, simulator.Denied)
			w.WantError(w.Apply(w.Ctx, w.config("REGIONAL", nil)), "not authorized")
			w.wantMigration(w.config(kind, nil), rest)
		})
	}
	inWorld(t, "the old endpoint stays if the new one fails", func(w world) {
		w.Must(w.Apply(w.Ctx, w.config("EDGE", nil)))
		w.Sim.ResetCalls()
		w.Sim.SetHook(func(simulator.Call) simulator.Effect {
			if len(w.Sim.Writes()) > 0 {
				w.Sim.SetDomainStatus("api.example.com", "FAILED", "The reason.")
			}
			return simulator.Effect{}
		})
		w.WantError(w.Apply(w.Ctx, w.config("REGIONAL", nil)), "FAILED.*The reason")
		w.WantWrites("UpdateDomainName")
	})
}

func TestAMigrationThatAWSCannotMakeIsAReplacement(t *testing.T) {
	wantReplaced := func(w world, from, to string, want bool) {
		w.Must(w.Apply(w.Ctx, from))
		if w.Must(w.Apply(w.Ctx, to)); (w.Replaces != nil) != want {
			w.T.Errorf("the plan replaces for %v", w.Replaces)
		}
	}
	inWorld(t, "strict throughout", func(w world) {
		wantReplaced(w, w.config("EDGE", enhanced(edgePolicy, "STRICT")), w.config("REGIONAL", enhanced(regionalPolicy, "STRICT")), true)
	})
	for kind, want := range map[string]bool{"REGIONAL": true, "EDGE": false} {
		inWorld(t, "an uploaded certificate, from the default to "+kind, func(w world) {
			pair := simulator.SelfSigned("api.example.com")
			upload := object{"certificate_body": pair.Certificate, "certificate_private_key": pair.PrivateKey}
			wantReplaced(w, w.config("", upload), w.config(kind, upload), want)
		})
	}
}
