package uniquename

import "testing"

func TestNewAndPrefix(t *testing.T) {
	for _, prefix := range []string{"", "tf-lb-", "web1"} {
		name := New(prefix)
		if len(name) != len(prefix)+SuffixLength || Prefix(name) != prefix || name == New(prefix) {
			t.Errorf("New(%q) = %q, whose prefix is %q", prefix, name, Prefix(name))
		}
	}
	for name, want := range map[string]string{"tf-lb-20240102030405123400000001": "tf-lb-", "a-long-name-that-somebody-chose": ""} {
		if got := Prefix(name); got != want {
			t.Errorf("Prefix(%q) = %q, want %q", name, got, want)
		}
	}
}
