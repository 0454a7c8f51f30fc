// Package style colours text for a terminal, where that is wanted.
package style

import "runtime"

// Style dresses text. The zero value leaves it plain.
type Style struct{ colour bool }

// For returns the style of a stream. It honours NO_COLOR and TERM=dumb.
func For(terminal bool, getenv func(string) string) Style {
	// The old Windows console prints escape sequences as they are, and sets neither variable.
	capable := runtime.GOOS != "windows" || getenv("WT_SESSION") != "" || getenv("TERM") != ""
	return Style{colour: terminal && capable && getenv("NO_COLOR") == "" && getenv("TERM") != "dumb"}
}

// Bold marks a heading.
func (s Style) Bold(text string) string { return s.wrap("1", text) }

// Good marks good news.
func (s Style) Good(text string) string { return s.wrap("1;32", text) }

// Unsure marks news that may go either way.
func (s Style) Unsure(text string) string { return s.wrap("1;33", text) }

// Bad marks bad news.
func (s Style) Bad(text string) string { return s.wrap("1;31", text) }

func (s Style) wrap(code, text string) string {
	if !s.colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}
