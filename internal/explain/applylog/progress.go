package applylog

import (
	"bytes"
	"regexp"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// stage is how far a step has come.
type stage uint8

const (
	started stage = iota
	running
	completed
)

// progress is what a line says about a step: one object's change, or its read.
type progress struct {
	address string
	phase   retry.Phase
	stage   stage
	id      string
	spent   time.Duration
}

// progressWords follow an address. A message of -json output has the same.
var progressWords = [...]struct {
	text  string
	phase retry.Phase
	stage stage
}{
	{"Still creating...", retry.Create, running},
	{"Still modifying...", retry.Update, running},
	{"Still destroying...", retry.Delete, running},
	{"Still reading...", retry.Read, running},
	{"Still refreshing...", retry.Read, running},
	{"Creating...", retry.Create, started},
	{"Modifying...", retry.Update, started},
	{"Destroying...", retry.Delete, started},
	{"Reading...", retry.Read, started},
	{"Refreshing state...", retry.Read, started},
	{"Refreshing...", retry.Read, started},
	{"Creation complete", retry.Create, completed},
	{"Modifications complete", retry.Update, completed},
	{"Destruction complete", retry.Delete, completed},
	{"Read complete", retry.Read, completed},
}

var (
	wholeAddress = regexp.MustCompile(`^` + address + `$`)

	// betweenRuns matches a line that no run prints between its first step and its
	// errors, and beforeChanges one that none prints after its first change or error.
	betweenRuns   = regexp.MustCompile(`^(?:Initializing (?:the backend|modules|provider plugins)|Acquiring state lock|(?:Apply|Destroy) complete!)`)
	beforeChanges = regexp.MustCompile(`^(?:Plan: \d|Planning failed\.|No changes\.|(?:Terraform|OpenTofu) used the selected providers)`)
)

// mayBeProgress spares most lines of a long log the cost of being taken apart.
func mayBeProgress(raw []byte) bool {
	for _, sign := range [...]string{"...", " complete", "Plan", "No changes", "used the selected"} {
		if bytes.Contains(raw, []byte(sign)) {
			return true
		}
	}
	return false
}

func parseProgress(text string) (progress, bool) {
	// An address can have ": " in a key.
	for rest, found := text, true; found; {
		_, rest, found = strings.Cut(rest, ": ")
		for _, words := range progressWords {
			details, ok := strings.CutPrefix(rest, words.text)
			if !ok {
				continue
			}
			subject, _, _ := strings.Cut(text[:len(text)-len(rest)-len(": ")], " (deposed")
			p := progress{address: strings.Clone(subject), phase: words.phase, stage: words.stage}
			p.id, p.spent = parseDetails(details)
			return p, strings.Contains(subject, ".") && (!strings.Contains(subject, " ") || wholeAddress.MatchString(subject))
		}
	}
	return progress{}, false
}

// parseDetails reads "[id=x]", "[10s elapsed]" or "[id=x, 10s elapsed]". An
// object without an id has its name there.
func parseDetails(text string) (id string, spent time.Duration) {
	_, text, _ = strings.Cut(text, "[")
	text, ok := strings.CutSuffix(text, "]")
	if !ok {
		return "", 0
	}
	if text, ok = strings.CutSuffix(text, " elapsed"); ok {
		// The id is left out, because Terraform shortens it on this line.
		spent, _ = time.ParseDuration(text[strings.LastIndex(text, " ")+1:])
		return "", spent
	}
	_, id, _ = strings.Cut(text, "=")
	return strings.Clone(id), 0
}
