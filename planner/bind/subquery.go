package bind

import (
	"cmp"
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// subquery is a bound subquery, waiting to be joined to the rows that it is computed for.
type subquery struct {
	at   ast.Node
	node *plan.Node // nil if result just holds conditions[0], which may be of any type
	// With a value, result is that of the subquery's only row. Without, it says whether any row meets the conditions.
	value      *expr.Expr
	conditions []*expr.Expr
	result     *expr.Expr
}

func (s *subquery) rewrite(f func(*expr.Expr) *expr.Expr) {
	if s.node != nil {
		s.node.Walk(func(n *plan.Node) { n.Rewrite(f) })
	}
	s.conditions = plan.Mapped(s.conditions, f)
}

func (b *binder) subqueryOf(at ast.Node, q *ast.Query, s *scope) relation {
	if s.subqueries == nil {
		failAt(at, "a subquery cannot stand in %s", s.clause)
	}
	return b.query(q, s)
}

// await adds sub to those of the scope, and returns its result.
func (b *binder) await(s *scope, sub *subquery) *expr.Expr {
	if sub.result = b.NewColumn("exists", types.Boolean); sub.value != nil {
		sub.result = b.ColumnFor(sub.value)
	}
	*s.subqueries = append(*s.subqueries, sub)
	return sub.result
}

func (b *binder) exists(e *ast.Exists, s *scope) *expr.Expr {
	return b.await(s, &subquery{at: e, node: b.subqueryOf(e, e.Query, s).node})
}

func (b *binder) scalarSubquery(e *ast.Subquery, s *scope) *expr.Expr {
	r := b.subqueryOf(e, e.Query, s)
	if len(r.columns) != 1 {
		failAt(e, "a subquery used as a value must have 1 column, not %d", len(r.columns))
	}
	return b.await(s, &subquery{at: e, node: r.node, value: r.columns[0].value})
}

// inSubquery binds x IN (query). Telling NULL from FALSE takes a second look at the query, so it is done only if asked.
func (b *binder) inSubquery(e *ast.In, s *scope, tellsNull bool) *expr.Expr {
	r := b.subqueryOf(e, e.Query, s)
	operands := []ast.Expr{e.Value}
	if row, ok := e.Value.(*ast.Call); ok && row.Name == "struct" && len(r.columns) > 1 {
		operands = row.Args
	}
	left := plan.Mapped(b.exprs(operands, s), func(operand *expr.Expr) *expr.Expr { return b.once(operand, s) })
	if len(left) != len(r.columns) || len(left) > 1 && e.Operator != "" {
		failAt(e, "IN compares %d values with a subquery of %d columns", len(left), len(r.columns))
	}
	equalities := func(right []*expr.Expr) (conditions []*expr.Expr) {
		for i := range left {
			conditions = append(conditions, b.call(e, cmp.Or(e.Operator, "="), left[i], right[i]))
		}
		return conditions
	}
	again, values := r.node, r.values()
	if tellsNull {
		again, values = b.again(r.node, values)
	}
	var found *expr.Expr
	if conditions := equalities(r.values()); e.Operator == "" {
		found = b.await(s, &subquery{at: e, node: r.node, conditions: conditions})
	} else {
		found = b.holdsForExtreme(e, s, r.node, conditions[0])
	}
	if !tellsNull {
		return found
	}
	return b.MustCall("or", found, b.MustCall("and", b.mightEqual(e, s, again, equalities(values)), expr.Null(types.Boolean)))
}

// holdsForExtreme returns whether an inequality holds for the least or the greatest of its right side, and so for any row.
func (b *binder) holdsForExtreme(at ast.Node, s *scope, node *plan.Node, inequality *expr.Expr) *expr.Expr {
	var tests []*expr.Expr
	for _, extreme := range []string{"min", "max"} {
		rows, values := b.again(node, inequality.Args[1:])
		value := b.awaitAggregate(at, s, rows, extreme, values[0])
		tests = append(tests, inequality.WithArgs([]*expr.Expr{inequality.Args[0], value}))
	}
	return b.MustCall("istrue", plan.Connect("or", tests))
}

func (b *binder) awaitAggregate(at ast.Node, s *scope, node *plan.Node, name string, arg *expr.Expr) *expr.Expr {
	call := fault.Must(b.AggregateCall(name, arg))
	result := b.ColumnFor(call)
	return b.await(s, &subquery{at: at, node: plan.NewAggregate(node, nil, []*expr.Expr{result}, []*expr.Expr{call}), value: result})
}

// mightEqual returns whether some row of node fails none of the equalities, given that none meets them all.
func (b *binder) mightEqual(at ast.Node, s *scope, node *plan.Node, equalities []*expr.Expr) *expr.Expr {
	if only := equalities[0]; len(equalities) == 1 {
		// anyNull is NULL if there are no rows.
		anyNull := b.awaitAggregate(at, s, node, "max", b.MustCall("isnull", uncompared(only.Args[1])))
		return b.MustCall("and", b.MustCall("isnotnull", anyNull), b.MustCall("or", anyNull, b.MustCall("isnull", uncompared(only.Args[0]))))
	}
	return b.await(s, &subquery{at: at, node: node, conditions: plan.Mapped(equalities, func(e *expr.Expr) *expr.Expr { return b.MustCall("isnotfalse", e) })})
}

// uncompared returns an operand of = as it was written: text that is not a number differs from every number.
func uncompared(operand *expr.Expr) *expr.Expr {
	if operand.Op == expr.Cast && operand.Conversion == function.Equality {
		return operand.Args[0]
	}
	return operand
}

// attach returns outer with each subquery's result as a column.
func (b *binder) attach(outer *plan.Node, subqueries []*subquery) *plan.Node {
	base := outer
	for _, s := range subqueries {
		if s.node == nil {
			outer = outer.With([]*expr.Expr{s.result}, s.conditions)
			continue
		}
		d := &decorrelator{binder: b, at: s.at, outer: base, columns: s.node.Free().Among(outer.Columns())}
		if d.set = plan.SetOf(d.columns...); len(d.set.Among(base.Columns())) < len(d.columns) {
			d.outer = outer
		}
		if s.value != nil {
			outer = d.joinValue(outer, s)
			continue
		}
		node, conditions := d.decorrelate(withoutDistinct(s.node))
		outer = plan.NewJoin(plan.Mark, outer, node, slices.Concat(s.conditions, conditions)...)
		outer.Defines = []*expr.Expr{s.result}
	}
	return outer
}

// withoutDistinct drops a last step that cannot change whether a row exists.
func withoutDistinct(n *plan.Node) *plan.Node {
	if n.Kind == plan.Sort || n.Kind == plan.Aggregate && len(n.Exprs) == 0 && len(n.Keys) > 0 && n.EmptyGroup == nil {
		return withoutDistinct(n.Input())
	}
	return n
}

func (d *decorrelator) joinValue(outer *plan.Node, s *subquery) *plan.Node {
	result, value := []*expr.Expr{s.result}, []*expr.Expr{s.value}
	top := s.node.With(result, value)
	lowest := top
	for lowest.Input().Kind == plan.Project {
		lowest = lowest.Input()
	}
	aggregate := lowest.Input()
	isOneRow := aggregate.Kind == plan.Aggregate && len(aggregate.Keys) == 0
	switch {
	case len(d.columns) == 0 && isOneRow:
		return plan.NewJoin(plan.Inner, outer, top)
	case len(d.columns) == 0:
		// As exactly one row, it can be joined wherever is cheapest.
		return plan.NewJoin(plan.Inner, outer, plan.NewJoin(plan.Single, plan.OneRow(), top))
	case !isOneRow:
		node, conditions := d.decorrelate(top)
		return plan.NewJoin(plan.Single, outer, node, conditions...)
	}
	// An outer row that finds no group still gets the aggregates of no rows, and what is computed from those.
	columns, results := d.detachResults(aggregate)
	conditions := d.groupByCorrelation(aggregate)
	lowest.Inputs[0] = plan.NewJoin(plan.Left, outer, aggregate, conditions...).With(columns, results)
	return top
}
