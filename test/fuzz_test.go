package test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/skepdb/skep/parser"
	"github.com/skepdb/skep/parser/ast"
)

// readsFiles matches a quoted path, which could name any file on the machine.
var readsFiles = regexp.MustCompile(`(?is)['"].*(/|\.\.|~|\\)|\$\{`)

// FuzzPlanner explains queries, which runs nothing. A query may be refused, but not by an internal error.
func FuzzPlanner(f *testing.F) {
	s := openSession(f, nil)
	s.must(f, newGenerator(0).schema()...)
	for _, table := range []string{"t", "s", "l", "r"} {
		s.must(f, "CREATE TABLE "+table+" (id INT, k INT, v INT, o BIGINT, g STRING, xs ARRAY<INT>, m MAP<STRING, INT>) PARTITIONED BY (h INT)",
			"INSERT INTO "+table+" (id, h) VALUES (1, 1)")
	}
	for seed := range 20 {
		sql, _ := newGenerator(seed).statement()
		f.Add(sql)
	}
	scripts, _ := filepath.Glob("test/sql/*.sql")
	for _, path := range scripts {
		for _, step := range readScript(f, path) {
			f.Add(step.sql)
		}
	}
	f.Fuzz(func(t *testing.T, sql string) {
		statement, _ := parser.Parse(sql)
		if _, ok := statement.(*ast.Query); !ok || readsFiles.MatchString(sql) {
			return
		}
		if _, err := s.run(t, "EXPLAIN "+sql, 1); err != nil && strings.HasPrefix(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}
