package applylog

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// record is the part of a line of -json output that is of use.
type record struct {
	Level      string          `json:"@level"`
	Message    clipped         `json:"@message"`
	Diagnostic *jsonDiagnostic `json:"diagnostic"`
	Type       string          `json:"type"`
	Hook       hook            `json:"hook"`
}

type hook struct {
	Resource struct {
		Addr clipped `json:"addr"`
	} `json:"resource"`
	Action  string  `json:"action"`
	ID      clipped `json:"id_value"`
	Elapsed float64 `json:"elapsed_seconds"`
}

func (r record) progress() (progress, bool) {
	p := progress{
		address: clean(string(r.Hook.Resource.Addr)), phase: retry.Read, id: clean(string(r.Hook.ID)),
		spent: time.Duration(r.Hook.Elapsed * float64(time.Second)),
	}
	switch r.Type {
	case "refresh_start":
		return p, true
	case "apply_start":
	case "apply_progress", "apply_errored":
		p.stage = running
	case "apply_complete":
		p.stage = completed
	default:
		// A refresh that failed has a refresh_complete too.
		return p, false
	}
	switch r.Hook.Action {
	case "create":
		p.phase = retry.Create
	case "update":
		p.phase = retry.Update
	case "delete":
		p.phase = retry.Delete
	}
	return p, p.phase != retry.Read || r.Hook.Action == "read"
}

// validation is the output of validate -json, which is always indented.
type validation struct {
	Diagnostics []jsonDiagnostic `json:"diagnostics"`
}

type jsonDiagnostic struct {
	Severity string  `json:"severity"`
	Summary  clipped `json:"summary"`
	Detail   clipped `json:"detail"`
	Address  clipped `json:"address"`
}

// clipped is a JSON string that is shortened as it is decoded.
type clipped string

func (c *clipped) UnmarshalText(text []byte) error {
	*c = clipped(clip(text))
	return nil
}

// takeJSON reports whether a line is machine-readable output, and emits its errors.
func (s *scanner) takeJSON(number int, raw []byte) bool {
	if len(s.open) == 0 && s.indented.take(number, raw) {
		if string(raw) == "}" {
			var v validation
			if !s.decode(line{number: s.indented.line}, s.indented.text) && json.Unmarshal(s.indented.text, &v) == nil {
				for _, d := range v.Diagnostics {
					s.emitDiagnostic(line{number: s.indented.line}, d)
				}
			}
			s.indented.text = s.indented.text[:0]
		}
		return true
	}
	start := bytes.Index(raw, []byte(`{"`))
	if start < 0 {
		return false
	}
	object := raw[start : max(bytes.LastIndexByte(raw, '}'), start)+1]
	if !bytes.Contains(object, []byte(`"@level"`)) && !bytes.Contains(object, []byte(`"severity"`)) {
		return false
	}
	// A message may quote a JSON document.
	if prefix := raw[:start]; bytes.Contains(prefix, []byte("rror")) && !bytes.Contains(prefix, []byte("[error]")) {
		return false
	}
	if !bytes.Contains(object, []byte(`"error"`)) && !bytes.Contains(object, []byte(`"type"`)) {
		return bytes.Contains(object, []byte(`"@level"`))
	}
	return s.decode(s.parse(number, clean(clip(raw[:start]))), object)
}

func (s *scanner) decode(at line, object []byte) bool {
	var r record
	if json.Unmarshal(object, &r) != nil {
		return false
	}
	if p, ok := r.progress(); ok && !at.copied() {
		s.advance(unitOf(at.stream), p)
	} else if r.Type == "version" && !at.copied() {
		s.endRun(unitOf(at.stream))
	} else if r.Diagnostic != nil {
		s.emitDiagnostic(at, *r.Diagnostic)
	} else if summary, ok := strings.CutPrefix(string(r.Message), "Error: "); ok {
		s.emitDiagnostic(at, jsonDiagnostic{Severity: r.Level, Summary: clipped(summary)})
	}
	return r.Level != "" || r.Diagnostic != nil
}

func (s *scanner) emitDiagnostic(at line, d jsonDiagnostic) {
	if d.Severity != "error" || s.echoes.repeats(at.echo, string(d.Address), string(d.Summary)) {
		return
	}
	var text prose
	for line := range strings.Lines(string(d.Summary + "\n\n" + d.Detail)) {
		if line = strings.TrimSpace(clean(line)); line == "" {
			text.endParagraph()
		}
		text.add(line)
	}
	s.closeAll()
	unit := unitOf(at.stream)
	s.runs.of(unit).failed = true
	s.emit(Error{Line: at.number, Unit: unit, Address: clean(string(d.Address)), Text: text.String()})
}

// indentedJSON gathers an object that a tool such as jq spread over many lines.
type indentedJSON struct {
	line int
	text []byte
}

func (j *indentedJSON) take(number int, raw []byte) bool {
	const maxSize = 1 << 20
	if string(raw) == "{" {
		j.line, j.text = number, append(j.text[:0], raw...)
		return true
	}
	if len(j.text) == 0 {
		return false
	}
	inner := bytes.TrimLeft(raw, " \t")
	member := len(inner) > 0 && len(inner) < len(raw) && bytes.ContainsAny(inner[:1], `"{}[]0123456789`)
	if !member && string(raw) != "}" || len(j.text)+len(raw) > maxSize {
		j.text = j.text[:0]
		return false
	}
	j.text = append(j.text, inner...)
	return true
}
