package rewrite

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/estimate"
	"github.com/skepdb/skep/planner/plan"
)

// selectiveShare is the share of rows below which a semi join is worth doing before the other joins.
const selectiveShare = 0.5

// orderJoins rearranges each run of inner joins into its cheapest order, with the smaller side of each
// on the right. A join that only adds to or filters its left side then goes where it sees fewest rows.
func orderJoins(p *plan.Plan, estimates *estimate.Estimator) {
	p.EachTree((&joinOrderer{estimates}).order)
}

type joinOrderer struct {
	estimates *estimate.Estimator
}

// joinRun is a tree of joins taken apart.
type joinRun struct {
	inputs     []*plan.Node
	conditions []*expr.Expr
	dependent  []*plan.Node // the joins that are not inner, lowest first, awaiting a left input
}

func (o *joinOrderer) order(n *plan.Node) *plan.Node {
	var run joinRun
	if n.Kind == plan.Join {
		run.gather(n, nil)
	}
	if len(run.inputs) < 2 || len(run.inputs) > maxGraphInputs {
		for i, input := range n.Inputs {
			n.Inputs[i] = o.order(input)
		}
		return n
	}
	run.inputs = plan.Mapped(run.inputs, o.order)
	var later []*plan.Node
	for _, join := range run.dependent {
		if join.Inputs[1] = o.order(join.Inputs[1]); !o.filterEarly(&run, join) {
			later = append(later, join)
		}
	}
	n = newJoinGraph(o.estimates, run.inputs, run.conditions).cheapest()
	for _, join := range later {
		n = o.insert(join, n)
	}
	return n
}

// gather takes n apart. above is the columns that the conditions of inner joins above it read.
func (r *joinRun) gather(n *plan.Node, above plan.ColumnSet) {
	movable := n.Kind == plan.Join && n.Join != plan.Full && !slices.ContainsFunc(n.Exprs, isVolatile)
	switch {
	case movable && n.Join == plan.Inner:
		above = above.Plus(n.Exprs...)
		r.gather(n.Input(), above)
		r.gather(n.Inputs[1], above)
		r.conditions = append(r.conditions, n.Exprs...)
	case movable && !slices.ContainsFunc(slices.Concat(n.Inputs[1].Columns(), n.Defines), above.Has):
		r.gather(n.Input(), above)
		r.dependent = append(r.dependent, n)
	default:
		r.inputs = append(r.inputs, n)
	}
}

// withLeft returns a copy of join on another left input, or nil if that lacks a column that the join reads.
func withLeft(join, left *plan.Node) *plan.Node {
	if plan.SetOf(join.Exprs...).Minus(join.Inputs[1].Yields()).Minus(left.Yields()).Len() > 0 {
		return nil
	}
	moved := *join
	moved.Inputs = []*plan.Node{left, join.Inputs[1]}
	return &moved
}

// filterEarly applies a semi join to one of the run's inputs if it drops much of that, and reports whether it did.
func (o *joinOrderer) filterEarly(run *joinRun, join *plan.Node) bool {
	for i, input := range run.inputs {
		if moved := withLeft(join, input); moved != nil && join.Join == plan.Semi {
			keys, _ := estimate.Keys(moved, o.estimates.Of(input), o.estimates.Of(join.Inputs[1]))
			if estimate.MatchShare(keys) < selectiveShare {
				run.inputs[i] = moved
				return true
			}
		}
	}
	return false
}

// insert puts join on top of n, or inside n's inner joins while their inputs are smaller than their results.
func (o *joinOrderer) insert(join, n *plan.Node) *plan.Node {
	if n.Kind == plan.Join && n.Join == plan.Inner {
		for i, input := range n.Inputs {
			if o.estimates.Rows(input) < o.estimates.Rows(n)*selectiveShare && withLeft(join, input) != nil {
				changed := *n
				changed.Inputs = slices.Clone(n.Inputs)
				changed.Inputs[i] = o.insert(join, input)
				return &changed
			}
		}
	}
	return withLeft(join, n)
}
