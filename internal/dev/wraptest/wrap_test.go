package wraptest_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-mux/tf5muxserver"
	"github.com/hashicorp/terraform-plugin-testing/helper/resource"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/settletest"
)

var teamBusy = retry.Rule{Name: "team-busy", Message: "team is busy", Budget: time.Minute}

// useCLI also suits OpenTofu, which rejects one of the test library's default namespaces.
func useCLI(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the CLI")
	}
	t.Setenv("TF_CLI_CONFIG_FILE", os.DevNull)
	t.Setenv("CHECKPOINT_DISABLE", "1")
	cli, err := tfcli.Find(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	tofu, err := cli.OpenTofu(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TF_ACC_TERRAFORM_PATH", cli.Path)
	if tofu {
		t.Setenv("TF_ACC_PROVIDER_HOST", "registry.opentofu.org")
		t.Setenv("TF_ACC_PROVIDER_NAMESPACE", "hashicorp")
	}
}

func TestProviders(t *testing.T) {
	useCLI(t)
	t.Run("framework", testFramework)
	t.Run("SDKv2", testSDKv2)
	t.Run("muxed", testMuxed)
}

func testFramework(t *testing.T) {
	t.Parallel()
	backend := newAPI()
	factories := map[string]func() (tfprotov6.ProviderServer, error){"example": providerserver.NewProtocol6WithError(frameworkProvider{backend})}
	steps := []resource.TestStep{{Config: `resource "example_member" "a" { name = "ann" }`}}
	destroyed := backend.ended(map[string]int{"create ann": 2, "delete ann": 2})

	resource.UnitTest(t, resource.TestCase{
		ProtoV6ProviderFactories: settletest.ProtoV6(t, factories, teamBusy),
		Steps:                    steps,
		CheckDestroy:             destroyed,
	})
}

// The data source has no rule of the test's own: it waits because the test has just made its object.
func testSDKv2(t *testing.T) {
	t.Parallel()
	backend := newAPI()
	factories := map[string]func() (tfprotov5.ProviderServer, error){
		"example": func() (tfprotov5.ProviderServer, error) { return sdkProvider(backend).GRPCProvider(), nil },
	}
	resource.UnitTest(t, resource.TestCase{
		ProtoV5ProviderFactories: settletest.ProtoV5(t, factories, teamBusy),
		Steps: []resource.TestStep{{
			Config: `
				resource "example_team" "a" { name = "blue-team" }
				data "example_team" "a" { name = example_team.a.id }`,
			Check: resource.TestCheckResourceAttr("data.example_team.a", "id", "blue-team"),
		}},
		CheckDestroy: backend.ended(map[string]int{"create blue-team": 2, "delete blue-team": 2}),
	})
}

func testMuxed(t *testing.T) {
	t.Parallel()
	backend := newAPI()
	factories := map[string]func() (tfprotov5.ProviderServer, error){"example": func() (tfprotov5.ProviderServer, error) {
		return tf5muxserver.NewMuxServer(t.Context(), sdkProvider(backend).GRPCProvider, providerserver.NewProtocol5(frameworkProvider{backend}))
	}}
	const both = `
		resource "example_team" "a" { name = "blue-team" }
		resource "example_member" "a" { name = "ann" }
	`
	resource.UnitTest(t, resource.TestCase{
		ProtoV5ProviderFactories: settletest.ProtoV5(t, factories, teamBusy),
		Steps: []resource.TestStep{
			{Config: both},
			{Config: both + `resource "example_team" "b" { name = "half" }`, ExpectError: regexp.MustCompile(`(?s)the team is busy.*Settle stopped after attempt 1`)},
		},
		CheckDestroy: backend.ended(map[string]int{"create blue-team": 2, "create ann": 2, "create half": 1, "delete half": 2}),
	})
}

func TestTheGuideQuotesWorkingCode(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(string(text)), " ")
	}
	code := read("wrap_test.go")
	blocks := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(read("../../../docs/guides/acceptance-tests.md"), -1)
	if len(blocks) == 0 {
		t.Fatal("the guide has no Go blocks")
	}
	for _, block := range blocks {
		if !strings.Contains(code, block[1]) {
			t.Errorf("no test has this block:\n%s", block[1])
		}
	}
}
