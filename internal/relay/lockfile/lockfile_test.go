package lockfile

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/hashicorp/go-version"
)

func TestAddress(t *testing.T) {
	tofu, private := Address{"registry.opentofu.org", "hashicorp", "aws"}, Address{"example.com", "hashicorp", "aws"}
	for text, want := range map[string][3]bool{ // means tofu, means private, selects private
		"aws": {true, false, true}, "HashiCorp/AWS": {true, false, true}, "example.com/hashicorp/aws": {false, true, true},
		"registry.terraform.io/hashicorp/aws": {}, "other/aws": {},
	} {
		a, err := ParseAddress(text)
		if got := [3]bool{a.Means(tofu), a.Means(private), a.Selects(private)}; err != nil || got != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "a//b", "a/b/c/d", "../../aws", "a/b,c/d"} {
		if _, err := ParseAddress(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestMeets(t *testing.T) {
	for locked, constraints := range map[string]map[string]bool{
		"6.46.0": {
			"": true, "6.46": true, "= 6.45.0": false, "!= 6.46.0": false, ">= 5.0, < 7": true, ">=5,<6": false, "> 6.46.0": false, "<= 6.46": true,
			"~> 6": true, "~> 5": false, "~> 6.1": true, "~> 6.47": false, "~> 6.46.0": true, "~> 6.45.0": false,
		},
		"7.0.0-beta1": {"7.0.0-beta1": true, ">= 5.0": true, "7.0.0": false, "~> 6.0": true, "~> 5.0": false},
	} {
		for constraint, want := range constraints {
			if got, err := (Provider{Version: version.Must(version.NewSemver(locked))}).Meets(constraint); err != nil || got != want {
				t.Errorf("%s within %q: got %v, %v", locked, constraint, got, err)
			}
		}
	}
	for _, constraint := range []string{"latest", "=> 1", "> 99999999999999999999"} {
		if _, err := (Provider{Version: version.Must(version.NewSemver("1.0.0"))}).Meets(constraint); err == nil {
			t.Errorf("%q was accepted", constraint)
		}
	}
}

func TestExecutable(t *testing.T) {
	dir := t.TempDir()
	installed := filepath.Join(dir, "providers/example.com/a/thing/1.0.0", runtime.GOOS+"_emulated")
	if err := os.MkdirAll(installed, 0o755); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"LICENSE", "terraform-provider-thing-notes", "terraform-provider-thing_v1.0.0"} {
		if err := os.WriteFile(filepath.Join(installed, name), nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for hashes, refused := range map[string]bool{"": false, `hashes = ["h1:other"]`: true, `hashes = ["zh:00"]`: true} {
		lock := "provider \"example.com/a/thing\" {\n  version = \"1.0.0\"\n  constraints = \"~> 1.0\"\n  " + hashes + "\n}\n"
		if err := os.WriteFile(filepath.Join(dir, Name), []byte(lock), 0o644); err != nil {
			t.Fatal(err)
		}
		locked, err := Read(dir)
		if err != nil {
			t.Fatal(err)
		}
		path, err := locked[0].Executable(dir)
		if refused != (err != nil) || !refused && !strings.HasSuffix(path, "_v1.0.0") {
			t.Errorf("with %q: got %q, %v", hashes, path, err)
		}
	}
}
