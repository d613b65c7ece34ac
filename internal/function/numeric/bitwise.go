package numeric

import (
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func bitwise() []function.Function {
	return []function.Function{
		{Name: "&", Usage: "a & b", Scalar: bitOperator(-1, 0), Help: "The bits set in both integers."},
		{Name: "|", Usage: "a | b", Scalar: bitOperator(-1, -1), Help: "The bits set in either integer."},
		{Name: "^", Usage: "a ^ b", Scalar: bitOperator(0, -1), Help: "The bits set in just one of two integers."},
		{Name: "~", Usage: "~a", Scalar: bindComplement, Help: "The integer with every bit flipped."},
		{Name: "shiftleft", Usage: "shiftleft(a, n)", Scalar: shift(func(x, n, _ int64) int64 { return x << n }),
			Help: "Shifts an INT or BIGINT left by n bits, modulo its width."},
		{Name: "shiftright", Usage: "shiftright(a, n)", Scalar: shift(func(x, n, _ int64) int64 { return x >> n }),
			Help: "Shifts an INT or BIGINT right by n bits, modulo its width, and keeps its sign."},
		{Name: "shiftrightunsigned", Usage: "shiftrightunsigned(a, n)",
			Scalar: shift(func(x, n, width int64) int64 { return int64(uint64(x) & (1<<width - 1) >> n) }),
			Help:   "Shifts an INT or BIGINT right by n bits, modulo its width, and fills with zeros."},
	}
}

// integerPair returns the common type of a call's two integers.
func integerPair(c *function.Call) (*types.Type, error) {
	if err := c.CheckCount(2, 2); err != nil {
		return nil, err
	}
	t, err := integer(c, 0, types.TinyInt)
	if err != nil {
		return nil, err
	}
	return integer(c, 1, t)
}

func mapWordPairs(f func(x, y int64) int64) function.Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		a, b, results := args[0].Ints(), args[1].Ints(), out.Ints()
		for row := range results {
			results[row] = f(a[row], b[row])
		}
	}
}

// bitOperator takes masks that say whether a bit is set where both operands have it, and where just one has.
func bitOperator(both, one int64) func(*function.Call) (*function.Scalar, error) {
	return func(c *function.Call) (*function.Scalar, error) {
		t, err := integerPair(c)
		if err != nil {
			return nil, err
		}
		return bound(t, func(args []*vector.Vector, out *vector.Vector) {
			results, both, one := out.Ints(), both, one
			a, b := args[0].Ints()[:len(results)], args[1].Ints()[:len(results)]
			for row, x := range a {
				results[row] = x&b[row]&both | (x^b[row])&one
			}
		}, t, t)
	}
}

func bindComplement(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckCount(1, 1); err != nil {
		return nil, err
	}
	t, err := integer(c, 0, types.TinyInt)
	if err != nil {
		return nil, err
	}
	return bound(t, function.Rows(function.BigInt, func(args []*vector.Vector, row int) (int64, bool) {
		return ^args[0].Ints()[row], true
	}), t)
}

func shift(f func(x, n, width int64) int64) func(*function.Call) (*function.Scalar, error) {
	return func(c *function.Call) (*function.Scalar, error) {
		if _, err := integerPair(c); err != nil {
			return nil, err
		}
		t, width := types.Int, int64(32)
		if c.Args[0].Type.Kind == types.KindBigInt {
			t, width = types.BigInt, 64
		}
		return bound(t, mapWordPairs(func(x, n int64) int64 { return t.Wrap(f(x, n&(width-1), width)) }), t, types.BigInt)
	}
}
