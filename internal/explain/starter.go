package explain

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

const (
	starterBudget = 2 * time.Minute

	// starterWords is how much of a message a starter rule quotes.
	starterWords = 24

	// maxStarters bounds the blocks that are remembered.
	maxStarters = 1000
)

// starters writes rule blocks for errors that have no rule. Like errors get the
// same block and others get distinct names, so that the blocks can be merged.
type starters struct {
	taken  []retry.Rule
	blocks map[starterKey]starter
	names  map[string]bool
}

type starterKey struct {
	resourceType, service, operation, code, message string
	status                                          int
	phase                                           retry.Phase
	budget                                          time.Duration
}

// starter is a note, and a retry block or "".
type starter struct{ note, block string }

// suggest returns a retry block whose rule makes exec try again. If no rule can,
// it says why, or nothing if the failure has nothing to tell it from others.
func (s *starters) suggest(try diagnose.Try, f retry.Failure, spent time.Duration) (note, block string) {
	// The provider's own waiting counts towards a budget.
	budget := starterBudget + spent.Round(time.Minute)
	key := starterKey{try.Type, f.Service, f.Operation, f.Code, patternFor(try.Errors[0], f.Message), f.Status, try.Phase, budget}
	if known, ok := s.blocks[key]; ok {
		return known.note, known.block
	}
	if s.blocks == nil || len(s.blocks) == maxStarters {
		s.blocks, s.names = map[starterKey]starter{}, map[string]bool{}
	}

	rule := retry.Rule{Name: s.name(f), Message: key.message, Phases: try.Phase, Budget: budget}
	if try.Phase == retry.Create || try.Phase == retry.Update {
		rule.Phases = retry.Create | retry.Update
	}
	rule.Services, rule.Operations = listOf(f.Service), listOf(f.Operation)
	if redact.Text(f.Code) == f.Code {
		rule.Codes = listOf(f.Code)
	}
	if f.Code == "" && f.Status != 0 {
		rule.Statuses = []int{f.Status}
	}
	verdict := under(rule, try)
	if !verdict.Curable() {
		rule.Message = ""
		verdict = under(rule, try)
	}
	switch {
	case verdict.Action != diagnose.Stop:
		rule.AfterWrite = verdict.Action == diagnose.Reread
		note, block = "If the same apply succeeds when it is run again, start from this rule:", ruleconfig.Render(rule)
		if try.Dialect == diagnose.Generic {
			note = "If the same apply succeeds when it is run again, give exec this provider with --provider, and start from this rule:"
		}
	case verdict.Curable():
		note = "No rule would make exec try again: " + verdict.Why + "."
	}
	// The key's strings are parts of the error's text, which must not be kept alive.
	key.resourceType, key.service, key.operation, key.code = strings.Clone(key.resourceType), strings.Clone(key.service), strings.Clone(key.operation), strings.Clone(key.code)
	s.blocks[key], s.names[rule.Name] = starter{note, block}, true
	return note, block
}

// under returns the verdict on a try if this were the only rule.
func under(rule retry.Rule, try diagnose.Try) diagnose.Verdict {
	judge, err := diagnose.New([]retry.Rule{rule}, nil)
	if err != nil || rule.Validate() != nil {
		return diagnose.Verdict{}
	}
	return judge.Verdict(try)
}

func listOf(entry string) []string {
	if entry == "" {
		return nil
	}
	return []string{entry}
}

func (s *starters) name(f retry.Failure) string {
	var words []string
	for _, part := range [...]string{f.Service, cmp.Or(f.Operation, redact.Text(f.Code), "rule")} {
		words = append(words, strings.FieldsFunc(kebab(part), func(r rune) bool { return class(r) == 0 })...)
	}
	base := strings.Join(slices.Insert(words, 0, "my"), "-")
	name := base
	for n := 2; s.names[name] || slices.ContainsFunc(s.taken, func(rule retry.Rule) bool { return rule.Name == name }); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

func kebab(camel string) string {
	var out strings.Builder
	previous := rune(0)
	for _, r := range camel {
		if class(r) == 'A' && class(previous) == 'a' {
			out.WriteByte('-')
		}
		out.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return out.String()
}

// patternFor returns a regular expression for the message that was found in text.
func patternFor(text, message string) string {
	summary, detail, ok := strings.Cut(text, "\n\n")
	if !ok || !strings.HasPrefix(message, summary+" ") {
		return generalise(message)
	}
	// The message is a whole diagnostic, whose summary and detail may be joined in any way.
	parts := []string{generalise(summary), generalise(detail)}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".*")
}

// generalise returns a regular expression for the start of a message, with
// wildcards for the parts that would differ next time.
func generalise(message string) string {
	message, _, _ = strings.Cut(message, "\n")
	var parts []string
	var closing rune // the quote that the current name ends with
	literals := 0
	for word := range strings.FieldsSeq(redact.Text(message)) {
		bare := strings.TrimRight(word, ".,:;)]")
		if closing == 0 && bare != "" {
			if closing = closingQuote([]rune(bare)[0]); closing != 0 {
				bare = string([]rune(bare)[1:])
			}
		}
		if closing == 0 && !particular(word) {
			parts = append(parts, regexp.QuoteMeta(word))
			if literals++; literals == starterWords {
				break
			}
			continue
		}
		if strings.ContainsRune(bare, closing) {
			closing = 0
		}
		if len(parts) > 0 && parts[len(parts)-1] != ".*" {
			parts = append(parts, ".*")
		}
	}
	return strings.TrimSuffix(strings.TrimSuffix(strings.Join(parts, " "), " .*"), `\.`)
}

func closingQuote(opening rune) rune {
	switch opening {
	case '"', '\'', '`':
		return opening
	case '“':
		return '”'
	case '‘':
		return '’'
	}
	return 0
}

// particular reports whether a word is an id, a name or a number. Short words
// with one digit are products, such as S3 and EC2.
func particular(word string) bool {
	if len(word) > 60 || strings.Contains(word, redact.Mark) || word[0] == '(' && strings.HasSuffix(strings.TrimRight(word, ".,:;"), ")") {
		return true
	}
	word = strings.TrimFunc(word, unicode.IsPunct)
	digits := 0
	for _, r := range word {
		if class(r) == '0' {
			digits++
		}
	}
	return strings.ContainsAny(word, "/@_-") || strings.HasPrefix(word, "arn:") ||
		digits > 1 || digits == 1 && (len(word) > 5 || class(rune(word[0])) == '0')
}

// class returns 'a', 'A' or '0' for an ASCII letter or digit, and else 0.
func class(r rune) rune {
	switch {
	case 'a' <= r && r <= 'z':
		return 'a'
	case 'A' <= r && r <= 'Z':
		return 'A'
	case '0' <= r && r <= '9':
		return '0'
	}
	return 0
}
