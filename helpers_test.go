package skep_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/skepdb/skep"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/parser"
)

// user is a session, with what it has printed besides rows.
type user struct {
	*skep.Session
	t      testing.TB
	db     *skep.DB
	output strings.Builder
}

func newUser(t testing.TB) *user { return newUserAt(t, t.TempDir()) }

func newUserAt(t testing.TB, home string) *user {
	db, err := skep.Open(home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return (&user{t: t, db: db}).another()
}

func (u *user) another() *user {
	other := &user{t: u.t, db: u.db}
	var err error
	if other.Session, err = u.db.Session(skep.Options{Output: &other.output, Notices: &other.output}); err != nil {
		u.t.Fatal(err)
	}
	u.t.Cleanup(func() { other.Close() })
	return other
}

// try runs a script, and returns the rows of its last statement: commas between cells, and | between rows.
func (u *user) try(script string) (string, error) {
	var lines []string
	for splitter := parser.NewSplitter(strings.NewReader(script)); ; {
		statement, err := splitter.Next()
		if errors.Is(err, io.EOF) {
			return strings.Join(lines, "|"), nil
		}
		rows, err := u.Execute(u.t.Context(), statement.Text, statement.Line)
		if err != nil {
			return "", err
		} else if lines, err = linesOf(rows); err != nil {
			return "", err
		}
	}
}

func linesOf(rows *skep.Rows) (lines []string, err error) {
	defer rows.Close()
	for {
		table, err := rows.NextBatch()
		if errors.Is(err, io.EOF) {
			return lines, nil
		} else if err != nil {
			return nil, err
		}
		for batch := range table.Batches {
			for row := range batch.Len() {
				var cells []string
				for i := range batch.Width() {
					cells = append(cells, string(literal.Append(nil, batch.Column(i), row)))
				}
				lines = append(lines, strings.Join(cells, ","))
			}
		}
	}
}

func (u *user) run(script string) string {
	u.t.Helper()
	rows, err := u.try(script)
	if err != nil {
		u.t.Fatalf("%s: %v", script, err)
	}
	return rows
}

func (u *user) want(script, rows string) {
	u.t.Helper()
	if got := u.run(script); got != rows {
		u.t.Errorf("%s:\ngot  %s\nwant %s", script, got, rows)
	}
}

func (u *user) wantError(script, part string) {
	u.t.Helper()
	if _, err := u.try(script); err == nil || !strings.Contains(err.Error(), part) {
		u.t.Errorf("%s:\ngot the error %v\nwant one with %q", script, err, part)
	}
}

// files lists the files below a folder, by their paths from it.
func (u *user) files(folder string) string {
	u.t.Helper()
	u.output.Reset()
	u.run("dfs -ls -R " + folder)
	var names []string
	for line := range strings.Lines(u.output.String()) {
		if _, name, ok := strings.Cut(strings.TrimSpace(line), strings.TrimPrefix(folder, "file://")+"/"); ok && line[0] == '-' {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func (u *user) wantFiles(folder, names string) {
	u.t.Helper()
	if got := u.files(folder); got != names {
		u.t.Errorf("files in %s:\ngot  %s\nwant %s", folder, got, names)
	}
}
