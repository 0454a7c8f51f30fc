package awsretry

import (
	"regexp"
	"slices"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// networkFaultIn recognises the ways in which Go and boto word a network fault.
func networkFaultIn(text string) (code string, outcome retry.Outcome) {
	text = strings.ToLower(withoutNames(text))
	dialing := mentions(text, "dial tcp", "proxyconnect tcp")
	switch {
	case mentions(text, "no ec2 imds role found", "no valid credential sources"):
		return "", retry.NotSent // the fault is missing credentials, not the unreachable metadata host
	case mentions(text, "tls: failed to verify certificate", "x509: certificate signed by unknown", "x509: certificate is valid for",
		"x509: certificate has expired", "x509: cannot validate certificate", "does not look like a tls handshake",
		"server gave http response to https client", "ssl validation failed"):
		code, outcome = retry.CodeUntrustedTLS, retry.NotSent
	case mentions(text, "no such host", "dial tcp: lookup "):
		code, outcome = retry.CodeUnknownHost, retry.NotSent
	case dialing && mentions(text, "i/o timeout", "timed out"), mentions(text, "tls handshake timeout", "connect timeout on endpoint"):
		code, outcome = retry.CodeTimeout, retry.NotSent
	case dialing, mentions(text, "connect: connection refused", "could not connect to the endpoint"):
		code, outcome = retry.CodeConnectionRefused, retry.NotSent
	case mentions(text, "i/o timeout", "client.timeout exceeded", "client.timeout or", "timeout awaiting response", "read: connection timed out", "read timeout on endpoint"):
		return retry.CodeTimeout, retry.Unknown
	case mentions(text, "connection reset", "broken pipe", `": eof`, `": unexpected eof`, "closed network connection",
		"server closed idle connection", "transport connection broken", "http2: ", "stream error: ",
		"forcibly closed by the remote host", "connection was closed before"):
		return retry.CodeConnectionLost, retry.Unknown
	case inDoubt(text), serverStatus.MatchString(text):
		return "", retry.Unknown
	}
	if code != "" && code != retry.CodeUntrustedTLS && strings.Contains(text, "exceeded maximum number of attempts") {
		outcome = retry.Unknown // the text tells of the last attempt only
	}
	return code, outcome
}

var serverStatus = regexp.MustCompile(`(?i)\b(?:status(?:[ _-]?code)?|http(?:/[\d.]+)?|error|code)[ :=]+5\d\d\b`)

// inDoubt reports whether prose says that a call or wait began and has no known result.
func inDoubt(prose string) bool {
	return mentions(strings.ToLower(prose), "deadline exceeded", "context canceled", "request canceled", "timeout while waiting",
		"timed out", "unexpected eof", "waiting for", "unexpected state", "gateway timeout", "bad gateway", "internal server error")
}

func mentions(text string, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
