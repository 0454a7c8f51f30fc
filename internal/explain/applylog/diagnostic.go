package applylog

import "strings"

// form is how a diagnostic was introduced.
type form uint8

const (
	plain  form = iota // "Error:" with no box, as under -no-color
	boxed              // "│ Error:"
	listed             // "* address:"
	bare               // an SDK's error with nothing before it
)

const (
	// maxStrays is how many lines without an edge end a box that was cut short.
	maxStrays = 8

	// maxParagraphs ends an error that has no box to say where it ends.
	maxParagraphs = 4
)

// diagnostic is an error or warning whose end has not been seen yet.
type diagnostic struct {
	stream    string
	echo      string
	line      int
	firstLine string
	form      form
	framed    bool // the top of its box was seen
	warning   bool
	address   string

	text prose

	// held is what followed the SDK's error outside a box. It is other output,
	// unless Terraform goes on to say where the error arose.
	held    prose
	holding bool

	fromAPI    bool
	paragraphs int
	afterBlank bool
	inSnippet  bool
	strays     int
}

// take adds a line to the diagnostic, or reports that the diagnostic ended before it.
func (d *diagnostic) take(l line) bool {
	if d.inSnippet && d.form != boxed && l.edge != noEdge && l.edge != top && !l.isHeader() {
		return true // the values under a snippet have a bar of their own
	}
	switch {
	case l.edge == top, l.edge == bottom:
		return false
	case d.form == boxed && l.edge == noEdge:
		return d.takeStray(l)
	case l.text == "":
		return d.takeBlank()
	case d.endsBefore(l):
		return false
	}
	d.strays = 0
	if !d.takeLocation(l) {
		d.add(l.text)
	}
	d.afterBlank = false
	return true
}

func (d *diagnostic) endsBefore(l line) bool {
	if l.isHeader() {
		// In a box, these words can start a wrapped line or be quoted from a script.
		return !d.framed || d.afterBlank && d.address == ""
	}
	switch {
	case d.form == boxed:
		return false
	case chatter.MatchString(l.text):
		return true
	case d.form == bare:
		return startsCall(l.text) || (d.afterBlank || d.complete()) && !withLine.MatchString(l.text) && !d.inSnippet
	}
	return listItem.MatchString(l.text)
}

// complete reports whether the text ends as an error of the old SDK does.
func (d *diagnostic) complete() bool {
	tail := string(d.text.text[max(len(d.text.text)-80, 0):])
	_, id, found := strings.Cut(tail, "request id: ")
	return found && !strings.Contains(id, " ")
}

// takeStray handles a line without an edge inside a box: a terminal wrapped the
// summary, another program wrote in between, or the box was cut short.
func (d *diagnostic) takeStray(l line) bool {
	if l.text == "" {
		return true
	}
	if l.isHeader() {
		return false
	}
	if d.strays++; d.strays > maxStrays {
		return false
	}
	if d.paragraphs == 0 && !chatter.MatchString(l.text) {
		d.add(l.text)
	}
	return true
}

func (d *diagnostic) takeBlank() bool {
	if !d.afterBlank && !d.inSnippet {
		d.paragraphs++
	}
	d.afterBlank, d.inSnippet, d.strays = true, false, 0
	d.text.endParagraph()
	d.held.endParagraph()
	if d.form == boxed {
		return true
	}
	d.holding = d.fromAPI
	return d.form != listed && d.paragraphs <= maxParagraphs
}

// takeLocation consumes the lines that say where an error arose. They quote
// the user's source, which may hold secrets and words that a rule looks for.
func (d *diagnostic) takeLocation(l line) bool {
	if d.inSnippet && snippetLine.MatchString(l.text) {
		return true
	}
	if strings.HasPrefix(l.text, "with ") && (l.indented || d.afterBlank || d.form != boxed) {
		if m := withLine.FindStringSubmatch(l.text); m != nil {
			d.located(m[1])
			return true
		}
	}
	if strings.HasPrefix(l.text, "on ") {
		if m := onLine.FindStringSubmatch(l.text); m != nil {
			switch m[1] {
			case "resource":
				d.located(m[2] + "." + m[3])
			case "data":
				d.located("data." + m[2] + "." + m[3])
			default:
				d.located("")
			}
			return true
		}
	}
	d.inSnippet = false
	return false
}

func (d *diagnostic) located(address string) {
	if d.address == "" {
		d.address = address
	}
	d.text.append(d.held.String())
	d.text.endParagraph()
	d.held, d.inSnippet = prose{}, true
}

func (d *diagnostic) add(text string) {
	switch {
	case d.warning:
	case d.holding:
		d.held.add(text)
	default:
		d.text.add(text)
		d.fromAPI = d.fromAPI || d.form != boxed && fromAPI(text)
	}
}

// finalText includes what was held if that is Settle's summary of its wait.
func (d *diagnostic) finalText() string {
	held, _, _ := strings.Cut(d.held.String(), "\n")
	if strings.Contains(held, "Stopped after ") || strings.HasPrefix(held, "Settle stopped after ") {
		d.text.endParagraph()
		d.text.append(held)
	}
	return d.text.String()
}
