package bind

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// decorrelator rids a subquery of the outer query's columns, so that it can be computed once and joined.
//
// Usually the conditions that read those columns can simply be lifted out, to become the join's. Otherwise the
// subquery is computed for the domain, the distinct values of those columns, which then run through it as keys.
type decorrelator struct {
	*binder
	at      ast.Node
	outer   *plan.Node
	columns []*expr.Expr
	set     plan.ColumnSet
}

func (d *decorrelator) readsOuter(n *plan.Node) bool {
	return slices.ContainsFunc(n.Reads(), d.set.Touches)
}

func (d *decorrelator) correlated(n *plan.Node) bool {
	return d.readsOuter(n) || slices.ContainsFunc(n.Inputs, d.correlated)
}

// decorrelate returns a plan that reads no outer column, and the conditions under which its rows are an outer row's.
func (d *decorrelator) decorrelate(n *plan.Node) (*plan.Node, []*expr.Expr) {
	conditions := d.lift(n)
	if !d.correlated(n) {
		return n, conditions
	}
	n, domain := d.forDomain(n)
	return n, append(conditions, d.allSame(d.columns, domain)...)
}

// lift removes from n's tree, and returns, the conditions on outer columns that could as well be tested above n.
func (d *decorrelator) lift(n *plan.Node) (lifted []*expr.Expr) {
	switch {
	case n.Kind == plan.Filter, n.Kind == plan.Join && n.Join == plan.Inner:
		lifted, n.Exprs = plan.Partition(n.Exprs, d.set.Touches)
		for _, input := range n.Inputs {
			lifted = append(lifted, d.lift(input)...)
		}
	case n.Kind == plan.Project, n.Kind == plan.Generate, n.Kind == plan.Join && n.Join != plan.Full:
		return d.lift(n.Input())
	case n.Kind == plan.Aggregate && len(n.Keys) > 0 && n.EmptyGroup == nil:
		return d.liftIntoKeys(n)
	}
	return lifted
}

// liftIntoKeys lifts conditions through an aggregate if all are equalities, whose inner sides then join its keys.
func (d *decorrelator) liftIntoKeys(n *plan.Node) []*expr.Expr {
	lifted, inner := d.lift(n.Input()), n.Input().Yields()
	var sides []*expr.Expr
	for _, condition := range lifted {
		if equality, ok := plan.AsEquality(condition, d.set, inner); ok {
			sides = append(sides, equality.Right)
		}
	}
	if len(sides) < len(lifted) || d.correlated(n) {
		n.Inputs[0] = n.Input().Where(lifted...)
		return nil
	}
	input, keys := d.Compute(n.Input(), sides)
	n.Inputs[0], n.Keys = input, plan.Distinct(slices.Concat(n.Keys, keys))
	for i, condition := range lifted {
		equality, _ := plan.AsEquality(condition, d.set, inner)
		lifted[i] = condition.WithArgs([]*expr.Expr{equality.Left, keys[i]})
	}
	return lifted
}

// groupByCorrelation gives an aggregate of all its rows a group for each outer row that has any, and returns how they match.
func (d *decorrelator) groupByCorrelation(aggregate *plan.Node) []*expr.Expr {
	if conditions := d.liftIntoKeys(aggregate); !d.correlated(aggregate) {
		return conditions
	}
	aggregate.Keys = d.inputForDomain(aggregate)
	return d.allSame(d.columns, aggregate.Keys)
}

// detachResults renames an aggregate's results, and returns the old columns and how to define them above an outer join with it.
func (d *decorrelator) detachResults(aggregate *plan.Node) (columns, results []*expr.Expr) {
	columns, aggregate.Defines = aggregate.Defines, plan.Mapped(aggregate.Defines, d.ColumnFor)
	for i, call := range aggregate.Exprs {
		results = append(results, d.OrEmptyResult(aggregate.Defines[i], call))
	}
	return columns, results
}

func (d *decorrelator) domain() (*plan.Node, []*expr.Expr) {
	outer, columns := d.again(d.outer, d.columns)
	return plan.NewAggregate(outer, columns, nil, nil), columns
}

// forDomain returns n's rows for each value of the domain, and the columns that hold that value.
func (d *decorrelator) forDomain(n *plan.Node) (*plan.Node, []*expr.Expr) {
	if !d.correlated(n) {
		domain, columns := d.domain()
		return plan.NewJoin(plan.Inner, n, domain), columns
	}
	switch n.Kind {
	case plan.Sort, plan.Distribute:
		return d.forDomain(n.Input())
	case plan.Limit:
		return d.limitForDomain(n)
	case plan.Join:
		return d.joinForDomain(n)
	case plan.Union:
		return d.unionForDomain(n)
	case plan.Script:
		failAt(d.at, "a subquery with TRANSFORM cannot use the outer query's columns")
	case plan.Aggregate:
		if len(n.Keys) == 0 {
			results, exprs := d.detachResults(n)
			n.Keys = d.inputForDomain(n)
			domain, columns := d.domain()
			return plan.NewJoin(plan.Left, domain, n, d.allSame(columns, n.Keys)...).With(results, exprs), columns
		}
		if n.EmptyGroup != nil {
			failAt(d.at, "a subquery with ROLLUP, CUBE or an empty grouping set cannot use the outer query's columns")
		}
	}
	columns := d.inputForDomain(n)
	if n.Kind == plan.Aggregate || n.Kind == plan.Window {
		n.Keys = slices.Concat(n.Keys, columns)
	}
	return n, columns
}

// inputForDomain applies forDomain to n's first input, and has n read the domain in place of the outer columns.
func (d *decorrelator) inputForDomain(n *plan.Node) (columns []*expr.Expr) {
	n.Inputs[0], columns = d.forDomain(n.Input())
	n.Rewrite(plan.Substitute(d.columns, columns).Apply)
	return columns
}

func (d *decorrelator) joinForDomain(n *plan.Node) (*plan.Node, []*expr.Expr) {
	if n.Join == plan.Inner && !d.correlated(n.Input()) {
		slices.Reverse(n.Inputs)
	}
	left := d.inputForDomain(n)
	if n.Join != plan.Full && !d.correlated(n.Inputs[1]) {
		return n, left
	}
	var right []*expr.Expr
	n.Inputs[1], right = d.forDomain(n.Inputs[1])
	if n.Exprs = append(n.Exprs, d.allSame(left, right)...); n.Join != plan.Full {
		return n, left
	}
	either := make([]*expr.Expr, len(left))
	for i := range either {
		either[i] = d.MustCall("coalesce", left[i], right[i])
	}
	return d.Compute(n, either)
}

func (d *decorrelator) unionForDomain(n *plan.Node) (*plan.Node, []*expr.Expr) {
	var exprs []*expr.Expr
	for i, input := range n.Inputs {
		input, columns := d.forDomain(input)
		n.Inputs[i], exprs = input, slices.Concat(exprs, plan.Mapped(n.Branch(i), plan.Substitute(d.columns, columns).Apply), columns)
	}
	columns := plan.Mapped(d.columns, d.ColumnFor)
	n.Exprs, n.Defines = exprs, slices.Concat(n.Defines, columns)
	return n, columns
}

// limitForDomain numbers the rows of each value of the domain.
func (d *decorrelator) limitForDomain(limit *plan.Node) (*plan.Node, []*expr.Expr) {
	number := d.NewColumn("row_number()", types.Int)
	window := &plan.Node{
		Kind: plan.Window, Inputs: limit.Inputs, Defines: []*expr.Expr{number},
		Exprs: []*expr.Expr{expr.NewCall("row_number", types.Int)}, Windows: make([]job.WindowOptions, 1),
	}
	if sorted := limit.Input(); sorted.Kind == plan.Sort {
		window.Order = sorted.Order
	}
	window.Keys = d.inputForDomain(window)
	node := window.Where(d.MustCall(">", number, expr.Int(types.BigInt, limit.Offset)))
	if limit.Count != job.NoLimit {
		node = node.Where(d.MustCall("<=", number, expr.Int(types.BigInt, job.Through(limit.Offset, limit.Count))))
	}
	return node, window.Keys
}
