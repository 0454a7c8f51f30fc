package applylog

import (
	"regexp"
	"strings"

	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// run is one command's worth of a unit's output.
type run struct {
	number          int
	changed, failed bool
}

type stepKey struct {
	run     int
	address string
}

// runs follows the progress of the latest run of each unit.
type runs struct {
	count int
	units cache[string, *run]
	steps cache[stepKey, progress]
}

// of returns a unit's run, which starts when the unit is first seen.
func (rs *runs) of(unit string) *run {
	r, ok := rs.units.get(unit)
	if !ok {
		r = new(run)
	}
	if r.number == 0 {
		rs.count++
		r.number = rs.count
		rs.units.put(unit, r, len(unit))
	}
	return r
}

// last returns the latest progress of an address, unless that step has completed.
func (rs *runs) last(r *run, address string) progress {
	if p, _ := rs.steps.get(stepKey{r.number, address}); p.stage != completed {
		return p
	}
	return progress{}
}

func (s *scanner) takeProgress(l line) {
	if l.edge != noEdge || l.copied() {
		return
	}
	if p, ok := parseProgress(l.text); ok {
		s.echoes.summary = "" // it was cut short
		s.advance(unitOf(l.stream), p)
		return
	}
	between := betweenRuns.MatchString(l.text)
	if !between && !beforeChanges.MatchString(l.text) {
		return
	}
	unit := unitOf(l.stream)
	if r, ok := s.runs.units.get(unit); ok && (between || r.changed || r.failed) {
		s.endRun(unit)
	}
}

func (s *scanner) advance(unit string, p progress) {
	r := s.runs.of(unit)
	last := s.runs.last(r, p.address)

	// Errors come last, a refresh comes before any change, and no object is made or updated twice at once.
	refresh := p.phase == retry.Read && !isData.MatchString(p.address)
	again := p.phase == last.phase && p.phase&(retry.Create|retry.Update) != 0
	if p.stage == started && (r.failed || refresh && r.changed || again) {
		s.endRun(unit)
		r, last = s.runs.of(unit), progress{}
	}
	r.changed = r.changed || p.phase != retry.Read

	if p.id == "" && p.phase == last.phase {
		p.id = last.id
	}
	// A deposed object's step can end while that of its successor goes on.
	if p.stage != completed || p.phase == last.phase {
		s.runs.steps.put(stepKey{r.number, p.address}, p, len(p.address)+len(p.id))
	}
	if p.stage == completed && p.phase != retry.Read && s.done != nil && !s.stopped {
		s.done(Done{Run: r.number, Unit: unit, Address: p.address, Phase: p.phase, ID: p.id})
	}
}

// endRun yields the errors of a unit's run before anything of its next.
func (s *scanner) endRun(unit string) {
	s.closeWhere(func(d *diagnostic) bool { return unitOf(d.stream) == unit })
	if r, ok := s.runs.units.get(unit); ok {
		*r = run{}
	}
}

var (
	isData = regexp.MustCompile(`^(?:module\.[\w-]+(?:\[(?:\d+|"(?:[^"\\]|\\.)*")\])?\.)*(?:data|ephemeral)\.`)

	// channel matches the labels that differ between the lines of one unit.
	channel = regexp.MustCompile(`^(?:##\[debug\]|\[?(?i:stderr|stdout|error|warn|info)\]?|(?:terraform|tofu|tf)(?:\.exe)? ?:)$`)
)

// unitOf returns the labels of a stream that say whose output it is.
func unitOf(stream string) string {
	var labels []string
	for label := range strings.SplitSeq(stream, "\t") {
		if label != "" && !channel.MatchString(label) {
			labels = append(labels, strings.Trim(label, "[]| "))
		}
	}
	return strings.Clone(strings.Join(labels, " "))
}
