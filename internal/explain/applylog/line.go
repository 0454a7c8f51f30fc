package applylog

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// edge is the part of Terraform's box that a line starts with.
type edge uint8

const (
	noEdge    edge = iota
	top            // ╷
	side           // │
	bottom         // ╵
	maybeSide      // a stand-in for any of them, such as | or ?
)

// line is a line of output, taken apart.
type line struct {
	number int

	// stream is the prefix without its times, with a tab after each label. It tells
	// apart the units whose lines Terragrunt interleaves.
	stream string

	// echo names the copy of earlier output that the line is part of, or is "".
	echo string

	edge     edge
	indented bool
	text     string
}

const (
	maxLabel = 200

	clock = `\d\d?:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d| UTC| [AP]M)?`
	stamp = `(?:\d{4}[-/]\d\d[-/]\d\d[T ]|[A-Z][a-z]{2},? (?:\d\d [A-Z][a-z]{2} \d{4}|[ \d]?\d) )?` + clock
)

var (
	// timePrefix matches what changes from line to line.
	timePrefix = regexp.MustCompile(`^(?:` +
		`\[` + stamp + `\]:? ?|` +
		stamp + `(?: \d\d[OE][+ ]?|:? |\t|$)|` + // GitLab adds a stream number
		`(?:ERRO|WARN|INFO)\[\d+\] |#\d+ \d+\.\d+(?: |$)|` + // logrus, docker build
		`##\[error\]|::error(?: [^:]*)?::|>(?: |$))`)

	// labelPrefix matches what names the source of a line.
	labelPrefix = regexp.MustCompile(`^(?:` +
		`\[[^\]"]{1,` + strconv.Itoa(maxLabel) + `}\](?: |$)|##\[debug\]|` +
		`(?:STDERR|STDOUT|ERROR|WARN|INFO)(?: +|$)|(?:terraform|tofu|tf)(?:\.exe)? ?:(?: |$)|` + // Terragrunt, PowerShell
		`[\w.-]+ +\|(?: |$))`) // docker compose

	// jobPrefix matches the columns of gh run view --log.
	jobPrefix = regexp.MustCompile(`^[^\t]+\t[^\t]+\t(\d{4}-)`)

	digits = regexp.MustCompile(`\d+`)
)

func parseLine(number int, text string) line {
	l := line{number: number}
	l.stream, text = cutPrefixes(text)

	trimmed := strings.TrimLeft(text, " \t")
	if i := strings.IndexAny(trimmed, "╷│╵"); i > 0 && unknownPrefix(trimmed[:i]) {
		l.stream, trimmed = l.stream+digits.ReplaceAllString(strings.TrimSpace(trimmed[:i]), ""), trimmed[i:]
	}
	switch first, size := utf8.DecodeRuneInString(trimmed); first {
	case '╷':
		l.edge, text = top, trimmed[size:]
	case '╵':
		l.edge, text = bottom, trimmed[size:]
	case '│':
		l.edge, text = side, strings.TrimPrefix(trimmed[size:], " ")
	default:
		if rest := strings.TrimLeft(trimmed, "|¦?\uFFFD"); rest != trimmed && (rest == "" || rest[0] == ' ') {
			l.edge, text = maybeSide, strings.TrimPrefix(rest, " ")
		}
	}
	l.indented = strings.HasPrefix(text, " ") || strings.HasPrefix(text, "\t")
	l.text = strings.TrimSpace(text)
	return l
}

// unknownPrefix reports whether what stands before a box's edge can be taken
// for a prefix. A provisioner's output cannot: its errors are not this run's.
func unknownPrefix(text string) bool {
	return len(text) < maxPrefix && !strings.Contains(text, "Error: ") && !strings.Contains(text, "-exec): ") &&
		!strings.HasPrefix(text, "::")
}

func cutPrefixes(text string) (stream, rest string) {
	if strings.Count(text, "\t") >= 2 {
		if m := jobPrefix.FindStringSubmatchIndex(text); m != nil {
			stream, text = text[:m[2]], text[m[2]:]
		}
	}
	for range 8 {
		trimmed := strings.TrimLeft(text, " \t")
		if !mayHavePrefix(trimmed) {
			break
		}
		// No prefix is longer, and a search takes time by the length of the text.
		start := trimmed[:min(len(trimmed), 256)]
		if prefix := timePrefix.FindString(start); prefix != "" {
			text = trimmed[len(prefix):]
			continue
		}
		prefix := labelPrefix.FindString(start)
		if prefix == "" {
			break
		}
		stream, text = stream+strings.TrimSpace(prefix)+"\t", trimmed[len(prefix):]
		if prefix == debugLabel {
			text = strings.TrimPrefix(strings.TrimPrefix(text, "stdout: "), "stderr: ")
		}
	}
	return stream, text
}

// mayHavePrefix spares the patterns a box's edge, and most words and addresses.
func mayHavePrefix(text string) bool {
	word, rest, _ := strings.Cut(text, " ")
	if word == "" || word[0] < 'a' {
		return word != ""
	}
	return word[0] < utf8.RuneSelf && (word[0] == 't' && !strings.Contains(word, "_") || strings.HasPrefix(strings.TrimLeft(rest, " "), "|"))
}

// unfold undoes a paste that joined all the lines of a box into one.
func unfold(text string) []string {
	start := strings.Index(text, "│ Error: ")
	if start < 0 || !strings.ContainsAny(text[start+len("│"):], "│╵") {
		return []string{text}
	}
	return strings.Split(lineStarts.Replace(text), "\n")
}

var lineStarts = strings.NewReplacer("╷", "\n╷", "│", "\n│", "╵", "\n╵\n")
