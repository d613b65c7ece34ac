package operator

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

type generator struct {
	next     Operator
	function *function.Table
	args     *expr.Program
	outer    bool

	made    vector.Table
	origins []int32
	cursor  vector.Cursor
	input   vector.Selection
	both    Beside
	out     vector.Batch
}

// NewGenerate runs a Generate step.
func NewGenerate(t *Task, step *job.Generate, next Operator) Operator {
	call := step.Call
	bound := fault.Must(fault.Must(t.Lookup(call.Name)).Table(t.Describe(call.Name, call.Args)))
	g := &generator{next: next, function: bound, args: t.Compile(call.Args...), outer: step.Outer}
	g.made = *vector.NewTable(types.Of(bound.Columns))
	return Streaming{next, g.push}
}

func (g *generator) push(b *vector.Batch) bool {
	g.origins = g.function.Expand(g.args.RunFlat(b), g.origins[:0], g.made.Columns)
	made, origins := &g.made, g.origins
	made.Rows = len(origins)
	if g.outer {
		made, origins = g.withBarrenRows(b.Len())
	}
	for start := 0; start < len(origins); start += vector.BatchRows {
		end := min(start+vector.BatchRows, len(origins))
		g.input.Source, g.input.Rows = b, origins[start:end]
		g.both = Beside{&g.input, g.cursor.At(made, start, end), b.Width()}
		g.out.Reset(end-start, b.Width()+len(made.Columns), &g.both)
		if !g.next.Push(&g.out) {
			return false
		}
	}
	return true
}

// withBarrenRows adds, in its place, a row of NULLs for each of the n input rows that made none.
func (g *generator) withBarrenRows(n int) (*vector.Table, []int32) {
	var origins, picks []int32
	null := int32(len(g.origins))
	for row, at := int32(0), int32(0); int(row) < n; row++ {
		if at == null || g.origins[at] != row {
			origins, picks = append(origins, row), append(picks, null)
		}
		for ; at < null && g.origins[at] == row; at++ {
			origins, picks = append(origins, row), append(picks, at)
		}
	}
	padded := &vector.Table{Rows: len(picks)}
	for _, v := range g.made.Columns {
		withNull, picked := v.Clone(), new(vector.Vector)
		withNull.AppendNull()
		vector.Take(picked, withNull, picks)
		padded.Columns = append(padded.Columns, picked)
	}
	return padded, origins
}
