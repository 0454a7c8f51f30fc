// Package explain says, for each error of a failed apply, whether waiting
// would have helped.
package explain

import (
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/explain/applylog"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// Finding is the verdict on one error. None of its text holds a secret that
// could be recognised.
type Finding struct {
	Line    int
	Address string
	Text    string

	Service, Operation, Code string
	Status                   int

	// Rule is the rule that matches. It is zero if none does.
	Rule retry.Rule

	// Hopeless is set if the rule would wait, but Settle found that it cannot help.
	Hopeless bool

	// Note says when the verdict holds, or what the Suggestion is for.
	Note string

	// Suggestion is a retry block that would change the outcome, or "".
	Suggestion string
}

// Retry reports whether waiting would help.
func (f Finding) Retry() bool { return f.Rule.Name != "" && !f.Rule.Final && !f.Hopeless }

// Explainer judges errors by one set of rules. It is not safe for concurrent use.
type Explainer struct {
	rules    []retry.Rule
	engine   *retry.Engine
	dormant  *retry.Engine // has only the rules that are switched off
	starters starters
}

// New returns an explainer for the rules in settings.
func New(settings ruleconfig.Settings) (*Explainer, error) {
	engine, err := settings.Engine(retry.Options{})
	if err != nil {
		return nil, err
	}
	off := slices.DeleteFunc(slices.Clone(settings.Rules), func(rule retry.Rule) bool { return !rule.Disabled || rule.Final })
	for i := range off {
		off[i].Disabled = false
	}
	dormant, err := retry.New(off, retry.Options{})
	if err != nil {
		return nil, err
	}
	return &Explainer{rules: settings.Rules, engine: engine, dormant: dormant, starters: starters{taken: settings.Rules}}, nil
}

// Findings yields a finding for each error in a log, and then any failure to read it.
func (x *Explainer) Findings(log io.Reader) iter.Seq2[Finding, error] {
	return func(yield func(Finding, error) bool) {
		for e, err := range applylog.Errors(log, nil) {
			if err != nil {
				yield(Finding{}, err)
				return
			}
			f := x.judge(e)
			if e.Unmarked && f.Code == "" && f.Rule.Name == "" {
				continue
			}
			if !yield(f, nil) {
				return
			}
		}
	}
}

func (x *Explainer) judge(e applylog.Error) Finding {
	text, account := cutAccount(e.Text)
	resource, isData := resourceOf(e.Address)
	failure := describe(text, resource)
	when := occasionOf(text, failure.Operation, isData)
	f := Finding{
		Line: e.Line, Address: redact.Text(e.Address), Text: excerpt(text),
		Service: failure.Service, Operation: failure.Operation, Code: redact.Text(failure.Code), Status: failure.Status,
	}

	rule, afterCreate := when.classify(x.engine, failure)
	f.Rule = rule
	var off retry.Rule
	if !f.Retry() {
		off = x.dormantRule(failure, when, rule)
	}
	switch {
	case off.Name != "":
		f.Note = fmt.Sprintf("Rule %q would wait on it, but is switched off. %s If that is the case here:", off.Name, off.Reason)
		f.Suggestion = ruleconfig.Enable(off.Name)
	case rule.Name == "":
		if f.Suggestion = x.starters.block(text, failure, when.phases); f.Suggestion != "" {
			f.Note = "If the same apply succeeds when it is run again, start from this rule:"
		}
	case rule.Final:
	case strings.Contains(account, "ran out"):
		f.Note = "Settle did wait, and the budget ran out. If the cause is only slow, lengthen it:"
		f.Suggestion = ruleconfig.Lengthen(rule)
	case account != "":
		f.Hopeless = strings.Contains(account, "waiting cannot help")
		f.Note = "Settle saw this error, and said: " + excerpt(account)
	case afterCreate:
		f.Note = "This holds only just after a create. On a refresh, Settle does not wait on this error."
	case rule.AfterWrite:
		f.Note = "This holds only just after a create or another change to the same resource."
	case failure.Outcome == retry.Unknown && rule.Family != retry.FamilyThrottling && when.phases&(retry.Create|retry.Update) != 0:
		f.Note = "The call may have taken effect, so Settle sends it again only where that is safe. Check whether the object exists."
	}
	return f
}

// dormantRule returns a rule that would wait on the failure if it were switched
// on, or a zero one. It must come before the final rule that matched, if any did.
func (x *Explainer) dormantRule(failure retry.Failure, when occasion, final retry.Rule) retry.Rule {
	off, _ := when.classify(x.dormant, failure)
	if off.Name == "" {
		return off
	}
	first := slices.IndexFunc(x.rules, func(rule retry.Rule) bool { return rule.Name == off.Name || rule.Name == final.Name })
	if x.rules[first].Name != off.Name {
		return retry.Rule{}
	}
	return off
}

// cutAccount separates an error from what Settle said about its wait, whose
// words would otherwise be matched as if they were the service's.
func cutAccount(text string) (before, account string) {
	// The first wording is the engine's, and the second is exec's.
	at := max(strings.LastIndex(text, "Stopped after "), strings.LastIndex(text, "Settle stopped after "))
	start := strings.LastIndex(text[:max(at, 0)], "\n\n")
	if start < 0 || !strings.Contains(text[at:], " attempt") {
		return text, ""
	}
	account, _, _ = strings.Cut(text[start+len("\n\n"):], "\n")
	return text[:start], account
}

// describe gives the parser the resource too, as its type names the service
// where the old SDK's wording does not.
func describe(text, resource string) retry.Failure {
	if resource == "" {
		return awsretry.Parse(text)
	}
	return awsretry.Parse(text + "\n\nwith " + resource + ",")
}

// excerpt returns what is shown of a text: one line, of which both ends are kept.
func excerpt(text string) string {
	const end = 500
	text = strings.ReplaceAll(redact.Text(text), "\n\n", " ")
	if len(text) <= 2*end {
		return text
	}
	return strings.ToValidUTF8(text[:end]+" ... "+text[len(text)-end:], "")
}
