package nearest

import "testing"

func TestName(t *testing.T) {
	names := []string{"iam", "certificate", "cloudfront-certificate-not-visible", "cloudfront-stale-etag", "clock"}
	for name, want := range map[string]string{
		"certificat":                         "certificate",
		"IAM":                                "iam",
		"cloudfront_certificate_not_visible": "cloudfront-certificate-not-visible",
		"etag":                               "cloudfront-stale-etag",
	} {
		if got := Name(name, names); got != want {
			t.Errorf("Name(%q) = %q, want %q", name, got, want)
		}
	}
}
