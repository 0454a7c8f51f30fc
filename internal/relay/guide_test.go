//go:build linux || darwin

package relay_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// guideBlocks returns the code blocks of one language in the guide.
func guideBlocks(t *testing.T, language string) (blocks []string) {
	guide, err := os.ReadFile("../../docs/guides/exec.md")
	must(t, err)
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func TestGuide(t *testing.T) {
	p := newProject(t, sdk5)
	p.write("../bin/terraform", "#!/bin/sh\nexec '"+p.cli+"' \"$@\"\n")
	p.write("../bin/terraform-provider-settle", "#!/bin/sh\nexec '"+p.self+"' \"$@\"\n")
	p.env = append(p.env, "PATH="+filepath.Join(p.home, "bin")+":"+os.Getenv("PATH"), "PLANFILE=atlantis.tfplan")
	p.write("rules.hcl", guideBlocks(t, "hcl")[0])
	shell := guideBlocks(t, "shell")
	p.write("settle-terraform", shell[3])
	_, atlantis, _ := strings.Cut(guideBlocks(t, "yaml")[0], "- run: ")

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
	saves(".", shell[0], lag)
	saves(".", shell[1], "googleapi: Error 400: Service account a@b does not exist., badRequest")
	saves(".", shell[2], lag)
	saves(".", "terraform plan -out=$PLANFILE\n"+atlantis, lag)

	var shown, written map[string]any
	must(t, json.Unmarshal([]byte(guideBlocks(t, "json")[0]), &shown))
	must(t, json.Unmarshal([]byte(p.read("waits.jsonl")), &written))
	if got, want := slices.Sorted(maps.Keys(written)), slices.Sorted(maps.Keys(shown)); !slices.Equal(got, want) {
		t.Errorf("the report has the fields %v, and the guide shows %v", got, want)
	}

	if _, err := exec.LookPath("terragrunt"); err != nil {
		saves(".", "./settle-terraform apply", lag)
		return
	}
	p.write("unit/terragrunt.hcl", "")
	p.write("unit/versions.tf", requiring("1.0.0"))
	p.env = append(p.env, "TG_NON_INTERACTIVE=true")
	saves("unit", shell[4], lag)
}
