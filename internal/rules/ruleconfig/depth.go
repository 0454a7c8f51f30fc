package ruleconfig

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const maxDepth = 100

// checkDepth refuses source that would overflow the stack of HCL's parser,
// which recurses for each bracket and for each operator in a chain.
func checkDepth(name string, source []byte) hcl.Diagnostics {
	tokens, _ := hclsyntax.LexConfig(source, name, hcl.InitialPos) // the parser reports its errors
	type level struct{ start, depth int }
	var (
		here  level
		outer []level
	)
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateControl:
			here.depth++ // these also form chains, as in a[*][*] or with %{if}
			outer, here = append(outer, here), level{here.depth, here.depth}
		case hclsyntax.TokenOBrace, hclsyntax.TokenTemplateInterp, hclsyntax.TokenOQuote, hclsyntax.TokenOHeredoc:
			outer, here = append(outer, here), level{here.depth + 1, here.depth + 1}
		case hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenCBrace,
			hclsyntax.TokenTemplateSeqEnd, hclsyntax.TokenCQuote, hclsyntax.TokenCHeredoc:
			if last := len(outer) - 1; last >= 0 {
				outer, here = outer[:last], outer[last]
			}
		case hclsyntax.TokenComma, hclsyntax.TokenEqual:
			here.depth = here.start
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenPlus, hclsyntax.TokenStar, hclsyntax.TokenSlash, hclsyntax.TokenPercent,
			hclsyntax.TokenQuestion, hclsyntax.TokenAnd, hclsyntax.TokenOr, hclsyntax.TokenEqualOp, hclsyntax.TokenNotEqual,
			hclsyntax.TokenLessThan, hclsyntax.TokenLessThanEq, hclsyntax.TokenGreaterThan, hclsyntax.TokenGreaterThanEq:
			here.depth++
		}
		if here.depth > maxDepth {
			return hcl.Diagnostics{{
				Severity: hcl.DiagError, Subject: &token.Range, Summary: "Nested too deeply",
				Detail: fmt.Sprintf("Blocks, brackets and operators may be nested up to %d deep in a rules file.", maxDepth),
			}}
		}
	}
	return nil
}
