package acctest

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Traced is [Serial] with the provider and the CLI logging at trace level. When
// the test ends, it fails if the log holds the provider block's secret key or
// token, or any of secrets: whole or a line of it, plain, URL-encoded or in base64.
func Traced(t *testing.T, secrets ...string) *Harness {
	t.Helper()
	h := Serial(t)
	path := filepath.Join(h.dir, "trace.log")
	t.Setenv("TF_LOG", "trace")
	t.Setenv("TF_LOG_SDK_HELPER_RESOURCE", "off") // the test library logs each step's HCL
	t.Setenv("TF_ACC_LOG", "trace")
	t.Setenv("TF_ACC_LOG_PATH", path)
	t.Cleanup(func() {
		log, err := os.ReadFile(path)
		h.must(err)
		for _, sign := range []string{"AWS request", "[TRACE] vertex "} {
			if !t.Failed() && !bytes.Contains(log, []byte(sign)) {
				t.Errorf("the log lacks %q, so searching it proves nothing", sign)
			}
		}
		for _, secret := range append(secrets, secretKey, sessionToken) {
			if line, found := leak(log, secret); found {
				t.Errorf("the trace log holds a secret: %.300s", line)
			}
		}
	})
	return h
}

// leak returns the first line of the log that holds a part of the secret.
func leak(log []byte, secret string) (line []byte, found bool) {
	// One short line at the end of a PEM block could occur by chance.
	const telling = 16
	forms := []string{secret, base64.StdEncoding.EncodeToString([]byte(secret[:len(secret)/3*3]))}
	for part := range strings.FieldsSeq(secret) {
		if len(part) >= telling {
			forms = append(forms, part, url.QueryEscape(part))
		}
	}
	for _, form := range forms {
		if at := bytes.Index(log, []byte(form)); form != "" && at >= 0 {
			line, _, _ = bytes.Cut(log[bytes.LastIndexByte(log[:at], '\n')+1:], []byte("\n"))
			return line, true
		}
	}
	return nil, false
}
