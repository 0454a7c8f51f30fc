package applylog

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const (
	roleError = "creating Lambda Function (api): operation error Lambda: CreateFunction, https response error StatusCode: 400, " +
		"RequestID: 1f, InvalidParameterValueException: The role couldn’t be assumed by Lambda."
	oldError = "deleting subnet: DependencyViolation: It has dependencies. status code: 400, request id: 2e"

	// diagnostics is what Terraform prints under -no-color, with --- between the parts.
	diagnostics = `Warning: Argument is deprecated

operation error S3: GetBucketAcl, api error NotImplemented: in a warning
---
Error: creating Lambda Function (api): operation error Lambda:
CreateFunction, https response error StatusCode: 400, RequestID: 1f,
InvalidParameterValueException: The role couldn’t be assumed by Lambda.

  with module.app["a b"].aws_lambda_function.api[0],
  on main.tf line 1, in resource "aws_lambda_function" "api":
   1:   password = "hunter2"
    ├────────────────
    │ var.token is "hunter3"

---
Error: deleting subnet: DependencyViolation: It has dependencies.
	status code: 400, request id: 2e

---
Error: Unsupported argument

  on main.tf line 9, in data "aws_ami" "base":
   9:   colour = "red"

An argument named "colour" is not
expected here.`

	before = "  + note = \"operation error S3: GetObject, api error NoSuchKey: in a plan\"\naws_vpc.main: Creating...\n"
	after  = "Releasing state lock. This may take a few moments...\nError: Process completed with exit code 1.\n"
)

var wanted = []Error{
	{Address: `module.app["a b"].aws_lambda_function.api[0]`, Text: roleError},
	{Text: oldError},
	{Address: "data.aws_ami.base", Text: "Unsupported argument\n\nAn argument named \"colour\" is not expected here."},
}

func prefixed(text string, prefix func(i int) string) string {
	var out strings.Builder
	for i, line := range slices.Collect(strings.Lines(text)) {
		out.WriteString(prefix(i) + line)
	}
	return out.String()
}

func box(text string) string {
	return "╷\n" + prefixed(text+"\n", func(int) string { return "│ " }) + "╵\n"
}

func layouts() map[string]string {
	var plain, boxes string
	for part := range strings.SplitSeq(diagnostics, "\n---\n") {
		plain, boxes = plain+"\n"+part+"\n", boxes+box(part)
	}
	colours := strings.NewReplacer("│", "\x1b[31m│\x1b[0m", "╷", "\x1b[31m╷\x1b[0m\x1b[0m", "Error: ", "\x1b[0m\x1b[1m\x1b[31mError: \x1b[0m\x1b[1m").Replace(boxes)
	machine := `{"@level":"info","@message":"operation error S3: GetObject, in a log line","type":"log"}` + "\n" +
		`{"@level":"warn","type":"diagnostic","diagnostic":{"severity":"warning","summary":"error"}}` + "\n"
	for _, e := range wanted {
		summary, detail, _ := strings.Cut(e.Text, "\n\n")
		machine += string(must(json.Marshal(map[string]any{"@level": "error", "@message": "Error: " + summary, "diagnostic": map[string]any{
			"severity": "error", "summary": summary, "detail": detail, "address": e.Address, "snippet": map[string]any{"code": "hunter2"},
		}}))) + "\n"
	}
	return map[string]string{
		"no-color": before + plain + after, "boxed": before + boxes + after, "coloured": before + colours + after,
		"escapes dropped": strings.ReplaceAll(colours, "\x1b", ""), "escapes spelt": strings.ReplaceAll(colours, "\x1b", "^["), "json": machine,
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t *testing.T, log string) []Error {
	t.Helper()
	var found []Error
	for e, err := range Errors(strings.NewReader(log), nil) {
		if err != nil {
			t.Fatal(err)
		}
		found = append(found, e)
	}
	return found
}

// check compares all but where the errors are.
func check(t *testing.T, name, log string, want ...Error) {
	t.Helper()
	got := read(t, log)
	for i := range got {
		got[i].Line, got[i].Run, got[i].Unit = 0, 0, ""
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", name, got, want)
	}
}

func TestEveryLayoutUnderEveryPrefix(t *testing.T) {
	for system, prefix := range map[string]string{
		"none":           "",
		"GitHub":         "2026-01-05T10:00:SS.0000000Z ",
		"gh run view":    "deploy\tTerraform apply\t2026-01-05T10:00:SS.0000000Z ",
		"GitLab":         "2026-01-05T10:00:SS.123456Z 01E ",
		"Jenkins":        "[2026-01-05T10:00:SS.123Z] ",
		"Jenkins clock":  "10:00:SS  ",
		"Azure":          "2026-01-05T10:00:SS.0000000Z ##[error]",
		"Buildkite":      "\x1b_bk;t=17000000SS\x07",
		"Terragrunt":     "10:00:SS.123 STDERR [live/app] terraform: ",
		"old Terragrunt": "[/work/live/app] ",
		"compose":        "tf-1  | ",
		"quoted":         "> ",
		"indented":       "    ",
	} {
		for layout, log := range layouts() {
			log = prefixed(log, func(i int) string { return strings.Replace(prefix, "SS", fmt.Sprintf("%02d", i%60), 1) })
			check(t, layout+" under "+system, log, wanted...)
		}
	}
	check(t, "a box under any prefix", prefixed(box("Error: "+roleError), func(i int) string { return fmt.Sprintf("web.%d says ~ ", i) }), Error{Text: roleError})
}

func TestEveryLayoutInEveryEncoding(t *testing.T) {
	encode := func(e encoding.Encoding) func(string) string {
		return func(s string) string { return must(e.NewEncoder().String(s)) }
	}
	misread := func(e encoding.Encoding) func(string) string {
		return func(s string) string { return must(e.NewDecoder().String(s)) }
	}
	ends := func(end string) func(string) string { return strings.NewReplacer("\n", end).Replace }
	utf16 := encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))
	for name, save := range map[string]func(string) string{
		"CRLF": ends("\r\n"), "CR": ends("\r"), "CRCRLF": ends("\r\r\n"), "trailing spaces": ends("  \n"),
		"UTF-16":             utf16,
		"UTF-16BE":           encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"UTF-8 with a mark":  encode(unicode.UTF8BOM),
		"code page 1252":     misread(charmap.Windows1252),
		"code page 850":      misread(charmap.CodePage850),
		"PowerShell 5":       func(s string) string { return utf16(misread(charmap.CodePage437)(ends("\r\n")(s))) },
		"question marks":     strings.NewReplacer("│", "?", "╷", "?", "╵", "?", "├", "?").Replace,
		"ASCII bars":         strings.NewReplacer("│", "|", "╷", "", "╵", "").Replace,
		"non-breaking space": strings.NewReplacer("│ ", "│\u00a0").Replace,
		"ANSI":               strings.NewReplacer("│", "\xb3", "╷", "?", "╵", "?").Replace,
	} {
		for layout, log := range layouts() {
			check(t, layout+" as "+name, save(log), wanted...)
		}
	}
}

func TestShapes(t *testing.T) {
	role, old := Error{Text: roleError}, Error{Text: oldError}
	oldLines := strings.Replace(oldError, " status", "\n\tstatus", 1)
	for name, c := range map[string]struct {
		log  string
		want []Error
	}{
		"nothing":      {"", nil},
		"success":      {before + "Apply complete! Resources: 1 added.\n", nil},
		"bare":         {roleError, []Error{role}},
		"bare, old":    {before + oldLines + "\nnext command\n", []Error{old}},
		"bare, many":   {roleError + "\n" + roleError + "\n\n" + oldLines + "\n" + oldLines, []Error{role, role, old, old}},
		"bare wrapped": {strings.Replace(roleError, "operation ", "operation\n", 1), []Error{role}},
		"unmarked":     {"\nNoSuchEntity: The role\ncannot be found.\n", []Error{{Text: "NoSuchEntity: The role cannot be found.", Unmarked: true}}},
		"other output": {"Error: " + roleError + "\n\nUploading artifacts\nrate exceeded\n", []Error{role}},
		"cut short":    {"│ Error: " + roleError + "\n│ Error: " + oldError, []Error{role, old}},
		"hard wrap":    {"╷\n│ Error: " + strings.Replace(roleError, "The ", "The\n", 1) + "\n│\n╵\n", []Error{role}},
		"on one line":  {strings.ReplaceAll(box("Error: "+roleError+"\n\n  with a_b.c,"), "\n", " "), []Error{{Address: "a_b.c", Text: roleError}}},
		"header quoted": {
			box("Error: " + strings.Replace(roleError, "The ", "The\nError: ", 1)),
			[]Error{{Text: strings.Replace(roleError, "The ", "The Error: ", 1)}},
		},
		"JSON quoted": {`Error: refused: {"severity":"error"}`, []Error{{Text: `refused: {"severity":"error"}`}}},
		"error in the detail": {
			"Error: creating thing\n\n  with a_b.c,\n  on main.tf line 1:\n   1: x\n\nID: 7\n" + roleError + "\n\nbye\n",
			[]Error{{Address: "a_b.c", Text: "creating thing\n\nID: 7 " + roleError}},
		},
		"Terraform 0.11": {
			"Error: Error applying plan:\n\n2 error(s) occurred:\n\n* aws_subnet.a (destroy): 1 error(s) occurred:\n\n* aws_subnet.a: " + oldLines +
				"\n* module.m.aws_subnet.b.1: " + oldLines + "\n\nTerraform does not automatically rollback in the face of errors.\n",
			[]Error{{Address: "aws_subnet.a", Text: oldError}, {Address: "module.m.aws_subnet.b.1", Text: oldError}},
		},
		"several in one": {box("Error: 2 errors occurred:\n\t* " + roleError + "\n\t* " + oldLines), []Error{role, old}},
		"TF_LOG": {
			"2026-01-05T10:00:00.000Z [DEBUG] provider.aws: retrying: " + roleError + "\n  | <Message>api error Throttling: slow</Message>\n" +
				"2026-01-05T10:00:00.000Z [ERROR] vertex \"a_b.c\" error: " + roleError + "\n" + box("Error: "+roleError),
			[]Error{role},
		},
		"interleaved": {
			"[a] ╷\n[b] ╷\n[a] │ Error: first\n[b] │ Error: second\n[c] x_y.z: Creating...\n[a] │ half\n[b] │ part\n[a] ╵\n[b] ╵\n",
			[]Error{{Text: "first half"}, {Text: "second part"}},
		},
		"through jq": {
			"{\n  \"@message\": \"Error: " + roleError + "\",\n  \"diagnostic\": {\n    \"severity\": \"error\",\n    \"summary\": \"" + roleError + "\"\n  }\n}\n",
			[]Error{role},
		},
		"validate -json": {
			"{\n  \"diagnostics\": [\n    {\"severity\": \"warning\", \"summary\": \"a\"},\n    {\"severity\": \"error\", \"summary\": \"b\"}\n  ]\n}\n",
			[]Error{{Text: "b"}},
		},
		"bare, with its address": {roleError + "\n\n  with a_b.c,\n  on main.tf line 1:\n   1: x\n", []Error{{Address: "a_b.c", Text: roleError}}},
		"brace never closed":     {"{\nError: " + roleError, []Error{role}},
		"bracket starts a wrapped line": {
			"Error: creating thing\n\nThe subnets\n[subnet-1] do not exist.\n",
			[]Error{{Text: "creating thing\n\nThe subnets [subnet-1] do not exist."}},
		},
	} {
		check(t, name, c.log, c.want...)
	}
}

func TestLineNumbers(t *testing.T) {
	got := read(t, "one\r\ntwo\r\n\r\nCode: text\r\n\tstatus code: 400, request id: 1\r\n"+box("Error: x"))
	if len(got) != 2 || got[0].Line != 4 || got[1].Line != 7 {
		t.Errorf("got %+v", got)
	}
}
