package bind

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

var joinKinds = [...]plan.JoinKind{
	ast.InnerJoin: plan.Inner, ast.LeftJoin: plan.Left, ast.RightJoin: plan.Left,
	ast.FullJoin: plan.Full, ast.SemiJoin: plan.Semi, ast.AntiJoin: plan.Anti,
}

func (b *binder) join(j *ast.Join, outer *scope) relation {
	left, right := b.source(j.Left, outer), b.source(j.Right, outer)
	columns := slices.Concat(left.columns, right.columns)
	var conditions []*expr.Expr
	var subqueries []*subquery
	if j.On != nil {
		on := &scope{columns: columns, outer: outer, clause: "ON", subqueries: &subqueries}
		if j.Kind != ast.InnerJoin {
			on.sides = [2]plan.ColumnSet{left.node.Yields(), right.node.Yields()}
		}
		conditions = plan.Terms("and", b.condition(j.On, on))
	}
	var common []column
	for _, name := range j.Using {
		l, r := usingColumn(columns[:len(left.columns)], name), usingColumn(columns[len(left.columns):], name)
		conditions = append(conditions, b.call(name, "=", l.value, r.value))
		value := l.value
		switch j.Kind {
		case ast.RightJoin:
			value = r.value
		case ast.FullJoin:
			value = b.call(name, "coalesce", l.value, r.value)
		}
		common, l.visibility, r.visibility = append(common, column{name: name.Name, value: value}), merged, merged
	}
	if j.Kind != ast.InnerJoin {
		b.attachToSides(j, &left, &right, subqueries)
	}
	if b.keysOnce(conditions, &left, &right); j.Kind == ast.InnerJoin {
		return relation{b.filter(plan.NewJoin(plan.Inner, left.node, right.node), conditions, subqueries), append(common, columns...)}
	}
	node := plan.NewJoin(joinKinds[j.Kind], left.node, right.node, conditions...)
	switch j.Kind {
	case ast.SemiJoin, ast.AntiJoin:
		return relation{node, left.columns}
	case ast.RightJoin:
		slices.Reverse(node.Inputs)
	}
	using := relation{node, common}
	using = using.over(b.Compute(node, using.values()))
	return relation{using.node, append(using.columns, columns...)}
}

func usingColumn(side []column, name ast.Ident) *column {
	c := find(side, name, nil, name.Name)
	if c == nil {
		(&scope{columns: side}).failUnknown(name, nil, name.Name)
	}
	return c
}

// attachToSides computes each subquery of an outer or semi join's condition on the side whose columns it reads.
func (b *binder) attachToSides(j *ast.Join, left, right *relation, subqueries []*subquery) {
	for _, s := range subqueries {
		reads := plan.SetOf(s.conditions...)
		if s.node != nil {
			reads = s.node.Free().Plus(s.conditions...)
		}
		side := left
		if len(reads.Among(right.node.Columns())) > 0 {
			if side = right; len(reads.Among(left.node.Columns())) > 0 {
				failAt(j.On, "a subquery in the ON of an outer or semi join can use the columns of only one side; move it to WHERE")
			}
		}
		side.node = b.attach(side.node, []*subquery{s})
	}
}

// uniqueJoin gives, for each key, the product of the tables' rows: with NULLs for a table that lacks
// the key, provided that a PRESERVE table has it.
func (b *binder) uniqueJoin(j *ast.UniqueJoin) (joined relation) {
	var keys, preserved, present []*expr.Expr
	for i, input := range j.Inputs {
		r := b.table(input.Table)
		own := b.exprs(input.Keys, &scope{columns: r.columns, clause: "UNIQUEJOIN"})
		node, marks := b.Compute(r.node, []*expr.Expr{expr.Bool(true)})
		if present = append(present, marks[0]); input.Preserve {
			preserved = append(preserved, marks[0])
		}
		if i == 0 {
			joined, keys = relation{node, r.columns}, own
			continue
		}
		if len(own) != len(keys) {
			failAt(input.Table, "every table of a UNIQUEJOIN needs the same number of keys")
		}
		conditions := make([]*expr.Expr, len(keys))
		for k := range keys {
			conditions[k], keys[k] = b.call(j, "=", keys[k], own[k]), b.call(j, "coalesce", keys[k], own[k])
		}
		joined = relation{plan.NewJoin(plan.Full, joined.node, node, conditions...), slices.Concat(joined.columns, r.columns)}
	}
	joined.node = joined.node.Where(plan.Connect("or", append(preserved, plan.Connect("and", present))))
	return joined
}
