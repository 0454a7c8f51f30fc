package diagnose

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry/awsretry"
)

// Generic is the dialect of a provider of which nothing is known.
var Generic = &Dialect{
	telltale: func(text string) bool { return otherCloud().MatchString(text) },
	rules:    retry.TransportRules, split: splitCalls, parse: parseGeneric, decide: decideByText,
}

var (
	otherCloud = lazy(`googleapi: |rpc error: code = |StatusCode=\d|unexpected status \d{3}|RESPONSE \d{3}|/subscriptions/|Resource Group`)

	// These cover the SDKs of other clouds: "Error 429:", "StatusCode=409", "unexpected status 503".
	statusIn = lazy(`(?i)(?:^|[\s(])(?:status[ _]?code|status|http(?:/[\d.]+)?|error|response(?: code)?)[:= ]+['"]?([45]\d\d)(?:$|[^\w-])`)
	codeIn   = lazy(`\bCode="([\w.]+)"|with (?:OData )?error: ([\w.]+):|ERROR CODE: ([\w.]+)|rpc error: code = (\w+)`)
)

func parseGeneric(text, _ string) retry.Failure {
	f := awsretry.Parse(text) // it also reads "Code: message", and Go's network errors
	if strings.Contains(text, "operation error ") && f.Operation != "" {
		return f
	}
	f = retry.Failure{Code: f.Code, Status: f.Status, Outcome: f.Outcome, Message: strings.Join(strings.Fields(text), " ")}
	if m := codeIn().FindStringSubmatch(text); m != nil {
		f.Code = cmp.Or(m[1:]...)
	}
	if m := statusIn().FindStringSubmatch(text); m != nil && f.Status == 0 {
		f.Status, _ = strconv.Atoi(m[1])
	}
	return f
}

// splitCalls splits a diagnostic that lists several failed calls, so that one of
// them cannot hide behind another. Each keeps the words that led up to the list.
func splitCalls(diagnostics []string) []string {
	var texts []string
	for _, text := range diagnostics {
		var calls []string
		lead := ""
		for line := range strings.Lines(text) {
			switch {
			case strings.Contains(line, "operation error "):
				calls = append(calls, lead+line)
			case len(calls) == 0:
				lead += line
			default:
				calls[len(calls)-1] += line
			}
		}
		if len(calls) < 2 {
			calls = []string{text}
		}
		texts = append(texts, calls...)
	}
	return texts
}

const noRecord = "there is no record of the provider's calls to show how far it had got"

// decideByText decides without a record. Text can rule a repeat out, but only a
// user's own rule can vouch for one.
func decideByText(t *Try, f *fault) Decision {
	switch {
	case t.Phase == retry.Read && (f.Failure.Operation == "" || reads(f.Failure.Operation) || f.refused()):
		return Decision{Action: Resend}
	case f.waitedForStatus():
		return statusWait()
	case !f.refused():
		return unknownOutcome(t, "the call")
	case t.Phase == retry.Delete && f.isOwn:
		return Decision{Action: Resend, MustVanish: true, Vouched: true}
	case t.HasState:
		return stop(StopUnknownStep, "the create has made its object, and "+noRecord)
	case t.Phase&retry.Create == 0:
		return stop(StopUnknownStep, noRecord)
	case f.fromLaterStep(t.Type):
		return stop(StopUnknownOutcome, "the error comes from a later step of the create, so the object may exist")
	case !f.isOwn:
		return stop(StopUnknownStep, noRecord+", so the object may exist; a rule of your own can vouch that this error is a refusal")
	}
	return Decision{Action: Resend, Vouched: true}
}

func statusWait() Decision {
	return stop(StopStatusWait, "the provider was waiting for a status, and no single read can stand in for that wait")
}

func unknownOutcome(t *Try, call string) Decision {
	consequence := "the object may have changed"
	if t.Phase&retry.Create != 0 {
		consequence = "the object may exist"
	}
	return stop(StopUnknownOutcome, call+" may have taken effect, so "+consequence)
}

// refused reports whether the text shows that the failed call changed nothing.
func (f *fault) refused() bool {
	failure := &f.Failure
	switch {
	case failure.Outcome == retry.NotSent, f.Rule.Family == retry.FamilyThrottling && !strings.HasPrefix(failure.Code, "net."):
		return true
	case failure.Outcome == retry.Unknown, isTransport(f.Rule), failure.Status >= http.StatusInternalServerError, failure.Status == http.StatusRequestTimeout:
		return false
	}
	return failure.Status >= http.StatusBadRequest || !lostReply().MatchString(prose(f.text))
}

func (f *fault) waitedForStatus() bool {
	// A provider's own retries of a refused write also end in "timeout while waiting".
	retried := f.Failure.Operation != "" && !reads(f.Failure.Operation) && strings.Contains(f.text, "(last error: ")
	return !retried && waitWords().MatchString(providersWords(f.text))
}

// fromLaterStep reports whether the text shows that a create had got past the call that makes its object.
func (f *fault) fromLaterStep(resourceType string) bool {
	words := providersWords(f.text)
	switch {
	case f.Rule.AfterWrite, afterCreate().MatchString(words):
		return true
	case f.Failure.Operation != "":
		return !makes(f.Failure.Operation, resourceType)
	}
	return anyRead().MatchString(words) || getRequest().MatchString(f.text) || laterWrite().MatchString(words)
}

// makes reports whether an operation is likely the one that makes a type of resource.
func makes(operation, resourceType string) bool {
	singular := func(word string) string { return strings.TrimSuffix(word, "s") }
	words, kind := strings.Fields(ledger.Words(operation)), strings.Split(resourceType, "_")
	verb, noun, kindNoun := words[0], singular(words[len(words)-1]), singular(kind[len(kind)-1])
	switch {
	case reads(operation):
		return false
	case verb == "tag" || noun == "tag" && !slices.Contains(words, "with"):
		return kindNoun == "tag"
	case among(verb, "create run request import upload allocate register subscribe provision launch issue copy restore"):
		return true
	case among(kindNoun, "accepter account acl association attachment configuration logging membership notification option "+
		"permission policy record rotation rule setting statu version versioning"):
		// Such a resource is a setting of another object, and is made by one call of any name.
		return true
	}
	return among(verb, "put add publish") && slices.ContainsFunc(kind[1:], func(word string) bool { return singular(word) == noun })
}
