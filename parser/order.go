package parser

import (
	"math"

	"github.com/skepdb/skep/parser/ast"
)

// ordering parses the clauses from ORDER BY to LIMIT into q.
func (p *parser) ordering(q *ast.Query) {
	start := p.pos()
	if p.clause("order", "by") {
		q.OrderBy = p.orders()
	}
	if p.clause("cluster", "by") {
		q.ClusterBy = p.keys()
	}
	if p.clause("distribute", "by") {
		q.DistributeBy = p.keys()
	}
	if p.clause("sort", "by") {
		q.SortBy = p.orders()
	}
	switch {
	case q.ClusterBy != nil && (q.OrderBy != nil || q.DistributeBy != nil || q.SortBy != nil):
		fail(start, "CLUSTER BY cannot be combined with ORDER BY, DISTRIBUTE BY or SORT BY")
	case q.OrderBy != nil && q.SortBy != nil:
		fail(start, "ORDER BY cannot be combined with SORT BY")
	}
	if p.accept("limit") {
		q.Limit = new(p.rowCount())
		if p.accept(",") {
			q.Offset, q.Limit = *q.Limit, new(p.rowCount())
			return
		}
	}
	if p.accept("offset") {
		q.Offset = p.rowCount()
	}
}

// rowCount is small enough to add a limit to an offset.
func (p *parser) rowCount() int64 { return p.integer("a number of rows", 0, math.MaxInt64/2) }

// keys parses a list of expressions, which Hive allows in parentheses.
func (p *parser) keys() []ast.Expr {
	keys := list(p, p.expr)
	if len(keys) == 1 {
		return p.untuple(keys[0])
	}
	return keys
}

func ascending(e ast.Expr) ast.Order { return ast.Order{Expr: e, NullsFirst: true} }

// orders parses a list of sort keys, which Hive allows in parentheses: (a DESC, b).
func (p *parser) orders() []ast.Order {
	if !p.at("(") || p.atQuery(1) {
		return list(p, p.order)
	}
	keys := p.parenthesizedOrders()
	if p.accept(",") {
		keys = append(keys, list(p, p.order)...)
	}
	return keys
}

func (p *parser) parenthesizedOrders() []ast.Order {
	pos, keys := p.pos(), parenthesizedList(p, p.order)
	values := make([]ast.Expr, len(keys))
	for i, key := range keys {
		if key != ascending(key.Expr) {
			return keys
		}
		values[i] = key.Expr
	}
	// The parentheses may be only the start of a key: (a + b) * 2 DESC.
	first := tuple(pos, values)
	if key := p.direction(p.exprFrom(func() ast.Expr { return first }, notAnOperator)); key != ascending(first) {
		return []ast.Order{key}
	}
	return keys
}

func (p *parser) order() ast.Order { return p.direction(p.expr()) }

func (p *parser) direction(e ast.Expr) ast.Order {
	descending := p.acceptAny("asc", "desc") == "desc"
	key := ast.Order{Expr: e, Descending: descending, NullsFirst: !descending}
	if p.accept("nulls") {
		key.NullsFirst = p.expectAny("first", "last") == "first"
	}
	return key
}
