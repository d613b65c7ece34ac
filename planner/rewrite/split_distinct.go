package rewrite

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/planner/plan"
)

// splitDistinctAggregates computes f(DISTINCT x) in two aggregations: the first groups by x as well.
//
// With several lists of arguments, or other aggregates too, each row is first copied once for each. A
// copy has NULL for the others' arguments, and aggregates pass over NULLs.
func splitDistinctAggregates(p *plan.Plan) {
	p.Transform(func(n *plan.Node) *plan.Node {
		if n.Kind != plan.Aggregate || !slices.ContainsFunc(n.Exprs, isDistinct) {
			return n
		}
		var lists [][]*expr.Expr
		listOf := make([]int, len(n.Exprs))
		for i, call := range n.Exprs {
			listOf[i] = slices.IndexFunc(lists, func(args []*expr.Expr) bool { return slices.EqualFunc(args, call.Args, (*expr.Expr).Equal) })
			if call.Distinct && listOf[i] < 0 {
				listOf[i], lists = len(lists), append(lists, call.Args)
			}
		}
		s := distinctSplitter{Plan: p, input: n.Input()}
		lists = plan.Mapped(lists, s.newCopy)
		inner := plan.NewAggregate(nil, slices.Concat(n.Keys, slices.Concat(lists...)), nil, nil)
		var plain []int
		for i, call := range n.Exprs {
			if !call.Distinct {
				plain = append(plain, i)
			} else {
				n.Exprs[i] = call.WithDistinct(false).WithArgs(lists[listOf[i]])
			}
		}
		result := s.addPlainCalls(n, inner, plain)
		inner.Inputs[0], n.Inputs[0] = s.copies(), inner
		return result
	})
}

func isDistinct(call *expr.Expr) bool { return call.Distinct }

type distinctSplitter struct {
	*plan.Plan
	input *plan.Node
	// Each column holds its expression in the copy that owns it.
	columns, exprs []*expr.Expr
	owners         []int
	count          int
}

// newCopy starts a copy of the rows, and returns its arguments.
func (s *distinctSplitter) newCopy(args []*expr.Expr) []*expr.Expr {
	s.count++
	return plan.Mapped(args, s.argument)
}

// argument returns what holds arg in the newest copy. A constant after the first argument is a parameter, and stays one.
func (s *distinctSplitter) argument(arg *expr.Expr) *expr.Expr {
	if arg.Op == expr.Constant && slices.Contains(s.owners, s.count-1) {
		return arg
	}
	column := s.ColumnFor(arg)
	s.columns, s.exprs, s.owners = append(s.columns, column), append(s.exprs, arg), append(s.owners, s.count-1)
	return column
}

// addPlainCalls has inner compute the calls that are not DISTINCT, and outer pass their results on.
func (s *distinctSplitter) addPlainCalls(outer, inner *plan.Node, plain []int) *plan.Node {
	if len(plain) == 0 {
		return outer
	}
	marker := s.newCopy([]*expr.Expr{expr.Bool(true)})
	inner.Keys = append(inner.Keys, marker[0])
	var columns, results []*expr.Expr
	for _, i := range plain {
		call := outer.Exprs[i]
		partial := s.ColumnFor(call)
		// The marker gives these calls a group of their own, so their arguments need no copy.
		inner.Exprs, inner.Defines = append(inner.Exprs, call), append(inner.Defines, partial)
		columns, outer.Defines[i] = append(columns, outer.Defines[i]), s.ColumnFor(call)
		outer.Exprs[i] = fault.Must(s.AggregateCall("any_value", s.MustCall("when", marker[0], partial)))
		results = append(results, s.OrEmptyResult(outer.Defines[i], call))
	}
	return outer.With(columns, results)
}

func (s *distinctSplitter) copies() *plan.Node {
	if s.count == 1 {
		return s.input.With(s.columns, s.exprs)
	}
	expand := &plan.Node{Kind: plan.Expand, Inputs: []*plan.Node{s.input}, Defines: s.columns}
	for copy := range s.count {
		for i, e := range s.exprs {
			if s.owners[i] != copy {
				e = expr.Null(e.Type)
			}
			expand.Exprs = append(expand.Exprs, e)
		}
	}
	return expand
}
