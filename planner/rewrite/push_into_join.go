package rewrite

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/planner/plan"
)

// pushIntoJoin is push for a join. A condition from above can go to a side that is never padded with
// NULLs, and one of the join's own to a side whose unmatched rows are dropped.
func (p *pusher) pushIntoJoin(n *plan.Node, above []*expr.Expr) *plan.Node {
	if risky, safe := plan.Partition(above, p.mustWait); len(risky) > 0 {
		// The join may drop the rows whose text is not a number, so until then those must pass and not fail.
		return p.push(n, append(safe, plan.Mapped(risky, p.forgiving)...)).Where(risky...)
	}
	if n.Join == plan.Mark {
		if semi := p.markToSemiJoin(n, above); semi != nil {
			return semi
		}
	}
	if p.strengthen(n, above); n.Join == plan.Left && keepsOnlyPadded(n, above) {
		padded := n.Inputs[1].Columns()
		right, renamed := p.Clone(n.Inputs[1], padded)
		n.Join, n.Inputs[1] = plan.Anti, right
		n.Rewrite(plan.Substitute(padded, renamed).Apply)
		return p.push(n.With(padded, plan.Mapped(padded, func(c *expr.Expr) *expr.Expr { return expr.Null(c.Type) })), above)
	}
	sides := [2]plan.ColumnSet{n.Input().Yields(), n.Inputs[1].Yields()}
	own := plan.Terms("and", n.Exprs...)
	if n.Join == plan.Inner {
		own, above = append(own, above...), nil
	}
	var pushed [2][]*expr.Expr
	move := func(conditions []*expr.Expr, side int) []*expr.Expr {
		early, late := p.split(conditions, sides[side])
		pushed[side] = append(pushed[side], early...)
		return late
	}
	dropsLeft := n.Join == plan.Inner || n.Join == plan.Semi
	if dropsLeft {
		own = move(own, 0)
		p.strengthenBelow(n.Input(), own)
	}
	if n.Join != plan.Full {
		p.strengthenBelow(n.Inputs[1], own)
	}
	if n.Join != plan.Full {
		above, own = move(above, 0), move(own, 1)
		// What holds of one side's key holds of the other side's, in every pair that matches.
		toRight := acrossEqualities(pushed[0], own, sides[0], sides[1])
		if dropsLeft {
			pushed[0] = append(pushed[0], acrossEqualities(pushed[1], own, sides[1], sides[0])...)
		}
		pushed[1] = append(pushed[1], toRight...)
	}
	n.Exprs, n.Inputs[0], n.Inputs[1] = own, p.push(n.Input(), pushed[0]), p.push(n.Inputs[1], pushed[1])
	return n.Where(above...)
}

func (p *pusher) isStrictCast(e *expr.Expr) bool {
	return e.Op == expr.Cast && !p.Env.Lenient && e.Type.IsNumeric() && e.Args[0].Type.IsText() &&
		e.Conversion != function.Explicit && e.Conversion != function.Equality
}

// mustWait reports whether e can fail on text, and is not an equality that a join may need as its key.
func (p *pusher) mustWait(e *expr.Expr) bool {
	return p.readsTextAsNumber(e) && (!isEquality(e) || e.Args[1].Op == expr.Constant)
}

func (p *pusher) readsTextAsNumber(e *expr.Expr) bool {
	return p.isStrictCast(e) || slices.ContainsFunc(e.Args, p.readsTextAsNumber)
}

// forgiving returns a condition that cannot fail on text, and is true if e is true or would fail.
func (p *pusher) forgiving(e *expr.Expr) *expr.Expr {
	var terms []*expr.Expr
	var soften func(*expr.Expr) *expr.Expr
	soften = func(part *expr.Expr) *expr.Expr {
		if part = part.MapArgs(soften); p.isStrictCast(part) {
			text := part.Args[0]
			part = fault.Must(p.Cast(text, part.Type, function.Equality))
			terms = append(terms, p.MustCall("and", p.MustCall("isnull", part), p.MustCall("isnotnull", text)))
		}
		return part
	}
	softened := soften(e)
	return plan.Connect("or", append(terms, softened))
}

// markToSemiJoin returns nil unless a condition says that the mark is true, or that it is false.
func (p *pusher) markToSemiJoin(n *plan.Node, above []*expr.Expr) *plan.Node {
	mark := n.Defines
	for kind, condition := range map[plan.JoinKind]*expr.Expr{plan.Semi: mark[0], plan.Anti: p.negate(mark[0])} {
		if slices.ContainsFunc(above, condition.Equal) {
			n.Join, n.Defines = kind, nil
			return p.push(n.With(mark, []*expr.Expr{expr.Bool(kind == plan.Semi)}), above)
		}
	}
	return nil
}

// keepsOnlyPadded reports whether a condition above a left join wants a NULL where no match can have one.
func keepsOnlyPadded(n *plan.Node, above []*expr.Expr) bool {
	left, right := n.Input().Yields(), n.Inputs[1].Yields()
	for _, condition := range plan.Terms("and", n.Exprs...) {
		if equality, ok := plan.AsEquality(condition, left, right); ok && !equality.NullSafe {
			key := plan.Uncast(equality.Right)
			if key.Op == expr.Column && slices.ContainsFunc(above, func(e *expr.Expr) bool { return e.Is("isnull") && e.Args[0].Equal(key) }) {
				return true
			}
		}
	}
	return false
}

// strengthen stops an outer join from padding a side whose NULLs a condition above would drop.
func (p *pusher) strengthen(n *plan.Node, above []*expr.Expr) {
	dropsPadded := func(side int) bool {
		padded := n.Inputs[side].Yields()
		return slices.ContainsFunc(above, func(e *expr.Expr) bool { return p.failsOnNulls(e, padded) })
	}
	if n.Join == plan.Full && dropsPadded(1) {
		slices.Reverse(n.Inputs)
	}
	if n.Join == plan.Full && dropsPadded(0) {
		n.Join = plan.Left
	}
	if n.Join == plan.Left && dropsPadded(1) {
		n.Join = plan.Inner
	}
}

// strengthenBelow applies strengthen to the joins whose rows n passes on, for the conditions of a join above n.
func (p *pusher) strengthenBelow(n *plan.Node, above []*expr.Expr) {
	for ; len(above) > 0 && (n.Kind == plan.Join || n.Kind == plan.Project); n = n.Input() {
		if n.Kind == plan.Join && (n.Join == plan.Left || n.Join == plan.Full) {
			if p.strengthen(n, above); n.Join == plan.Full {
				return
			}
		}
	}
}

// failsOnNulls reports whether e cannot be true when the given columns are NULL.
func (p *pusher) failsOnNulls(e *expr.Expr, nulls plan.ColumnSet) bool {
	fails := func(term *expr.Expr) bool { return p.failsOnNulls(term, nulls) }
	switch {
	case e.Is("and"):
		return slices.ContainsFunc(e.Args, fails)
	case e.Is("or"):
		return !slices.ContainsFunc(e.Args, func(term *expr.Expr) bool { return !fails(term) })
	case e.Is("isnotnull"):
		return p.isNullWith(e.Args[0], nulls)
	}
	return p.isNullWith(e, nulls)
}

func (p *pusher) isNullWith(e *expr.Expr, nulls plan.ColumnSet) bool {
	if e.Op == expr.Column {
		return nulls.Has(e)
	}
	return slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return p.isNullWith(arg, nulls) }) && p.PassesNulls(e)
}

// implied returns a condition on the given columns alone that is true whenever e is.
func (s simplifier) implied(e *expr.Expr, columns plan.ColumnSet) *expr.Expr {
	switch {
	case !e.Volatile && columns.Covers(e):
		return e
	case e.Is("and"), e.Is("or"):
		return s.connective(e.Name, plan.Mapped(e.Args, func(term *expr.Expr) *expr.Expr { return s.implied(term, columns) }))
	}
	return expr.Bool(true)
}

// acrossEqualities restates, for the other side, the bounds that conditions set on one side's keys.
func acrossEqualities(conditions, joinConditions []*expr.Expr, from, to plan.ColumnSet) (restated []*expr.Expr) {
	for _, condition := range conditions {
		if bounds, ok := plan.AsBounds(condition); ok {
			for _, e := range joinConditions {
				if equality, ok := plan.AsEquality(e, from, to); ok && equality.Left.Equal(bounds.Of) {
					restated = append(restated, condition.WithArgs(slices.Concat([]*expr.Expr{equality.Right}, condition.Args[1:])))
				}
			}
		}
	}
	return restated
}
