package acm_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/service/acm"
	"github.com/hashicorp/terraform-plugin-testing/config"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/acctest"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator"
)

var attr = resource.TestCheckResourceAttr

// The test library cannot read a state with for_each, as it must for a Check and for its own destroy.
// A test that has one checks with after, and ends with removeAll.
var removeAll = resource.TestStep{Config: "# nothing"}

func after(t *testing.T, check func() error) func() {
	return func() {
		if err := check(); err != nil {
			t.Error(err)
		}
	}
}

func plans(actions map[string]plancheck.ResourceActionType) resource.ConfigPlanChecks {
	var checks resource.ConfigPlanChecks
	for address, action := range actions {
		checks.PreApply = append(checks.PreApply, plancheck.ExpectResourceAction(address, action))
	}
	return checks
}

// everyKind sets every argument that the official provider has.
func everyKind(pair simulator.KeyPair, chain, names, logging, renewal, tag string) string {
	return fmt.Sprintf(`
		resource "settle_acm_certificate" "public" {
		  domain_name               = "example.com"
		  subject_alternative_names = %[4]s
		  validation_method         = "DNS"
		  key_algorithm             = "EC_prime256v1"
		  tags                      = { %[7]s = "x" }
		  options {
		    certificate_transparency_logging_preference = %[5]q
		    export                                      = "ENABLED"
		  }
		}
		resource "settle_acm_certificate_validation" "public" {
		  certificate_arn         = settle_acm_certificate.public.arn
		  validation_record_fqdns = settle_acm_certificate.public.domain_validation_options[*].resource_record_name
		  timeouts { create = "5m" }
		}
		resource "settle_acm_certificate" "email" {
		  domain_name               = "mail.example.com"
		  subject_alternative_names = []
		  validation_method         = "EMAIL"
		  validation_option {
		    domain_name       = "mail.example.com"
		    validation_domain = "example.com"
		  }
		}
		resource "settle_acm_certificate" "private" {
		  region                    = "eu-west-1"
		  domain_name               = "internal.example.com"
		  certificate_authority_arn = %[8]q
		  early_renewal_duration    = %[6]q
		}
		resource "settle_acm_certificate" "imported" {
		  certificate_body  = %[1]q
		  private_key       = %[2]q
		  certificate_chain = %[3]q
		  tags              = { %[7]s = "x" }
		}`, pair.Certificate, pair.PrivateKey, chain, names, logging, renewal, tag, authority)
}

func TestAccEveryKind(t *testing.T) {
	const public, email, private, imported = "settle_acm_certificate.public", "settle_acm_certificate.email",
		"settle_acm_certificate.private", "settle_acm_certificate.imported"
	h := acctest.New(t)
	chain := ecPair("ca.example.com").Certificate
	first := everyKind(ecPair("a.example.com"), chain, `["*.example.com"]`, "ENABLED", "P1M", "one")
	second := everyKind(ecPair("b.example.com"), chain, `["*.EXAMPLE.com", "example.com"]`, "DISABLED", "1000h", "two")
	moved, compatible := h.Moved("testdata/aws_certificates.tfstate", first), h.Compatible("testdata/certificates.tfstate", first)

	// Dropping the state and importing everything shows that nothing is replaced or sent again.
	reimported := resource.TestStep{Config: second + `
		variable "arns" { type = map(string) }`, ConfigVariables: config.Variables{}}
	for _, address := range []string{public, email, private, imported, "settle_acm_certificate_validation.public"} {
		_, name, _ := strings.Cut(address, ".")
		reimported.Config += fmt.Sprintf("\nimport {\nto = %s\nid = var.arns[%q]\n}", address, name)
	}
	reimported.PreConfig = func() {
		arns := map[string]config.Variable{}
		for _, name := range []string{"public", "email", "private", "imported"} {
			arns[name] = config.StringVariable(h.Instances("settle_acm_certificate." + name)[0].Text("arn"))
		}
		reimported.ConfigVariables["arns"] = config.MapVariable(arns)
		h.WriteState(nil)
		h.Sim.ResetCalls()
	}
	reimported.Check = acctest.Check(func() error {
		if writes := h.Sim.Writes(); len(writes) > 0 {
			return fmt.Errorf("the import led to %s", writes[0].Operation)
		}
		return nil
	})

	h.Run(
		resource.TestStep{Config: first, Check: resource.ComposeAggregateTestCheckFunc(
			attr(public, "domain_validation_options.#", "2"), attr(public, "type", "AMAZON_ISSUED"),
			attr(email, "validation_emails.0", "admin@example.com"), attr(email, "key_algorithm", "RSA_2048"),
			attr(private, "validation_method", "NONE"), attr(private, "status", "ISSUED"), attr(private, "pending_renewal", "false"),
			attr(private, "subject_alternative_names.0", "internal.example.com"),
			resource.TestMatchResourceAttr(private, "arn", regexp.MustCompile(":eu-west-1:")),
			attr(imported, "domain_name", "a.example.com"), attr(imported, "tags_all.%", "1"),
			acctest.Check(func() error {
				if sent := simulator.Inputs[sdk.ImportCertificateInput](h.Sim); string(sent[len(sent)-1].CertificateChain) != chain {
					return fmt.Errorf("the chain was sent as %q", sent[len(sent)-1].CertificateChain)
				}
				return nil
			}),
		)},
		compatible,
		moved,
		resource.TestStep{
			Config: second,
			ConfigPlanChecks: plans(map[string]plancheck.ResourceActionType{
				public: plancheck.ResourceActionUpdate, private: plancheck.ResourceActionUpdate, imported: plancheck.ResourceActionUpdate,
				email: plancheck.ResourceActionNoop, "settle_acm_certificate_validation.public": plancheck.ResourceActionNoop,
			}),
			Check: attr(imported, "domain_name", "b.example.com"),
		},
		reimported,
	)
}

func TestAccValuesUnknownAtPlan(t *testing.T) {
	h := acctest.New(t)
	step := func(label string, pair simulator.KeyPair, actions map[string]plancheck.ResourceActionType) resource.TestStep {
		return resource.TestStep{ConfigPlanChecks: plans(actions), Config: fmt.Sprintf(`
			resource "terraform_data" "late" {
			  input = { name = "%s.example.com", body = %q, key = %q, duration = "P1M" }
			}
			locals {
			  late  = terraform_data.late.output
			  names = {
			    element = { domain = "Example.com", more = ["www.example.com", tostring(local.late.name)] }
			    repeat  = { domain = "%[1]s.example.com", more = [tostring(local.late.name)] }
			    list    = { domain = "example.com", more = split(",", local.late.name) }
			    domain  = { domain = local.late.name, more = null }
			  }
			}
			resource "settle_acm_certificate" "names" {
			  for_each                  = local.names
			  domain_name               = each.value.domain
			  subject_alternative_names = each.value.more
			  validation_method         = "DNS"
			}
			resource "settle_acm_certificate" "imported" {
			  certificate_body = local.late.body
			  private_key      = local.late.key
			}
			resource "settle_acm_certificate" "private" {
			  domain_name               = "internal.example.com"
			  certificate_authority_arn = %[4]q
			  early_renewal_duration    = local.late.duration
			}
			output "records" { value = { for k, c in settle_acm_certificate.names : k => c.domain_validation_options } }
			`, label, pair.Certificate, pair.PrivateKey, authority)}
	}
	h.Run(
		step("a", ecPair("a.example.com"), nil),
		step("b", ecPair("b.example.com"), map[string]plancheck.ResourceActionType{
			`settle_acm_certificate.names["element"]`: plancheck.ResourceActionReplace,
			"settle_acm_certificate.imported":         plancheck.ResourceActionUpdate,
		}),
		removeAll,
	)
}

func TestAccExamples(t *testing.T) {
	h := acctest.New(t)
	pair := ecPair(h.Host())
	// Both examples declare the variable, and need one provider block between them.
	validation := h.Example("resources/settle_acm_certificate_validation")
	validation = strings.Replace(strings.Replace(validation, h.Provider(acctest.Provider{}), "", 1), `variable "domain" { type = string }`, "", 1)
	h.Run(resource.TestStep{
		Config: h.Example("resources/settle_acm_certificate") + validation,
		ConfigVariables: config.Variables{
			"domain":          config.StringVariable(h.Host()),
			"certificate_pem": config.StringVariable(pair.Certificate), "private_key_pem": config.StringVariable(pair.PrivateKey),
		},
		PostApplyFunc: after(t, func() error {
			if records := h.Instances("terraform_data.record"); len(records) != 2 || strings.Contains(string(h.ReadState()), "PRIVATE KEY") {
				return fmt.Errorf("want two records and no key in the state:\n%s", h.ReadState())
			}
			return nil
		}),
	}, removeAll)
}

func TestAccImportedCertificate(t *testing.T) {
	h := acctest.Portable(t)
	pair := simulator.SelfSigned(h.Host())
	h.Run(
		resource.TestStep{Config: fmt.Sprintf("resource \"settle_acm_certificate\" \"test\" {\ncertificate_body = %q\nprivate_key = %q\n}",
			pair.Certificate, pair.PrivateKey)},
		resource.TestStep{
			ResourceName: "settle_acm_certificate.test", ImportState: true, ImportStateVerify: true,
			ImportStateVerifyIgnore: []string{"private_key", "certificate_body"},
		},
	)
}

// TestAccKeysStaySecret covers the IAM resource too, since a traced test cannot run beside another.
func TestAccKeysStaySecret(t *testing.T) {
	pair, other := ecPair("example.com"), simulator.SelfSigned("example.com")
	var secrets []string
	for line := range strings.Lines(pair.PrivateKey + other.PrivateKey) {
		if line = strings.TrimSpace(line); len(line) > 40 {
			secrets = append(secrets, line)
		}
	}
	h := acctest.Traced(t, append(secrets, pair.PrivateKey, other.PrivateKey)...)
	resources := func(name, key string) (hcl string) {
		for _, kind := range []string{"acm_certificate", "iam_server_certificate"} {
			for _, argument := range []string{"private_key", "private_key_wo"} {
				hcl += fmt.Sprintf("resource \"settle_%s\" \"%s_%s\" {\ncertificate_body = %q\n%s = <<PEM\n%sPEM\n}\n",
					kind, name, argument, pair.Certificate, argument, key)
			}
		}
		return hcl
	}
	fails := func(hcl, pattern string, before func()) resource.TestStep {
		return h.FailsWithout(resource.TestStep{Config: hcl, PreConfig: before}, pattern, secrets...)
	}
	good := resources("good", pair.PrivateKey)
	h.Run(
		fails(strings.ReplaceAll(good, "private_key = <<", "private_key_wo = \"x\"\nprivate_key = <<"), `only one of private_key`, nil),
		fails(resources("malformed", strings.ReplaceAll(pair.PrivateKey, "-----", ""))+resources("mismatched", other.PrivateKey),
			`not valid or does not match`, nil),
		fails(good, `Value '\[redacted\]`, func() {
			for _, operation := range []string{"ImportCertificate", "UploadServerCertificate"} {
				h.Sim.Inject(simulator.Fault{Operation: operation, Times: 2, Effect: simulator.Refuse(http.StatusBadRequest, "ValidationError",
					fmt.Sprintf("Value '%s' at 'privateKey' failed to satisfy constraint", pair.PrivateKey))})
			}
		}),
		resource.TestStep{Config: good, PreConfig: func() {
			h.Sim.Inject(simulator.Fault{Operation: "ImportCertificate", Times: 1, Effect: simulator.LostReply},
				simulator.Fault{Operation: "UploadServerCertificate", Times: 1, Effect: simulator.Throttled})
		}},
	)
}

// Terraform cannot turn an update into a replacement during an apply.
func TestAccAnotherKindOfKeyThatIsUnknownAtPlan(t *testing.T) {
	h := acctest.New(t)
	hcl := func(pair simulator.KeyPair) string {
		return fmt.Sprintf(`
		resource "terraform_data" "pair" { input = [%q, %q] }
		resource "settle_acm_certificate" "test" {
		  certificate_body = terraform_data.pair.output[0]
		  private_key      = terraform_data.pair.output[1]
		}`, pair.Certificate, pair.PrivateKey)
	}
	rsa := hcl(simulator.SelfSigned("example.com"))
	h.Run(
		resource.TestStep{Config: hcl(ecPair("example.com"))},
		h.Fails(resource.TestStep{Config: rsa}, "inconsistent final plan", func() error { return h.WantCalls(simulator.ACM, "ImportCertificate", 1) }),
		resource.TestStep{Config: rsa, ConfigPlanChecks: plans(map[string]plancheck.ResourceActionType{
			"settle_acm_certificate.test": plancheck.ResourceActionReplace,
		})},
	)
}
