package rewrite

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/vector"
	"github.com/skepdb/skep/planner/estimate"
	"github.com/skepdb/skep/planner/plan"
)

// guardCost is that of a CASE for one row, in the units of probeCost.
const guardCost = 3

// combineGuarded is combineEarly for calls such as sum(CASE WHEN day = 'Monday' THEN price END), whose condition
// needs the join. It combines the prices below it, and above it keeps or empties each partial result.
// Aggregates pass over NULLs, so leaving rows out is the same as making their argument NULL.
func combineGuarded(p *plan.Plan, estimates *estimate.Estimator, n *plan.Node) {
	guards, calls := make([]*expr.Expr, len(n.Exprs)), slices.Clone(n.Exprs)
	for i, call := range n.Exprs {
		if len(call.Args) != 1 || !call.Args[0].Is("when") {
			continue
		}
		if when := call.Args[0].Args; when[1].Op == expr.Column && (len(when) == 2 || len(when) == 3 && when[2].IsNull()) {
			guards[i], calls[i] = when[0], call.WithArgs(when[1:2])
		}
	}
	if slices.Equal(calls, n.Exprs) {
		return
	}
	bare := &plan.Node{Kind: plan.Aggregate, Inputs: n.Inputs, Keys: n.Keys, Exprs: plan.Distinct(calls)}
	distinct := bare.Exprs
	join, keys := bestJoin(estimates, bare, slices.DeleteFunc(slices.Clone(guards), func(e *expr.Expr) bool { return e == nil }))
	if join == nil {
		return
	}
	states := combineBelow(p, estimates, bare, join, keys).Defines
	var statesOf expr.Map[[]*expr.Expr]
	for _, call := range distinct {
		width := len(p.BindAggregate(call).State)
		statesOf.Add(call, states[:width])
		states = states[width:]
	}
	var guarded []*expr.Expr
	for i, call := range calls {
		own, _ := statesOf.Get(call)
		for s, empty := range emptyStates(p, call) {
			if guarded = append(guarded, own[s]); guards[i] != nil {
				guarded[len(guarded)-1] = p.MustCall("when", guards[i], own[s], expr.NewConstant(empty))
			}
		}
	}
	n.Merged, n.Exprs = n.Exprs, p.StateColumns(n.Exprs)
	n.Inputs = []*plan.Node{n.Input().With(n.Exprs, guarded)}
}

func emptyStates(p *plan.Plan, call *expr.Expr) (states []*vector.Vector) {
	f := p.BindAggregate(call)
	for _, t := range f.State {
		states = append(states, vector.New(t, 1))
	}
	accumulator := f.New()
	accumulator.Grow(1)
	accumulator.State(0, states)
	return states
}
