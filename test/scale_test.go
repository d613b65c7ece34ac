package test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/skepdb/skep/parser"
)

// largeStatements are statements that grow with n, up to size. Each prints its n.
var largeStatements = []struct {
	name string
	size int
	sql  func(n int) string
}{
	{"in", 100_000, func(n int) string { return fmt.Sprintf("SELECT %d FROM one WHERE k IN (%s)", n, series(n, "%d", ", ")) }},
	{"or", 10_000, func(n int) string { return fmt.Sprintf("SELECT %d FROM one WHERE %s", n, series(n, "k = %d", " OR ")) }},
	{"values", 100_000, func(n int) string {
		return "SELECT count(DISTINCT s) FROM (VALUES " + series(n, "(%d, 'row %[1]d')", ", ") + ") v (k, s)"
	}},
	{"union", 500, func(n int) string {
		return "SELECT count(DISTINCT v) FROM (" + series(n, "SELECT k + %d AS v FROM one", " UNION ALL ") + ") u"
	}},
	{"case", 10_000, func(n int) string {
		return fmt.Sprintf("SELECT CASE %s ELSE %d END FROM one", series(n, "WHEN k = -%d THEN 0", " "), n)
	}},
	{"sum", parser.MaxHeight - 10, func(n int) string { return "SELECT k" + strings.Repeat(" + k", n-1) + " FROM one" }},
	{"calls", parser.MaxNesting - 10, func(n int) string { return "SELECT " + nest(n, "abs(k + ", "0", ")") + " FROM one" }},
	{"subqueries", parser.MaxNesting - 10, func(n int) string {
		return nest(n-1, "SELECT k + 1 AS k FROM (", "SELECT k FROM one", ") t WHERE k > 0")
	}},
	{"joins", 200, func(n int) string {
		return fmt.Sprintf("SELECT %d FROM one %s", n, series(n, "JOIN one t%d ON t%[1]d.k = one.k", " "))
	}},
}

// series formats each number from 1 to n.
func series(n int, format, separator string) string {
	terms := make([]string, n)
	for i := range terms {
		terms[i] = fmt.Sprintf(format, i+1)
	}
	return strings.Join(terms, separator)
}

func nest(n int, open, core, end string) string {
	return strings.Repeat(open, n) + core + strings.Repeat(end, n)
}

func openOne(t testing.TB) *session {
	s := openSession(t, nil)
	s.must(t, "CREATE TABLE one AS SELECT 1 AS k")
	return s
}

func TestLargeStatements(t *testing.T) {
	t.Parallel()
	s := openOne(t)
	for _, large := range largeStatements {
		if got := fmt.Sprint(s.must(t, large.sql(large.size))); got != fmt.Sprintf("[%d]", large.size) {
			t.Errorf("%s: got %s, want %d", large.name, got, large.size)
		}
	}
}

// BenchmarkLargeStatements shows whether time grows in proportion: ns/term should be level between sizes.
func BenchmarkLargeStatements(b *testing.B) {
	s := openOne(b)
	for _, large := range largeStatements {
		for _, n := range []int{large.size / 10, large.size} {
			b.Run(fmt.Sprint(large.name, "/", n), func(b *testing.B) {
				sql := large.sql(n)
				for b.Loop() {
					s.must(b, sql)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/term")
			})
		}
	}
}
