package function

import "github.com/skepdb/skep/internal/vector"

// Dense is an Accumulator that is faster if it need not watch for groups that never get a row.
type Dense interface {
	// AssumeDense promises that each group that Grow adds has a row, NULL or not, in the very next Add or Merge.
	AssumeDense()
}

// NewDense is New for a caller that can make the promise of Dense, as grouping by keys does.
// An aggregate without keys cannot: its one group may get no row.
func (a *Aggregate) NewDense() Accumulator {
	accumulator := a.New()
	if dense, ok := accumulator.(Dense); ok {
		dense.AssumeDense()
	}
	return accumulator
}

// RowStater is an Accumulator that can make a partial result of each row without accumulating it.
type RowStater interface {
	// RowStates resets out to one partial result for each of the n rows of args, from which it may borrow.
	RowStates(args []*vector.Vector, n int, out []*vector.Vector)
}

// NewRowStater serves a combiner that has stopped grouping. It works for every aggregate.
func (a *Aggregate) NewRowStater() RowStater {
	if direct, ok := a.New().(RowStater); ok {
		return direct
	}
	return &groupPerRow{aggregate: a}
}

type groupPerRow struct {
	aggregate *Aggregate
	groups    []int32
}

func (p *groupPerRow) RowStates(args []*vector.Vector, n int, out []*vector.Vector) {
	p.groups = vector.Sequence(p.groups, 0, n)
	accumulator := p.aggregate.NewDense()
	accumulator.Grow(n)
	accumulator.Add(p.groups, args)
	for i, t := range p.aggregate.State {
		out[i].Reset(t, n)
	}
	accumulator.State(0, out)
}
