package redact

import (
	"regexp"
	"strings"
)

var (
	wordStart = regexp.MustCompile(`([a-z\d])([A-Z])`)

	// secretName matches a name in snake case by its last words, so secret_id,
	// token_url and kms_key are not secrets.
	secretName = regexp.MustCompile(`(?:password|passwd|passphrase|secret|token|signature|credentials?|` +
		`(?:^|_)(?:pass|pwd|pw|psk|creds|auth)|(?:db|pg|admin|root|user|store|key)(?:pass|pwd)|` +
		`(?:access|account|admin|api|app|application|auth|client|encryption|licen[cs]e|master|primary|private|` +
		`secondary|secret|session|shared|signing|storage|subscription)_?key)` +
		`(?:_?(?:value|string|binary|data|text|hash|base|base64|b64|wo|\d+))?$`)

	// Every such name has one of these stems, which are quicker to search for.
	stems = []string{"pass", "pw", "psk", "secret", "token", "signature", "cred", "auth", "key"}

	separators = strings.NewReplacer("-", "_", ".", "_")
)

// namesSecret reports whether a flag, key or variable of this name holds a secret.
func namesSecret(name string) bool {
	return containsAny(strings.ToLower(name), stems) &&
		secretName.MatchString(separators.Replace(strings.ToLower(wordStart.ReplaceAllString(name, "${1}_${2}"))))
}
