package applylog

import "strings"

// kept is how much is kept of each end of a long text. Both ends matter: the
// code is at the start, and the deciding words are often at the end.
const kept = 32 << 10

const elision = " ... "

// clip returns text without its middle if it is long.
func clip[T string | []byte](text T) string {
	if len(text) <= 2*kept+len(elision) {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:kept])+elision+string(text[len(text)-kept:]), "")
}

// prose joins wrapped lines into paragraphs, in bounded memory.
type prose struct {
	text  []byte
	ended bool // the next text starts a paragraph
}

func (p *prose) add(line string) {
	for word := range strings.FieldsSeq(line) {
		p.append(word)
	}
}

func (p *prose) append(text string) {
	switch {
	case text == "":
		return
	case len(p.text) == 0:
	case p.ended:
		p.text = append(p.text, "\n\n"...)
	default:
		p.text = append(p.text, ' ')
	}
	p.text, p.ended = append(p.text, text...), false
	if len(p.text) > 4*kept {
		p.text = append(p.text[:0], clip(p.text)...)
	}
}

func (p *prose) endParagraph() { p.ended = true }

func (p *prose) String() string { return clip(p.text) }
