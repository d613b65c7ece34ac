// Package window holds the functions that need an OVER clause. Any aggregate can have one too.
package window

import (
	"fmt"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Families returns the package's functions.
func Families() []function.Family {
	return []function.Family{{Title: "Window", Functions: []function.Function{
		{Name: "row_number", Usage: "row_number()", Help: "The row's position in its partition, from 1.", Window: bindRowNumber},
		ranking("rank", "One more than the number of rows before the row and its peers.", types.Int,
			func(p function.Place) float64 { return float64(p.Before + 1) }),
		ranking("dense_rank", "One more than the number of distinct values of the order before the row's.", types.Int,
			func(p function.Place) float64 { return float64(p.Runs + 1) }),
		ranking("percent_rank", "(rank - 1) / (rows in the partition - 1), or 0 for a single row.", types.Double,
			func(p function.Place) float64 { return float64(p.Before) / float64(max(p.Total-1, 1)) }),
		ranking("cume_dist", "The share of the partition's rows that come before the row or are its peers.", types.Double,
			func(p function.Place) float64 { return float64(p.Through) / float64(p.Total) }),
		{Name: "ntile", Usage: "ntile(n)", Help: "Which of n nearly equal parts of its partition the row is in, from 1.", Window: bindNtile},
		{Name: "lead", Usage: "lead(x[, n[, default]])", Help: "x of the row n (or 1) rows later in the partition, or else default.", Window: bindShift(1)},
		{Name: "lag", Usage: "lag(x[, n[, default]])", Help: "x of the row n (or 1) rows earlier in the partition, or else default.", Window: bindShift(-1)},
		{Name: "first_value", Usage: "first_value(x[, skip_nulls])", Help: "x of the frame's first row, or the first that is not NULL.", Window: bindEdge(1)},
		{Name: "last_value", Usage: "last_value(x[, skip_nulls])", Help: "x of the frame's last row, or the last that is not NULL.", Window: bindEdge(-1)},
	}}}
}

func eachRange(starts []int32, f func(start, end int)) {
	for i, end := range starts[1:] {
		f(int(starts[i]), int(end))
	}
}

func bindRowNumber(c *function.Call) (*function.Window, error) {
	return &function.Window{
		Signature: function.Signature{Result: types.Int},
		Compute: func(rows function.WindowRows, _ []*vector.Vector, out *vector.Vector) {
			eachRange(rows.Partitions(), func(start, end int) {
				for i := start; i < end; i++ {
					out.Ints()[i] = int64(i - start + 1)
				}
			})
		},
		At: func(p function.Place) float64 { return float64(p.Row + 1) },
	}, c.CheckCount(0, 0)
}

// ranking defines a function of a row's place. As in Hive, it takes any arguments and ignores them.
func ranking(name, help string, result *types.Type, rank func(function.Place) float64) function.Function {
	compute := func(rows function.WindowRows, _ []*vector.Vector, out *vector.Vector) {
		peers := rows.Peers()
		eachRange(rows.Partitions(), func(start, end int) {
			for runs := 0; int(peers[0]) < end; runs, peers = runs+1, peers[1:] {
				value := rank(function.Place{Runs: runs, Before: int(peers[0]) - start, Through: int(peers[1]) - start, Total: end - start})
				for i := peers[0]; i < peers[1]; i++ {
					if result == types.Double {
						out.Floats()[i] = value
					} else {
						out.Ints()[i] = int64(value)
					}
				}
			}
		})
	}
	return function.Function{Name: name, Usage: name + "()", Help: help, Window: func(*function.Call) (*function.Window, error) {
		return &function.Window{Signature: function.Signature{Result: result}, Compute: compute, At: rank}, nil
	}}
}

// count returns argument i, a constant integer of at least least.
func count(c *function.Call, i int, least int64) (int, error) {
	arg := c.Args[i]
	if arg.Value == nil || !arg.Type.IsInteger() || arg.Value.IsNull(0) || arg.Value.Ints()[0] < least {
		return 0, fmt.Errorf("argument %d of %s must be a constant integer of at least %d", i+1, c.Name, least)
	}
	return int(min(arg.Value.Ints()[0], vector.MaxLength)), nil
}

func bindNtile(c *function.Call) (*function.Window, error) {
	if err := c.CheckCount(1, 1); err != nil {
		return nil, err
	}
	parts, err := count(c, 0, 1)
	return &function.Window{
		Signature: function.Signature{Result: types.Int},
		Compute: func(rows function.WindowRows, _ []*vector.Vector, out *vector.Vector) {
			eachRange(rows.Partitions(), func(start, end int) {
				size, larger := (end-start)/parts, (end-start)%parts
				for part := 0; start < end; part++ {
					n := size + int(vector.Bit(part < larger))
					vector.Fill(out.Ints()[start:start+n], int64(part+1))
					start += n
				}
			})
		},
		At: func(p function.Place) float64 {
			size, larger := p.Total/parts, p.Total%parts
			if p.Row < larger*(size+1) {
				return float64(p.Row/(size+1) + 1)
			}
			return float64((p.Row-larger)/size + 1)
		},
	}, err
}
