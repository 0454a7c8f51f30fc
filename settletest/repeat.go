package settletest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// haltError is a reason to stop that lies in the change and not in a rule.
type haltError struct {
	why    string
	detail string // the provider's words, which only the CLI may print
}

func (h *haltError) Error() string { return h.why }

// outcome turns a verdict into a failure to wait on, or a reason to stop.
func outcome(v diagnose.Verdict) error {
	switch {
	case v.Action == diagnose.Stop:
		return retry.Permanent(&haltError{why: v.Why})
	case v.Action != diagnose.Resend, v.Owed != "", v.NewProcess:
		return retry.Permanent(&haltError{why: "it takes more than sending the request again, which only exec can do"})
	}
	return v.Err()
}

// repeat waits and tries again until that succeeds or must stop. It returns a
// note for the CLI's error, or "" after a success.
func (x *exchange[R, D]) repeat(rpc context.Context) (note string) {
	ctx, cancel := context.WithCancel(x.running)
	defer cancel()
	defer context.AfterFunc(rpc, cancel)()
	if timeout, _ := time.ParseDuration(x.try.Fields.Get("timeouts." + x.phase.String())); timeout > 0 {
		ctx, cancel = context.WithDeadline(ctx, x.try.Began.Add(timeout))
		defer cancel()
	}

	var (
		attempts = 1
		rule     retry.Rule // of the last wait
		races    []string   // the names of all such rules
		unsure   bool
	)
	judged := func() error {
		v := x.verdict
		if unsure = unsure || v.Unsure; v.Curable() {
			rule = v.Rule
		}
		err := outcome(v)
		if _, halted := errors.AsType[*haltError](err); !halted && !slices.Contains(races, rule.Name) {
			races = append(races, rule.Name)
			x.logf("%s is waiting under rule %s, for up to %s.%s", x.request, rule.Name, rule.Budget, grounds(v))
		}
		return err
	}
	// The verdict says whether another try is safe, so the engine only keeps the time.
	call := retry.Call{Effect: retry.Idempotent, Scope: x.provider + " " + x.try.Fields.Get("region")}
	first, made := judged(), true // the first try came before the engine was needed
	_, err := retry.Do(retry.Begin(ctx, x.phase), x.judge.Engine(), call, func(ctx context.Context) (struct{}, error) {
		if made {
			made = false
			return struct{}{}, first
		}
		if err := errors.Join(ctx.Err(), rpc.Err()); err != nil {
			return struct{}{}, err
		}
		attempts++
		if succeeded, err := x.again(); succeeded || err != nil {
			return struct{}{}, retry.Permanent(err)
		}
		return struct{}{}, judged()
	})
	took := time.Since(x.try.Began).Round(100 * time.Millisecond)
	if err == nil {
		x.logf("%s survived %s, on attempt %d after %s.", x.request, strings.Join(races, " and "), attempts, took)
		return ""
	}

	why, more := explain(err, rule)
	x.logf("gave up on the %s under rule %s, on attempt %d after %s: %s.", x.request, rule.Name, attempts, took, why)
	if unsure {
		more += " An earlier try may have taken effect, so the object may exist or may have changed."
	}
	note = fmt.Sprintf("Settle stopped after attempt %d, %s into the %s, under rule %q: %s. %s", attempts, took, x.phase, rule.Name, why, more)
	return strings.Join(strings.Fields(note), " ")
}

// grounds says why a verdict waits, in sentences that each start with a space.
func grounds(v diagnose.Verdict) (text string) {
	if v.Rule.Reason != "" {
		text += " " + v.Rule.Reason
	}
	if e := v.Because; e != nil && v.Rule.Recently != 0 {
		text += fmt.Sprintf(" It follows this test's %s of %s.", e.Phase, e.Type)
	}
	if v.Vouched {
		text += " That nothing was made rests on this rule."
	}
	return text
}

// explain says why the tries ended: in a clause for the log, and in more words for the CLI's error.
func explain(err error, rule retry.Rule) (why, more string) {
	if halted, ok := errors.AsType[*haltError](err); ok {
		return halted.why, halted.detail
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return "its timeout passed", ""
	}
	if ended, ok := errors.AsType[*retry.Error](err); ok && ended.Stop == retry.StopBudget {
		return fmt.Sprintf("the budget of %s ran out", rule.Budget),
			rule.Reason + " " + rule.Advice + " To wait longer, give settletest the rule with a larger Budget."
	}
	return "the run was interrupted", ""
}
