package simulator

import (
	"slices"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/dev/simulator/wire"
)

// OK is the Outcome of a call that succeeded and was answered.
const OK = "ok"

// Call is one request that reached the simulator.
type Call struct {
	Service      Service
	Operation    string
	Region       string // from the signature
	AccessKey    string
	Write        bool
	Certificates []string // the certificate ARNs and IAM certificate ids in the request
	Time         time.Time

	// The rest is not yet set when a hook sees the call.

	Outcome   string // OK, the error code, or the name of a network Effect
	Applied   bool   // the service carried the call out, whatever became of the reply
	RequestID string

	input any
}

func (c Call) is(service Service, operation string) bool {
	return (service == "" || service == c.Service) && (operation == "" || operation == c.Operation)
}

// Calls returns the logged calls to an operation, oldest first.
// An empty service or operation matches all.
func (s *Simulator) Calls(service Service, operation string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	var calls []Call
	for _, call := range s.log {
		if call.is(service, operation) {
			calls = append(calls, *call)
		}
	}
	return calls
}

// Count returns how many calls [Simulator.Calls] would.
func (s *Simulator) Count(service Service, operation string) int {
	return len(s.Calls(service, operation))
}

// Writes returns the logged calls that asked for a change, refused or not.
func (s *Simulator) Writes() []Call {
	return slices.DeleteFunc(s.Calls("", ""), func(c Call) bool { return !c.Write })
}

// ResetCalls empties the log.
func (s *Simulator) ResetCalls() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log = nil
}

// Inputs returns the logged requests whose SDK input type is T, as they were sent, oldest first.
func Inputs[T any](s *Simulator) []*T {
	var inputs []*T
	for _, call := range s.Calls("", "") {
		if in, ok := call.input.(*T); ok {
			inputs = append(inputs, wire.Clone(in))
		}
	}
	return inputs
}
