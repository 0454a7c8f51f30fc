package progress

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
	"unicode"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/diagnose/ledger"
	"github.com/terraformprovidersettle/terraform-provider-settle/internal/rules/ruleconfig"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

var lag = retry.Rule{Name: "lag", Family: "iam", Codes: []string{"Invalid"}, Budget: time.Minute, Reason: "It lags."}

func fields(pairs ...string) (fs ledger.Fields) {
	for _, pair := range pairs {
		path, text, _ := strings.Cut(pair, "=")
		fs = append(fs, ledger.Field{Path: path, Text: text})
	}
	return fs
}

func newRole(name string) *ledger.Entry {
	var l ledger.Ledger
	l.Add(ledger.Change{Type: "aws_iam_role", Phase: retry.Create, After: fields("name=" + name), At: time.Now()})
	return l.For(nil, time.Now()).Latest("role")
}

// play fails a change every 4 seconds, and ends it at the last attempt.
func play(log *Log, change Change, v diagnose.Verdict, e Ending) {
	wait := log.Begin(change)
	wait.Judged(v)
	for i := range e.Attempts - 1 {
		wait.Observe(retry.Event{Kind: retry.EventWaiting, Attempts: i + 1, Remaining: v.Rule.Budget - time.Duration(i)*4*time.Second})
		time.Sleep(4 * time.Second)
	}
	wait.End(e)
}

func equal(t *testing.T, got fmt.Stringer, want string) {
	t.Helper()
	if got.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestMessagesAndReport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var messages, report strings.Builder
		log := New(&messages, &report, "/stack")
		role := newRole("shop")
		time.Sleep(3 * time.Second)
		failure := retry.Failure{Service: "Lambda", Operation: "Update", Code: "Invalid", Subject: "a role", Message: "password hunter2"}
		play(log, Change{Provider: "a/b/c", Type: "c_thing", ID: "one", Phase: retry.Update, Fields: fields("name=one", "role=shop")},
			diagnose.Verdict{Rule: lag, Failure: failure, Because: role}, Ending{Attempts: 5})
		play(log, Change{Provider: "a/b/c", Type: "c_thing", Phase: retry.Read, Read: DataSource}, diagnose.Verdict{Rule: lag},
			Ending{Attempts: 1, Stop: "deadline", Why: "time is up", BeganBefore: role})
		log.Summarise()

		equal(t, &messages, `settle: update of c_thing [id=one role=shop] is waiting for a role (rule lag, 1m0s of budget left). It lags. In this run, role shop was created 3s ago.
settle: update of c_thing [id=one role=shop] is still waiting after 4 attempts (rule lag, 48s of budget left).
settle: update of c_thing [id=one role=shop] went through after 5 attempts in 16s.
settle: gave up on the read of data.c_thing after 1 attempt in 0s: time is up. A depends_on may be missing: the CLI did not wait for aws_iam_role shop.
settle: saved 1 change and gave up on 1. The run took 19s, with something waiting for 16s of it.
`)
		const start = `{"time":"2000-01-01T00:00:19Z","run_started":"2000-01-01T00:00:00Z","elapsed_seconds":19,"directory":"/stack","provider":"a/b/c","resource_type":"c_thing",`
		equal(t, &report, start+`"id":"one","arguments":{"name":"one","role":"shop"},"phase":"update","rule":"lag","family":"iam","service":"Lambda","operation":"Update","code":"Invalid",`+
			`"subject":"a role","because":"role shop was created 3s ago","attempts":5,"waited_seconds":16,"budget_seconds":60,"outcome":"succeeded"}`+"\n"+
			start+`"phase":"read","read":"data-source","rule":"lag","family":"iam","began_before":"aws_iam_role shop","attempts":1,"waited_seconds":0,"budget_seconds":60,"outcome":"failed","stop":"deadline"}`+"\n")
	})
}

func playCrowd(log *Log, v diagnose.Verdict, e Ending, keys ...string) {
	var crowd sync.WaitGroup
	for _, key := range keys {
		crowd.Go(func() {
			play(log, Change{Type: "c_attachment", Phase: retry.Create, Fields: fields("policy_arn=arn:"+key, "role=shop")}, v, e)
		})
		time.Sleep(600 * time.Millisecond)
	}
	crowd.Wait()
	log.Summarise()
}

func TestACrowdSharesItsLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var messages strings.Builder
		playCrowd(New(&messages, nil, ""), diagnose.Verdict{Rule: lag, Because: newRole("shop"), Decision: diagnose.Decision{Vouched: true}}, Ending{Attempts: 5}, "c", "a", "b")
		equal(t, &messages, strings.NewReplacer("WHO", "settle: create of 3 c_attachment objects [role=shop]", "WHICH", "They are [policy_arn=arn:a], [policy_arn=arn:b], [policy_arn=arn:c].").Replace(
			`WHO is waiting (rule lag, 1m0s of budget left). It lags. In this run, role shop was created under 1s ago. That nothing was made rests on this rule: there is no record of the provider's calls. WHICH
WHO is still waiting after up to 4 attempts (rule lag, 48s of budget left). WHICH
WHO went through after 5 attempts in 16s. WHICH
settle: saved 3 changes that would have failed. The run took 17s, with something waiting for 17s of it.
`))
	})
}

func TestASlowAddressDelaysOnlyTheLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var messages, report strings.Builder
		log := New(&messages, &report, "")
		log.Address = func(resourceType string, _ retry.Phase, fs ledger.Fields) string {
			time.Sleep(9 * time.Second)
			return fmt.Sprintf("%s.it[%q]", resourceType, fs.Get("policy_arn")[4:])
		}
		log.Holding(Change{Type: "c_attachment", Phase: retry.Create}, "made")
		playCrowd(log, diagnose.Verdict{Rule: lag}, Ending{Attempts: 2}, "a", "b[0]")
		equal(t, &messages, `settle: create of c_attachment has made [id=made], which is not in the state yet. If this run is killed, import or delete it.
settle: create of 2 c_attachment objects is waiting (rule lag, 1m0s of budget left). It lags. They are c_attachment.it["a"], ["b[0]"].
settle: create of 2 c_attachment objects went through after 2 attempts in 4s. They are c_attachment.it["a"], ["b[0]"].
settle: saved 2 changes that would have failed. The run took 9.6s, with something waiting for 4.6s of it.
`)
		if strings.Count(report.String(), `"address":"c_attachment.it[`) != 2 || strings.Contains(report.String(), "arguments") {
			t.Errorf("report:\n%s", &report)
		}
	})
}

func TestAdviceComesOnceAndCanBePasted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var messages strings.Builder
		log := New(&messages, nil, "")
		for range 2 {
			log.SwitchedOff(Change{Type: "c_thing", Phase: retry.Read, Read: Refresh, ID: "one"}, lag)
			play(log, Change{Type: "c_thing", Phase: retry.Create}, diagnose.Verdict{Rule: lag}, Ending{Attempts: 1, Stop: "budget", Why: "it ran out"})
		}
		said := messages.String()
		if strings.Count(said, "add --enable lag.") != 1 || strings.Count(said, "To wait longer") != 1 || !strings.Contains(said, "the refresh of c_thing [id=one] failed") {
			t.Fatal(said)
		}
		_, block, _ := strings.Cut(said, "--rules:\n")
		block, _, _ = strings.Cut(block, "settle: ")
		file := filepath.Join(t.TempDir(), "rules.hcl")
		if err := os.WriteFile(file, []byte(block), 0o600); err != nil {
			t.Fatal(err)
		}
		if settings, err := ruleconfig.Load(file); err != nil || settings.Rules[0].Name != "lag" || settings.Rules[0].Budget != 2*time.Minute {
			t.Errorf("%v\n%s", err, block)
		}
	})
}

func TestOnlyIdentifiersAreShown(t *testing.T) {
	for want, fs := range map[string]ledger.Fields{
		"[function_name=f role=arn:r]":           fields("description=hunter2", "environment.variables.DB_NAME=hunter2", "role=arn:r", "function_name=f", "tags.Name=hunter2"),
		"[name=p]":                               fields("name=p", "policy={\"a\":\"arn:hunter2\"}", "user_data=hunter2", "value=arn:hunter2", "external_id=hunter2"),
		"[bucket=b key=a/b]":                     fields("bucket=b", "content=hunter2", "key=a/b"),
		"[roles=a,b]":                            fields("key=hunter2", "roles=a", "roles=b", "url=https://hunter2"),
		"[metadata.name=m metadata.namespace=n]": fields("data.name=hunter2", "metadata.name=m", "metadata.namespace=n"),
	} {
		if got := bracketed(identifying(Change{Type: "c_function", Fields: fs})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOthersTextStaysText(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const nasty = "x\x1b[2J\r\n  ::error::y \u009b\u202e ##[error] `|\\| <img> postgres://u:hunter2@db"
		var messages, report strings.Builder
		log := New(&messages, &report, "/a|b\n# c")
		log.JobSummary = filepath.Join(t.TempDir(), "summary.md")
		rule := lag
		rule.Reason = nasty
		change := Change{Type: "c_thing", ID: nasty, Phase: retry.Update, Fields: fields("name=" + strings.ReplaceAll(nasty, "\n", ""))}
		log.Say("%s", nasty)
		log.Holding(change, nasty)
		play(log, change, diagnose.Verdict{Rule: rule, Failure: retry.Failure{Subject: nasty}, Because: newRole(nasty)},
			Ending{Attempts: 2, Stop: "budget", Why: nasty, BeganBefore: newRole(nasty)})
		log.Summarise()
		summary, err := os.ReadFile(log.JobSummary)
		if err != nil || !json.Valid([]byte(report.String())) || strings.Contains(messages.String()+report.String()+string(summary), "hunter2") {
			t.Fatalf("%v\n%s%s%s", err, &messages, &report, summary)
		}
		for line := range strings.SplitSeq(messages.String()+string(summary), "\n") {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsGraphic(r) }) {
				t.Errorf("unsafe line %q", line)
			}
			if bars := strings.Count(line, "|") - strings.Count(line, `\|`); strings.HasPrefix(line, "|") && bars != 8 {
				t.Errorf("a row has %d bars: %s", bars, line)
			}
		}
		if want := "no dependency on `` aws_iam_role x"; !strings.Contains(string(summary), want) {
			t.Errorf("the summary lacks %s:\n%s", want, summary)
		}
	})
}

func TestRunsShareAJobSummary(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "summary.md")
		var runs sync.WaitGroup
		for range 8 {
			runs.Go(func() {
				log := New(&strings.Builder{}, nil, "/stack")
				log.JobSummary = file
				for range mostRows + 1 {
					play(log, Change{Type: "c_thing", Phase: retry.Read, Read: Refresh}, diagnose.Verdict{Rule: lag}, Ending{Attempts: 2})
				}
				play(log, Change{Type: "c_thing", Phase: retry.Create}, diagnose.Verdict{Rule: lag}, Ending{Attempts: 1, Stop: "final"})
				log.Summarise()
			})
		}
		runs.Wait()
		one := "\n### Settle in `/stack`\n\nSettle saved 11 reads and gave up on 1. The run took 44s, with something waiting for 44s of it.\n\n" +
			"| What waited | Rule | Why | Attempts | Waited | Budget | Outcome |\n| --- | --- | --- | --: | --: | --: | --- |\n" +
			"| create of `c_thing` | `lag` | `It lags.` | 1 | 0s | 1m0s | **gave up**: final |\n" +
			strings.Repeat("| refresh of `c_thing` | `lag` | `It lags.` | 2 | 4s | 1m0s | went through |\n", mostRows-1) + "\nNot shown: 2 more waits.\n\n"
		if got, err := os.ReadFile(file); string(got) != strings.Repeat(one, 8) {
			t.Errorf("%v\n%s", err, got)
		}
	})
}

func TestTheGuideHasEveryField(t *testing.T) {
	guide, err := os.ReadFile("../../../docs/guides/ci.md")
	if err != nil {
		t.Fatal(err)
	}
	for field := range reflect.TypeFor[Entry]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); !strings.Contains(string(guide), "`"+name+"`") {
			t.Errorf("the guide lacks %s", name)
		}
	}
}
