// Package explain says, for each error of a failed apply, what exec would do about it.
package explain

import (
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/explain/applylog"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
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

	// Unsafe says why exec would not try again though the rule would wait, or is "".
	Unsafe string

	// Note says when the verdict holds, or what the Suggestion is for.
	Note string

	// Suggestion is a retry block that would change the outcome, or "".
	Suggestion string
}

// Retry reports whether Settle would wait and try again.
func (f Finding) Retry() bool {
	return f.Rule.Name != "" && !f.Rule.Final && !f.Hopeless && f.Unsafe == ""
}

// Explainer judges errors by one set of rules. It is not safe for concurrent use.
type Explainer struct {
	judge    *diagnose.Judge
	starters starters
}

// New returns an explainer for the rules in settings.
func New(settings ruleconfig.Settings) (*Explainer, error) {
	judge, err := settings.Judge()
	return &Explainer{judge: judge, starters: starters{taken: settings.Rules}}, err
}

// Findings yields a finding for each error in a log, and then any failure to read it.
func (x *Explainer) Findings(log io.Reader) iter.Seq2[Finding, error] {
	return func(yield func(Finding, error) bool) {
		runs := runs{}
		for e, err := range applylog.Errors(log, runs.add) {
			if err != nil {
				yield(Finding{}, err)
				return
			}
			f, isError := x.explain(e, runs.ledgerOf(e.Unit, e.Run))
			if !isError || e.Unmarked && f.Code == "" && f.Rule.Name == "" {
				continue
			}
			if !yield(f, nil) {
				return
			}
		}
	}
}

func (x *Explainer) explain(e applylog.Error, changes *ledger.Ledger) (_ Finding, isError bool) {
	text, said := cutNote(e.Text)
	try := diagnose.Try{Errors: []string{text}, FromLog: true, Phase: e.Phase, Ledger: changes}
	try.Type, try.DataSource = typeOf(e.Address)
	if try.Dialect = diagnose.ForError(try.Type, text); !try.Dialect.IsError(text) {
		return Finding{}, false
	}
	verdict, afterCreate := x.verdict(&try)
	failure, rule := verdict.Failure, verdict.Rule
	f := Finding{
		Line: e.Line, Address: redact.Text(e.Address), Text: excerpt(text), Rule: rule,
		Service: failure.Service, Operation: failure.Operation, Code: redact.Text(failure.Code), Status: failure.Status,
	}

	switch off := verdict.Dormant; {
	case diagnose.Vanished(text):
		f.Rule, f.Note = retry.Rule{}, "The provider reported success and returned no object, so exec sees no error to retry. "+
			"The object may exist: look for it before you apply again, which can make a second one."
	case off.Name != "":
		f.Note = fmt.Sprintf("Rule %q would wait on it, but is switched off. %s If that is the case here:", off.Name, off.Reason)
		f.Suggestion = ruleconfig.Enable(off.Name)
	case rule.Final:
	case rule.Name == "":
		f.Note, f.Suggestion = x.starters.suggest(try, failure, e.Spent)
	case strings.Contains(said, "ran out"):
		f.Note = "Settle did wait, and the budget ran out. If the cause is only slow, lengthen it:"
		f.Suggestion = lengthened(rule, e.Spent)
	case said != "":
		f.Note = "Settle saw this error, and said: " + excerpt(said)
		if f.Hopeless = strings.Contains(said, "waiting cannot help"); !f.Hopeless && !cutShort.MatchString(said) {
			f.Unsafe = "it stopped on this error before"
		}
	case verdict.Action == diagnose.Stop:
		if f.Unsafe = verdict.Why; verdict.Stop == diagnose.StopUnknownStep {
			f.Note, f.Suggestion = x.starters.suggest(try, failure, e.Spent)
		}
	case verdict.Because != nil:
		f.Note = redact.Text(verdict.Because.String()) + "."
	case afterCreate:
		f.Note = "This holds only just after a create. On a refresh, Settle does not wait on this error."
	case verdict.Action == diagnose.Reread:
		f.Note = "exec reads the object again, and counts the change as made only if a new plan is empty."
	case e.Spent > rule.Budget && !verdict.IsOutage():
		f.Note = fmt.Sprintf("The change had run for %s. If the provider spent that on this error, the budget is used up. Lengthen it:", e.Spent)
		f.Suggestion = lengthened(rule, e.Spent)
	case verdict.Vouched:
		f.Note = "That nothing was made rests on your rule: there is no record of this provider's calls."
	case try.Phase == retry.Update && try.Dialect.Logs:
		f.Note = "If an earlier call of the update had taken effect, exec goes on only for a reviewed resource type."
	}
	return f, true
}

// verdict fills in the phase if the log has not given it. It also reports whether
// the verdict holds only if a read was the last step of a create.
func (x *Explainer) verdict(try *diagnose.Try) (_ diagnose.Verdict, afterCreate bool) {
	if try.DataSource {
		try.Phase = retry.Read
	}
	// A replacement creates and deletes under one address, and a log may show only one of the two.
	worded := try.Dialect.PhasesOf(try.Errors[0])
	if try.Phase != 0 && (try.Phase != retry.Create || worded != retry.Delete || try.Dialect != diagnose.AWS) {
		return x.judge.Verdict(*try), false
	}
	try.Phase = worded
	verdict := x.judge.Verdict(*try)
	if verdict.Rule.Name != "" || try.Phase != retry.Read {
		return verdict, false
	}
	try.Phase = retry.Create
	return x.judge.Verdict(*try), true
}

func lengthened(rule retry.Rule, spent time.Duration) string {
	rule.Budget = max(rule.Budget, spent.Round(time.Minute))
	return ruleconfig.Lengthen(rule)
}

// cutShort finds the ends of a wait that say nothing about the error itself.
var cutShort = regexp.MustCompile(`interrupted|timeout passed|limit on tries|leaves no room`)

// cutNote separates an error from what Settle said about its wait, whose
// words would otherwise be matched as if they were the service's.
func cutNote(text string) (before, note string) {
	// The first wording is the engine's, and the second is exec's.
	at := max(strings.LastIndex(text, "Stopped after "), strings.LastIndex(text, "Settle stopped after "))
	start := strings.LastIndex(text[:max(at, 0)], "\n\n")
	if start < 0 || !strings.Contains(text[at:], " attempt") {
		return text, ""
	}
	note, _, _ = strings.Cut(text[start+len("\n\n"):], "\n")
	return text[:start], note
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
