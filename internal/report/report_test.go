package report

import (
	"fmt"
	"strings"
	"testing"
)

func wait(minute int, waited float64, rest string) string {
	return fmt.Sprintf(`{"time":"2026-01-01T00:%02[1]d:30Z","run_started":"2026-01-01T00:%02[1]d:00Z","directory":"/app","resource_type":"c_thing",`+
		`"phase":"create","rule":"lag","waited_seconds":%[2]g,"budget_seconds":60,"outcome":"succeeded"%[3]s}`+"\n", minute, waited, rest)
}

func TestSum(t *testing.T) {
	const unordered = `,"arguments":{"role":"r","name":"n"},"began_before":"c_role r"`
	const released = `{"time":"2025-01-01T00:00:00Z","directory":"/app","resource_type":"c_old","phase":"delete","rule":"::x\u001b\n",` +
		`"waited_seconds":1.26,"budget_seconds":0,"outcome":"failed","stop":"final"}`
	var sum Sum
	for name, text := range map[string]string{
		"a": wait(3, 30, `,"budget_seconds":120,"later_field":1`) + wait(1, 2, unordered) + released,
		"b": "\ufeff" + strings.ReplaceAll(wait(1, 4, unordered)+"\n"+wait(2, 60, `,"outcome":"failed","stop":"budget"`), "\n", "\r\n") + released,
		"c": "",
	} {
		if err := sum.Read(name, strings.NewReader(text)); err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	want := `WAITS  RUNS  FAILED  MEDIAN  LONGEST   BUDGET  RULE       CHANGE
4      3/5   1       17s     1m (50%)  2m      lag        create c_thing
2      2/5   2       1.3s    1.3s      0s      ::x\x1b\n  delete c_old

Waits that ran out of budget:
- lag, create c_thing: 1 of 4

Waits that look like a missing depends_on:
- c_thing [name=n role=r] began before c_role r: 2 of 4, in /app
`
	if err := sum.WriteText(&out); err != nil || out.String() != want {
		t.Errorf("%v\n%s", err, &out)
	}
}

func TestBadLines(t *testing.T) {
	for line, want := range map[string]string{
		"Apply complete!":                   "one whole JSON object",
		wait(1, 1, "")[:50]:                 "one whole JSON object",
		"[]":                                "one whole JSON object",
		`{"a":}`:                            "invalid character",
		"{}":                                `no "rule"`,
		`{"rule":"a"}`:                      `no "resource_type"`,
		wait(1, -1, ""):                     `"waited_seconds" must be`,
		wait(1, 1e300, ""):                  `"waited_seconds" must be`,
		wait(1, 1, `,"outcome":"fine"`):     `"outcome" must be`,
		wait(1, 1, `,"attempts":"2"`):       `"attempts" cannot be a JSON string`,
		wait(1, 1, `,"time":"today"`):       `"today" is not a time`,
		strings.Repeat("x", longestLine+10): "longer than 1 MB",
	} {
		err := new(Sum).Read("waits.jsonl", strings.NewReader(wait(1, 1, "")+line))
		if err == nil || !strings.HasPrefix(err.Error(), "waits.jsonl:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %s", line, err, want)
		}
	}
}
