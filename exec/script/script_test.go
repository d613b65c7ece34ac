package script

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// trial is one task's run of a script over one column of text.
type trial struct {
	job.Script
	lines   []string
	repeats int
	lenient bool
	onPush  func() bool

	got []string
}

func (r *trial) Push(b *vector.Batch) bool {
	for row := range b.Len() {
		var line []byte
		for c := range b.Width() {
			line = append(literal.Append(line, b.Column(c), row), '|')
		}
		r.got = append(r.got, string(line))
	}
	return r.onPush == nil || r.onPush()
}

func (r *trial) Finish() {}

func tabbed(columns ...*types.Type) *format.Spec {
	spec := &format.Spec{Format: "text", Properties: map[string]string{"field.delim": "\t"}}
	for _, t := range columns {
		spec.Columns = append(spec.Columns, types.Field{Name: "c", Type: t})
	}
	return spec
}

func (r *trial) run(ctx context.Context, command string, out ...*types.Type) error {
	task := &operator.Task{Context: &expr.Context{}, Ctx: ctx}
	task.Env.Lenient = r.lenient
	defer task.Close()
	r.Command, r.In, r.Out = command, tabbed(types.String), tabbed(out...)
	return fault.Catch(func() {
		s := New(task, &r.Script, r)
		b := vector.NewBatch(len(r.lines), vector.OfStrings(types.String, r.lines...))
		for i := 0; i <= r.repeats && len(r.lines) > 0 && s.Push(b); i++ {
		}
		s.Finish()
	})
}

func (r *trial) expect(t *testing.T, err error, rows ...string) {
	t.Helper()
	if err != nil || !slices.Equal(r.got, rows) {
		t.Errorf("%s: got %q and %v, want %q", r.Command, r.got, err, rows)
	}
}

func expectError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error %v lacks %q", err, part)
		}
	}
}

func manyRows(repeats int) *trial {
	return &trial{lines: slices.Repeat([]string{"a line of some length"}, 1000), repeats: repeats}
}

func TestLinesArePaddedAndCut(t *testing.T) {
	r := &trial{lines: []string{"a", "b\t2", "c\t3\tx\ty", "", "\\N\t\\N"}}
	r.expect(t, r.run(t.Context(), "cat", types.String, types.Int), "a|NULL|", "b|2|", "c|3|", "|NULL|", "NULL|NULL|")
	r = &trial{lines: []string{"a\t1\tx", "b\t2\ty"}}
	r.expect(t, r.run(t.Context(), "cat", types.String), "a|", "b|")
}

func TestBadField(t *testing.T) {
	r := &trial{lines: []string{"1", "x"}}
	expectError(t, r.run(t.Context(), "cat", types.Int), "script 'cat', line 2", `"x"`, "skep.lenient")
	r.lenient = true
	r.expect(t, r.run(t.Context(), "cat", types.Int), "1|", "NULL|")
}

func TestMoreThanThePipesHold(t *testing.T) {
	for command, want := range map[string]int{"cat": 100_000, "sed p": 200_000, "sort": 100_000, "head -n 3": 3, "true": 0} {
		r := manyRows(99)
		if err := r.run(t.Context(), command, types.String); err != nil || len(r.got) != want {
			t.Errorf("%s: got %d rows and %v, want %d", command, len(r.got), err, want)
		}
	}
}

func TestFailure(t *testing.T) {
	expectError(t, manyRows(99).run(t.Context(), `sh -c "seq 9999 >&2; echo oops >&2; exit 3"`, types.String), "exit status 3", "9999\noops")
	expectError(t, manyRows(0).run(t.Context(), "no-such-program", types.String), "ADD FILE")
}

func TestNoRowsStartNoProgram(t *testing.T) {
	r := new(trial)
	r.expect(t, r.run(t.Context(), "false", types.String))
}

func TestEndlessProgramIsKilled(t *testing.T) {
	const endless = `sh -c "yes | cat"`
	r := manyRows(99)
	r.onPush = func() bool { return false }
	if err := r.run(t.Context(), endless, types.String); err != nil || len(r.got) == 0 {
		t.Errorf("after a limit: got %d rows and %v", len(r.got), err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	r.onPush = func() bool { cancel(); return true }
	if err := r.run(ctx, endless, types.String); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: got %v", err)
	}
}

func TestAddedFiles(t *testing.T) {
	for _, command := range []string{"map.sh", "./map.sh", "sh map.sh"} {
		r := &trial{lines: []string{"x"}}
		r.Environment = []string{"my_key=set"}
		for name, text := range map[string]string{"map.sh": "#!/bin/sh\ncat words.txt -; echo $my_key", "words.txt": "added\n"} {
			path := filepath.Join(t.TempDir(), name)
			fault.Check(os.WriteFile(path, []byte(text), 0o600))
			r.Files = append(r.Files, path)
		}
		r.expect(t, r.run(t.Context(), command, types.String), "added|", "x|", "set|")
	}
}

func TestSplit(t *testing.T) {
	for command, want := range map[string][]string{
		"tr \t  _":              {"tr", "\t", "_"},
		`sh -c "a 'b' c" 'd e'`: {"sh", "-c", "a 'b' c", "d e"},
		`cut -d',' "" 'open`:    {"cut", "-d", ",", "open"},
	} {
		if got := split(command); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}
