package cli

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

// fenced returns the code blocks of a guide, by language.
func fenced(t *testing.T, guide string) map[string][]string {
	t.Helper()
	page, err := os.ReadFile("../../docs/guides/" + guide)
	if err != nil {
		t.Fatal(err)
	}
	blocks := map[string][]string{}
	for _, m := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(strings.ReplaceAll(string(page), "\r", ""), -1) {
		blocks[m[1]] = append(blocks[m[1]], m[2])
	}
	return blocks
}

// runShown runs the commands that a guide shows, and returns their output.
func runShown(t *testing.T, blocks []string) string {
	t.Helper()
	var all strings.Builder
	for line := range strings.Lines(strings.Join(blocks, "")) {
		code, stdout, stderr := invoke(t, strings.TrimPrefix(line, program), "")
		if code != 0 {
			t.Errorf("%s%s", line, stderr)
		}
		all.WriteString(stdout)
	}
	return all.String()
}

func TestGuideToWritingARule(t *testing.T) {
	blocks := fenced(t, "writing-a-rule.md")
	t.Chdir(t.TempDir())
	for _, block := range blocks["hcl"] {
		saveAs(t, "rules.hcl", block)
		if code, _, stderr := invoke(t, "rules --rules rules.hcl", ""); code != 0 {
			t.Errorf("%s%s", block, stderr)
		}
	}

	log, rule := blocks["text"][0], blocks["hcl"][0]
	if _, out, _ := invoke(t, "explain", log); !strings.Contains(strings.ReplaceAll(out, "\n    ", "\n"), rule) {
		t.Errorf("explain suggests another rule than the guide shows:\n%s", out)
	}
	saveAs(t, "apply.log", log)
	saveAs(t, "rules.hcl", rule)
	if out := runShown(t, blocks["shell"]); !strings.Contains(out, `Waiting would help. Rule "my-`) {
		t.Errorf("the guide's rule does not match its error:\n%s", out)
	}
}

func TestGuideToCommands(t *testing.T) {
	blocks := fenced(t, "commands.md")
	t.Chdir(t.TempDir())
	saveAs(t, "apply.log", blocks["text"][0])
	if out := runShown(t, blocks["shell"]); !strings.HasPrefix(out, blocks["text"][1]) {
		t.Errorf("the output differs from the guide's:\n%.800s", out)
	}
}
