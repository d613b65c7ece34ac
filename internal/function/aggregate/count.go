package aggregate

import (
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func bindCount(*function.Call) (*function.Aggregate, error) {
	return bound(nil, types.BigInt, columns(types.BigInt), func() function.Accumulator { return new(count) }), nil
}

type count struct {
	sieve
	counts []int64
}

func (c *count) Grow(n int) { c.counts = grown(c.counts, n) }

func (c *count) Add(groups []int32, args []*vector.Vector) {
	c.countPresent(c.counts, groups, c.nulls(args))
}

func (c *count) Merge(groups []int32, state []*vector.Vector) {
	addInts(c.counts, groups, state[0].Ints())
}

func (c *count) RowStates(args []*vector.Vector, n int, out []*vector.Vector) {
	writeOnes(out[0], n, c.nulls(args))
}

// writeOnes resets out to the count of each of n rows: 0 if it is NULL, else 1.
func writeOnes(out *vector.Vector, n int, nulls []bool) {
	out.Reset(types.BigInt, n)
	ones := out.Ints()
	if nulls == nil {
		vector.Fill(ones, 1)
	}
	for row, null := range nulls {
		ones[row] = vector.Bit(!null)
	}
}

func (c *count) State(first int, out []*vector.Vector) { c.Result(first, out[0]) }
func (c *count) Result(first int, out *vector.Vector)  { copy(out.Ints(), c.counts[first:]) }
func (c *count) Size() int                             { return 8 * cap(c.counts) }
