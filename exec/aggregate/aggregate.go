// Package aggregate groups rows, as a combiner or as a reducer.
package aggregate

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/hashtable"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// sortedGroups is the most groups that a reducer yields in the order of their keys. Hive sorts all,
// and a report short enough to read looks wrong otherwise.
const sortedGroups = vector.BatchRows

// maxExpectedGroups bounds the room that a reducer sets aside before it has seen its keys.
const maxExpectedGroups = 1 << 17

// aggregator holds the groups of the rows it has been given.
type aggregator struct {
	task      *operator.Task
	step      *job.Aggregate
	next      operator.Operator
	functions []*function.Aggregate
	program   *expr.Program
	// inputs is the columns that each function takes: arguments, or states.
	inputs [][]*vector.Vector
	flat   []vector.Vector

	groups       *hashtable.Groups // nil without keys
	accumulators []function.Accumulator
	ids          []int32

	out   []*vector.Vector
	batch vector.Batch
}

// New runs an Aggregate step.
func New(t *operator.Task, step *job.Aggregate, next operator.Operator) operator.Operator {
	a := newAggregator(t, step, next)
	switch {
	case a.groups == nil:
		return a
	case step.Partial:
		return &combiner{aggregator: a}
	case step.Merges:
		a.groups.Expect(min(t.InputRows, maxExpectedGroups))
	}
	return &reducer{aggregator: a}
}

func newAggregator(t *operator.Task, step *job.Aggregate, next operator.Operator) *aggregator {
	a := &aggregator{task: t, step: step, next: next}
	exprs, width := append([]*expr.Expr(nil), step.Keys...), len(step.Keys)
	for _, call := range step.Calls {
		f, inputs := t.BindAggregate(call), call.Args
		if step.Merges {
			inputs = nil
			for i, state := range f.State {
				inputs = append(inputs, expr.NewColumn(len(exprs)+i, "", state))
			}
		}
		exprs, width = append(exprs, inputs...), width+len(a.outputTypes(f))
		a.functions, a.inputs = append(a.functions, f), append(a.inputs, make([]*vector.Vector, len(inputs)))
	}
	a.program, a.flat, a.out = t.Compile(exprs...), make([]vector.Vector, len(exprs)), make([]*vector.Vector, width)
	for i := range a.out {
		a.out[i] = new(vector.Vector)
	}
	a.restart()
	return a
}

func (a *aggregator) outputTypes(f *function.Aggregate) []*types.Type {
	if a.step.Partial {
		return f.State
	}
	return []*types.Type{f.Result}
}

func (a *aggregator) restart() {
	a.accumulators = a.accumulators[:0]
	for _, f := range a.functions {
		if len(a.step.Keys) > 0 {
			a.accumulators = append(a.accumulators, f.NewDense())
			continue
		}
		accumulator := f.New()
		accumulator.Grow(1)
		a.accumulators = append(a.accumulators, accumulator)
	}
	if len(a.step.Keys) > 0 {
		if a.groups = hashtable.NewGroups(expr.Types(a.step.Keys)); a.step.Telling != nil {
			a.groups.Tell(a.step.Telling)
		}
	}
}

func (a *aggregator) count() int {
	if a.groups == nil {
		return 1
	}
	return a.groups.Len()
}

// evaluate fills inputs, and returns the keys.
func (a *aggregator) evaluate(b *vector.Batch) []*vector.Vector {
	values, at := a.program.Run(b), len(a.step.Keys)
	for _, inputs := range a.inputs {
		for i := range inputs {
			inputs[i] = values[at].Flat(&a.flat[at])
			at++
		}
	}
	return values[:len(a.step.Keys)]
}

func (a *aggregator) Push(b *vector.Batch) bool {
	keys := a.evaluate(b)
	a.ids = vector.Resize(a.ids, b.Len())
	if a.groups != nil {
		a.groups.Insert(keys, a.ids)
	}
	for i, accumulator := range a.accumulators {
		accumulator.Grow(a.count())
		if a.step.Merges {
			accumulator.Merge(a.ids, a.inputs[i])
		} else {
			accumulator.Add(a.ids, a.inputs[i])
		}
	}
	return true
}

// flush pushes every group.
func (a *aggregator) flush() bool {
	if a.groups != nil {
		a.groups.Release()
	}
	for first, total := 0, a.count(); first < total; first += vector.BatchRows {
		n := min(vector.BatchRows, total-first)
		for i := range a.step.Keys {
			a.groups.Keys(i, first, n, a.out[i])
		}
		out := a.out[len(a.step.Keys):]
		for call, accumulator := range a.accumulators {
			ts := a.outputTypes(a.functions[call])
			for i, t := range ts {
				out[i].Reset(t, n)
			}
			if a.step.Partial {
				accumulator.State(first, out[:len(ts)])
			} else {
				accumulator.Result(first, out[0])
			}
			out = out[len(ts):]
		}
		if !a.step.Partial && total > 1 && total <= sortedGroups {
			return a.pushSorted(&vector.Table{Rows: n, Columns: a.out})
		}
		if a.batch.Fill(n, a.out); !a.next.Push(&a.batch) {
			return false
		}
	}
	return true
}

func (a *aggregator) pushSorted(groups *vector.Table) bool {
	return operator.PushPicked(a.next, groups, sorting.Order(groups, job.Ascending(a.keyColumns())))
}

func (a *aggregator) Finish() {
	a.flush()
	a.next.Finish()
}
