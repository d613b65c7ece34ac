package aggregate

import (
	"cmp"
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// groupingSet is one of a CombineSets step's sets, and those that are made from its groups.
type groupingSet struct {
	keys     []int // the input's columns
	row      []*expr.Expr
	coarsers []*groupingSet
}

// NewSets runs a CombineSets step. Each set is combined from the smallest that has all its keys.
func NewSets(t *operator.Task, step *job.CombineSets, next operator.Operator) operator.Operator {
	var sets []*groupingSet
	for _, row := range step.Sets {
		set := &groupingSet{row: row}
		for _, e := range row {
			if e.Op == expr.Column && !slices.Contains(set.keys, e.Index) {
				set.keys = append(set.keys, e.Index)
			}
		}
		sets = append(sets, set)
	}
	slices.SortStableFunc(sets, func(a, b *groupingSet) int { return cmp.Compare(len(b.keys), len(a.keys)) })
	input := &groupingSet{}
	for i := range step.Keys {
		input.keys = append(input.keys, i)
	}
	for i, set := range sets {
		parent := input
		for _, finer := range sets[:i] {
			if !slices.ContainsFunc(set.keys, func(key int) bool { return !slices.Contains(finer.keys, key) }) {
				parent = finer
			}
		}
		parent.coarsers = append(parent.coarsers, set)
	}
	more := true
	b := setBuilder{task: t, step: step, out: operator.Func(func(b *vector.Batch) bool {
		more = more && next.Push(b)
		return more
	})}
	for _, call := range step.Calls {
		b.states = append(b.states, t.BindAggregate(call).State...)
	}
	return allSets{b.readers(input), next}
}

type allSets struct {
	operator.Operator
	next operator.Operator
}

func (a allSets) Finish() {
	a.Operator.Finish()
	a.next.Finish()
}

type setBuilder struct {
	task   *operator.Task
	step   *job.CombineSets
	states []*types.Type
	out    operator.Operator
}

// readers returns what takes the groups of a set: its keys, and then the states.
func (b *setBuilder) readers(set *groupingSet) operator.Operator {
	fork := new(operator.Fork)
	if set.row != nil {
		fork.Branches = append(fork.Branches, b.project(set, set.row, b.out))
	}
	for _, coarser := range set.coarsers {
		combine := &job.Aggregate{Calls: b.step.Calls, Merges: true, Partial: true}
		var keys []*expr.Expr
		for i, key := range coarser.keys {
			keys, combine.Keys = append(keys, b.step.Keys[key]), append(combine.Keys, expr.NewColumn(i, "", b.step.Keys[key].Type))
		}
		reader := b.readers(coarser)
		if len(coarser.keys) < len(set.keys) {
			reader = New(b.task, combine, reader)
		}
		fork.Branches = append(fork.Branches, b.project(set, keys, reader))
	}
	return fork
}

// project turns the groups of a set into some of the step's keys, or constants, and then the states.
func (b *setBuilder) project(set *groupingSet, keys []*expr.Expr, next operator.Operator) operator.Operator {
	columns := slices.Clone(keys)
	for i, key := range keys {
		if key.Op == expr.Column {
			columns[i] = expr.NewColumn(slices.Index(set.keys, key.Index), key.Name, key.Type)
		}
	}
	for i, state := range b.states {
		columns = append(columns, expr.NewColumn(len(set.keys)+i, "", state))
	}
	return operator.NewProject(b.task, &job.Project{Columns: columns}, next)
}
