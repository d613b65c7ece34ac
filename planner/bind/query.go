package bind

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// query binds a query. Its values are columns of its own.
func (b *binder) query(q *ast.Query, outer *scope) relation {
	defer b.with(q.With, outer)()
	if s, ok := q.Body.(*ast.Select); ok {
		return b.selectFrom(b.source(s.From, outer), s, q, outer)
	}
	return b.arrangeOutput(b.body(q.Body, outer), q, outer)
}

func (b *binder) body(body ast.Body, outer *scope) relation {
	switch body := body.(type) {
	case *ast.SetOp:
		return b.setOp(body, outer)
	case *ast.Values:
		return b.values(body, nil)
	case *ast.Query:
		return b.query(body, outer)
	}
	return b.query(&ast.Query{Body: body}, outer)
}

// arrangement is a query's ORDER BY, or its DISTRIBUTE BY and SORT BY.
type arrangement struct {
	keys  []*expr.Expr
	order []job.SortKey
	total bool
}

func (a *arrangement) rewrite(f func(*expr.Expr) *expr.Expr) {
	a.keys = plan.Mapped(a.keys, f)
	for i := range a.order {
		a.order[i].Column = f(a.order[i].Column)
	}
}

func (b *binder) arrangement(q *ast.Query, outputs []column, s *scope) (a arrangement) {
	s.aliases, s.prefers = outputs, func(*column) bool { return true }
	bind := func(e ast.Expr) *expr.Expr {
		if isInteger(e) && b.options.OrderByPosition {
			return outputs[position(e, len(outputs))].value
		}
		return b.expr(e, s)
	}
	a.keys = plan.Mapped(q.DistributeBy, func(e ast.Expr) *expr.Expr { return b.expr(e, s) })
	if q.ClusterBy != nil {
		a.keys = plan.Mapped(q.ClusterBy, bind)
		a.order = job.Ascending(a.keys)
	}
	for _, key := range slices.Concat(q.OrderBy, q.SortBy) {
		a.order = append(a.order, job.SortKey{Column: bind(key.Expr), Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	a.total = q.OrderBy != nil
	return a
}

func isInteger(e ast.Expr) bool {
	l, ok := e.(*ast.Literal)
	return ok && l.Kind == ast.IntegerLiteral
}

// position returns which of n columns an integer names, counting from 0.
func position(e ast.Expr, n int) int {
	text := e.(*ast.Literal).Text
	i, _ := strconv.Atoi(text)
	if i < 1 || i > n {
		failAt(e, "there is no column %s: the SELECT has %d", text, n)
	}
	return i - 1
}

// arrange orders, distributes and limits the rows of r, whose values may be any expressions.
func (b *binder) arrange(r relation, a arrangement, q *ast.Query) relation {
	r = r.over(b.computeOutputs(r.node, r.values(), &a))
	if a.total {
		r.node = &plan.Node{Kind: plan.Sort, Inputs: []*plan.Node{r.node}, Order: a.order}
	} else if a.keys != nil || a.order != nil {
		r.node = &plan.Node{Kind: plan.Distribute, Inputs: []*plan.Node{r.node}, Keys: a.keys, Order: a.order}
	}
	if q.Limit != nil || q.Offset > 0 {
		r.node = &plan.Node{Kind: plan.Limit, Inputs: []*plan.Node{r.node}, Offset: q.Offset, Count: job.NoLimit}
		if q.Limit != nil {
			r.node.Count = *q.Limit
		}
	}
	return r
}

// computeOutputs computes the values once, also for the keys that use them, which matters if they are volatile.
func (b *binder) computeOutputs(node *plan.Node, values []*expr.Expr, a *arrangement) (*plan.Node, []*expr.Expr) {
	node, columns := b.Compute(node, values)
	var computed expr.Map[*expr.Expr]
	for i, value := range values {
		if value.Op != expr.Constant {
			computed.Add(value, columns[i])
		}
	}
	a.rewrite(func(key *expr.Expr) *expr.Expr {
		return key.Replace(func(part *expr.Expr) *expr.Expr {
			c, _ := computed.Get(part)
			return c
		})
	})
	return node, columns
}

// arrangeOutput applies the clauses of a query that can see only its output.
func (b *binder) arrangeOutput(r relation, q *ast.Query, outer *scope) relation {
	var subqueries []*subquery
	a := b.arrangement(q, r.columns, &scope{columns: r.columns, outer: outer, clause: "ORDER BY", subqueries: &subqueries})
	r.node = b.attach(r.node, subqueries)
	return b.arrange(r, a, q)
}

// values binds VALUES. With into, the columns are cast to those of an insert, and may be DEFAULT.
func (b *binder) values(v *ast.Values, into []targetColumn) (r relation) {
	table, s := &vector.Table{Rows: len(v.Rows)}, &scope{clause: "VALUES"}
	cells := make([]*expr.Expr, len(v.Rows))
	for c := range v.Rows[0] {
		t, how := types.Void, function.Implicit
		for i, row := range v.Rows {
			if _, isDefault := row[c].(*ast.Default); isDefault && into != nil {
				cells[i] = b.defaultValue(into[c])
			} else {
				cells[i] = b.expr(row[c], s)
			}
			if into == nil {
				t = commonType(row[c], t, cells[i].Type, c)
			}
		}
		if into != nil {
			t, how = into[c].Type, function.Assignment
		}
		name := fmt.Sprint("col", c+1)
		table.Columns = append(table.Columns, b.column(v.Rows[0][c], cells, t, how))
		r.columns = append(r.columns, column{name: name, value: b.NewColumn(name, t)})
	}
	r.node = plan.NewLeaf(plan.Node{Kind: plan.Values, Rows: table}, r.values())
	return r
}

func commonType(at ast.Node, a, b *types.Type, column int) *types.Type {
	common := types.Common(a, b)
	if common == nil {
		failAt(at, "column %d cannot be both %s and %s; CAST one of them", column+1, a, b)
	}
	return common
}
