package test

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/parser"
)

// step is a statement, with the comments before it and the expectations after it.
type step struct {
	source    string
	sql       string
	line      int
	rows      []string
	failure   string
	unchecked bool
}

const (
	rowMark       = "-->"
	failureMark   = "--!"
	uncheckedMark = "--? output varies"
)

func readScript(t testing.TB, path string) []*step {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if strings.HasSuffix(path, ".md") {
		text = sqlBlocks(text)
	}
	steps, number := []*step{{line: 1}}, 0
	for line := range strings.Lines(string(text)) {
		number++
		last, bare := steps[len(steps)-1], strings.TrimRight(line, " \t\n")
		if row, ok := strings.CutPrefix(bare, rowMark); ok {
			last.rows = append(last.rows, strings.TrimPrefix(row, " "))
		} else if failure, ok := strings.CutPrefix(bare, failureMark); ok {
			last.failure = strings.TrimSpace(failure)
		} else if bare == uncheckedMark {
			last.unchecked = true
		} else if last.sql != "" {
			steps = append(steps, (&step{line: number}).extend(t, line))
		} else {
			last.extend(t, line)
		}
	}
	return steps
}

// sqlBlocks blanks all of a Markdown page but its SQL, which keeps its line numbers.
func sqlBlocks(page []byte) (script []byte) {
	inside := false
	for line := range bytes.Lines(page) {
		if inside = inside && !bytes.HasPrefix(line, []byte("```")); inside {
			script = append(script, line...)
		} else {
			script, inside = append(script, '\n'), string(line) == "```sql\n"
		}
	}
	return script
}

func (s *step) extend(t testing.TB, line string) *step {
	if s.source += line; strings.Contains(line, ";") && parser.Complete(s.source) {
		splitter := parser.NewSplitter(strings.NewReader(s.source))
		if statement, err := splitter.Next(); err == nil {
			s.sql, s.line = statement.Text, s.line+statement.Line-1
		}
		if _, err := splitter.Next(); err == nil {
			t.Fatalf("line %d: put each statement on lines of its own", s.line)
		}
	}
	return s
}

func writeScript(t *testing.T, path string, steps []*step) {
	var text strings.Builder
	for _, s := range steps {
		text.WriteString(s.source)
		for _, row := range s.rows {
			text.WriteString(strings.TrimRight(rowMark+" "+row, " ") + "\n")
		}
		if s.failure != "" {
			text.WriteString(failureMark + " " + s.failure + "\n")
		} else if s.unchecked {
			text.WriteString(uncheckedMark + "\n")
		}
	}
	if err := os.WriteFile(path, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

var (
	parenthesized = regexp.MustCompile(`\([^()]*\)`)
	ordered       = regexp.MustCompile(`(?i)\border\s+by\b|^\s*(desc|show|explain|dfs)`)
)

// matches compares rows in order only if the statement promises one.
func (s *step) matches(got []string) bool {
	outermost := s.sql
	for parenthesized.MatchString(outermost) {
		outermost = parenthesized.ReplaceAllString(outermost, " ")
	}
	if ordered.MatchString(outermost) {
		return slices.Equal(got, s.rows)
	}
	return slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(s.rows)))
}
