package bind

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// maxGroupingKeys is the bits of GROUPING__ID.
const maxGroupingKeys = 64

// grouping is a SELECT's GROUP BY and aggregate calls.
type grouping struct {
	input          *scope
	keys           []*expr.Expr
	keyColumns     expr.Map[*expr.Expr]
	setID          *expr.Expr // nil without grouping sets
	calls, results []*expr.Expr
	resultOf       expr.Map[*expr.Expr]
	subqueries     []*subquery // in keys and arguments
	inKeys         int         // how many of those are in keys
}

func (g *grouping) exists() bool { return len(g.keys) > 0 || len(g.calls) > 0 || g.setID != nil }

func (g *grouping) hasKey(e *expr.Expr) bool { return slices.ContainsFunc(g.keys, e.Equal) }

func (g *grouping) id() *expr.Expr {
	if g.setID == nil {
		return expr.Int(types.BigInt, 0)
	}
	return g.setID
}

func (g *grouping) scope(clause string) *scope {
	s := g.input.in(clause)
	s.subqueries = &g.subqueries
	return s
}

func (b *binder) groupKeys(g *grouping, s *ast.Select) {
	scope := g.scope("GROUP BY")
	for _, key := range s.GroupBy {
		g.keys = append(g.keys, b.groupKey(key, s.Items, scope))
	}
	if g.inKeys = len(g.subqueries); s.GroupingSets != nil {
		if len(g.keys) > maxGroupingKeys {
			failAt(s, "grouping sets can have at most %d keys", maxGroupingKeys)
		}
		g.setID = b.NewColumn("grouping__id", types.BigInt)
	}
}

// groupKey binds a key, which may be the position or the alias of one of the SELECT's items.
func (b *binder) groupKey(key ast.Expr, items []ast.Item, s *scope) *expr.Expr {
	if name, ok := key.(*ast.Name); ok && s.resolve(key, nil, name.Name) == nil {
		if i := slices.IndexFunc(items, func(item ast.Item) bool { return item.Alias == name.Name }); i >= 0 {
			return b.expr(items[i].Expr, s)
		}
	}
	if !isInteger(key) || !b.options.GroupByPosition {
		return b.expr(key, s)
	}
	var columns []column
	var sources []ast.Expr
	for _, item := range items {
		expanded := []column{{}}
		if star, ok := item.Expr.(*ast.Star); ok {
			expanded = s.star(star)
		}
		columns, sources = append(columns, expanded...), append(sources, slices.Repeat([]ast.Expr{item.Expr}, len(expanded))...)
	}
	i := position(key, len(columns))
	if columns[i].value != nil {
		return columns[i].value
	}
	return b.expr(sources[i], s)
}

func (b *binder) aggregateCall(e *ast.Call, s *scope) *expr.Expr {
	// Where a subquery cannot have an aggregate, it means one of the enclosing query.
	owner := s
	for owner != nil && owner.grouping == nil {
		owner = owner.outer
	}
	if owner == nil || s.clause == aggregateArgument {
		failAt(e, "the aggregate %s cannot stand in %s", e.Name, s.clause)
	}
	g := owner.grouping
	call, err := b.AggregateCall(e.Name, b.arguments(e, g.scope(aggregateArgument))...)
	check(e, err)
	call = call.WithDistinct(e.Distinct && len(call.Args) > 0)
	result, ok := g.resultOf.Get(call)
	if !ok {
		result = b.ColumnFor(call)
		g.resultOf.Add(call, result)
		g.calls, g.results = append(g.calls, call), append(g.results, result)
	}
	return result
}

const aggregateArgument = "another aggregate"

// groupingBits binds grouping(a, ...): a bit for each key, set if the row's set leaves the key out.
func (b *binder) groupingBits(e *ast.Call, s *scope) *expr.Expr {
	g := s.grouping
	if g == nil || len(e.Args) == 0 {
		failAt(e, "grouping() takes keys of the GROUP BY, and cannot stand in %s", s.clause)
	}
	bits := expr.Int(types.BigInt, 0)
	for _, arg := range e.Args {
		i := slices.IndexFunc(g.keys, b.expr(arg, s).Equal)
		if i < 0 {
			failAt(arg, "grouping() takes keys of the GROUP BY, and this is not one")
		}
		bit := b.call(e, "&", b.call(e, "shiftright", g.id(), expr.Int(types.Int, int64(len(g.keys)-1-i))), expr.Int(types.BigInt, 1))
		bits = b.call(e, "|", b.call(e, "shiftleft", bits, expr.Int(types.Int, 1)), bit)
	}
	return bits
}

// group adds the aggregation. It also returns what restates an expression in terms of the groups.
func (b *binder) group(input *plan.Node, g *grouping, s *ast.Select) (*plan.Node, func(*expr.Expr) *expr.Expr) {
	ungrouped := input.Yields()
	input, keys := b.Compute(b.attach(input, g.subqueries), g.keys)
	var emptyGroup []*expr.Expr
	if g.setID != nil {
		input, emptyGroup = b.expandSets(input, keys, g.setID, s.GroupingSets)
		keys = input.Defines
	}
	for i, key := range g.keys {
		g.keyColumns.Add(key.AsWritten(), keys[i])
	}
	node := plan.NewAggregate(input, keys, g.results, g.calls)
	node.EmptyGroup = emptyGroup
	return node, func(e *expr.Expr) *expr.Expr {
		return e.Replace(func(part *expr.Expr) *expr.Expr {
			if key, ok := g.keyColumns.Get(part.AsWritten()); ok && part.Op != expr.Constant {
				return key
			}
			if part.Op == expr.Column && ungrouped.Has(part) {
				at := g.input.uses[part.Index]
				if at == nil {
					at = s
				}
				failAt(at, "%s is not in GROUP BY; add it there, or put it in an aggregate such as max(%[1]s)", part.Name)
			}
			return nil
		})
	}
}

// constantKey is grouped for an item of the SELECT, where a constant too can be a key, and so NULL in some sets.
func (g *grouping) constantKey(e *expr.Expr, grouped func(*expr.Expr) *expr.Expr) *expr.Expr {
	if key, ok := g.keyColumns.Get(e); ok && g.setID != nil {
		return key
	}
	return grouped(e)
}

// expandSets copies each row for each set, with NULL for the keys that the set leaves out. It also returns the
// keys of the set that has none, if there is one: that has a group even without rows.
func (b *binder) expandSets(input *plan.Node, keys []*expr.Expr, setID *expr.Expr, sets [][]int) (node *plan.Node, emptyGroup []*expr.Expr) {
	node = &plan.Node{Kind: plan.Expand, GroupingSets: true, Inputs: []*plan.Node{input}, Defines: append(plan.Mapped(keys, b.ColumnFor), setID)}
	seen := map[int64]bool{}
	for _, set := range sets {
		var id int64
		var row []*expr.Expr
		for i, key := range keys {
			if id <<= 1; !slices.Contains(set, i) {
				id, key = id|1, expr.Null(key.Type)
			}
			row = append(row, key)
		}
		if row = append(row, expr.Int(types.BigInt, id)); len(set) == 0 {
			emptyGroup = row
		}
		if !seen[id] {
			seen[id], node.Exprs = true, append(node.Exprs, row...)
		}
	}
	return node, emptyGroup
}
