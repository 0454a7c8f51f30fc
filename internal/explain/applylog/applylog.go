// Package applylog finds the errors in the output of Terraform or OpenTofu, in
// whatever form a terminal, a CI system or a clipboard left it.
//
// It streams: memory is bounded by the longest line, however long the log or
// any error in it.
package applylog

import (
	"hash/maphash"
	"io"
	"iter"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Error is one error of a log.
type Error struct {
	// Line is where the error starts, counted from 1.
	Line int

	// Run tells apart the commands whose output the log holds, one after another
	// or interleaved. It counts from 1, across units.
	Run int

	// Unit is the label on the run's lines, such as Terragrunt's unit or a CI job,
	// or "". A unit's run has no more to report once its next one has started.
	Unit string

	// Address is that of the resource or data source, if the log gives it.
	Address string

	// Phase is the step that the run had begun for Address and not completed, or
	// zero. Spent is how long the log last said that it had taken.
	Phase retry.Phase
	Spent time.Duration

	// Text is the summary and the detail, without the source code that Terraform
	// quotes. Each paragraph is one line, with a blank line between them. A very
	// long text loses its middle.
	Text string

	// Unmarked is set if nothing said that this is an error: it is the whole of
	// a short input in which none was found.
	Unmarked bool
}

// Done is a create, update or delete that succeeded. Run and Unit are as in Error.
type Done struct {
	Run     int
	Unit    string
	Address string
	Phase   retry.Phase
	ID      string // "" if the log does not give it
}

// Errors yields the errors in r, each as soon as it ends. Warnings are skipped,
// and so is the copy of an error that Terragrunt or a CI system prints.
// A failure to read is yielded last, after the errors that came before it.
// Unless done is nil, it is told of each change before any later error is yielded.
func Errors(r io.Reader, done func(Done)) iter.Seq2[Error, error] {
	return func(yield func(Error, error) bool) {
		s := scanner{echoes: echoes{seed: maphash.MakeSeed()}, done: done, yield: func(e Error) bool { return yield(e, nil) }}
		err := eachLine(transform.NewReader(r, unicode.BOMOverride(transform.Nop)), s.take)
		s.finish(err == nil)
		if err != nil && !s.stopped {
			yield(Error{}, err)
		}
	}
}
