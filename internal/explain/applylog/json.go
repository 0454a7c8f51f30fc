package applylog

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// record is the part of a line of -json output that can hold an error.
type record struct {
	Level      string      `json:"@level"`
	Message    clipped     `json:"@message"`
	Diagnostic *diagnostic `json:"diagnostic"`
}

// validation is the output of validate -json, which is always indented.
type validation struct {
	Diagnostics []diagnostic `json:"diagnostics"`
}

type diagnostic struct {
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
			if !s.decode(s.indented.line, s.indented.text) && json.Unmarshal(s.indented.text, &v) == nil {
				for _, d := range v.Diagnostics {
					s.emitDiagnostic(s.indented.line, d)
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
	if !bytes.Contains(object, []byte(`"error"`)) {
		return bytes.Contains(object, []byte(`"@level"`))
	}
	return s.decode(number, object)
}

func (s *scanner) decode(number int, object []byte) bool {
	if !utf8.Valid(object) && len(object) <= 2*kept {
		object = []byte(fromCodePage(string(object)))
	}
	var r record
	if json.Unmarshal(object, &r) != nil {
		return false
	}
	if r.Diagnostic != nil {
		s.emitDiagnostic(number, *r.Diagnostic)
	} else if summary, ok := strings.CutPrefix(string(r.Message), "Error: "); ok {
		s.emitDiagnostic(number, diagnostic{Severity: r.Level, Summary: clipped(summary)})
	}
	return r.Level != "" || r.Diagnostic != nil
}

func (s *scanner) emitDiagnostic(number int, d diagnostic) {
	if d.Severity != "error" {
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
	s.emit(Error{Line: number, Address: clean(string(d.Address)), Text: text.String()})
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
