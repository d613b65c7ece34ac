package rewrite

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/plan"
)

// maxPushedSize bounds the conditions, all together, that grow as they take in the expressions that they pass.
const maxPushedSize = 512

// pushFilters tests each condition as near the scans as gives the same rows.
func pushFilters(p *plan.Plan) {
	order, _ := p.SharedPlans()
	pusher := &pusher{simplifier: simplifier{p}, wanted: map[*plan.Shared][]*expr.Expr{}}
	for _, root := range p.Roots {
		root.Node = pusher.push(root.Node, nil)
	}
	for _, shared := range order {
		// A shared plan need only yield the rows that one of its readers wants.
		shared.Root = pusher.push(shared.Root, []*expr.Expr{pusher.connective("or", pusher.wanted[shared])})
	}
}

type pusher struct {
	simplifier
	wanted map[*plan.Shared][]*expr.Expr
}

// push returns the rows of n for which the conditions are true.
func (p *pusher) push(n *plan.Node, conditions []*expr.Expr) *plan.Node {
	conditions = plan.Distinct(slices.DeleteFunc(plan.Terms("and", conditions...), func(e *expr.Expr) bool { return e.IsBool(true) }))
	if slices.ContainsFunc(conditions, func(e *expr.Expr) bool { return e.Op == expr.Constant }) {
		return plan.NoRows(n.Columns())
	}
	var passing plan.ColumnSet
	switch n.Kind {
	case plan.Filter:
		volatile, others := plan.Partition(plan.Terms("and", n.Exprs...), isVolatile)
		return p.push(n.Input(), append(others, conditions...)).Where(volatile...)
	case plan.Join:
		return p.pushIntoJoin(n, conditions)
	case plan.Project:
		return p.pushIntoProject(n, conditions)
	case plan.Union:
		for i, input := range n.Inputs {
			n.Inputs[i] = p.push(input, p.restate(conditions, n.Defines, n.Branch(i)))
		}
		return n
	case plan.Reference:
		p.wanted[n.Shared] = append(p.wanted[n.Shared], plan.Connect("and", p.restate(conditions, n.Defines, n.SharedColumns())))
		return n.Where(mergeRanges(conditions)...)
	case plan.Sort, plan.Distribute, plan.Generate, plan.Expand:
		passing = n.Input().Yields()
	case plan.Aggregate, plan.Window:
		// A condition on the keys drops whole groups. A group that exists without rows would come back.
		if keys, _ := plan.Partition(n.Keys, func(e *expr.Expr) bool { return e.Op == expr.Column }); n.EmptyGroup == nil {
			passing = plan.SetOf(keys...)
		}
	}
	var below []*expr.Expr
	above := conditions
	if passing != nil {
		below, above = p.split(conditions, passing)
	}
	if len(n.Inputs) > 0 {
		n.Inputs[0] = p.push(n.Input(), below)
	}
	return n.Where(mergeRanges(above)...)
}

// split returns what can be tested on the given columns alone, and the conditions that must still be tested later.
func (p *pusher) split(conditions []*expr.Expr, columns plan.ColumnSet) (early, late []*expr.Expr) {
	for _, e := range conditions {
		if !e.Volatile && columns.Covers(e) {
			early = append(early, e)
		} else if late = append(late, e); e.Is("or") {
			early = append(early, p.implied(e, columns))
		}
	}
	return early, late
}

func isVolatile(e *expr.Expr) bool { return e.Volatile }

// restate returns the conditions with expressions in place of the columns that they define.
func (p *pusher) restate(conditions, columns, exprs []*expr.Expr) []*expr.Expr {
	if len(conditions) == 0 {
		return nil
	}
	substitution := plan.Substitute(columns, exprs)
	return plan.Mapped(conditions, func(e *expr.Expr) *expr.Expr {
		if restated := substitution.Apply(e); restated != e {
			return p.simplify(p.refold(restated))
		}
		return e
	})
}

func (p *pusher) refold(e *expr.Expr) *expr.Expr { return p.Fold(e.MapArgs(p.refold)) }

func (p *pusher) pushIntoProject(n *plan.Node, conditions []*expr.Expr) *plan.Node {
	var below, above []*expr.Expr
	blocked, room := slices.ContainsFunc(n.Exprs, (*expr.Expr).NeedsEveryRow), maxPushedSize
	for i, restated := range p.restate(conditions, n.Defines, n.Exprs) {
		grows := restated.Size > conditions[i].Size
		if blocked || restated.Volatile || grows && restated.Size > room {
			above = append(above, conditions[i])
			continue
		}
		if below = append(below, restated); grows {
			room -= restated.Size
		}
	}
	n.Inputs[0] = p.push(n.Input(), below)
	return n.Where(above...)
}
