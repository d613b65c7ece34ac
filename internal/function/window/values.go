package window

import (
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// presentRows returns the rows of v that count, and for each row, and the end, how many of those are before it.
func presentRows(v *vector.Vector, skipNulls bool) (rows, before []int32) {
	before = vector.Sequence(nil, 0, v.Len()+1)
	if !skipNulls || v.Nulls() == nil {
		return before[:v.Len()], before
	}
	for i, null := range v.Nulls() {
		before[i+1] = before[i] + int32(vector.Bit(!null))
	}
	return vector.Where(nil, v.Nulls(), false), before
}

func bindShift(direction int) func(*function.Call) (*function.Window, error) {
	return func(c *function.Call) (_ *function.Window, err error) {
		if err := c.CheckCount(1, 3); err != nil {
			return nil, err
		}
		t, distance := c.Args[0].Type, 1
		if len(c.Args) > 1 {
			distance, err = count(c, 1, 0)
		}
		compute := func(window function.WindowRows, args []*vector.Vector, out *vector.Vector) {
			present, before := presentRows(args[0], window.IgnoresNulls() && distance > 0)
			picks, outside := make([]int32, out.Len()), []int32(nil)
			eachRange(window.Partitions(), func(start, end int) {
				for i := start; i < end; i++ {
					at := int(before[i]) - distance
					if direction > 0 {
						at = int(before[i+1]) + distance - 1
					}
					if at >= int(before[start]) && at < int(before[end]) {
						picks[i] = present[at]
					} else {
						outside = append(outside, int32(i))
					}
				}
			})
			vector.Take(out, args[0], picks)
			if len(args) == 3 {
				*out = *out.Clone()
			}
			for _, row := range outside {
				if len(args) == 3 {
					out.Set(int(row), args[2], int(row))
				} else {
					out.SetNull(int(row))
				}
			}
		}
		return &function.Window{Signature: function.Signature{Params: []*types.Type{t, nil, t}[:len(c.Args)], Result: t}, Compute: compute, Reach: &distance}, err
	}
}

func bindEdge(direction int) func(*function.Call) (*function.Window, error) {
	return func(c *function.Call) (*function.Window, error) {
		if err := c.CheckCount(1, 2); err != nil {
			return nil, err
		}
		if len(c.Args) == 2 && (c.Args[1].Value == nil || c.Args[1].Type.Kind != types.KindBoolean) {
			return nil, c.WrongType(1, "TRUE or FALSE")
		}
		skipNulls := len(c.Args) == 2 && c.Args[1].Value.Ints()[0] != 0
		compute := func(window function.WindowRows, args []*vector.Vector, out *vector.Vector) {
			present, before := presentRows(args[0], skipNulls || window.IgnoresNulls())
			starts, ends := window.Frames()
			picks, empty := make([]int32, out.Len()), make([]bool, out.Len())
			for i := range picks {
				first, last := before[starts[i]], before[ends[i]]-1
				if empty[i] = first > last; empty[i] {
					continue
				}
				if picks[i] = present[first]; direction < 0 {
					picks[i] = present[last]
				}
			}
			vector.Take(out, args[0], picks)
			out.AddNulls(empty)
		}
		return &function.Window{Signature: function.Signature{Result: c.Args[0].Type}, Compute: compute}, nil
	}
}
