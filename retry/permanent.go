package retry

// Permanent marks err as one that waiting cannot cure, whatever the rules say.
// It ends the call whose try returns it, and every call, [Poll] or rerun around
// that one. The result reads like err and wraps it. Permanent(nil) is nil.
//
// It does not say that nothing happened. After an unknown outcome, [DoOrRecover]
// still looks for its result once, and [Error.MayHaveSucceeded] is still set.
func Permanent(err error) error {
	if err == nil {
		return nil
	}
	return &permanentError{err}
}

type permanentError struct{ error }

func (p *permanentError) Unwrap() error { return p.error }

func isPermanent(err error) bool { return wraps[*permanentError](err) }
