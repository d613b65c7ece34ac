package skep_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep"
)

func TestAQueryWithoutTablesLeavesTheDiskAlone(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	u := newUserAt(t, home)
	u.want("SET hivevar:n=2; SELECT upper('a'), 1 + ${n}", "A,3")
	if err := errors.Join(u.Close(), u.db.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(home); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the home was touched: %v", err)
	}
}

func TestRows(t *testing.T) {
	u := newUser(t)
	u.run("CREATE TABLE t AS SELECT 1 AS a")
	rows, err := u.Execute(t.Context(), "SELECT * FROM t", 1)
	if err != nil {
		t.Fatal(err)
	}
	if c := rows.Columns(); len(c) != 1 || c[0].Name != "a" || c[0].Header != "t.a" || c[0].Type.String() != "int" {
		t.Errorf("columns: %v", c)
	}
	if u.Progress().Stages == nil {
		t.Error("an open query has no progress")
	}
	rows.Close()
	rows.Close()
	if job, counters := rows.Counters(); len(counters.Stages) != len(job.Stages) {
		t.Errorf("counters: %v", counters)
	}
	if u.Progress().Stages != nil {
		t.Error("a closed query has progress")
	}
}

func TestErrors(t *testing.T) {
	u := newUser(t)
	u.run("CREATE TABLE sales (a INT)")
	u.wantError("\n\nSELECT * FROM sale", "line 3")
	u.wantError("SELECT * FROM sale", "did you mean sales?")
	u.wantError("SELECT ${hivevar:x}", "not defined")
	u.wantError("CREATE TABLE c (a INT CHECK (nope(a)))", "unknown function nope")
	u.wantError("source x.sql", "shell")
	if _, err := u.try("quit"); !errors.Is(err, skep.ErrQuit) {
		t.Errorf("quit: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := u.Execute(ctx, "DROP TABLE sales", 1); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	u.want("SHOW TABLES", "sales")
}

func TestOptionsAndNames(t *testing.T) {
	u := newUser(t)
	u.run("CREATE DATABASE shop; CREATE TABLE shop.t (a INT) PARTITIONED BY (p STRING)")
	if _, err := u.db.Session(skep.Options{Database: "shoq"}); err == nil {
		t.Error("a session started in an unknown database")
	}
	var sourced string
	s, err := u.db.Session(skep.Options{
		Database: "SHOP", Variables: map[string]string{"file": "x.sql"}, Settings: map[string]string{"mapred.reduce.tasks": "3"},
		Source: func(_ context.Context, path string) error { sourced = path; return nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if _, err := s.Execute(t.Context(), "source ${file}", 1); err != nil || sourced != "x.sql" {
		t.Errorf("source: %q, %v", sourced, err)
	}
	got := strings.Join(slices.Concat(s.Databases(), s.Tables(""), s.Columns("", "T"), []string{s.Setting("mapreduce.job.reduces")}), " ")
	if got != "default shop t a p 3" || !slices.Contains(s.Functions(), "concat") || !slices.Contains(s.Settings(), "skep.workers") {
		t.Errorf("names: %s", got)
	}
}

func TestTemporaryTables(t *testing.T) {
	u := newUser(t)
	other := u.another()
	u.run("CREATE TABLE t AS SELECT 'lasting' a; CREATE TEMPORARY TABLE t AS SELECT 'temporary' a")
	u.want("SELECT * FROM t", "temporary")
	other.want("CREATE TABLE u (a INT); SELECT * FROM t", "lasting")
	u.want("SHOW DATABASES", "default")
	u.wantError("CREATE VIEW v AS SELECT * FROM t", "temporary")
	u.want("ALTER TABLE t RENAME TO s; SELECT * FROM t UNION ALL SELECT * FROM s", "lasting|temporary")
	if err := u.Close(); err != nil {
		t.Fatal(err)
	}
	other.wantFiles("/tmp", "")
	other.want("SHOW TABLES", "t|u")
}

func TestTemporaryTablesOfACrashedSessionGoLater(t *testing.T) {
	home := t.TempDir()
	u := newUserAt(t, home)
	u.run("CREATE TEMPORARY TABLE t AS SELECT 1 a")
	// To other sessions, a crash is that nobody holds the lock.
	if err := os.RemoveAll(u.db.Catalog().Store().LockPath("temporary")); err != nil {
		t.Fatal(err)
	}
	next := u.another()
	next.run("CREATE TABLE u (a INT)")
	next.wantFiles("/tmp", "")
}

func TestShowCreateTableRecreates(t *testing.T) {
	for _, definition := range []string{
		"TABLE t (a INT COMMENT 'it\\'s; \\\\ \\n', `b c` STRUCT<`x y`:INT>) COMMENT 'c' PARTITIONED BY (p DATE) TBLPROPERTIES ('k'='v')",
		"TABLE t (a INT NOT NULL DEFAULT 1 COMMENT 'c', b INT CHECK (b > 0), PRIMARY KEY (a) DISABLE NOVALIDATE RELY)",
		"EXTERNAL TABLE t (a INT) CLUSTERED BY (a) SORTED BY (a DESC) INTO 2 BUCKETS SKEWED BY (a) ON (1, 2) " +
			"ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\001' STORED AS SEQUENCEFILE LOCATION '/data'",
		"VIEW t (x COMMENT 'c') AS SELECT 1",
	} {
		u := newUser(t)
		described := func() string {
			lines := strings.Split(u.run("DESCRIBE FORMATTED t"), "|")
			return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "CreateTime") }), "\n")
		}
		shown := strings.ReplaceAll(u.run("CREATE "+definition+"; SHOW CREATE TABLE t"), "|", "\n")
		before := described()
		u.run("DROP TABLE IF EXISTS t; DROP VIEW IF EXISTS t;" + shown)
		if after := described(); after != before {
			t.Errorf("%s\nmade\n%s\nand not\n%s", shown, after, before)
		}
	}
}

func BenchmarkSmallQuery(b *testing.B) {
	u := newUser(b)
	u.run("CREATE TABLE t AS SELECT 1 a, 'x' b")
	for _, query := range []string{"SELECT 1", "SELECT b FROM t WHERE a = 1"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				rows, err := u.Execute(b.Context(), query, 1)
				if err != nil {
					b.Fatal(err)
				} else if _, err := linesOf(rows); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
