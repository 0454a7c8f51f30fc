package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
)

const throttledLog = "Error: creating Queue: operation error SQS: CreateQueue, https response error StatusCode: 429, RequestID: 1, api error Odd: slow down\n"

// invoke runs a command line, which is split at spaces.
func invoke(t *testing.T, commandLine, stdin string) (code int, stdout, stderr string) {
	t.Helper()
	var out, errOut strings.Builder
	env := Env{Version: "1.2.3", Stdin: strings.NewReader(stdin), Stdout: &out, Stderr: &errOut, Getenv: func(string) string { return "" }}
	return Run(t.Context(), env, strings.Fields(commandLine)), out.String(), errOut.String()
}

func saveAs(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestCommandLines(t *testing.T) {
	t.Chdir(t.TempDir())
	saveAs(t, "apply.log", throttledLog)
	saveAs(t, "--json", "")
	saveAs(t, "off.hcl", `disable = ["throttling"]`)
	saveAs(t, "bad.hcl", `disable = ["throtling"]`)

	for _, c := range []struct {
		line string
		code int
		want string // on stdout for code 0, and else on stderr
	}{
		{"", 2, "it needs a command"},
		{"help", 0, "  explain "},
		{"--help", 0, "  rules "},
		{"help explain", 0, "--rules FILE"},
		{"explain -h", 0, "Usage: terraform-provider-settle explain"},
		{"help explian", 2, `Did you mean "explain"?`},
		{"version", 0, "terraform-provider-settle 1.2.3 ("},
		{"--version", 0, "1.2.3"},
		{"version now", 2, "takes none"},
		{"rule", 2, `Did you mean "rules"?`},
		{"explain --jsno", 2, "Did you mean --json?"},
		{"explain --rules", 2, "--rules needs a value"},
		{"explain a b", 2, "help explain"},
		{"explain", 0, "Waiting would help"},
		{"explain -", 0, "Waiting would help"},
		{"explain apply.log --json", 0, `"retry":true`},
		{"explain --json --rules=off.hcl apply.log", 0, `"retry":false`},
		{"explain -- --json", 0, "No errors found"},
		{"explain --json off.hcl", 0, "[]\n"},
		{"explain missing.log", 1, "missing.log"},
		{"explain --json .", 1, "Error: read ."},
		{"explain --rules missing.hcl", 1, "missing.hcl"},
		{"explain --rules bad.hcl", 1, `bad.hcl:1:12: Unknown rule or family: No rule or family is named "throtling". Did you mean "throttling"?`},
		{"report", 1, "standard input:1: not a line of exec's report"},
		{"report -- --json", 0, "Nothing waited."},
		{"report --json ./--json", 0, "[]\n"},
		{"report ./--json missing.jsonl", 1, "missing.jsonl"},
		{"report .", 1, "read ."},
		{"rules", 0, "\ntoo-many-requests "},
		{"rules --rules off.hcl throttling", 0, "5m (off)"},
		{"rules too-many-requests", 0, "5m, with pauses of 500ms to 20s"},
		{"rules --disable iam,network --disable throttling too-many-requests", 0, "only if it is enabled"},
		{"explain --json --rules off.hcl --enable iam,too-many-requests", 0, `"retry":true`},
		{"explain --json --enable= --disable throttling", 0, `"retry":false`},
		{"exec --enable netwrok -- terraform apply", 2, `Did you mean "network"?`},
		{"rules netwrok", 1, `Did you mean "network"?`},
		{"rules --json netwrok", 0, "[]\n"},
	} {
		code, said, other := invoke(t, c.line, throttledLog)
		if c.code != 0 {
			said, other = other, said
		}
		if code != c.code || !strings.Contains(said, c.want) || other != "" || strings.Contains(said, "\x1b") {
			t.Errorf("%q: exit %d with %q and %q; want %d with %q", c.line, code, said, other, c.code, c.want)
		}
	}
}

func TestRulesAsJSON(t *testing.T) {
	_, out, _ := invoke(t, "rules --json connection-lost", "")
	var got []struct {
		Name    string   `json:"name"`
		Enabled bool     `json:"enabled"`
		Phases  []string `json:"phases"`
		Budget  float64  `json:"budget_seconds"`
		MinWait float64  `json:"min_wait_seconds"`
	}
	if err := json.Unmarshal([]byte(out), &got); err != nil || len(got) != 1 ||
		got[0].Name != "connection-lost" || !got[0].Enabled || len(got[0].Phases) != 4 || got[0].Budget != 60 || got[0].MinWait != 0.25 {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestStampedVersionWins(t *testing.T) {
	if got := Version("v1.2.3"); got != "1.2.3" {
		t.Errorf("got %q", got)
	}
}
