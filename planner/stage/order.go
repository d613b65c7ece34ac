package stage

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/plan"
)

const (
	// distributedBytes is how much each reducer of a DISTRIBUTE BY gets unless their number is set.
	// As in Hive, a small input goes to one.
	distributedBytes = 32 << 20
	maxDistributed   = 256
	// maxTopRows is the largest LIMIT for which each task keeping its own first rows beats a sort of all.
	maxTopRows = 1 << 18
)

// sortsAll reports whether n is an ORDER BY, or a SORT BY that is free to be one.
func (c *cutter) sortsAll(n *plan.Node) bool {
	return n.Kind == plan.Sort || n.Kind == plan.Distribute && len(n.Keys) == 0 && c.Reducers <= 0
}

// arrange plans a Sort or a Distribute of s.
func (c *cutter) arrange(n *plan.Node, s *stream, needed plan.ColumnSet) *stream {
	columns := c.narrow(s, needed, n.Reads())
	keys, order := columns[:len(n.Keys)], withColumns(n.Order, columns[len(n.Keys):])
	bytes := c.estimates.Bytes(n, s.columns)
	switch {
	case n.Buckets != nil:
		hash := job.ByBucketHash
		if n.Buckets.OldHash {
			hash = job.ByHiveHash
		}
		s = c.shuffle(s, job.Exchange{Partitions: n.Buckets.Count}, hash, job.Ascending(keys))
	case !c.sortsAll(n):
		reducers := c.Reducers
		if reducers <= 0 {
			reducers = int(min(bytes/distributedBytes+1, maxDistributed))
		}
		s = c.shuffle(s, job.Exchange{Partitions: reducers}, job.ByHiveHash, job.Ascending(keys))
	case !s.single:
		// The bounds of the ranges are sampled from the rows, so those are all computed first.
		s = c.shuffle(s, job.Exchange{}, job.ByHash, nil)
		s = c.shuffle(s, c.exchangeFor(columns, bytes), job.ByRange, order)
	}
	if len(order) > 0 {
		s.add(&job.Sort{Keys: s.placeOrder(order), Limit: job.NoLimit})
	}
	return s
}

func (c *cutter) limit(n *plan.Node, needed plan.ColumnSet) *stream {
	input, through := n.Input(), job.Through(n.Offset, n.Count)
	var s *stream
	var first func() job.Step
	if c.sortsAll(input) && through <= maxTopRows {
		s = c.cut(input.Input(), needed.Plus(input.Reads()...), nil)
		order := withColumns(input.Order, c.narrow(s, needed, input.Reads()))
		needed, first = needed.Plus(columnsOf(order)...), func() job.Step { return &job.Sort{Keys: s.placeOrder(order), Limit: through} }
	} else {
		s, first = c.cut(input, needed, nil), func() job.Step { return &job.Limit{Count: through} }
	}
	if s.add(first()); !s.single {
		s = c.gather(s, needed)
		s.add(first())
	}
	if n.Offset > 0 {
		s.add(&job.Limit{Offset: n.Offset, Count: through - n.Offset})
	}
	return s
}

// window plans a Window, of whose rows only those ranked up to limit are wanted.
func (c *cutter) window(n *plan.Node, needed plan.ColumnSet, filters []keyFilter, limit int64) *stream {
	s := c.cut(n.Input(), needed.Plus(n.Reads()...), filters)
	exprs := slices.Concat(n.Keys, columnsOf(n.Order))
	for _, call := range n.Exprs {
		exprs = append(exprs, slices.DeleteFunc(slices.Clone(call.Args), isConstant)...)
	}
	columns := c.narrow(s, needed, exprs)
	keys, order, args := columns[:len(n.Keys)], withColumns(n.Order, columns[len(n.Keys):]), columns[len(n.Keys)+len(n.Order):]
	if !s.together(keys) {
		if limit != job.NoLimit {
			s.add(&job.TopPerGroup{Group: s.placeAll(keys), Order: s.placeOrder(order), Count: limit})
		}
		s = c.regroup(s, n.Input(), keys)
	}
	step := &job.Window{Partition: s.placeAll(keys), Order: s.placeOrder(order), Limit: limit}
	for i, call := range n.Exprs {
		call = call.MapArgs(func(arg *expr.Expr) *expr.Expr {
			if !isConstant(arg) {
				arg, args = s.place(args[0]), args[1:]
			}
			return arg
		})
		step.Calls = append(step.Calls, job.WindowCall{Call: call, WindowOptions: n.Windows[i]})
	}
	s.add(step)
	s.columns = slices.Concat(s.columns, n.Defines)
	return s
}

func isConstant(e *expr.Expr) bool { return e.Op == expr.Constant }

// rankLimit returns the greatest rank that the conditions keep, if the window computes only ranks
// that rows after it cannot change.
func rankLimit(window *plan.Node, conditions []*expr.Expr) int64 {
	isOther := func(call *expr.Expr) bool { return !call.Is("row_number") && !call.Is("rank") }
	if len(window.Order) == 0 || slices.ContainsFunc(window.Exprs, isOther) {
		return job.NoLimit
	}
	for _, condition := range conditions {
		if bounds, ok := plan.AsBounds(condition); ok && bounds.Greatest != nil && slices.ContainsFunc(window.Defines, bounds.Of.Equal) {
			return max(bounds.Greatest.Ints()[0], 1)
		}
	}
	return job.NoLimit
}
