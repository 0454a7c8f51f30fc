// Package report sums up the files that exec writes with --report.
package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
)

const (
	longestLine = 1 << 20
	longestWait = 365 * 24 * time.Hour
)

// Read adds the waits of one report. Its name goes into errors.
func (s *Sum) Read(name string, file io.Reader) error {
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, longestLine)
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		entry, err := parse(line)
		if err != nil {
			return fmt.Errorf("%s:%d: not a line of exec's report: %w", name, number, err)
		}
		s.add(name, entry)
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("%s:%d: not a line of exec's report: it is longer than 1 MB", name, number)
	case err != nil:
		return fmt.Errorf("reading the report: %w", err)
	}
	return nil
}

// parse passes over fields that it does not know, which a later release may add.
func parse(line []byte) (progress.Entry, error) {
	e := progress.Entry{WaitedSeconds: -1, BudgetSeconds: -1}
	if line[0] != '{' || line[len(line)-1] != '}' {
		return e, errors.New("each line must hold one whole JSON object")
	}
	err := json.Unmarshal(line, &e)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return e, fmt.Errorf("%q cannot be a JSON %s", wrong.Field, wrong.Value)
	}
	if wrong, ok := errors.AsType[*time.ParseError](err); ok {
		return e, fmt.Errorf("%.40q is not a time such as 2006-01-02T15:04:05Z", wrong.Value)
	}
	isDuration := func(seconds float64) bool { return seconds >= 0 && seconds <= longestWait.Seconds() }
	switch {
	case err != nil:
		return e, err
	case e.Rule == "":
		return e, errors.New(`it has no "rule"`)
	case e.ResourceType == "":
		return e, errors.New(`it has no "resource_type"`)
	case e.Outcome != progress.Succeeded && e.Outcome != progress.Failed:
		return e, fmt.Errorf(`"outcome" must be %q or %q`, progress.Succeeded, progress.Failed)
	case !isDuration(e.WaitedSeconds):
		return e, errors.New(`"waited_seconds" must be a number from 0 to a year`)
	case !isDuration(e.BudgetSeconds):
		return e, errors.New(`"budget_seconds" must be a number from 0 to a year`)
	}
	return e, nil
}
