package applylog

import (
	"bytes"
	"slices"
	"strings"
)

const (
	// maxOpen bounds the diagnostics that interleaved streams have open at once.
	maxOpen = 32

	// maxLeadIn is how many lines may precede the first sure sign of a bare error.
	maxLeadIn = 6

	// maxUnmarked is the size of the longest input that is taken for one error.
	maxUnmarked = 4 << 10
)

// scanner turns lines into errors.
type scanner struct {
	yield   func(Error) bool
	done    func(Done)
	stopped bool

	runs   runs
	echoes echoes
	depth  int // of lines wrapped in lines

	open []*diagnostic // oldest first

	// recent holds the last lines that belonged to nothing, oldest first.
	recent [][]byte

	// start is the input so far, while it is short and has had no diagnostic.
	start   []byte
	settled bool

	indented indentedJSON
}

func (s *scanner) take(number int, raw []byte) bool {
	if !s.settled {
		if s.settled = len(s.start)+len(raw) > maxUnmarked; !s.settled {
			s.start = append(append(s.start, raw...), '\n')
		}
	}
	switch {
	case s.takeWrapped(number, raw):
		s.settled = true
	case s.takeJSON(number, raw):
		s.settled, s.recent = true, s.recent[:0]
	case len(s.open) == 0 && !mayStartDiagnostic(raw):
		if mayBeProgress(raw) {
			s.takeProgress(s.parse(number, clean(clip(raw))))
		}
		s.remember(raw)
	default:
		for _, text := range unfold(clean(clip(raw))) {
			l := s.parse(number, text)
			s.takeProgress(l)
			if s.takeLine(l) {
				s.recent = s.recent[:0]
			} else {
				s.remember([]byte(text))
			}
		}
	}
	return !s.stopped
}

func (s *scanner) parse(number int, text string) line {
	l := parseLine(number, text)
	l.echo = s.echoes.source(l)
	return l
}

// mayStartDiagnostic spares most lines of a long log the cost of being taken apart.
func mayStartDiagnostic(raw []byte) bool {
	for _, sign := range [...]string{"rror", "Warning", "ode: ", "Exception", "* ", "Failed to", "exit status"} {
		if bytes.Contains(raw, []byte(sign)) {
			return true
		}
	}
	return false
}

func (s *scanner) remember(raw []byte) {
	if len(s.recent) == maxLeadIn {
		oldest := s.recent[0]
		copy(s.recent, s.recent[1:])
		s.recent[maxLeadIn-1] = oldest
	} else {
		s.recent = append(s.recent, nil)
	}
	last := &s.recent[len(s.recent)-1]
	*last = append((*last)[:0], raw[:min(len(raw), kept)]...)
}

// takeLine reports whether the line belongs to a diagnostic.
func (s *scanner) takeLine(l line) bool {
	// Among lines without labels, a word in brackets only starts a line because the text was wrapped.
	if len(s.open) == 1 && s.open[0].stream == "" && !s.open[0].afterBlank && l.edge == noEdge && !l.logged() && !l.isHeader() {
		l.stream, l.text = "", strings.TrimSpace(l.stream+" "+l.text)
	}
	if i := slices.IndexFunc(s.open, func(d *diagnostic) bool { return d.stream == l.stream }); i >= 0 {
		if s.open[i].take(l) {
			return true
		}
		s.close(i)
	}
	d := s.begin(l)
	if d == nil {
		s.expire(l.number)
		return false
	}
	if len(s.open) == maxOpen {
		s.close(0)
	}
	if d.echo != "" {
		// The original goes first, because its run and phase are known.
		s.closeWhere(func(open *diagnostic) bool { return open.echo == "" })
	} else if !d.warning && d.form != bare {
		s.runs.of(unitOf(d.stream)).failed = true
	}
	s.open, s.settled = append(s.open, d), true
	return true
}

// expire closes a diagnostic whose stream has no more lines, so that the rest of the
// log can be skimmed.
func (s *scanner) expire(number int) {
	const maxLines = 1000 // lines
	if len(s.open) > 0 && number-s.open[0].line > maxLines {
		s.close(0)
	}
}

// begin returns the diagnostic that a line starts, or nil.
func (s *scanner) begin(l line) *diagnostic {
	d := &diagnostic{stream: l.stream, echo: l.echo, line: l.number, firstLine: l.text}
	if summary, warning, ok := l.header(); ok {
		if d.warning = warning; l.edge != noEdge {
			d.form, d.framed = boxed, s.underTop(l)
		}
		d.add(summary)
		return d
	}
	if m := listItem.FindStringSubmatch(l.text); m != nil && strings.Contains(m[1], "_") {
		d.form, d.address = listed, m[1]
		d.add(strings.TrimPrefix(m[2], m[1]+": "))
		return d
	}
	if !fromAPI(l.text) || l.edge == maybeSide || l.logged() || chatter.MatchString(l.text) || assignment.MatchString(l.text) {
		return nil
	}
	d.form = bare
	if !startsCall(l.text) {
		for _, earlier := range s.leadIn(l) {
			d.line--
			d.text.add(earlier)
		}
	}
	d.add(l.text)
	return d
}

// underTop reports whether the line before l drew the top of a box.
func (s *scanner) underTop(l line) bool {
	for _, raw := range slices.Backward(s.recent) {
		if earlier := parseLine(0, clean(string(raw))); earlier.stream == l.stream && (earlier.edge != noEdge || earlier.text != "") {
			return earlier.edge == top
		}
	}
	return false
}

// leadIn returns the lines before l that are part of the same bare error: the
// old SDK puts its status on a line of its own, and a paste may be wrapped.
func (s *scanner) leadIn(l line) []string {
	var texts []string
	for _, raw := range slices.Backward(s.recent) {
		earlier := parseLine(0, clean(string(raw)))
		if earlier.stream != l.stream || earlier.text == "" || chatter.MatchString(earlier.text) || assignment.MatchString(earlier.text) {
			break
		}
		texts = append(texts, earlier.text)
	}
	slices.Reverse(texts)
	return texts
}

func (s *scanner) close(i int) {
	d := s.open[i]
	s.open = slices.Delete(s.open, i, i+1)
	text := d.finalText()
	if d.warning || heading.MatchString(text) || d.form != boxed && exitNotice.MatchString(text) || s.echoes.repeats(d.echo, d.address, d.firstLine) {
		return
	}
	s.emit(Error{Line: d.line, Unit: unitOf(d.stream), Address: d.address, Text: text})
}

func (s *scanner) closeWhere(match func(*diagnostic) bool) {
	for i := slices.IndexFunc(s.open, match); i >= 0; i = slices.IndexFunc(s.open, match) {
		s.close(i)
	}
}

func (s *scanner) closeAll() { s.closeWhere(func(*diagnostic) bool { return true }) }

func (s *scanner) emit(e Error) {
	r := s.runs.of(e.Unit)
	last := s.runs.last(r, e.Address)
	e.Run, e.Phase, e.Spent = r.number, last.phase, last.spent
	for _, e.Text = range separate(e.Text) {
		s.stopped = s.stopped || !s.yield(e)
	}
}

func (s *scanner) finish(whole bool) {
	s.closeAll()
	if s.settled || !whole {
		return
	}
	var text prose
	first := 0
	for i, raw := range strings.Split(string(s.start), "\n") {
		if l := parseLine(i+1, clean(raw)); l.text != "" && !chatter.MatchString(l.text) && !assignment.MatchString(l.text) && !l.logged() {
			text.add(l.text)
			if first == 0 {
				first = l.number
			}
		}
	}
	if first != 0 {
		s.emit(Error{Line: first, Text: text.String(), Unmarked: true})
	}
}
