package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/terraformprovidersettle/terraform-provider-settle/internal/relay/progress"
	"github.com/terraformprovidersettle/terraform-provider-settle/retry"
)

// Race is all the waits of one rule, resource type and phase. Its field names are public.
type Race struct {
	Rule         string `json:"rule"`
	ResourceType string `json:"resource_type"`
	Phase        string `json:"phase"`

	Waits       int `json:"waits"`
	Runs        int `json:"runs"`
	Failed      int `json:"failed"`
	OutOfBudget int `json:"out_of_budget"`

	MedianSeconds  float64 `json:"median_seconds"`
	LongestSeconds float64 `json:"longest_seconds"`
	BudgetSeconds  float64 `json:"budget_seconds"` // of the latest wait

	MissingDependencies []Dependency `json:"missing_dependencies"`
}

// Dependency is an object that began before another which it needed.
type Dependency struct {
	Directory   string `json:"directory"`
	Object      string `json:"object"`
	BeganBefore string `json:"began_before"`
	Waits       int    `json:"waits"`
}

// Sum adds up reports. The zero value is empty.
type Sum struct {
	tallies map[raceKey]*tally
	runs    map[run]bool
}

type raceKey struct{ rule, resourceType, phase string }

// run is one CLI process. Lines that do not say when it started are told apart by their file.
type run struct {
	directory, file string
	started         time.Time
}

type tally struct {
	Race
	seconds      []float64
	latest       time.Time
	runs         map[run]bool
	dependencies map[Dependency]int
}

func (s *Sum) add(file string, e progress.Entry) {
	if s.tallies == nil {
		s.tallies, s.runs = map[raceKey]*tally{}, map[run]bool{}
	}
	if e.Read == string(progress.DataSource) {
		e.ResourceType = "data." + e.ResourceType
	}
	key := raceKey{e.Rule, e.ResourceType, e.Phase}
	t := s.tallies[key]
	if t == nil {
		t = &tally{Race: Race{Rule: e.Rule, ResourceType: e.ResourceType, Phase: e.Phase}, runs: map[run]bool{}, dependencies: map[Dependency]int{}}
		s.tallies[key] = t
	}

	r := run{directory: e.Directory, started: e.RunStarted.UTC()}
	if e.RunStarted.IsZero() {
		r.file = file
	}
	s.runs[r], t.runs[r] = true, true
	t.seconds = append(t.seconds, e.WaitedSeconds)
	if !e.Time.Before(t.latest) {
		t.latest, t.BudgetSeconds = e.Time, e.BudgetSeconds
	}
	if e.Outcome == progress.Failed {
		t.Failed++
	}
	if e.Stop == retry.StopBudget.String() {
		t.OutOfBudget++
	}
	if e.BeganBefore != "" {
		t.dependencies[Dependency{Directory: e.Directory, Object: objectOf(e), BeganBefore: e.BeganBefore}]++
	}
}

func objectOf(e progress.Entry) string {
	if e.Address != "" {
		return e.Address
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(e.Arguments)) {
		pairs = append(pairs, name+"="+e.Arguments[name])
	}
	if len(pairs) == 0 {
		return strings.TrimSpace(e.ResourceType + " " + e.ID)
	}
	return e.ResourceType + " [" + strings.Join(pairs, " ") + "]"
}

// Races returns the races, the most frequent first.
func (s *Sum) Races() []Race {
	races := []Race{}
	for _, t := range s.tallies {
		slices.Sort(t.seconds)
		race, n := t.Race, len(t.seconds)
		race.Waits, race.Runs = n, len(t.runs)
		race.MedianSeconds, race.LongestSeconds = (t.seconds[(n-1)/2]+t.seconds[n/2])/2, t.seconds[n-1]
		race.MissingDependencies = []Dependency{}
		for d, waits := range t.dependencies {
			d.Waits = waits
			race.MissingDependencies = append(race.MissingDependencies, d)
		}
		slices.SortFunc(race.MissingDependencies, func(a, b Dependency) int {
			return cmp.Or(b.Waits-a.Waits, cmp.Compare(a.Directory, b.Directory), cmp.Compare(a.Object, b.Object), cmp.Compare(a.BeganBefore, b.BeganBefore))
		})
		races = append(races, race)
	}
	slices.SortFunc(races, func(a, b Race) int {
		return cmp.Or(b.Waits-a.Waits, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.ResourceType, b.ResourceType), cmp.Compare(a.Phase, b.Phase))
	})
	return races
}
