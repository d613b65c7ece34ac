package rewrite

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/estimate"
	"github.com/skepdb/skep/planner/plan"
)

// Costs of a row, in about nanoseconds.
const (
	probeCost = 2
	// Beyond cachedGroups, each key column costs a cache miss.
	cachedGroups = 1 << 15
	missCost     = 3
	// repeats is how many tasks' combiners are taken to yield each group.
	repeats = 2
	// hopedShare is the most rows that a combiner is taken to let through. Keys that look unique often come
	// in runs, and one that finds that they do not soon stops.
	hopedShare = 0.3
	// worthwhile is the share of the cost that a combiner must promise to get down to, since estimates err.
	worthwhile = 0.7
)

// combineEarly puts a combiner below what an aggregate reads, where that leaves far fewer rows. Grouping sets
// are made from the finest groups, and sales are summed by customer number before they get the customer's address.
//
// A step that repeats a partial result has the same effect as one that repeats the rows behind it.
func combineEarly(p *plan.Plan, estimates *estimate.Estimator) {
	p.Transform(func(n *plan.Node) *plan.Node {
		if n.Kind != plan.Aggregate || len(n.Keys) == 0 || slices.ContainsFunc(n.Exprs, mayFail) {
			return n
		}
		lowest := n
		if sets := n.Input(); sets.GroupingSets {
			lowest = combineBelow(p, estimates, n, sets, plan.SetOf(sets.Exprs...).Plus(n.Keys...).Among(sets.Input().Columns()))
		}
		if join, keys := bestJoin(estimates, lowest, nil); join != nil {
			combineBelow(p, estimates, lowest, join, keys)
		} else if lowest == n {
			combineGuarded(p, estimates, n)
		}
		return n
	})
}

// combineBelow gives a node under an aggregate partial results as its first input, and returns their combiner.
func combineBelow(p *plan.Plan, estimates *estimate.Estimator, aggregate, n *plan.Node, keys []*expr.Expr) *plan.Node {
	partial := plan.NewAggregate(n.Input(), keys, p.StateColumns(aggregate.Exprs), aggregate.Exprs)
	partial.Partial, n.Inputs[0] = true, partial
	aggregate.Merged, aggregate.Exprs = aggregate.Exprs, partial.Defines
	for at := aggregate.Input(); at != partial; at = at.Input() {
		estimates.Forget(at)
	}
	return partial
}

// bestJoin returns the join under an aggregate whose left input is most worth combining, if any is, and by which keys.
// The guards are conditions that will be tested above the joins.
func bestJoin(estimates *estimate.Estimator, n *plan.Node, guards []*expr.Expr) (best *plan.Node, bestKeys []*expr.Expr) {
	read, leastShare := plan.SetOf(n.Keys...).Plus(guards...), worthwhile
	above := groupingCost(estimates.Of(n.Input()), n.Keys) + guardCost*float64(len(guards))*estimates.Rows(n.Input())
	for at := n.Input(); passesPartials(at) && plan.SetOf(n.Exprs...).Minus(at.Input().Yields()).Len() == 0; at = at.Input() {
		if read.Add(at.Reads()...); at.Kind != plan.Join {
			continue
		}
		input, keys := estimates.Of(at.Input()), read.Among(at.Input().Columns())
		above += probeCost * input.Rows
		if share := groupingCost(input, keys)/above + min(repeats*input.Groups(keys)/input.Rows, hopedShare); share < leastShare && len(keys) > 0 {
			best, bestKeys, leastShare = at, keys, share
		}
	}
	return best, bestKeys
}

func passesPartials(n *plan.Node) bool {
	return (n.Kind == plan.Project || n.Kind == plan.Join && n.Join != plan.Full) && !slices.ContainsFunc(n.Exprs, isVolatile)
}

// mayFail reports whether a call could meet bad text in rows that the joins would have dropped.
func mayFail(e *expr.Expr) bool {
	return e.Volatile || e.Op == expr.Cast && e.Args[0].Type.IsText() || slices.ContainsFunc(e.Args, mayFail)
}

func groupingCost(input *estimate.Estimate, keys []*expr.Expr) float64 {
	cost := 0.0
	for _, key := range keys {
		if cost++; key.Type.IsBytes() {
			cost++
		}
	}
	if input.Groups(keys) > cachedGroups {
		cost *= missCost
	}
	return cost * input.Rows
}
