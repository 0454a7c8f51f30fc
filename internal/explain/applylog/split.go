package applylog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const maxLine = 16 << 20

// eachLine calls take with each line until it returns false. The line is valid
// only during the call.
func eachLine(r io.Reader, take func(number int, line []byte) bool) error {
	// The room beyond maxLine is for the line's end. Doubling reaches it exactly,
	// which saves copying the largest buffer once more.
	const room = maxLine + 1<<10
	lines := bufio.NewScanner(r)
	lines.Buffer(make([]byte, room>>8), room)
	searched := 0 // so that a long line that arrives in pieces is searched once
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && len(data) <= maxLine && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return scanLines(data, atEOF)
	})
	number := 1
	for lines.Scan() {
		// A CR ends a line too, but CRCRLF is one line end that was converted twice.
		for line := range bytes.SplitSeq(bytes.TrimSuffix(lines.Bytes(), []byte("\r")), []byte("\r")) {
			if len(line) > maxLine {
				return tooLong(number)
			}
			if !take(number, line) {
				return nil
			}
			number++
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return tooLong(number)
	}
	return lines.Err()
}

func tooLong(number int) error {
	return fmt.Errorf("line %d is longer than the limit of 16 MB. Check that this is the text output of an apply, or remove that line", number)
}

// scanLines also makes room in a buffer that is full of lines that end in CR.
func scanLines(data []byte, atEOF bool) (advance int, lines []byte, err error) {
	if advance, lines, err = bufio.ScanLines(data, atEOF); advance == 0 && len(data) > maxLine {
		if end := bytes.LastIndexByte(bytes.TrimRight(data, "\r"), '\r') + 1; end > 0 {
			return end, data[:end], nil
		}
	}
	return advance, lines, err
}
