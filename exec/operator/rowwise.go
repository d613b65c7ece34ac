package operator

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/vector"
)

// NewFilter runs a Filter step.
func NewFilter(t *Task, step *job.Filter, next Operator) Operator {
	passing := t.Predicate(step.Condition)
	var view vector.View
	return Streaming{next, func(b *vector.Batch) bool { return PushRows(next, &view, b, passing(b)) }}
}

// projection computes the expressions that are more than a column, and leaves those that are not unloaded.
type projection struct {
	columns  []*expr.Expr
	computed []int
	program  *expr.Program
	in       *vector.Batch
	out      vector.Batch
}

func newProjection(t *Task, columns []*expr.Expr) *projection {
	p := &projection{columns: columns}
	var exprs []*expr.Expr
	for i, e := range columns {
		if e.Op != expr.Column {
			p.computed, exprs = append(p.computed, i), append(exprs, e)
		}
	}
	p.program = t.Compile(exprs...)
	return p
}

func (p *projection) of(b *vector.Batch) *vector.Batch {
	p.in = b
	p.out.Reset(b.Len(), len(p.columns), p)
	for i, v := range p.program.Run(b) {
		p.out.Set(p.computed[i], v)
	}
	return &p.out
}

func (p *projection) Load(column int, rows []int32, into *vector.Vector) {
	p.in.Load(p.columns[column].Index, rows, into)
}

// NewProject runs a Project step.
func NewProject(t *Task, step *job.Project, next Operator) Operator {
	p := newProjection(t, step.Columns)
	return Streaming{next, func(b *vector.Batch) bool { return next.Push(p.of(b)) }}
}

// NewExpand runs an Expand step.
func NewExpand(t *Task, step *job.Expand, next Operator) Operator {
	sets := make([]*projection, len(step.Sets))
	for i, set := range step.Sets {
		sets[i] = newProjection(t, set)
	}
	var both Beside
	var out vector.Batch
	return Streaming{next, func(b *vector.Batch) bool {
		for _, set := range sets {
			both = Beside{b, set.of(b), b.Width()}
			out.Reset(b.Len(), b.Width()+len(set.columns), &both)
			if !next.Push(&out) {
				return false
			}
		}
		return true
	}}
}

// NewLimit runs a Limit step.
func NewLimit(step *job.Limit, next Operator) Operator {
	skip, left := step.Offset, step.Count
	var view vector.View
	var rows []int32
	return Streaming{next, func(b *vector.Batch) bool {
		start := min(skip, int64(b.Len()))
		n := min(left, int64(b.Len())-start)
		skip, left = skip-start, left-n
		rows = vector.Sequence(rows, int(start), int(start+n))
		return PushRows(next, &view, b, rows) && left > 0
	}}
}

// Fork gives each batch to all its branches.
type Fork struct {
	Branches []Operator
	sated    map[int]bool
}

// Push implements Operator.
func (f *Fork) Push(b *vector.Batch) bool {
	for i, branch := range f.Branches {
		if !f.sated[i] && !branch.Push(b) {
			if f.sated == nil {
				f.sated = map[int]bool{}
			}
			f.sated[i] = true
		}
	}
	return len(f.sated) < len(f.Branches)
}

// Finish implements Operator.
func (f *Fork) Finish() {
	for _, branch := range f.Branches {
		branch.Finish()
	}
}
