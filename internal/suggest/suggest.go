// Package suggest finds the name that a user most likely meant.
package suggest

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// longestName bounds the work: the distance takes time in the product of the lengths.
const longestName = 256

// Hint returns "; did you mean X?" for the candidate nearest to name, or "" if none is near.
func Hint(name string, candidates []string) string {
	if len(name) > longestName {
		return ""
	}
	name = strings.ToLower(name)
	best, bestDistance := "", min(len(name), 3+len(name)/6)
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(name, strings.ToLower(candidate))
		if distance < bestDistance || distance == bestDistance && best != "" && candidate < best {
			best, bestDistance = candidate, distance
		}
	}
	if best == "" {
		return ""
	}
	return "; did you mean " + best + "?"
}
