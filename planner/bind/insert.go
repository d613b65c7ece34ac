package bind

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// targetColumn is a column of an insert's destination.
type targetColumn struct {
	types.Field
	defaultValue ast.Expr
	at           ast.Node
}

func (b *binder) defaultValue(c targetColumn) (value *expr.Expr) {
	if c.defaultValue == nil {
		return expr.Null(c.Type)
	}
	b.expanding(c.at, "the DEFAULT of "+c.Name, func() { value = b.expr(c.defaultValue, &scope{clause: "DEFAULT"}) })
	return value
}

func (b *binder) insert(insert *ast.Insert) {
	defer b.with(insert.With, nil)()
	var from relation
	var shared *plan.Shared
	if insert.From != nil {
		from = b.source(insert.From, nil)
		shared = &plan.Shared{Root: from.node, Columns: from.values(), Branches: len(insert.Targets)}
	}
	for _, t := range insert.Targets {
		target, err := b.catalog.Target(t)
		check(t, err)
		all, given := targetColumns(t, target)
		var r relation
		switch body := t.Query.Body.(type) {
		case *ast.Values:
			checkWidth(t, len(body.Rows[0]), given)
			r = b.arrangeOutput(b.values(body, given), t.Query, nil)
		case *ast.Select:
			if shared != nil && body.From == nil {
				r = b.selectFrom(from.over(b.Refer(shared)), body, t.Query, nil)
			}
		}
		if r.node == nil {
			r = b.query(t.Query, nil)
		}
		if t.Table == nil {
			target.Columns = plan.Mapped(r.columns, func(c column) types.Field { return types.Field{Name: c.name, Type: c.value.Type} })
			target.Output.Spec.Columns = target.Columns
		} else {
			r = b.enforce(t, target, b.assign(t, r, all, given))
			r.node = bucketed(r, target.Buckets)
		}
		root := r.root()
		root.Destination = &target.Destination
		b.Roots = append(b.Roots, root)
	}
}

// targetColumns returns the columns that an insert writes, and those that its query gives, in order.
func targetColumns(t *ast.Target, target *Target) (all, given []targetColumn) {
	for _, f := range slices.Concat(target.Columns, target.DynamicKeys) {
		all = append(all, targetColumn{f, target.Defaults[f.Name], t})
	}
	if t.Columns == nil {
		return all, all
	}
	for _, name := range t.Columns {
		named := func(c targetColumn) bool { return c.Name == name.Name }
		i := slices.IndexFunc(all, named)
		if i < 0 {
			failAt(name, "%s has no column %s to insert into%s", t.Table, name.Name, suggest.Hint(name.Name, plan.Mapped(all, targetName)))
		} else if slices.ContainsFunc(given, named) {
			failAt(name, "column %s is listed twice", name.Name)
		}
		given = append(given, all[i])
	}
	return all, given
}

func targetName(c targetColumn) string { return c.Name }

func checkWidth(t *ast.Target, width int, given []targetColumn) {
	if t.Table != nil && width != len(given) {
		failAt(t, "the query gives %d columns, but %s takes %d: %v", width, t.Table, len(given), plan.Mapped(given, targetName))
	}
}

// assign returns r's values in the order and the types of the destination.
func (b *binder) assign(t *ast.Target, r relation, all, given []targetColumn) relation {
	checkWidth(t, len(r.columns), given)
	position := map[string]int{}
	for i, c := range given {
		position[c.Name] = i
	}
	assigned := relation{node: r.node}
	for _, c := range all {
		var value *expr.Expr
		if i, ok := position[c.Name]; ok {
			value = r.columns[i].value
		} else {
			value = b.defaultValue(c)
		}
		value, err := b.Cast(value, c.Type, function.Assignment)
		if err != nil {
			failAt(t, "column %s of %s: %v", c.Name, t.Table, err)
		}
		assigned.columns = append(assigned.columns, column{name: c.Name, value: value})
	}
	return assigned.over(b.Compute(r.node, assigned.values()))
}

func (b *binder) enforce(t *ast.Target, target *Target, r relation) relation {
	for _, c := range target.Checks {
		b.expanding(t, "a constraint of "+t.Table.String(), func() {
			holds := b.call(t, "isnotfalse", b.expr(c.Condition, &scope{columns: r.columns, clause: "CHECK"}))
			r.node = r.node.Where(b.call(t, "or", holds, b.call(t, "raise_error", expr.Text(c.Message))))
		})
	}
	return r
}

func bucketed(r relation, buckets plan.Buckets) *plan.Node {
	if buckets.Count == 0 {
		return r.node
	}
	return &plan.Node{
		Kind: plan.Distribute, Inputs: []*plan.Node{r.node}, Buckets: &buckets,
		Keys: plan.Mapped(buckets.Columns, func(i int) *expr.Expr { return r.columns[i].value }),
		Order: plan.Mapped(buckets.Order, func(o plan.BucketOrder) job.SortKey {
			return job.SortKey{Column: r.columns[o.Column].value, Descending: o.Descending, NullsFirst: !o.Descending}
		}),
	}
}
