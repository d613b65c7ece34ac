package convert

import (
	"math"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// number casts among the numbers and BOOLEAN. Integers and booleans are decimals of scale 0 here.
func (c cast) number() function.Kernel {
	switch from, to := c.from, c.to; {
	case to.Kind == types.KindBoolean:
		return function.Rows(function.Boolean, func(args []*vector.Vector, row int) (bool, bool) {
			if from.IsFloating() {
				return args[0].Floats()[row] != 0, true
			}
			return !args[0].Wide(row).IsZero(), true
		})
	case from.IsFloating():
		return c.fromFloating()
	case to.Kind == types.KindDouble:
		return exactToDouble
	case to.Kind == types.KindFloat:
		return function.Rows(function.Double, func(args []*vector.Vector, row int) (float64, bool) {
			if from.Kind != types.KindDecimal {
				return float64(float32(args[0].Ints()[row])), true
			}
			return float64(decimal.ToFloat32(args[0].Wide(row), from.Scale)), true
		})
	case to.Kind == types.KindDecimal:
		return c.exactToDecimal()
	case from.Kind == types.KindDecimal:
		return c.decimalToInteger()
	case from.Kind < to.Kind:
		return function.Relabel
	}
	return function.Rows(function.BigInt, func(args []*vector.Vector, row int) (int64, bool) {
		return c.narrow(args[0].Ints()[row], args[0], row), true
	})
}

// narrow keeps the low bits of x, the value of the given row, as Java's cast to a smaller integer does.
func (c cast) narrow(x int64, in *vector.Vector, row int) int64 {
	wrapped := c.to.Wrap(x)
	if wrapped != x {
		c.checkRange(in, row)
	}
	return wrapped
}

// wide stores results of up to 128 bits, of whatever type.
var wide = function.Timestamp

// fitDecimal passes on x, the value of the given row, if it was computed and fits the target.
func (c cast) fitDecimal(x int128.Int, ok bool, in *vector.Vector, row int) (int128.Int, bool) {
	switch {
	case ok && decimal.Fits(x, c.to.Precision):
		return x, true
	case c.from.IsExact() && (c.how == function.Equality || c.how == function.Ordering):
		nearest := decimal.Pow10(c.to.Precision).Sub(int128.From(1))
		if in.Wide(row).Hi < 0 {
			nearest = nearest.Neg()
		}
		return nearest, true
	}
	c.checkRange(in, row)
	return x, false
}

func exactToDouble(args []*vector.Vector, out *vector.Vector) {
	in, floats, scale := args[0], out.Floats(), args[0].Type.Scale
	if in.IsWide() || scale > decimal.MaxExactScale || scale > 0 && simd.Magnitude(in.Ints()) >= decimal.MaxExactInteger {
		for row := range floats {
			if !out.IsNull(row) {
				floats[row] = decimal.ToFloat(in.Wide(row), scale)
			}
		}
		return
	}
	for row, x := range in.Ints() {
		floats[row] = float64(x)
	}
	if scale > 0 {
		unit := math.Pow10(scale)
		for row := range floats {
			floats[row] /= unit
		}
	}
}

func (c cast) exactToDecimal() function.Kernel {
	return function.Rows(wide, func(args []*vector.Vector, row int) (int128.Int, bool) {
		x, ok := decimal.Rescale(args[0].Wide(row), c.from.Scale, c.to.Scale)
		return c.fitDecimal(x, ok, args[0], row)
	})
}

func (c cast) decimalToInteger() function.Kernel {
	return function.Rows(function.BigInt, func(args []*vector.Vector, row int) (int64, bool) {
		x, _ := decimal.Round(args[0].Wide(row), c.from.Scale, 0, decimal.Down)
		ok := x.IsInt64() && c.to.Wrap(x.Int64()) == x.Int64()
		if !ok {
			c.checkRange(args[0], row)
		}
		return x.Int64(), ok
	})
}

func (c cast) fromFloating() function.Kernel {
	switch c.to.Kind {
	case types.KindDouble:
		return function.Relabel
	case types.KindFloat:
		return function.Rows(function.Double, func(args []*vector.Vector, row int) (float64, bool) {
			x := args[0].Floats()[row]
			rounded := float64(float32(x))
			if math.IsInf(rounded, 0) && rounded != x {
				c.checkRange(args[0], row)
			}
			return rounded, true
		})
	case types.KindDecimal:
		return function.Rows(wide, func(args []*vector.Vector, row int) (x int128.Int, ok bool) {
			if f := args[0].Floats()[row]; c.from.Kind == types.KindDouble {
				x, ok = decimal.FromFloat(f, c.to.Scale)
			} else {
				var buffer [32]byte
				x, ok = literal.ParseDecimal(literal.AppendFloat(buffer[:0], f), c.to.Precision, c.to.Scale)
			}
			return c.fitDecimal(x, ok, args[0], row)
		})
	default:
		return c.floatingToInteger()
	}
}

// floatingToInteger is Java's cast: it saturates at a BIGINT or INT, and then wraps to anything smaller.
func (c cast) floatingToInteger() function.Kernel {
	through := types.Int
	if c.to.Kind == types.KindBigInt {
		through = c.to
	}
	return function.Rows(function.BigInt, func(args []*vector.Vector, row int) (int64, bool) {
		x, inRange := through.Saturate(args[0].Floats()[row])
		if !inRange {
			c.checkRange(args[0], row)
		}
		return c.narrow(x, args[0], row), true
	})
}
