package simulator

import "time"

// Delay is how long something takes. It ends when both its time and its calls
// have run out, so the zero value is no delay.
type Delay struct {
	For     time.Duration
	Calls   int  // how many calls see it unfinished
	Forever bool // it lasts until [Simulator.CatchUp] or, for a validation, [Simulator.SetStatus]
}

// Lag is how long the services that consume a certificate cannot see it. Each service
// lags on its own, from the first call that hands it the certificate.
type Lag struct {
	For     time.Duration
	Calls   int  // how many calls are refused
	Forever bool // it lasts until [Simulator.CatchUp] or [Simulator.SetLag]
	// Flap is the chance, from 0 to 1, that a call gets through while the lag lasts.
	Flap float64
	// Unsupported makes ELBv2 answer UnsupportedCertificate, not CertificateNotFound.
	Unsupported bool
	// Events makes Beanstalk accept the call, then report an ERROR event and roll
	// back. Otherwise it answers ConfigurationValidationException.
	Events bool
}

// timer is a Delay under way. The zero value has ended.
type timer struct {
	until   time.Time
	calls   int
	forever bool
	epoch   int
}

func (s scope) start(d Delay) timer {
	return timer{until: s.now.Add(d.For), calls: d.Calls, forever: d.Forever, epoch: s.epoch}
}

func (s scope) running(t *timer) bool {
	return t.epoch == s.epoch && (t.forever || t.calls > 0 || s.now.Before(t.until))
}

// tick is running for a call that counts towards the delay.
func (s scope) tick(t *timer) bool {
	running := s.running(t)
	t.calls = max(t.calls-1, 0)
	return running
}
