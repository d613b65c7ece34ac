package test

import (
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// randomQueries is how many run unless SKEP_SOAK gives a number.
const randomQueries = 300

// TestRandomQueries asks the same questions under every configuration. A query's number is its seed.
func TestRandomQueries(t *testing.T) {
	t.Parallel()
	count, err := strconv.Atoi(os.Getenv("SKEP_SOAK"))
	if err != nil {
		if count = randomQueries; testing.Short() {
			count /= 10
		}
	}
	var sessions []*session
	for _, c := range configurations {
		// Splits and blocks of a few bytes would make thousands of tasks of the large tables.
		settings := maps.Clone(c.settings)
		if delete(settings, blockSize); settings[splitSize] != "" {
			settings[splitSize] = "30000"
		}
		s := openSession(t, settings)
		s.must(t, newGenerator(0).schema()...)
		sessions = append(sessions, s)
	}
	for seed := range count {
		t.Run(strconv.Itoa(seed), func(t *testing.T) {
			sql, ordered := newGenerator(seed).statement()
			var want []string
			for i, s := range sessions {
				got := s.must(t, sql)
				if !ordered {
					slices.Sort(got)
				}
				if i == 0 {
					want = got
				} else if !slices.Equal(got, want) {
					t.Fatalf("%s\n%s gives %d rows:\n%.500s\n%s gives %d:\n%.500s", sql,
						configurations[0].name, len(want), strings.Join(want, "\n"), configurations[i].name, len(got), strings.Join(got, "\n"))
				}
			}
		})
	}
}
