// Package nearest finds the valid name that a misspelt one was meant to be.
package nearest

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Name returns the candidate that is most like name, or "" if there are none.
func Name(name string, candidates []string) string {
	name = strings.ToLower(name)
	best, bestScore := "", -1.0
	for _, candidate := range candidates {
		lower := strings.ToLower(candidate)
		score := levenshtein.Similarity(name, lower, nil)
		// Part of a long name is many edits away from it, yet plainly means it.
		if len(name) >= 3 && strings.Contains(lower, name) {
			score = (score + 1) / 2
		}
		if score > bestScore {
			best, bestScore = candidate, score
		}
	}
	return best
}
