package tfretry

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// noteworthyWait is how long a success may have waited without a warning.
const noteworthyWait = 30 * time.Second

// beginLogged starts an operation whose waits are logged.
func beginLogged(ctx context.Context, phase retry.Phase) context.Context {
	return retry.WithObserver(retry.Begin(ctx, phase), func(e retry.Event) { logEvent(ctx, phase, e) })
}

// logEvent leaves out the failure's message, in which a service may echo a secret.
func logEvent(ctx context.Context, phase retry.Phase, e retry.Event) {
	fields := map[string]any{
		"retry_phase":        phase.String(),
		"retry_attempts":     e.Attempts,
		"retry_elapsed_ms":   e.Elapsed.Milliseconds(),
		"retry_remaining_ms": e.Remaining.Milliseconds(),
	}
	for name, value := range map[string]string{
		"retry_rule":       e.Rule.Name,
		"retry_family":     string(e.Rule.Family),
		"retry_service":    e.Failure.Service,
		"retry_operation":  e.Failure.Operation,
		"retry_code":       e.Failure.Code,
		"retry_request_id": e.Failure.RequestID,
		"retry_subject":    e.Subject,
		"retry_cause":      e.Cause,
	} {
		if value != "" {
			fields[name] = value
		}
	}
	if e.Failure.Status != 0 {
		fields["retry_status"] = e.Failure.Status
	}

	switch e.Kind {
	case retry.EventWaiting:
		tflog.Info(ctx, "Waiting to retry", fields)
	case retry.EventPolling:
		tflog.Debug(ctx, "Waiting for a status", fields)
	case retry.EventSucceeded:
		tflog.Info(ctx, "Succeeded after waiting", fields)
	case retry.EventStopped:
		tflog.Warn(ctx, "Stopped retrying", fields)
	}
}

// waits adds up the time that an operation spent waiting. Waits can nest and
// run side by side, and time that they share counts once.
type waits struct {
	mu      sync.Mutex
	spans   []span // in order, and apart
	longest retry.Event
}

type span struct{ from, to time.Time }

func (w *waits) observe(e retry.Event) {
	if e.Kind != retry.EventSucceeded && e.Kind != retry.EventStopped {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	now := time.Now()
	from := now.Add(-e.Elapsed)
	if i := slices.IndexFunc(w.spans, func(s span) bool { return s.to.After(from) }); i >= 0 {
		if w.spans[i].from.Before(from) {
			from = w.spans[i].from
		}
		w.spans = w.spans[:i]
	}
	w.spans = append(w.spans, span{from, now})
	if e.Elapsed >= w.longest.Elapsed {
		w.longest = e
	}
}

// warning returns nil if the waits were short.
func (w *waits) warning(method string) diag.Diagnostic {
	w.mu.Lock()
	defer w.mu.Unlock()
	var total time.Duration
	for _, s := range w.spans {
		total += s.to.Sub(s.from)
	}
	if total <= noteworthyWait {
		return nil
	}
	// Terraform folds warnings that have the same summary into one.
	return diag.NewWarningDiagnostic("Succeeded after a long wait", strings.TrimSpace(
		fmt.Sprintf("The %s waited %s under rule %q. %s", method, rounded(total), w.longest.Rule.Name, w.longest.Rule.Reason)))
}
