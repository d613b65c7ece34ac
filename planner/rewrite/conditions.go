package rewrite

import (
	"cmp"
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/planner/estimate"
	"github.com/skepdb/skep/planner/plan"
)

// mergeRanges turns x >= a AND x < b into one test, which loads x once and is estimated as a whole.
func mergeRanges(conditions []*expr.Expr) (merged []*expr.Expr) {
	var halves expr.Map[int]
	for _, condition := range conditions {
		b, ok := plan.AsBounds(condition)
		if ok && b.Exact && (b.Least == nil || b.Greatest == nil) {
			if at, seen := halves.Get(b.Of); !seen {
				halves.Add(b.Of, len(merged))
			} else if other, _ := plan.AsBounds(merged[at]); (other.Least == nil) != (b.Least == nil) && (other.Greatest == nil) != (b.Greatest == nil) {
				least, greatest := expr.NewConstant(cmp.Or(b.Least, other.Least)), expr.NewConstant(cmp.Or(b.Greatest, other.Greatest))
				merged[at] = expr.NewCall("between", types.Boolean, b.Of, least, greatest)
				continue
			}
		}
		merged = append(merged, condition)
	}
	return merged
}

// orderConditions tests first the conditions that are cheap and keep few rows. Those that compute
// something could fail, and keep their order: one may be guarding another.
func orderConditions(p *plan.Plan, estimates *estimate.Estimator) {
	p.Transform(func(n *plan.Node) *plan.Node {
		if n.Kind == plan.Filter && len(n.Exprs) > 1 {
			input := estimates.Of(n.Input())
			rank := func(e *expr.Expr) float64 {
				if !onlyCompares(e) {
					return 2
				}
				return input.Share(e)
			}
			slices.SortStableFunc(n.Exprs, func(a, b *expr.Expr) int { return cmp.Compare(rank(a), rank(b)) })
		}
		return n
	})
}

func onlyCompares(e *expr.Expr) bool {
	return e.Op == expr.Call && (opposites[e.Name] != "" || e.Name == "between" || e.Name == "in") &&
		!slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return len(arg.Args) > 0 || arg.Op == expr.Call })
}
