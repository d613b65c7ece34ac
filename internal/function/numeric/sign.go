package numeric

import (
	"math"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func signs() []function.Function {
	return []function.Function{
		{Name: "positive", Usage: "positive(a)", Scalar: bindPositive, Help: "The number or interval itself, also written +a."},
		{Name: "negative", Usage: "negative(a)", Scalar: bindNegative, Help: "The number or interval with the other sign, also written -a."},
		{Name: "abs", Usage: "abs(a)", Scalar: bindAbs, Help: "The number without its sign."},
		{Name: "sign", Usage: "sign(a)", Scalar: bindSign, Help: "-1, 0 or 1 as a is negative, zero or positive: an INT for a DECIMAL, otherwise a DOUBLE."},
	}
}

// signed returns the type of the only argument, a number or an interval.
func signed(c *function.Call) (*types.Type, error) {
	if err := c.CheckCount(1, 1); err != nil {
		return nil, err
	}
	if t := c.Args[0].Type; t.IsInterval() {
		return t, nil
	}
	return number(c, 0)
}

func bindPositive(c *function.Call) (*function.Scalar, error) {
	t, err := signed(c)
	if err != nil {
		return nil, err
	}
	return bound(t, function.Relabel, t)
}

func bindNegative(c *function.Call) (*function.Scalar, error) {
	t, err := signed(c)
	if err != nil {
		return nil, err
	}
	return changeSign(c, t, int128.Int.Neg, negateWords, func(x float64) float64 { return -x })
}

func bindAbs(c *function.Call) (*function.Scalar, error) {
	t, err := signed(c)
	switch {
	case err != nil:
		return nil, err
	case t.IsInteger():
		t = types.Common(t, types.Int)
	case t.IsFloating():
		t = types.Double
	}
	return changeSign(c, t, int128.Int.Abs, absWords, math.Abs)
}

func negateWords(dst, words []int64) { simd.Minus.Integers(dst, []int64{0}, words) }

func absWords(dst, words []int64) {
	for row, x := range words {
		dst[row] = max(x, -x)
	}
}

func changeSign(c *function.Call, t *types.Type, exact func(int128.Int) int128.Int, words func(dst, words []int64),
	floating func(float64) float64,
) (*function.Scalar, error) {
	if t.IsFloating() {
		return bound(t, mapFloats(floating), t)
	}
	o := overflowOf(c, t)
	general := function.Rows(wide, func(args []*vector.Vector, row int) (int128.Int, bool) {
		x := exact(args[0].Wide(row))
		if t.IsInteger() {
			x = int128.From(o.wrap(x.Int64(), x.IsInt64(), args, row))
		}
		return x, true
	})
	return bound(t, func(args []*vector.Vector, out *vector.Vector) {
		if in := args[0]; in.IsWide() || simd.Magnitude(in.Ints()) >= greatestWord(t) {
			general(args, out)
		} else {
			words(out.Ints(), in.Ints())
		}
	}, t)
}

func bindSign(c *function.Call) (*function.Scalar, error) {
	ts, err := numbers(c, 1)
	if err != nil {
		return nil, err
	}
	if ts[0].Kind == types.KindDecimal {
		return bound(types.Int, function.Rows(function.Int, func(args []*vector.Vector, row int) (int64, bool) {
			return int64(args[0].Wide(row).Sign()), true
		}), ts...)
	}
	return bound(types.Double, mapFloats(func(x float64) float64 { return float64(vector.Bit(x > 0) - vector.Bit(x < 0)) }), types.Double)
}

// mapFloats makes a kernel of a function that is defined for every float.
func mapFloats(f func(float64) float64) function.Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		results := out.Floats()
		for row, x := range args[0].Floats() {
			results[row] = f(x)
		}
	}
}
