package applylog

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"strconv"
	"strings"
)

// wrapped is Terraform's output inside one line of another program's log.
type wrapped struct {
	// prefix stands for that line's other fields, in a form that parseLine reads.
	prefix string
	text   string

	// whole is set if text is all the output of a command.
	whole bool
}

const maxPrefix = 300

var (
	workflowCommand = regexp.MustCompile(`^::(?:debug|error|warning|set-output)(?: [^:]*)?::`)
	workflowEscapes = strings.NewReplacer("%0A", "\n", "%0D", "", "%25", "%")

	keyValues = regexp.MustCompile(`^time=\S+ level=(\w+)(?: prefix=(.+?))?((?: [\w-]+=(?:\[.*?\]|\S*))*?) msg=`)
)

// unwrap reads a workflow command of GitHub Actions, or a line of a structured
// log, such as Terragrunt's or an Atlantis server's.
func unwrap(raw []byte) (wrapped, bool) {
	for _, form := range [...]struct {
		start, sign string
		read        func([]byte) (wrapped, bool)
	}{{"::", "%0A", unwrapCommand}, {"time=", " msg=", unwrapKeyValues}, {`{"`, `"level"`, unwrapJSON}} {
		at := bytes.Index(raw[:min(len(raw), maxPrefix)], []byte(form.start))
		if at < 0 || !bytes.Contains(raw[at:], []byte(form.sign)) {
			continue
		}
		// An error's own text may quote such a line.
		if before := parseLine(0, clean(string(raw[:at]))); before.text != "" || before.edge != noEdge {
			continue
		}
		if w, ok := form.read(raw[at:]); ok {
			w.prefix = string(raw[:at]) + w.prefix
			return w, true
		}
	}
	return wrapped{}, false
}

func unwrapCommand(raw []byte) (wrapped, bool) {
	command := workflowCommand.Find(raw)
	return wrapped{prefix: debugLabel, text: workflowEscapes.Replace(string(raw[len(command):]))}, command != nil
}

func unwrapKeyValues(raw []byte) (wrapped, bool) {
	m := keyValues.FindSubmatch(raw[:min(len(raw), 2*maxPrefix)])
	if m == nil {
		return wrapped{}, false
	}
	level, text := string(m[1]), string(raw[len(m[0]):])
	// Terragrunt writes Terraform's lines as they are. Other programs quote them.
	if isStream(level) || bytes.Contains(m[3], []byte(" tf-path=")) {
		return logEntry(level, string(m[2]), text), true
	}
	quoted, _ := strconv.QuotedPrefix(text)
	text, _ = strconv.Unquote(quoted)
	return logEntry(level, string(m[2]), text), strings.Contains(text, "\n")
}

func unwrapJSON(raw []byte) (wrapped, bool) {
	var entry struct {
		Level, Msg, Message, Prefix string
		Dir                         string `json:"working-dir"`
	}
	if json.Unmarshal(raw, &entry) != nil {
		return wrapped{}, false
	}
	text := cmp.Or(entry.Msg, entry.Message)
	return logEntry(entry.Level, cmp.Or(entry.Dir, entry.Prefix), text), entry.Level != "" && text != ""
}

func isStream(level string) bool { return level == "stdout" || level == "stderr" }

// logEntry labels text as Terragrunt's usual format would.
func logEntry(level, unit, text string) wrapped {
	if level == "debug" {
		return wrapped{prefix: debugLabel, text: text}
	}
	w := wrapped{prefix: "INFO ", text: text, whole: strings.Contains(strings.TrimSpace(text), "\n")}
	if isStream(level) {
		w.prefix, w.whole = strings.ToUpper(level)+" ", false
	}
	if unit = strings.Trim(unit, `[]" `); unit != "" {
		w.prefix += "[" + unit[max(len(unit)-maxLabel, 0):] + "] "
	}
	w.prefix += "terraform: "
	return w
}

// takeWrapped reports whether a line wraps output, and takes the lines of that.
func (s *scanner) takeWrapped(number int, raw []byte) bool {
	const maxDepth = 2
	if s.depth == maxDepth {
		return false
	}
	w, ok := unwrap(raw)
	if !ok {
		return false
	}
	if w.whole {
		unit := unitOf(parseLine(number, clean(w.prefix)).stream)
		s.endRun(unit)
		defer s.endRun(unit)
	}
	s.depth++
	line := []byte(w.prefix)
	for text := range strings.SplitSeq(strings.TrimSuffix(w.text, "\n"), "\n") {
		line = append(line[:len(w.prefix)], clip(strings.TrimRight(text, "\r"))...)
		if !s.take(number, line) {
			break
		}
	}
	s.depth--
	return true
}
