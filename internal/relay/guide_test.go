//go:build linux || darwin

package relay_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// snippet returns the first code block of the guide that is in a language and holds some words.
func snippet(t *testing.T, language, words string) string {
	t.Helper()
	guide, err := os.ReadFile("../../docs/guides/exec.md")
	must(t, err)
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		if strings.Contains(match[1], words) {
			return match[1]
		}
	}
	t.Fatalf("the guide has no %s block with %q", language, words)
	return ""
}

func TestGuide(t *testing.T) {
	p := newProject(t, sdk5)
	p.onPath()
	p.env = append(p.env, "PLANFILE=atlantis.tfplan")
	p.write("rules.hcl", snippet(t, "hcl", "service account"))
	_, atlantis, _ := strings.Cut(snippet(t, "yaml", "$PLANFILE"), "- run: ")

	made := 0
	// saves runs a script that must get one more create through its first error.
	saves := func(dir, script, lag string) {
		t.Helper()
		made++
		name := fmt.Sprint("created_", made)
		p.write(filepath.Join(dir, name+".tf"), function(name))
		p.script(map[string][]step{name: {{op: "Create", err: lag}}})
		run := p.command("sh", "-ec", script)
		run.cmd.Stdin = strings.NewReader("yes\n")
		run.succeeds().says("saved 1 change")
	}
	lag := roleLag("CreateFunction")
	saves(".", snippet(t, "shell", "terraform init"), lag)
	saves(".", snippet(t, "shell", "--rules rules.hcl"), "googleapi: Error 400: Service account a@b does not exist., badRequest")
	saves(".", snippet(t, "shell", "--report waits.jsonl"), lag)
	saves(".", "terraform plan -out=$PLANFILE\n"+atlantis, lag)

	holds(t, "lines in the report", strings.Count(p.read("waits.jsonl"), "\n"), 1)

	// An earlier guide had users write this script.
	p.write("settle-terraform", "#!/bin/sh\nexec terraform-provider-settle exec -- terraform \"$@\"\n")
	saves(".", "./settle-terraform apply", lag)

	stack := snippet(t, "shell", "terragrunt run --all apply")
	if _, err := exec.LookPath("terragrunt"); err != nil {
		return
	}
	p.write("unit/terragrunt.hcl", "")
	p.write("unit/versions.tf", requiring("1.0.0"))
	p.env = append(p.env, "TG_NON_INTERACTIVE=true")
	saves("unit", stack, lag)
}
