package tfretry

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// stoppedText matches [retry.Error.Account].
var stoppedText = regexp.MustCompile(`Stopped\s+after\s+\d+\s+attempts?\s+in\s`)

// alreadyRetried reports whether a call inside the method has already given up on
// the error, however little of the *retry.Error the diagnostic kept.
func alreadyRetried(d diag.Diagnostic, stopped []retry.Failure) bool {
	if _, ok := errors.AsType[*retry.Error](carried(d)); ok {
		return true
	}
	text := textOf(d)
	return stoppedText.MatchString(text) || slices.ContainsFunc(stopped, func(f retry.Failure) bool {
		return f.Message != "" && strings.Contains(text, f.Message) || f.Code != "" && strings.Contains(text, f.Code)
	})
}

// diagnosticError is an error diagnostic as an error for the engine.
type diagnosticError struct {
	source diag.Diagnostic
	err    error // what it carries
	try    int
}

func (d *diagnosticError) Unwrap() error { return d.err }

func (d *diagnosticError) Error() string {
	if err := carried(d.source); err != nil {
		return err.Error()
	}
	return textOf(d.source)
}

// strictest picks, from the errors of a try, the one that allows the least
// waiting. The method is thus repeated only while all of them allow it. The
// rule that it returns has a budget only if they do.
func (r *rerunner) strictest(ctx context.Context, failures diag.Diagnostics) (*retry.Failure, retry.Rule) {
	var (
		chosen retry.Failure
		strict retry.Rule
	)
	unknown, pause := false, chosen.RetryAfter
	for i, d := range failures {
		err := &diagnosticError{source: d, err: carried(d), try: r.tries}
		if err.err == nil && ctx.Err() != nil && strings.Contains(textOf(d), ctx.Err().Error()) {
			err.err = ctx.Err() // so that the engine keeps the service's error from the try before
		}
		f := r.engine.Describe(err)
		if f.Err = err; f.Status == 0 && f.Outcome == 0 {
			f.Status = statusIn(err.Error())
		}
		rule, ok := r.engine.Classify(f, r.op.phase)
		if !ok || rule.Final || rule.AfterWrite && r.op.phase == retry.Read {
			rule.Budget = 0
		}
		if i == 0 || rule.Budget < strict.Budget {
			chosen, strict = f, rule
		}
		pause = max(pause, f.RetryAfter)
		if !unknown && effectOf(r.op.phase) == retry.Write && mayHaveTakenEffect(f, rule) {
			unknown, chosen, strict = true, f, retry.Rule{}
			chosen.Outcome = retry.Unknown
		}
	}
	chosen.RetryAfter = pause
	return &chosen, strict
}

// statusText finds a number that could be a status, and any label before it.
var statusText = regexp.MustCompile(
	`(?i)(\b(?:status(?:[ _]?code)?|response code|http(?:/[\d.]+)?|error)[\s:='"(]+)?\b([45]\d\d)\b`)

// statusIn returns the HTTP status that an error's text gives, as in "status
// 404" or "404 Not Found", or 0. Of several it takes the highest, so that a 5xx
// reply is never missed.
func statusIn(text string) (status int) {
	for _, at := range statusText.FindAllStringSubmatchIndex(text, -1) {
		n, _ := strconv.Atoi(text[at[4]:at[5]]) // three digits
		name, rest := http.StatusText(n), strings.TrimLeft(text[at[5]:], " :(")
		if labelled := at[2] >= 0; labelled || name != "" && strings.HasPrefix(rest, name) {
			status = max(status, n)
		}
	}
	return status
}

func unanswered(family retry.Family) bool {
	return family == retry.FamilyServerError || family == retry.FamilyNetwork
}

func mayHaveTakenEffect(f retry.Failure, rule retry.Rule) bool {
	if f.Outcome == 0 && f.Status == 0 {
		return unanswered(rule.Family) // the text gave no status, but its rule has a family
	}
	return rule.Family != retry.FamilyThrottling && (f.Outcome == retry.Unknown || f.Outcome == 0 && f.Status >= http.StatusInternalServerError)
}
