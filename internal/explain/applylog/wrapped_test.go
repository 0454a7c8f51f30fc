package applylog

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func jsonLine(fields map[string]string) string { return string(must(json.Marshal(fields))) + "\n" }

func summary(stderr string, dirs ...string) string {
	text := fmt.Sprintf("%d errors occurred:\n\n", len(dirs))
	for _, dir := range dirs {
		text += `* Failed to execute "terraform apply" in ./` + dir + "\n" + under("  ", stderr+"\nexit status 1\n") + "\n"
	}
	return text
}

func debug(name, log string) string {
	return "::debug::" + name + ": " + strings.NewReplacer("%", "%25", "\n", "%0A").Replace(log) + "\n"
}

func TestEveryLayoutInOtherProgramsLogs(t *testing.T) {
	const keyValues = "time=2026-01-05UTC10:00:00Z level=stderr prefix=live/my app tf-path=tofu msg="
	for name, wrap := range map[string]func(log string) string{
		"key-value":    func(log string) string { return under(keyValues, log) },
		"quoted value": func(log string) string { return `time="10:00" level=error msg=` + strconv.Quote(log) + " pid=1\n" },
		"Terragrunt's JSON": func(log string) (out string) {
			for line := range strings.Lines(log) {
				out += jsonLine(map[string]string{"level": "stderr", "working-dir": "a", "msg": line})
			}
			return out
		},
		"Atlantis": func(log string) string {
			return jsonLine(map[string]string{"level": "error", "msg": "Error running apply operation: exit status 1\n" + log, "stacktrace": "main.go"}) +
				jsonLine(map[string]string{"level": "info", "msg": "Unlocked."})
		},
		"summary": func(log string) string {
			return under(keyValues, log) + strings.Repeat("10:00:00.000 ERROR  "+summary(log, "a"), 2)
		},
		"summary alone": func(log string) string { return summary(log, "a") + summary(log, "a") },
		"debug": func(log string) string {
			return log + debug("stderr", log) + "::error::Terraform exited with code 1.\n"
		},
		"debug alone":        func(log string) string { return debug("stderr", log) },
		"debug first":        func(log string) string { return debug("stdout", log) + log },
		"debug, as it shows": func(log string) string { return log + under("##[debug]", "stderr: "+log) },
	} {
		for layout, log := range layouts() {
			check(t, layout+" in "+name, wrap(log), wanted...)
			check(t, layout+" in "+name+", with times", under("2026-01-05T10:00:00.0000000Z ", wrap(log)), wanted...)
		}
	}
	const quoted = `{"level":"error","msg":"no"}`
	check(t, "quoted by an error", box("Error: refused:\n"+quoted), Error{Text: "refused: " + quoted})
}

func TestCopiesAddNothingToARun(t *testing.T) {
	const (
		stdout = "x_y.z: Creating...\nx_y.z: Creation complete after 1s [id=one]\na_b.c: Creating...\n"
		stderr = "\nError: " + roleError + "\n\n  with a_b.c,\n\nMore about it.\n"
	)
	// Terragrunt drops blank lines, except in its summary.
	unit := func(name string) string {
		return under("STDOUT ["+name+"] tofu: ", stdout) + under("STDERR ["+name+"] tofu: ", regexp.MustCompile(`(?m)^\n`).ReplaceAllString(stderr, ""))
	}
	ran := func(run string) string { return run + ": x_y.z create one\n" + run + ": a_b.c failed create 0s\n" }
	atlantis := func(log string) string { return jsonLine(map[string]string{"level": "error", "msg": log}) }
	for name, c := range map[string]struct{ log, want string }{
		"two units": {
			unit("a") + unit("b") + strings.Repeat(summary(stderr, "a", "b"), 2),
			"1a: x_y.z create one\n2b: x_y.z create one\n1a: a_b.c failed create 0s\n2b: a_b.c failed create 0s\n",
		},
		"two units, summary alone": {strings.Repeat(summary(stderr, "a", "b"), 2), strings.Repeat("1: a_b.c failed - 0s\n", 2)},
		"rerun":                    {strings.Repeat(unit("a")+summary(stderr, "a"), 2), ran("1a") + ran("2a")},
		"debug, rerun":             {strings.Repeat(stdout+stderr+debug("stdout", stdout)+debug("stderr", stderr), 2), ran("1") + ran("2")},
		"Atlantis, two commands":   {atlantis(stdout+stderr) + atlantis(stderr), ran("1") + "2: a_b.c failed - 0s\n"},
	} {
		if got := story(t, c.log); got != c.want {
			t.Errorf("%s:\n%swant\n%s", name, got, c.want)
		}
	}
}
