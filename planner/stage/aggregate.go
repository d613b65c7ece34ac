package stage

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/vector"
	"github.com/skepdb/skep/planner/plan"
)

// aggregate plans combine, partition and reduce, or just reduce if each group's rows are together already.
func (c *cutter) aggregate(n *plan.Node, filters []keyFilter) *stream {
	reads, input := plan.SetOf(n.Reads()...), n.Input()
	var s *stream
	calls, combined := n.Exprs, true
	switch {
	case n.Partial:
		s = c.cut(input, reads, filters)
		c.combine(s, n.Keys, calls, false)
		s.columns = n.Columns()
		return s
	case n.Merged != nil:
		s, calls = c.cut(input, reads, filters), n.Merged
		s.project(slices.Concat(n.Keys, n.Exprs), slices.Concat(n.Keys, n.Exprs))
	case c.Combine && input.GroupingSets && len(input.Defines) == len(n.Keys):
		// Grouping sets are made from the finest groups, which are far fewer than the rows.
		finest := plan.SetOf(input.Exprs...).Plus(n.Keys...).Among(input.Input().Columns())
		s = c.cut(input.Input(), reads.Plus(finest...), nil)
		c.combine(s, finest, n.Exprs, false)
		states := s.columns[len(finest):]
		s.expand(input)
		s.project(slices.Concat(n.Keys, states), slices.Concat(n.Keys, states))
	default:
		s, combined = c.cut(input, reads, filters), false
	}
	if !s.together(n.Keys) || n.EmptyGroup != nil || c.Reducers > 0 && len(n.Keys) > 0 {
		if c.Combine || n.EmptyGroup != nil {
			c.combine(s, n.Keys, calls, combined)
			combined = true
			c.addEmptyGroup(s, n)
		} else {
			c.narrow(s, reads, nil)
		}
		s = c.shuffle(s, c.exchangeFor(n.Keys, c.estimates.Bytes(input, s.columns)), job.ByHash, job.Ascending(n.Keys))
	}
	s.add(aggregateStep(s, n.Keys, calls, combined))
	s.columns = n.Columns()
	return s
}

func aggregateStep(s *stream, keys, calls []*expr.Expr, merges bool) *job.Aggregate {
	if !merges {
		calls = s.placeAll(calls)
	}
	return &job.Aggregate{Keys: s.placeAll(keys), Calls: calls, Merges: merges}
}

// combine makes the stream the keys and then the calls' states.
func (c *cutter) combine(s *stream, keys, calls []*expr.Expr, merges bool) {
	step := aggregateStep(s, keys, calls, merges)
	step.Partial, s.columns = true, slices.Concat(keys, c.StateColumns(calls))
	s.add(step)
}

// addEmptyGroup adds to a combined stream the states of no rows, for the group that exists in any case.
func (c *cutter) addEmptyGroup(s *stream, n *plan.Node) {
	if n.EmptyGroup == nil {
		return
	}
	arguments := plan.SetOf(n.Exprs...).Among(n.Input().Columns())
	none := c.start(&job.Values{Table: vector.NewTable(expr.Types(arguments))}, arguments)
	c.combine(none, nil, n.Exprs, false)
	none.project(s.columns, slices.Concat(n.EmptyGroup, none.columns))
	s.tails = append(s.tails, none.tails...)
}
