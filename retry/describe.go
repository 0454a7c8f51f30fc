package retry

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// The codes that [Describe] gives to faults below the HTTP level.
const (
	CodeUnknownHost       = "net.UnknownHost"
	CodeConnectionRefused = "net.ConnectionRefused" // or any other failure to connect
	CodeConnectionLost    = "net.ConnectionLost"
	CodeTimeout           = "net.Timeout"
	CodeUntrustedTLS      = "net.UntrustedTLS"
)

// Describe returns the [Failure] that err wraps. Failing that, it recognises
// the standard library's network and TLS errors, and describes any other error
// by its text alone.
func Describe(err error) Failure {
	if err == nil {
		return Failure{}
	}
	if f, ok := errors.AsType[*Failure](err); ok {
		return completed(*f, f.Err)
	}
	return completed(Failure{}, err)
}

// completed fills in what err shows and its description leaves out.
func completed(f Failure, err error) Failure {
	if err == nil {
		return f
	}
	if f.Err == nil {
		f.Err = err
	}
	if f.Code != "" {
		return f
	}
	if f.Message == "" {
		f.Message = err.Error()
	}
	if code, outcome := networkFault(err); f.Status == 0 && outcome != 0 {
		// Nothing answered, so nothing refused.
		if f.Code = code; f.Outcome == 0 || f.Outcome == Refused {
			f.Outcome = outcome
		}
	}
	return f
}

func networkFault(err error) (code string, outcome Outcome) {
	if untrusted(err) {
		return CodeUntrustedTLS, NotSent
	}
	if wraps[*net.DNSError](err) {
		return CodeUnknownHost, NotSent
	}
	op, onSocket := errors.AsType[*net.OpError](err)
	connecting := onSocket && (op.Op == "dial" || op.Op == "proxyconnect")
	timedOut := false
	if netErr, ok := errors.AsType[net.Error](err); ok {
		timedOut = netErr.Timeout()
	}
	switch {
	case timedOut && (connecting || strings.Contains(err.Error(), "net/http: TLS handshake timeout")):
		return CodeTimeout, NotSent
	case connecting:
		return CodeConnectionRefused, NotSent
	case timedOut:
		return CodeTimeout, Unknown
	case onSocket && op.Op == "remote error": // a TLS alert: the peer turned the handshake down
		return "", NotSent
	case onSocket, errors.Is(err, io.ErrUnexpectedEOF), wraps[*url.Error](err) && brokeOff(err):
		return CodeConnectionLost, Unknown
	}
	return "", 0
}

func untrusted(err error) bool {
	return wraps[*tls.CertificateVerificationError](err) || wraps[x509.UnknownAuthorityError](err) ||
		wraps[x509.HostnameError](err) || wraps[x509.CertificateInvalidError](err) ||
		wraps[tls.RecordHeaderError](err) || errors.Is(err, http.ErrSchemeMismatch)
}

// brokeOff recognises the ways in which net/http reports a closed connection.
// Most of them have no exported type.
func brokeOff(err error) bool {
	if errors.Is(err, io.EOF) {
		return true
	}
	text := err.Error()
	for _, sign := range [...]string{
		"connection reset", "broken pipe", "server closed idle connection",
		"transport connection broken", "http2: ", "stream error: ",
	} {
		if strings.Contains(text, sign) {
			return true
		}
	}
	return false
}

func wraps[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// ParseRetryAfter reads the value of an HTTP Retry-After header, in seconds or
// as a date. It returns 0 if the value is empty, malformed or in the past.
func ParseRetryAfter(value string) time.Duration {
	value = strings.TrimSpace(value)
	if seconds, err := strconv.ParseUint(value, 10, 64); err == nil {
		return time.Duration(min(seconds, math.MaxInt32)) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
