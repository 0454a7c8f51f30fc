package applylog

import (
	"bytes"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"
)

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func repeated(text string, size int) io.Reader {
	return io.LimitReader(&endless{text: text}, int64(size/len(text)*len(text)))
}

// heapProbe measures the live heap when a reader gets to it.
type heapProbe struct{ bytes int64 }

func (h *heapProbe) Read([]byte) (int, error) {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	h.bytes = int64(stats.HeapAlloc)
	return 0, io.EOF
}

func TestErrorThatNeverEndsKeepsBothEndsInBoundedMemory(t *testing.T) {
	var early, late heapProbe
	filler := "│ " + strings.Repeat("filler ", 100) + "\n"
	log := io.MultiReader(strings.NewReader("╷\n│ Error: first words\n"), repeated(filler, 1<<20), &early,
		repeated(filler, 4<<20), &late, strings.NewReader("│ last words"))
	var texts []string
	for e, err := range Errors(log, nil) {
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, e.Text)
	}
	if len(texts) != 1 || !strings.HasPrefix(texts[0], "first words") || !strings.HasSuffix(texts[0], "last words") {
		t.Errorf("got %.40q", texts)
	}
	if growth := late.bytes - early.bytes; growth > 1<<20 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
}

func TestErrorsComeBeforeTheLogEnds(t *testing.T) {
	count := 0
	for _, err := range Errors(&endless{text: box("Error: again")}, nil) {
		if err != nil {
			t.Fatal(err)
		}
		if count++; count == 1000 {
			break
		}
	}
	if count != 1000 {
		t.Errorf("got %d errors", count)
	}
}

func TestLineLimit(t *testing.T) {
	for size, refused := range map[int]bool{maxLine: false, maxLine + 1: true, 1 << 40: true} {
		line := io.LimitReader(&endless{text: strings.Repeat("x", 1<<16)}, int64(size))
		var last error
		found := 0
		for _, last = range Errors(io.MultiReader(strings.NewReader(box("Error: first")), line, strings.NewReader("\r\nend\n")), nil) {
			if last == nil {
				found++
			}
		}
		if found != 1 || (last != nil) != refused || refused && !strings.Contains(last.Error(), "line 4 is longer than the limit of 16 MB") {
			t.Errorf("a line of %d bytes: %d errors found, then %v", size, found, last)
		}
	}
}

func TestLongLogWithOnlyCarriageReturns(t *testing.T) {
	const width = 1 << 10
	log := must(io.ReadAll(repeated(strings.Repeat("x", width-1)+"\r", maxLine+2*width)))
	if got := read(t, string(log)+"Error: last\r"); len(got) != 1 || got[0].Line != maxLine/width+3 {
		t.Errorf("got %+v", got)
	}
}

func FuzzErrors(f *testing.F) {
	for _, log := range layouts() {
		f.Add([]byte(log))
	}
	f.Add([]byte(debug("stderr", "Error: a\n") + summary("Error: a\n", "b") + "time=1 level=stdout prefix=b msg=a_b.c: Creating...\n" + `{"level":"error","msg":"a\nError: b"}`))
	f.Add([]byte("\xff\xfeE\x00r\x00r\x00o\x00r\x00:\x00 \x00x\x00\r\x00\r"))
	f.Add([]byte("* a_b.c: 2 errors occurred: * api error A: b * api error B: c\r\r{\n \"a\"\n}"))
	f.Fuzz(func(t *testing.T, log []byte) {
		collect := func(r io.Reader) (found []Error) {
			for e, err := range Errors(r, nil) {
				if err != nil {
					t.Fatal(err)
				}
				found = append(found, e)
			}
			return found
		}
		found := collect(bytes.NewReader(log))
		if trickled := collect(iotest.OneByteReader(bytes.NewReader(log))); !slices.Equal(found, trickled) {
			t.Errorf("read at once: %+v\nbyte by byte: %+v", found, trickled)
		}
		for _, e := range found {
			text := e.Text + e.Address
			if e.Line < 1 || !utf8.ValidString(text) || strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && unicode.IsControl(r) }) {
				t.Errorf("not fit to print: %#v", e)
			}
		}
	})
}

func BenchmarkQuietLog(b *testing.B) {
	const size = 8 << 20
	b.SetBytes(size)
	for b.Loop() {
		for e, err := range Errors(repeated("2026-01-05T10:00:00.0000000Z aws_vpc.main: Still creating... [1m10s elapsed]\n", size), nil) {
			b.Fatalf("found %+v, %v", e, err)
		}
	}
}
