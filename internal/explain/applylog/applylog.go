// Package applylog finds the errors in the output of Terraform or OpenTofu, in
// whatever form a terminal, a CI system or a clipboard left it.
//
// It streams: memory is bounded by the longest line, however long the log or
// any error in it.
package applylog

import (
	"io"
	"iter"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/textenc"
)

// Error is one error of a log.
type Error struct {
	// Line is where the error starts, counted from 1.
	Line int

	// Address is that of the resource or data source, if the log gives it.
	Address string

	// Text is the summary and the detail, without the source code that Terraform
	// quotes. Each paragraph is one line, with a blank line between them. A very
	// long text loses its middle.
	Text string

	// Unmarked is set if nothing said that this is an error: it is the whole of
	// a short input in which none was found.
	Unmarked bool
}

// Errors yields the errors in r, each as soon as it ends. Warnings are skipped.
// A failure to read is yielded last, after the errors that came before it.
func Errors(r io.Reader) iter.Seq2[Error, error] {
	return func(yield func(Error, error) bool) {
		s := scanner{yield: func(e Error) bool { return yield(e, nil) }}
		err := eachLine(textenc.NewReader(r), s.take)
		s.finish(err == nil)
		if err != nil && !s.stopped {
			yield(Error{}, err)
		}
	}
}
