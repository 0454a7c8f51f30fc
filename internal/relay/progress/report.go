package progress

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/cli/redact"
)

// Entry is one line of the report. Its field names are public.
type Entry struct {
	Time           time.Time         `json:"time"`
	RunStarted     time.Time         `json:"run_started"`
	ElapsedSeconds float64           `json:"elapsed_seconds"`
	Directory      string            `json:"directory"`
	Provider       string            `json:"provider"`
	ResourceType   string            `json:"resource_type"`
	Address        string            `json:"address,omitempty"`
	ID             string            `json:"id,omitempty"`
	Arguments      map[string]string `json:"arguments,omitempty"`
	Phase          string            `json:"phase"`
	Read           string            `json:"read,omitempty"`
	Rule           string            `json:"rule"`
	Family         string            `json:"family,omitempty"`
	Service        string            `json:"service,omitempty"`
	Operation      string            `json:"operation,omitempty"`
	Code           string            `json:"code,omitempty"`
	Subject        string            `json:"subject,omitempty"`
	Because        string            `json:"because,omitempty"`
	BeganBefore    string            `json:"began_before,omitempty"`
	Attempts       int               `json:"attempts"`
	WaitedSeconds  float64           `json:"waited_seconds"`
	BudgetSeconds  float64           `json:"budget_seconds"`
	Outcome        string            `json:"outcome"`
	Stop           string            `json:"stop,omitempty"`
}

// The outcomes of an [Entry].
const (
	Succeeded = "succeeded"
	Failed    = "failed"
)

// record writes a wait's line in one piece, so that several runs can share a file.
func (l *Log) record(w *Wait) {
	if l.report == nil {
		return
	}
	o := w.object
	entry := Entry{
		Time: w.endedAt.UTC().Truncate(time.Millisecond), RunStarted: l.began.UTC().Truncate(time.Millisecond), ElapsedSeconds: seconds(w.endedAt.Sub(l.began)),
		Directory: l.dir, Provider: o.Provider, ResourceType: o.Type, Address: o.address, ID: o.ID, Arguments: map[string]string{},
		Phase: o.Phase.String(), Read: string(o.Read), Rule: w.rule.Name, Family: string(w.rule.Family),
		Service: redact.Text(w.failure.Service), Operation: redact.Text(w.failure.Operation), Code: redact.Text(w.failure.Code),
		Subject: w.subject, Because: w.because, BeganBefore: w.beganBefore(),
		Attempts: w.attempts, WaitedSeconds: seconds(w.waited()), BudgetSeconds: w.rule.Budget.Seconds(),
		Outcome: Succeeded, Stop: w.ending.Stop,
	}
	if entry.Stop != "" {
		entry.Outcome = Failed
	}
	if o.address == "" { // or else no value need be given away
		for _, f := range o.arguments {
			entry.Arguments[f.Path] = f.Text
		}
	}
	if err := json.NewEncoder(l.report).Encode(entry); err != nil {
		l.print(fmt.Sprintf("the report is incomplete: %v", err))
	}
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }
