// Package guide_test runs the snippets of docs/guides/adopting-the-packages.md
// that are not part of the provider one folder up.
package guide_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func blocks(t *testing.T) (all []string) {
	t.Helper()
	guide := read(t, "../../../docs/guides/adopting-the-packages.md")
	for _, block := range regexp.MustCompile("(?s)```(?:go|text)\r?\n(.*?)```").FindAllStringSubmatch(guide, -1) {
		all = append(all, block[1])
	}
	if len(all) == 0 {
		t.Fatal("the guide has no Go blocks")
	}
	return all
}

// Each Go or text block of the guide is a passage of a test or an example, white space aside.
func TestTheGuideQuotesWorkingCode(t *testing.T) {
	squeeze := func(text string) string { return strings.Join(strings.Fields(strings.ReplaceAll(text, "//", "")), " ") }
	var code strings.Builder
	for _, pattern := range []string{"*.go", "../*.go", "../../../retry/tfretry/example_test.go"} {
		names, _ := filepath.Glob(pattern)
		for _, name := range names {
			code.WriteString(squeeze(strings.ReplaceAll(read(t, name), "// adopt", "")))
		}
	}
	for _, block := range blocks(t) {
		if !strings.Contains(code.String(), squeeze(block)) {
			t.Errorf("no test or example has this block:\n%s", block)
		}
	}
}

func TestNoPortIsLongerThanItsOriginal(t *testing.T) {
	all, ports := blocks(t), 0
	for i, original := range all {
		if !strings.Contains(original, "sdk.") {
			continue
		}
		ports++
		if port := all[i+1]; strings.Count(port, "\n") > strings.Count(original, "\n") || len(port) > len(original) {
			t.Errorf("this:\n%s\nis longer than this:\n%s", port, original)
		}
	}
	if ports != 3 {
		t.Errorf("%d ports from helper/retry, want 3", ports)
	}
}
