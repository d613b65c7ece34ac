package bind

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/javaregex"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// selectFrom binds a SELECT over from, with the clauses of the query q that it is the body of.
//
// Every clause after WHERE is first bound over from's columns, with a new column standing for each
// aggregate, window call and subquery. The operators that define those are then stacked up in SQL's order.
func (b *binder) selectFrom(from relation, s *ast.Select, q *ast.Query, outer *scope) relation {
	for _, view := range s.Laterals {
		from = b.lateralView(from, view, outer)
	}
	names := &scope{columns: from.columns, outer: outer, items: s.Items, uses: map[int]ast.Node{}}
	node := b.where(from.node, s.Where, names.in("WHERE"))

	g, w := &grouping{input: names}, &windows{named: s.Windows}
	var subqueries []*subquery
	late := func(clause string) *scope {
		scope := names.in(clause)
		scope.grouping, scope.windows, scope.subqueries = g, w, &subqueries
		return scope
	}
	b.groupKeys(g, s)
	generator := b.loneTableCall(s)
	var outputs relation
	if generator != nil {
		outputs.columns = plan.Mapped(b.arguments(generator, late("SELECT")), func(e *expr.Expr) column { return column{value: e} })
	} else {
		outputs.columns = b.items(s.Items, late("SELECT"))
	}
	var having []*expr.Expr
	if s.Having != nil {
		scope := late("HAVING")
		scope.aliases, scope.prefers = outputs.columns, func(own *column) bool { return own != nil && g.exists() && !g.hasKey(own.value) }
		having = plan.Terms("and", b.condition(s.Having, scope))
	}
	seesInput := generator == nil && s.Transform == nil
	var a arrangement
	if seesInput {
		a = b.arrangement(q, outputs.columns, late("ORDER BY"))
	}
	values := outputs.values()
	if g.exists() {
		var grouped func(*expr.Expr) *expr.Expr
		node, grouped = b.group(node, g, s)
		values, having = plan.Mapped(values, func(e *expr.Expr) *expr.Expr { return g.constantKey(e, grouped) }), plan.Mapped(having, grouped)
		a.rewrite(grouped)
		w.rewrite(grouped)
		for _, sub := range subqueries {
			sub.rewrite(grouped)
		}
	}
	node = b.havingAndWindows(node, having, w, subqueries)
	if s.Distinct {
		node, values = b.distinct(node, values, &a, q)
	}
	switch {
	case generator != nil:
		return b.arrangeOutput(b.generate(node, generator, values, false).as("", itemNames(s.Items[0])), q, outer)
	case s.Transform != nil:
		return b.arrangeOutput(b.transform(node, values, s.Transform), q, outer)
	}
	return b.arrange(outputs.over(node, values), a, q)
}

func (b *binder) where(node *plan.Node, condition ast.Expr, s *scope) *plan.Node {
	if condition == nil {
		return node
	}
	var subqueries []*subquery
	s.subqueries = &subqueries
	conditions := plan.Terms("and", b.condition(condition, s))
	return b.filter(node, conditions, subqueries)
}

// filter applies the conditions that need no subquery first, since a subquery may copy the plan below it.
func (b *binder) filter(node *plan.Node, conditions []*expr.Expr, subqueries []*subquery) *plan.Node {
	var results plan.ColumnSet
	for _, s := range subqueries {
		results.Add(s.result)
	}
	later, now := plan.Partition(conditions, results.Touches)
	return b.attach(node.Where(now...), subqueries).Where(later...)
}

func (b *binder) havingAndWindows(node *plan.Node, having []*expr.Expr, w *windows, subqueries []*subquery) *plan.Node {
	// What reads a window's result, which HAVING can through an alias, comes after the windows.
	windowed := plan.SetOf(w.results()...)
	var early, late []*subquery
	for _, s := range subqueries {
		if slices.ContainsFunc(s.conditions, windowed.Touches) {
			late = append(late, s)
			windowed.Add(s.result)
		} else {
			early = append(early, s)
		}
	}
	after, before := plan.Partition(having, windowed.Touches)
	return b.filter(w.stack(b.filter(node, before, early)), after, late)
}

func (b *binder) distinct(node *plan.Node, values []*expr.Expr, a *arrangement, at ast.Node) (*plan.Node, []*expr.Expr) {
	dropped := node.Yields()
	node, values = b.computeOutputs(node, values, a)
	dropped = dropped.Minus(plan.SetOf(values...))
	a.rewrite(func(key *expr.Expr) *expr.Expr {
		if dropped.Touches(key) {
			failAt(at, "with SELECT DISTINCT, rows can be ordered only by what is selected, and %s is not", key)
		}
		return key
	})
	return plan.NewAggregate(node, values, nil, nil), values
}

// loneTableCall returns the call if the SELECT is of one table function.
func (b *binder) loneTableCall(s *ast.Select) *ast.Call {
	if call, ok := s.Items[0].Expr.(*ast.Call); ok && len(s.Items) == 1 && s.Transform == nil {
		if f := b.Functions.Lookup(call.Name); f != nil && f.Table != nil {
			return call
		}
	}
	return nil
}

func itemNames(item ast.Item) []ast.Ident {
	if item.Alias != "" {
		return []ast.Ident{{Pos: item.Expr.Position(), Name: item.Alias}}
	}
	return item.Aliases
}

func (b *binder) items(items []ast.Item, s *scope) (columns []column) {
	for _, item := range items {
		if star, ok := item.Expr.(*ast.Star); ok {
			columns = append(columns, s.star(star)...)
			continue
		}
		if matched := b.matchingColumns(item.Expr, s); matched != nil {
			columns = append(columns, matched...)
			continue
		}
		c := column{name: fmt.Sprint("_c", len(columns)), value: b.expr(item.Expr, s)}
		switch e := item.Expr.(type) {
		case *ast.Name:
			c.name = e.Name
		case *ast.Field:
			if c.name = e.Name; c.value.Op == expr.Column {
				qualifier := dottedNames(e.Of)
				c.table, c.showsTable = qualifier[len(qualifier)-1], true
			}
		}
		if names := itemNames(item); len(names) > 1 {
			failAt(names[1], "only a table function can have several names")
		} else if len(names) == 1 {
			c.name, c.showsTable = names[0].Name, false
		}
		columns = append(columns, c)
	}
	return columns
}

func (s *scope) star(star *ast.Star) (columns []column) {
	for _, c := range s.columns {
		if c.visibility != virtual && c.belongs(star.Qualifier) {
			c.showsTable, c.visibility = true, visible
			if columns = append(columns, c); s.uses != nil {
				s.uses[c.value.Index] = star
			}
		}
	}
	if columns == nil && star.Qualifier == nil {
		failAt(star, "* needs a FROM clause")
	} else if columns == nil {
		s.failUnknown(star, star.Qualifier, "*")
	}
	return columns
}

// matchingColumns returns the columns that a name in backticks matches as a regular expression, if it is one.
func (b *binder) matchingColumns(e ast.Expr, s *scope) []column {
	var qualifier []string
	var pattern string
	if name, ok := e.(*ast.Name); ok && name.Quoted {
		pattern = name.Name
	} else if field, ok := e.(*ast.Field); ok && field.Quoted && dottedNames(field.Of) != nil && s.hasTable(dottedNames(field.Of)) {
		qualifier, pattern = dottedNames(field.Of), field.Name
	}
	if !strings.ContainsAny(pattern, ".*+?|[(^$\\") || !b.options.RegexColumns && s.resolve(e, qualifier, pattern) != nil {
		return nil
	}
	re, err := javaregex.CompileWhole("(?i)" + pattern)
	if err != nil {
		return nil
	}
	matched := slices.DeleteFunc(s.star(&ast.Star{Pos: e.Position(), Qualifier: qualifier}), func(c column) bool { return !re.Find([]byte(c.name)) })
	if len(matched) == 0 {
		return nil
	}
	return matched
}

func (b *binder) transform(input *plan.Node, values []*expr.Expr, t *ast.Transform) (r relation) {
	var in []types.Field
	for i, value := range values {
		in = append(in, types.Field{Name: fmt.Sprint("_c", i), Type: value.Type})
	}
	out := []types.Field{{Name: "key", Type: types.String}, {Name: "value", Type: types.String}}
	if t.Columns != nil {
		out = plan.Mapped(t.Columns, func(c ast.Column) types.Field { return types.Field{Name: c.Name, Type: c.Type} })
	}
	script, err := b.catalog.Script(t, in, out)
	check(t, err)
	r.columns = plan.Mapped(out, func(f types.Field) column { return column{name: f.Name, value: b.NewColumn(f.Name, f.Type)} })
	r.node = &plan.Node{Kind: plan.Script, Inputs: []*plan.Node{input}, Exprs: values, Defines: r.values(), Script: script}
	return r
}
