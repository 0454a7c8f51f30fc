package retry

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// Outcome says what a failed call may have done.
type Outcome uint8

// The outcomes of a failed call. The zero value is read as [Unknown] with a
// 5xx status, or with no status under a [FamilyServerError] or [FamilyNetwork]
// rule, and as [Refused] otherwise.
const (
	Refused Outcome = iota + 1 // the service answered and changed nothing
	NotSent                    // the request never reached the service
	Unknown                    // the call may have taken effect
)

// Failure is what rules see of an error. Leave empty what is not known.
//
// A *Failure is also an error that reads like the one it wraps, so a client can
// describe its errors by returning one.
type Failure struct {
	Service   string
	Operation string
	Code      string
	Message   string
	Status    int // HTTP status
	RequestID string
	Outcome   Outcome

	// Subject names what the call is waiting for, such as a role that cannot be
	// assumed yet. Calls with the same subject share their probes.
	Subject string

	// Recently is what the run has just done to an object that the failure is
	// about, if the caller keeps track of that.
	Recently Recent

	// Since is when the service first gave this answer, if the try did its own
	// waiting. The budget of a rule that is not for a transport fault starts then.
	Since time.Time

	// RetryAfter is the least time that the service asked to be left alone.
	RetryAfter time.Duration

	// Err is the error described, if there is one.
	Err error
}

// Error returns the text of f.Err, or else the code or status, and the message.
func (f *Failure) Error() string {
	if f.Err != nil {
		return f.Err.Error()
	}
	label := f.Code
	if label == "" && f.Status != 0 {
		label = strings.TrimSpace(fmt.Sprint("HTTP ", f.Status, " ", http.StatusText(f.Status)))
	}
	if label != "" && f.Message != "" {
		return label + ": " + f.Message
	}
	return cmp.Or(label, f.Message, "call failed")
}

// Unwrap returns f.Err.
func (f *Failure) Unwrap() error { return f.Err }

// mayHaveTakenEffect reports whether the outcome is unknown. Some services
// throttle with a 503, which is still a refusal. Silence never is.
func (f *Failure) mayHaveTakenEffect(rule *compiledRule) bool {
	switch {
	case rule != nil && rule.Family == FamilyThrottling && !f.unanswered():
		return false
	case f.Outcome != 0:
		return f.Outcome == Unknown
	}
	return f.Status >= http.StatusInternalServerError || f.Status == 0 && rule != nil && !rule.Final && rule.Family.transport()
}

// unanswered reports whether the failure came from the network and not from the service.
func (f *Failure) unanswered() bool {
	switch f.Code {
	case CodeUnknownHost, CodeConnectionRefused, CodeConnectionLost, CodeTimeout, CodeUntrustedTLS:
		return true
	}
	return false
}
