package acctest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclwrite"
)

// Example returns the .tf files of a directory under examples/, such as
// "resources/settle_elb", as a step's Config. Give values to its variables in
// the step's ConfigVariables.
//
// Its terraform blocks are dropped. Its provider blocks are pointed at the
// test's AWS, and keep their alias, region and tag settings.
func (h *Harness) Example(dir string) string {
	h.t.Helper()
	paths, err := filepath.Glob(filepath.Join(h.moduleRoot(), "examples", dir, "*.tf"))
	if err != nil || len(paths) == 0 {
		h.t.Fatalf("examples/%s holds no .tf file: %v", dir, err)
	}

	var config strings.Builder
	hasDefault := false
	for _, path := range paths {
		source, err := os.ReadFile(path)
		h.must(err)
		file, diags := hclwrite.ParseConfig(source, path, hcl.InitialPos)
		if diags.HasErrors() {
			h.t.Fatal(diags)
		}
		for _, block := range file.Body().Blocks() {
			switch {
			case block.Type() == "terraform":
			case block.Type() == "provider" && slices.Equal(block.Labels(), []string{"settle"}):
				hasDefault = hasDefault || block.Body().GetAttribute("alias") == nil
				config.WriteString(h.redirected(block.Body()))
			default:
				config.Write(block.BuildTokens(nil).Bytes())
				config.WriteString("\n")
			}
		}
	}
	if !hasDefault {
		config.WriteString(h.Provider(Provider{}))
	}
	return config.String()
}

func (h *Harness) redirected(example *hclwrite.Body) string {
	var p Provider
	for _, block := range example.Blocks() {
		if strings.HasSuffix(block.Type(), "_tags") {
			p.Extra += string(block.BuildTokens(nil).Bytes())
		}
	}
	file, diags := hclwrite.ParseConfig([]byte(h.Provider(p)), "provider", hcl.InitialPos)
	if diags.HasErrors() {
		h.t.Fatal(diags)
	}
	for _, name := range []string{"alias", "region"} {
		if attribute := example.GetAttribute(name); attribute != nil {
			file.Body().Blocks()[0].Body().SetAttributeRaw(name, attribute.Expr().BuildTokens(nil))
		}
	}
	return string(file.Bytes())
}

func (h *Harness) moduleRoot() string {
	dir, err := os.Getwd()
	h.must(err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	h.t.Fatal("the test does not run inside the module")
	return ""
}
