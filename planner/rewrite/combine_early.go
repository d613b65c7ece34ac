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
	// worthwhile is the share of the cost that a combiner must promise to get down to, since estimates err.
	worthwhile = 0.7
)

// combineEarly puts a combiner below the joins that an aggregate reads, where that leaves them far fewer rows:
// sales are summed by customer number before they are given the customer's name and address.
//
// A join that repeats a partial result has the same effect as one that repeats the rows behind it.
func combineEarly(p *plan.Plan, estimates *estimate.Estimator) {
	p.Transform(func(n *plan.Node) *plan.Node {
		if n.Kind != plan.Aggregate || n.EmptyGroup != nil || len(n.Keys) == 0 || slices.ContainsFunc(n.Exprs, mayFail) {
			return n
		}
		var best *plan.Node
		var bestKeys []*expr.Expr
		read, leastShare := plan.SetOf(n.Keys...), worthwhile
		above := groupingCost(estimates.Of(n.Input()), n.Keys)
		for at := n.Input(); passesPartials(at); at = at.Input() {
			input, columns := estimates.Of(at.Input()), at.Input().Yields()
			if plan.SetOf(n.Exprs...).Minus(columns).Len() > 0 {
				break
			}
			if read.Add(at.Reads()...); at.Kind != plan.Join {
				continue
			}
			above += probeCost * input.Rows
			keys := read.Among(at.Input().Columns())
			if share := groupingCost(input, keys)/above + repeats*input.Groups(keys)/input.Rows; share < leastShare && len(keys) > 0 {
				best, bestKeys, leastShare = at, keys, share
			}
		}
		if best == nil {
			return n
		}
		partial := plan.NewAggregate(best.Input(), bestKeys, p.StateColumns(n.Exprs), n.Exprs)
		partial.Partial, best.Inputs[0] = true, partial
		n.Merged, n.Exprs = n.Exprs, partial.Defines
		for at := n.Input(); at != partial; at = at.Input() {
			estimates.Forget(at)
		}
		return n
	})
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
