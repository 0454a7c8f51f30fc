package release_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/tfcli"
	"github.com/terraformprovidersettle/terraform-provider-settle/provider"
)

// TestHCLInTheManual parses every block, and has the CLI validate the part of it
// that is this provider's. A fragment is validated too: what it refers to and does
// not declare becomes an unknown value.
func TestHCLInTheManual(t *testing.T) {
	configs := map[string]string{}
	for _, page := range pages(t) {
		for i, m := range fence.FindAllStringSubmatch(read(t, page), -1) {
			if m[1] != "hcl" && m[1] != "terraform" {
				continue
			}
			name := fmt.Sprintf("%s#%d", filepath.Base(page), i+1)
			file, diags := hclsyntax.ParseConfig([]byte(m[2]), name, hcl.InitialPos)
			if diags.HasErrors() {
				t.Error(diags)
			} else if config := ourPart(file); config != "" {
				configs[name] = config
			}
		}
	}
	if len(configs) == 0 {
		t.Fatal("the manual holds no configuration")
	}
	if testing.Short() {
		return
	}

	cli, err := tfcli.Find(t.Context())
	check(t, err)
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "TF_") })
	env = append(env, "TF_CLI_CONFIG_FILE="+os.DevNull, "CHECKPOINT_DISABLE=1", "TF_REATTACH_PROVIDERS="+serve(t))
	for name, config := range configs {
		t.Run(name, func(t *testing.T) {
			cmd := exec.CommandContext(t.Context(), cli.Path, "validate", "-no-color")
			cmd.Dir, cmd.Env = t.TempDir(), env
			check(t, os.WriteFile(filepath.Join(cmd.Dir, "main.tf"), []byte(preamble+config), 0o600))
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

const preamble = `
terraform {
  required_providers {
    settle = { source = "terraformprovidersettle/settle" }
  }
}
variable "elsewhere" {}
`

// reference matches the roots of references that need a declaration.
var reference = regexp.MustCompile(`^(var|local|data|ephemeral|module|terraform_data|(aws|settle|tls)_\w+)$`)

// ourPart returns a file's settle resources and provider blocks, cut loose from all else.
func ourPart(file *hcl.File) string {
	var blocks []*hclsyntax.Block
	declared := map[string]bool{}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		address := strings.Join(block.Labels, ".")
		if block.Type == "retry" || (block.Type == "resource" || block.Type == "provider") && strings.HasPrefix(address, "settle") {
			blocks, declared[address] = append(blocks, block), true
		}
	}

	var config strings.Builder
	for _, block := range blocks {
		text, start := string(block.Range().SliceBytes(file.Bytes)), block.Range().Start.Byte
		for _, at := range slices.Backward(undeclared(block, declared)) {
			text = text[:at.Start.Byte-start] + "var.elsewhere" + text[at.End.Byte-start:]
		}
		if block.Type == "retry" {
			text = "provider \"settle\" {\n" + text + "\n}"
		}
		config.WriteString(text + "\n")
	}
	// The CLI does not validate the block of a provider that nothing uses.
	if config.Len() > 0 {
		config.WriteString(`resource "settle_acm_certificate_validation" "user_of_the_provider" { certificate_arn = var.elsewhere }` + "\n")
	}
	return config.String()
}

// undeclared returns the places, in order, where a block refers to something that is not declared.
func undeclared(block *hclsyntax.Block, declared map[string]bool) []hcl.Range {
	var places []hcl.Range
	_ = hclsyntax.VisitAll(block, func(node hclsyntax.Node) hcl.Diagnostics {
		if e, ok := node.(*hclsyntax.ScopeTraversalExpr); ok && len(e.Traversal) > 1 && reference.MatchString(e.Traversal.RootName()) {
			if name, _ := e.Traversal[1].(hcl.TraverseAttr); !declared[e.Traversal.RootName()+"."+name.Name] {
				places = append(places, e.Range())
			}
		}
		return nil
	})
	slices.SortFunc(places, func(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte })
	return places
}

// serve runs the provider in this process, and returns how either CLI can reach it.
func serve(t *testing.T) string {
	t.Helper()
	ready, stopped := make(chan *plugin.ReattachConfig, 1), make(chan struct{})
	failed := make(chan error, 1)
	go func() {
		failed <- tf6server.Serve("registry.terraform.io/terraformprovidersettle/settle", providerserver.NewProtocol6(provider.New("test")()),
			tf6server.WithDebug(t.Context(), ready, stopped), tf6server.WithGoPluginLogger(hclog.NewNullLogger()), tf6server.WithLoggingSink(t))
	}()
	var config *plugin.ReattachConfig
	select {
	case config = <-ready:
		t.Cleanup(func() { <-stopped })
	case err := <-failed:
		t.Fatalf("serving the provider: %v", err)
	}

	entry := map[string]any{
		"Protocol": "grpc", "ProtocolVersion": 6, "Pid": config.Pid, "Test": true,
		"Addr": map[string]string{"Network": config.Addr.Network(), "String": config.Addr.String()},
	}
	encoded, err := json.Marshal(map[string]any{"terraformprovidersettle/settle": entry})
	check(t, err)
	return string(encoded)
}
