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
	lines.Split(new(splitter).split)
	number := 1
	for ; lines.Scan(); number++ {
		if len(lines.Bytes()) > maxLine {
			return tooLong(number)
		}
		if !take(number, lines.Bytes()) {
			return nil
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

// splitter ends a line at LF, at CR, at CRLF, or at the CRCRLF that results
// from converting line ends twice.
type splitter struct {
	searched int // so that a long line that arrives in pieces is searched once
}

func (s *splitter) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := s.searched + lineEnd(data[s.searched:])
	rest := data[end:]
	for _, ending := range [...]string{"\n", "\r\n", "\r\r\n"} {
		if bytes.HasPrefix(rest, []byte(ending)) {
			s.searched = 0
			return end + len(ending), data[:end], nil
		}
	}
	if len(data) == 0 || !atEOF && len(rest) < len("\r\r\n") {
		s.searched = end
		return 0, nil, nil
	}
	s.searched = 0
	return min(end+1, len(data)), data[:end], nil
}

// lineEnd returns the index of the first CR or LF, or len(data). It looks a
// window at a time, or a text with only one kind would be searched to its end
// for the other on every line.
func lineEnd(data []byte) int {
	const window = 512
	for start := 0; start < len(data); start += window {
		part := data[start:min(start+window, len(data))]
		lf := bytes.IndexByte(part, '\n')
		if lf >= 0 {
			part = part[:lf]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 {
			return start + cr
		}
		if lf >= 0 {
			return start + lf
		}
	}
	return len(data)
}
