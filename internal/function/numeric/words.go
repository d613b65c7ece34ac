package numeric

import (
	"math"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// wordArithmetic adds, subtracts or multiplies a batch of one-word values, whatever their declared precision.
// It computes first, and then shows from the operands' magnitudes that no row overflowed.
type wordArithmetic struct {
	op     simd.Operator
	scaled []int64
}

// inWords makes kernels that try wordArithmetic first, and a general kernel where that cannot tell.
func inWords(op simd.Operator) func(general function.Kernel) function.Kernel {
	return func(general function.Kernel) function.Kernel {
		w := &wordArithmetic{op: op}
		return func(args []*vector.Vector, out *vector.Vector) {
			if !w.run(args[0], args[1], out) {
				general(args, out)
			}
		}
	}
}

// operand returns a vector's values, or just the first of a constant.
func operand[T any](v *vector.Vector, values []T) []T {
	if v.IsConstant() && len(values) > 0 {
		return values[:1]
	}
	return values
}

// run returns false if the batch needs checking row by row.
func (w *wordArithmetic) run(a, b, out *vector.Vector) bool {
	if a.IsWide() || b.IsWide() {
		return false
	}
	x, y, scale, ok := operand(a, a.Ints()), operand(b, b.Ints()), a.Type.Scale+b.Type.Scale, true
	if w.op != simd.Times {
		if scale = max(a.Type.Scale, b.Type.Scale); a.Type.Scale < scale {
			x, ok = w.scaleUp(x, scale-a.Type.Scale)
		} else if b.Type.Scale < scale {
			y, ok = w.scaleUp(y, scale-b.Type.Scale)
		}
	}
	excess := scale - out.Type.Scale
	if !ok || excess > types.NarrowPrecision {
		return false
	}
	if !operateExactly(w.op, out.Ints(), x, y, greatestWord(out.Type)) {
		if w.op != simd.Times || out.Type.Kind != types.KindDecimal || excess > 0 {
			return false
		}
		widenProducts(a.Ints(), b.Ints(), out)
	}
	if excess > 0 {
		decimal.DropDigits(out.Ints(), out.Ints(), excess, decimal.HalfUp)
	}
	return true
}

// greatestWord bounds a one-word result. A decimal result type is sized to hold any that its operands give.
func greatestWord(t *types.Type) int64 {
	if !t.IsInteger() {
		return math.MaxInt64
	}
	_, greatest := t.IntegerRange()
	return greatest
}

// operateExactly reports whether every result is sure to be right, and no further from zero than limit.
func operateExactly(op simd.Operator, dst, x, y []int64, limit int64) bool {
	xMagnitude, yMagnitude := op.Integers(dst, x, y)
	xBound, yBound := int128.Int{Lo: uint64(xMagnitude) + 1}, int128.Int{Lo: uint64(yMagnitude) + 1}
	if op == simd.Times {
		return xBound.Mul(yBound).Compare(int128.From(limit)) <= 0
	}
	return xBound.Add(yBound).Compare(int128.From(limit)) <= 0
}

func (w *wordArithmetic) scaleUp(x []int64, digits int) ([]int64, bool) {
	w.scaled = vector.Resize(w.scaled, len(x))
	return w.scaled, digits <= types.NarrowPrecision &&
		operateExactly(simd.Times, w.scaled, x, []int64{decimal.Pow10(digits).Int64()}, math.MaxInt64)
}

// widenProducts needs no check: the product of two words is below 10^38.
func widenProducts(x, y []int64, out *vector.Vector) {
	for row := range x {
		if out.IsNull(row) {
			out.SetWide(row, int128.Int{})
		} else {
			out.SetWide(row, int128.Product(x[row], y[row]))
		}
	}
}

// byConstant makes kernels that divide a batch of one-word values by a positive constant, which is a
// multiplication. They leave any other batch to a general kernel.
func byConstant(divide func(dst, words []int64, divisor int64, mode decimal.Rounding), mode decimal.Rounding) func(function.Kernel) function.Kernel {
	return func(general function.Kernel) function.Kernel {
		return func(args []*vector.Vector, out *vector.Vector) {
			if a, b := args[0], args[1]; b.IsConstant() && b.Len() > 0 && !a.IsWide() && a.Type.Scale == out.Type.Scale && b.Type.Scale <= a.Type.Scale {
				if divisor, ok := decimal.Rescale(b.Wide(0), b.Type.Scale, a.Type.Scale); ok && divisor.IsInt64() && divisor.Sign() > 0 {
					divide(out.Ints(), a.Ints(), divisor.Int64(), mode)
					return
				}
			}
			general(args, out)
		}
	}
}

// wordQuotients makes a kernel that divides decimals of one word, and leaves larger ones to a general kernel.
func wordQuotients(general function.Kernel) function.Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		if a, b := args[0], args[1]; a.IsWide() || b.IsWide() || !decimal.Quotients(out.Ints(), a.Ints(), b.Ints(), out.Type.Scale+b.Type.Scale-a.Type.Scale) {
			general(args, out)
		} else {
			nullWhereZero(b, out)
		}
	}
}
