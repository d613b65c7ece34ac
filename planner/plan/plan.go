package plan

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Plan is a statement: one query, or one or more inserts.
type Plan struct {
	*expr.Context
	Roots []*Root

	columns int
}

// Root is a tree, with the columns wanted of it.
type Root struct {
	Node    *Node
	Columns []*expr.Expr
	Names   []string
	// Headers is the names as Hive prints them, which for some includes the table.
	Headers     []string
	Destination *Destination // nil for a query
}

// Fields returns the names and types of the root's columns.
func (r *Root) Fields() []types.Field {
	fields := make([]types.Field, len(r.Columns))
	for i, c := range r.Columns {
		fields[i] = types.Field{Name: r.Names[i], Type: c.Type}
	}
	return fields
}

// NewColumn returns a column that is not yet in the plan.
func (p *Plan) NewColumn(name string, t *types.Type) *expr.Expr {
	p.columns++
	return expr.NewColumn(p.columns, name, t)
}

// longestName is the size of expression past which a column is not named after it.
const longestName = 12

// ColumnFor returns a new column to hold e.
func (p *Plan) ColumnFor(e *expr.Expr) *expr.Expr {
	if e.Size <= longestName {
		if name := e.String(); len(name) <= 8*longestName {
			return p.NewColumn(name, e.Type)
		}
	}
	return p.NewColumn("expression", e.Type)
}

// Compute returns n extended, if need be, so that it has a column for each expression; and those columns.
func (p *Plan) Compute(n *Node, exprs []*expr.Expr) (*Node, []*expr.Expr) {
	var columnOf expr.Map[*expr.Expr]
	var defines, computed []*expr.Expr
	own := n.Yields()
	columns := Mapped(exprs, func(e *expr.Expr) *expr.Expr {
		if e.Op == expr.Column && own.Has(e) {
			return e
		}
		c, ok := columnOf.Get(e)
		if !ok {
			c = p.ColumnFor(e)
			columnOf.Add(e, c)
			defines, computed = append(defines, c), append(computed, e)
		}
		return c
	})
	return n.With(defines, computed), columns
}

// Clone returns a copy of n's tree that defines new columns, and the given columns' counterparts in it.
func (p *Plan) Clone(n *Node, columns []*expr.Expr) (*Node, []*expr.Expr) {
	renamed := Substitution{}
	var clone func(*Node) *Node
	clone = func(n *Node) *Node {
		c := *n
		c.Inputs, c.Picks, c.Windows = Mapped(n.Inputs, clone), slices.Clone(n.Picks), slices.Clone(n.Windows)
		c.Rewrite(renamed.Apply)
		c.Defines = Mapped(n.Defines, func(column *expr.Expr) *expr.Expr {
			renamed[column.Index] = p.ColumnFor(column)
			return renamed[column.Index]
		})
		if n.Scan != nil {
			scan := *n.Scan
			c.Scan = &scan
		}
		return &c
	}
	n = clone(n)
	return n, Mapped(columns, renamed.Apply)
}

// Refer returns a new reader of shared, and its columns.
func (p *Plan) Refer(shared *Shared) (*Node, []*expr.Expr) {
	columns := Mapped(shared.Columns, p.ColumnFor)
	return NewLeaf(Node{Kind: Reference, Shared: shared}, slices.Clone(columns)), columns
}

// SharedPlans returns what the plan shares, each before those that it reads, and how many References each has.
func (p *Plan) SharedPlans() (order []*Shared, uses map[*Shared]int) {
	uses = map[*Shared]int{}
	var visit func(*Node)
	visit = func(n *Node) {
		if n.Kind != Reference {
			return
		}
		if uses[n.Shared]++; uses[n.Shared] == 1 {
			n.Shared.Root.Walk(visit)
			order = append(order, n.Shared)
		}
	}
	for _, root := range p.Roots {
		root.Node.Walk(visit)
	}
	slices.Reverse(order)
	return order, uses
}

// Transform applies Node.Transform to every tree, shared ones before their readers.
func (p *Plan) Transform(f func(*Node) *Node) {
	p.EachTree(func(n *Node) *Node { return n.Transform(f) })
}

// EachTree replaces every tree, shared ones before their readers.
func (p *Plan) EachTree(f func(*Node) *Node) {
	order, _ := p.SharedPlans()
	for _, shared := range slices.Backward(order) {
		shared.Root = f(shared.Root)
	}
	for _, root := range p.Roots {
		root.Node = f(root.Node)
	}
}

// OrEmptyResult returns column, which holds an aggregate call's result or is NULL where the call had
// no group, as the result of the call over no rows in that case.
func (p *Plan) OrEmptyResult(column, call *expr.Expr) *expr.Expr {
	accumulator, empty := p.BindAggregate(call).New(), vector.New(call.Type, 1)
	accumulator.Grow(1)
	if accumulator.Result(0, empty); empty.IsNull(0) {
		return column
	}
	return p.MustCall("coalesce", column, expr.NewConstant(empty))
}

// StateColumns returns new columns for the partial results of aggregate calls.
func (p *Plan) StateColumns(calls []*expr.Expr) (columns []*expr.Expr) {
	for _, call := range calls {
		for _, state := range p.BindAggregate(call).State {
			columns = append(columns, p.NewColumn("partial "+call.Name, state))
		}
	}
	return columns
}

// AggregateCall checks a call of an aggregate function, and casts its arguments.
func (p *Plan) AggregateCall(name string, args ...*expr.Expr) (*expr.Expr, error) {
	if p.Env.Lenient && name == "sum" && len(args) == 1 && args[0].Type.IsText() {
		// Hive's sum of text that holds no number is 0, not NULL.
		number := p.MustCall("coalesce", fault.Must(p.Cast(args[0], types.Double, function.Implicit)), expr.Int(types.Int, 0))
		args = []*expr.Expr{p.MustCall("when", p.MustCall("isnotnull", args[0]), number)}
	}
	bound, err := fault.Must(p.Lookup(name)).Aggregate(p.Describe(name, args))
	if err != nil {
		return nil, err
	}
	if args, err = p.CastAll(args, bound.Params, bound.Conversion); err != nil {
		return nil, err
	}
	return expr.NewCall(name, bound.Result, args...), nil
}
