package applylog

import (
	"fmt"
	"io"
	"strings"
	"testing"
)

// story lists the changes and errors of a log, in the order of their reports.
func story(t *testing.T, log string) string {
	t.Helper()
	var out strings.Builder
	done := func(d Done) { fmt.Fprintf(&out, "%d%s: %s %s %s\n", d.Run, d.Unit, d.Address, d.Phase, d.ID) }
	for e, err := range Errors(strings.NewReader(log), done) {
		if err != nil {
			t.Fatal(err)
		}
		phase := "-"
		if e.Phase != 0 {
			phase = e.Phase.String()
		}
		fmt.Fprintf(&out, "%d%s: %s failed %s %s\n", e.Run, e.Unit, e.Address, phase, e.Spent)
	}
	return out.String()
}

func failed(address string) string { return box("Error: no\n\n  with " + address + ",") }

func under(prefix, text string) string { return prefixed(text, func(int) string { return prefix }) }

func hookLine(kind, address, fields string) string {
	return fmt.Sprintf(`{"@level":"info","hook":{"resource":{"addr":%q},%s},"type":%q}`+"\n", address, fields, kind)
}

func TestProgress(t *testing.T) {
	const (
		version   = `{"@level":"info","@message":"Terraform 1.11.4","type":"version"}` + "\n"
		jsonError = `{"@level":"error","diagnostic":{"severity":"error","summary":"no","address":"a_b.c"},"type":"diagnostic"}` + "\n"
		creating  = "a_b.c: Creating...\na_b.c: Still creating... [1m10s elapsed]\n"
		made      = "x_y.z: Creation complete after 1s [id=one]\n"
	)
	for name, c := range map[string]struct{ log, want string }{
		"create":      {"a_b.c: Refreshing state... [id=1]\nPlan: 1 to add\n" + creating + made + failed("a_b.c"), "1: x_y.z create one\n1: a_b.c failed create 1m10s\n"},
		"update":      {"a_b.c: Modifying... [id=1]\na_b.c: Still modifying... [id=a, b, 02m00s elapsed]\n" + failed("a_b.c"), "1: a_b.c failed update 2m0s\n"},
		"refresh":     {"a_b.c: Refreshing state... [id=1]\nPlanning failed. Terraform encountered an error\n" + failed("a_b.c"), "1: a_b.c failed read 0s\n"},
		"data source": {made + "module.m[\"k\"].data.a_b.c: Reading...\n" + failed(`module.m["k"].data.a_b.c`), "1: x_y.z create one\n1: module.m[\"k\"].data.a_b.c failed read 0s\n"},
		"no progress": {creating + failed("a_b.d"), "1: a_b.d failed - 0s\n"},
		"completed":   {creating + "a_b.c: Creation complete after 2m\n" + failed("a_b.c"), "1: a_b.c create \n1: a_b.c failed - 0s\n"},
		"replace": {
			"a_b.c: Destroying... [id=a=[1]]\na_b.c: Still destroying... [id=a...], 10s elapsed]\na_b.c: Destruction complete after 12s\na_b.c: Creating...\n" + failed("a_b.c"),
			"1: a_b.c delete a=[1]\n1: a_b.c failed create 0s\n",
		},
		"deposed": {
			"a_b.c: Creating...\na_b.c: Creation complete after 0s [id=new]\na_b.c (deposed object 1f): Destroying... [id=old]\na_b.c: Destruction complete after 0s\n",
			"1: a_b.c create new\n1: a_b.c delete old\n",
		},
		"colour, time and a key": {
			"10:00:00 \x1b[0m\x1b[1ma_b.c[\"error: x\"]: Modifications complete after 0s [id=1]\x1b[0m\n", "1: a_b.c[\"error: x\"] update 1\n",
		},
		"quoted":               {under("a_b.c (local-exec): ", made) + box("Error: script\n\n"+made+"\n  with a_b.c,"), "1: a_b.c failed - 0s\n"},
		"two errors":           {creating + failed("a_b.c") + failed("a_b.c"), strings.Repeat("1: a_b.c failed create 1m10s\n", 2)},
		"rerun":                {creating + failed("a_b.c") + "a_b.d: Creating...\n" + failed("a_b.c"), "1: a_b.c failed create 1m10s\n2: a_b.c failed - 0s\n"},
		"rerun fails to plan":  {creating + failed("a_b.c") + "Planning failed.\n" + failed("a_b.c"), "1: a_b.c failed create 1m10s\n2: a_b.c failed - 0s\n"},
		"rerun after a kill":   {made + creating + "a_b.c: Creating...\n" + failed("a_b.c"), "1: x_y.z create one\n2: a_b.c failed create 0s\n"},
		"refresh after change": {made + "a_b.c: Refreshing state...\n" + failed("a_b.c"), "1: x_y.z create one\n2: a_b.c failed read 0s\n"},
		"after a success":      {made + "Apply complete! Resources: 1 added.\n" + creating + failed("a_b.c"), "1: x_y.z create one\n2: a_b.c failed create 1m10s\n"},
		"a retried error":      {made + roleError + "\n" + creating + failed("a_b.c"), "1: x_y.z create one\n1:  failed - 0s\n1: a_b.c failed create 1m10s\n"},
		"units": {
			under("10:00:00.000 STDOUT [a] tofu: ", creating) + under("10:00:00.000 STDOUT [b] tofu: ", "a_b.c: Destroying... [id=1]\n"+made) +
				under("10:00:01.000 STDERR [a] tofu: ", "Error: no\n  with a_b.c,\n") + under("10:00:01.000 STDERR [b] tofu: ", failed("a_b.c")) +
				under("10:00:02.000 STDOUT [a] tofu: ", "x_y.z: Creating...\n"+made),
			"2b: x_y.z create one\n2b: a_b.c failed delete 0s\n1a: a_b.c failed create 1m10s\n3a: x_y.z create one\n",
		},
		"-json": {
			version + hookLine("apply_start", "x_y.z", `"action":"delete","id_value":"old"`) + hookLine("apply_complete", "x_y.z", `"action":"delete"`) +
				hookLine("apply_complete", "x_y.z", `"action":"create","id_value":"new"`) + hookLine("apply_complete", "data.x_y.z", `"action":"read"`) +
				hookLine("apply_start", "a_b.c", `"action":"update"`) + hookLine("apply_errored", "a_b.c", `"action":"update","elapsed_seconds":11`) + jsonError +
				version + jsonError + under("[u] ", hookLine("refresh_start", "a_b.c", `"id_value":"1"`)+hookLine("refresh_complete", "a_b.c", `"id_value":"1"`)+jsonError),
			"1: x_y.z delete old\n1: x_y.z create new\n1: a_b.c failed update 11s\n2: a_b.c failed - 0s\n3u: a_b.c failed read 0s\n",
		},
	} {
		if got := story(t, c.log); got != c.want {
			t.Errorf("%s:\n%swant\n%s", name, got, c.want)
		}
	}
}

// numbered makes lines that all differ.
type numbered struct {
	format   string
	from, to int
}

func (n *numbered) Read(p []byte) (int, error) {
	if n.from++; n.from > n.to {
		return 0, io.EOF
	}
	return copy(p, fmt.Sprintf(n.format, n.from)), nil
}

func TestProgressIsFollowedInBoundedMemory(t *testing.T) {
	var early, late heapProbe
	format := "[unit-%[1]d] a_b.c[%[1]d]: Destroying... [id=" + strings.Repeat("x", 2000) + "]\n"
	for e, err := range Errors(io.MultiReader(&numbered{format, 0, 10}, &early, &numbered{format, 10, 10_000}, &late), nil) {
		t.Errorf("found %+v, %v", e, err)
	}
	if growth := late.bytes - early.bytes; growth > 12<<20 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}
