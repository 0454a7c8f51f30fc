package awsclient

import (
	"fmt"
	"net/netip"
	"net/url"
	"strings"
)

// isolation keeps a run that is meant for an emulator away from live AWS. The
// zero value lets everything through.
type isolation struct {
	emulator endpoint
}

// newIsolation takes only API endpoints as the sign of an emulator: tools such as
// aws-vault serve real credentials from loopback.
func newIsolation(custom endpoints) isolation {
	for _, s := range Services() {
		if e, ok := custom[s.ID]; ok && isEmulator(e.url) {
			return isolation{emulator: e}
		}
	}
	return isolation{}
}

func (i isolation) check(service string, target *url.URL) error {
	if i.emulator.url == nil || isEmulator(target) {
		return nil
	}
	return &strayError{service: service, host: target.Host, emulator: i.emulator}
}

func isEmulator(u *url.URL) bool {
	host := strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().IsLoopback() || ip.Unmap().IsUnspecified()
	}
	if host == "localhost" || strings.HasSuffix(host, ".localhost") {
		return true
	}
	// Covers localhost.localstack.cloud, and container and Kubernetes service
	// names such as localstack-main.
	for label := range strings.FieldsFuncSeq(host, func(r rune) bool { return r == '.' || r == '-' || r == '_' }) {
		if label == "localstack" {
			return true
		}
	}
	return false
}

// A strayError reports a request that would have left the emulator.
type strayError struct {
	service  string
	host     string
	emulator endpoint
}

func (e *strayError) Error() string {
	remedy := "Set access_key and secret_key in the provider block"
	if s, ok := serviceByID(e.service); ok {
		remedy = "Add " + s.setting(e.emulator.url.Redacted())
	}
	return fmt.Sprintf("not sent: %s points at an emulator (%s), but this call to %s would go to %s. "+
		"%s, or set allow_mixed_endpoints = true to use both on purpose",
		e.emulator.origin, e.emulator.url.Host, e.service, e.host, remedy)
}

// RetryableError tells the SDK's own retryer, which the metadata clients keep,
// that another try is pointless.
func (*strayError) RetryableError() bool { return false }
