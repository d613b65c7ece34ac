package aggregate

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/vector"
)

// mergedGroups is how many groups of sorted states are gathered before they are pushed: few enough for the cache.
const mergedGroups = 8 * vector.BatchRows

// reducer is an aggregator that outlives its memory. When that is full, its groups' states and then
// a state for each further row go through a sort, after which the groups can be finished a few at a time.
type reducer struct {
	*aggregator
	states *combiner // nil while the groups fit
	sorter *sorting.Sorter
}

func (r *reducer) Push(b *vector.Batch) bool {
	if r.states != nil {
		return r.states.bypass(b)
	}
	if r.aggregator.Push(b); r.full() {
		partial := *r.step
		partial.Partial = true
		r.sorter = sorting.NewSorter(r.task, job.Ascending(r.keyColumns()), nil)
		r.states = &combiner{aggregator: newAggregator(r.task, &partial, operator.Func(r.sorter.Push))}
		r.states.groups, r.states.accumulators = r.groups, r.accumulators
		r.states.flush()
		r.states.groups, r.states.accumulators, r.groups, r.accumulators = nil, nil, nil, nil
	}
	return true
}

func (r *reducer) Finish() {
	if r.states == nil {
		r.aggregator.Finish()
		return
	}
	merger := newAggregator(r.task, &job.Aggregate{Keys: r.keyColumns(), Calls: r.step.Calls, Merges: true}, r.next)
	keys := job.Ascending(merger.step.Keys)
	var view vector.View
	var rows []int32
	more := r.sorter.Drain(operator.Func(func(b *vector.Batch) bool {
		if merger.count() < mergedGroups && !merger.full() {
			return merger.Push(b)
		}
		// The last key may go on in the next batch.
		last := sorting.LastKeyStart(keys, b)
		if last > 0 {
			rows = vector.Sequence(rows, 0, last)
			if merger.Push(view.Of(b, rows)); !merger.flush() {
				return false
			}
			merger.restart()
		}
		rows = vector.Sequence(rows, last, b.Len())
		return merger.Push(view.Of(b, rows))
	}))
	if more {
		merger.flush()
	}
	r.next.Finish()
}

// full leaves room for a table to grow by half.
func (a *aggregator) full() bool { return 3*int64(a.size())/2 > a.task.Memory }

// keyColumns returns the keys as columns of the output.
func (a *aggregator) keyColumns() []*expr.Expr {
	keys := make([]*expr.Expr, len(a.step.Keys))
	for i, key := range a.step.Keys {
		keys[i] = expr.NewColumn(i, "", key.Type)
	}
	return keys
}
