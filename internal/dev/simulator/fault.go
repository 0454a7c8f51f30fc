package simulator

import "net/http"

// Effect is what a fault does to a call. The zero value does nothing.
type Effect struct {
	name     string
	applied  bool // the service still carries the call out
	answer   func(s scope, operation string) *apiError
	delivery delivery
}

// String returns the effect's name. For a network fault, that is also the call's Outcome.
func (e Effect) String() string { return e.name }

type delivery int

const (
	delivered delivery = iota
	reset
	dropped
	truncated
	withheld
)

// Effects that keep the call from being carried out. Errors have each service's own code.
var (
	Denied       = Effect{name: "denied", answer: denied}
	ExpiredToken = Effect{name: "expired token", answer: expiredToken}
	Throttled    = Effect{name: "throttled", answer: throttled}
	Quota        = Effect{name: "quota", answer: quotaFull}
	ServerError  = Effect{name: "server error", answer: serverError}
	Reset        = Effect{name: "reset", delivery: reset}
	// Hang gives no answer until the client gives up or the simulator is closed.
	Hang = Effect{name: "hang", delivery: withheld}
)

// Effects that strike after the call was carried out.
var (
	ServerErrorAfter = Effect{name: "server error after", applied: true, answer: serverError}
	LostReply        = Effect{name: "lost reply", applied: true, delivery: dropped}
	TruncatedReply   = Effect{name: "truncated reply", applied: true, delivery: truncated}
	HangAfter        = Effect{name: "hang after", applied: true, delivery: withheld}
)

// Refuse answers with the given error, without carrying the call out.
func Refuse(status int, code, message string) Effect {
	return Effect{name: code, answer: func(scope, string) *apiError { return &apiError{status, code, message} }}
}

// FailAfter carries the call out, then answers with the given error.
func FailAfter(status int, code, message string) Effect {
	effect := Refuse(status, code, message)
	effect.applied = true
	return effect
}

// Fault gives an effect to the calls that it matches.
type Fault struct {
	Service   Service // empty matches every service
	Operation string  // empty matches every operation
	Skip      int     // how many matching calls pass first
	Times     int     // how many calls it strikes; 0 means all, until ClearFaults
	Effect    Effect
}

// Inject adds faults. Of those that match a call, the earliest added strikes.
func (s *Simulator) Inject(faults ...Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, fault := range faults {
		s.faults = append(s.faults, &fault)
	}
}

// SetHook has hook choose the effect of each call that no injected fault strikes.
// It runs before the call is carried out, concurrently for concurrent calls, and may
// block or use the simulator. Nil removes it.
func (s *Simulator) SetHook(hook func(Call) Effect) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hook = hook
}

// ClearFaults removes all faults and the hook.
func (s *Simulator) ClearFaults() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults, s.hook = nil, nil
}

func (s *Simulator) effectFor(call Call) Effect {
	s.mu.Lock()
	fault, hook := s.takeFault(call), s.hook
	s.mu.Unlock()
	switch {
	case fault != nil:
		return fault.Effect
	case hook != nil:
		return hook(call)
	default:
		return Effect{}
	}
}

func (s *Simulator) takeFault(call Call) *Fault {
	for _, fault := range s.faults {
		if !call.is(fault.Service, fault.Operation) {
			continue
		}
		if fault.Skip > 0 {
			fault.Skip--
			continue
		}
		if fault.Times--; fault.Times == 0 {
			s.faults = without(s.faults, fault)
		}
		return fault
	}
	return nil
}

func denied(s scope, operation string) *apiError {
	d := services[s.service]
	status, code := http.StatusForbidden, "AccessDenied"
	switch d.protocol {
	case awsJSON:
		status, code = http.StatusBadRequest, "AccessDeniedException"
	case restJSON:
		code = "AccessDeniedException"
	case ec2Query:
		code = "UnauthorizedOperation"
	}
	return errorf(status, code, "User: %s is not authorized to perform: %s:%s", s.caller.arn, d.action, operation)
}

func expiredToken(s scope, _ string) *apiError {
	status, code := http.StatusForbidden, "ExpiredToken"
	switch services[s.service].protocol {
	case awsJSON:
		status, code = http.StatusBadRequest, "ExpiredTokenException"
	case restJSON:
		code = "ExpiredTokenException"
	}
	return errorf(status, code, "The security token included in the request is expired")
}

func throttled(s scope, _ string) *apiError {
	switch services[s.service].protocol {
	case restJSON:
		return errorf(http.StatusTooManyRequests, "TooManyRequestsException", "Too Many Requests")
	case awsJSON:
		return errorf(http.StatusBadRequest, "ThrottlingException", "Rate exceeded")
	case ec2Query:
		return errorf(http.StatusServiceUnavailable, "RequestLimitExceeded", "Request limit exceeded.")
	default:
		return errorf(http.StatusBadRequest, "Throttling", "Rate exceeded")
	}
}

func quotaFull(s scope, _ string) *apiError {
	status := http.StatusBadRequest
	switch s.service {
	case IAM:
		status = http.StatusConflict
	case APIGateway, APIGatewayV2:
		status = http.StatusTooManyRequests
	}
	return errorf(status, services[s.service].quota, "Account %s has reached the maximum number of these resources", s.account)
}

func serverError(scope, string) *apiError {
	return errorf(http.StatusInternalServerError, "InternalFailure", "The request processing has failed because of an unknown error")
}
