package ruleconfig

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hcldec"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileSize = 1 << 20

// Load reads a rules file, which holds one retry block or just its contents.
// An empty name gives the defaults. The error has a line for each mistake,
// which starts with its position.
func Load(name string) (Settings, error) {
	if name == "" {
		return Default(), nil
	}
	file, err := os.Open(name)
	if err != nil {
		return Settings{}, fmt.Errorf("reading rules: %w", err)
	}
	defer func() { _ = file.Close() }()
	return Parse(name, file)
}

// Parse is [Load] for text from elsewhere. The name is used in errors.
func Parse(name string, text io.Reader) (Settings, error) {
	source, err := io.ReadAll(io.LimitReader(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if err != nil {
		return Settings{}, fmt.Errorf("reading rules: %w", err)
	}
	if len(source) > maxFileSize {
		return Settings{}, fmt.Errorf("%s is over 1 MB, which is too large for a rules file", name)
	}
	source = bytes.ReplaceAll(bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))

	body, problems := blockBody(name, source)
	if problems.HasErrors() {
		return Settings{}, fileError(problems)
	}
	block := Block()
	decoded, problems := hcldec.Decode(body, specOf(block.Attributes, block.Blocks), nil)
	if problems.HasErrors() {
		return Settings{}, fileError(problems)
	}
	ctx := context.Background()
	value, err := frameworkValue(ctx, decoded, block.Type())
	if err != nil {
		return Settings{}, fmt.Errorf("%s: %w", name, err)
	}
	settings, diags := Decode(ctx, value)
	for _, d := range diags {
		problems = append(problems, &hcl.Diagnostic{Summary: d.Summary(), Detail: d.Detail(), Subject: locate(body, d).Ptr()})
	}
	return settings, fileError(problems)
}

// blockBody returns the inside of the file's retry block, or the whole file if it has none.
func blockBody(name string, source []byte) (*hclsyntax.Body, hcl.Diagnostics) {
	if problems := checkDepth(name, source); problems != nil {
		return nil, problems
	}
	file, problems := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	body, ok := file.Body.(*hclsyntax.Body)
	if !ok || problems.HasErrors() {
		return nil, problems
	}
	blocks := blocksOf(body, blockName)
	if len(blocks) == 0 {
		return body, nil
	}
	_, problems = body.Content(&hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: blockName}}})
	for _, extra := range blocks[1:] {
		problems = append(problems, &hcl.Diagnostic{
			Severity: hcl.DiagError, Subject: &extra.TypeRange,
			Summary: "Duplicate retry block", Detail: "A file has one retry block. Move the contents of this one into the first.",
		})
	}
	return blocks[0].Body, problems
}

func blocksOf(body *hclsyntax.Body, kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(body.Blocks), func(b *hclsyntax.Block) bool { return b.Type != kind })
}

// locate follows a diagnostic's path as far as the file goes.
func locate(body *hclsyntax.Body, d diag.Diagnostic) hcl.Range {
	at := body.Range()
	located, ok := d.(diag.DiagnosticWithPath)
	if !ok {
		return at
	}
	var (
		blocks []*hclsyntax.Block
		items  []hcl.Expression
	)
	for _, step := range located.Path().Steps()[1:] {
		switch step := step.(type) {
		case path.PathStepAttributeName:
			blocks, items = blocksOf(body, string(step)), nil
			if attribute := body.Attributes[string(step)]; attribute != nil {
				at = attribute.Expr.Range()
				items, _ = hcl.ExprList(attribute.Expr)
			}
		case path.PathStepElementKeyInt:
			if int(step) < len(blocks) {
				body, at = blocks[step].Body, blocks[step].TypeRange
			} else if int(step) < len(items) {
				at = items[step].Range()
			}
		}
	}
	return at
}

// fileError lists problems in the order of the file. It returns nil for none.
func fileError(problems hcl.Diagnostics) error {
	position := func(p *hcl.Diagnostic) hcl.Range {
		if p.Subject == nil {
			return hcl.Range{}
		}
		return *p.Subject
	}
	slices.SortStableFunc(problems, func(a, b *hcl.Diagnostic) int { return position(a).Start.Byte - position(b).Start.Byte })
	errs := make([]error, len(problems))
	for i, p := range problems {
		at := position(p)
		errs[i] = fmt.Errorf("%s:%d:%d: %s: %s", at.Filename, at.Start.Line, at.Start.Column, p.Summary, p.Detail)
	}
	return errors.Join(errs...)
}
