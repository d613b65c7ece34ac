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

func arithmetic() []function.Function {
	return []function.Function{
		{Name: "+", Usage: "a + b", Scalar: orTemporal(simd.Plus, &operator{
			decimalType: sumType, decimal: decimal.Add, batch: inWords(simd.Plus), floats: floatKernel(simd.Plus),
			integer: func(x, y int64) int128.Int { return int128.From(x).Add(int128.From(y)) }}),
			Help: "Adds numbers, or an interval to a date, timestamp or interval."},
		{Name: "-", Usage: "a - b", Scalar: orTemporal(simd.Minus, &operator{
			decimalType: sumType, decimal: decimal.Sub, batch: inWords(simd.Minus), floats: floatKernel(simd.Minus),
			integer: func(x, y int64) int128.Int { return int128.From(x).Sub(int128.From(y)) }}),
			Help: "Subtracts numbers or intervals. The difference of two dates or timestamps is an interval."},
		{Name: "*", Usage: "a * b", Scalar: (&operator{
			decimalType: productType, decimal: decimal.Mul, batch: inWords(simd.Times), floats: floatKernel(simd.Times),
			integer: int128.Product}).bind,
			Help: "Multiplies numbers."},
		{Name: "/", Usage: "a / b", Scalar: (&operator{
			divides: true, decimalType: quotientType, decimal: decimal.Div, batch: wordQuotients, floats: floatKernel(simd.Divide)}).bind,
			Help: "Divides, giving a DECIMAL for decimals and otherwise a DOUBLE. NULL if b is 0."},
		{Name: "%", Aliases: []string{"mod"}, Usage: "a % b", Scalar: (&operator{
			divides: true, decimalType: remainderType, decimal: decimal.Mod, floats: floatRows(math.Mod), batch: byConstant(decimal.Remainders, decimal.Down),
			integer: func(x, y int64) int128.Int { return int128.From(x % y) }}).bind,
			Help: "The remainder of a / b, with the sign of a. NULL if b is 0."},
		{Name: "pmod", Usage: "pmod(a, b)", Scalar: (&operator{
			divides: true, decimalType: modulusType, decimal: decimalModulus, floats: floatModulus, integer: integerModulus,
			batch: byConstant(decimal.Remainders, decimal.Floor)}).bind,
			Help: "The remainder of a / b, with the sign of b. NULL if b is 0."},
		{Name: "div", Usage: "a div b", Scalar: bindDiv,
			Help: "Divides integers and drops the fraction, giving a BIGINT. NULL if b is 0."},
	}
}

// operator is a function of two numbers, for each family of types.
type operator struct {
	divides     bool                        // a right operand of zero gives NULL
	integer     func(x, y int64) int128.Int // nil if integers become DOUBLE
	floats      function.Kernel
	decimalType func(a, b *types.Type) *types.Type
	decimal     func(x int128.Int, xScale int, y int128.Int, yScale, scale int) (int128.Int, bool)
	batch       func(general function.Kernel) function.Kernel // optional: see inWords and byConstant
}

func (op *operator) bind(c *function.Call) (*function.Scalar, error) {
	ts, err := numbers(c, 2)
	if err != nil {
		return nil, err
	}
	switch t := types.Common(ts[0], ts[1]); {
	case t.Kind == types.KindDecimal:
		a, b := decimalOperand(c.Args[0]), decimalOperand(c.Args[1])
		t = op.decimalType(a, b)
		return bound(t, op.exact(op.decimals(overflowOf(c, t))), a, b)
	case t.IsInteger() && op.integer != nil:
		return bound(t, op.exact(op.integers(overflowOf(c, t))), t, t)
	case t.Kind == types.KindFloat && op.integer != nil:
		return bound(t, op.guarded(op.floats), t, t)
	}
	return bound(types.Double, op.guarded(op.floats), types.Double, types.Double)
}

// exact puts the operator's faster way, if it has one, before a kernel for integers or decimals.
func (op *operator) exact(general function.Kernel) function.Kernel {
	if op.batch != nil {
		return op.batch(op.guarded(general))
	}
	return op.guarded(general)
}

// guarded keeps a kernel from dividing by zero.
func (op *operator) guarded(kernel function.Kernel) function.Kernel {
	if !op.divides {
		return kernel
	}
	return func(args []*vector.Vector, out *vector.Vector) {
		nullWhereZero(args[1], out)
		kernel(args, out)
	}
}

func nullWhereZero(divisor, out *vector.Vector) {
	significant := int64(-1)
	if divisor.Type.IsFloating() {
		significant = math.MaxInt64 // all but the sign
	}
	if divisor.IsConstant() && divisor.Len() > 0 && divisor.Ints()[0]&significant != 0 {
		return
	}
	for row, w := range divisor.Ints() {
		if w&significant == 0 && (!divisor.IsWide() || divisor.High()[row] == 0) {
			out.SetNull(row)
		}
	}
}

func (op *operator) integers(o overflow) function.Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		a, b, results := args[0].Ints(), args[1].Ints(), out.Ints()
		for row := range results {
			if !out.IsNull(row) {
				x := op.integer(a[row], b[row])
				results[row] = o.wrap(x.Int64(), x.IsInt64(), args, row)
			}
		}
	}
}

func (op *operator) decimals(o overflow) function.Kernel {
	return function.Rows(wide, func(args []*vector.Vector, row int) (int128.Int, bool) {
		x, ok := op.decimal(args[0].Wide(row), args[0].Type.Scale, args[1].Wide(row), args[1].Type.Scale, o.result.Scale)
		if !ok { // a result type has room for every result, up to 38 digits
			o.at(args, row)
		}
		return x, ok
	})
}

func floatKernel(op simd.Operator) function.Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		op.Floats(out.Floats(), operand(args[0], args[0].Floats()), operand(args[1], args[1].Floats()))
		roundToFloat(out)
	}
}

func floatRows(f func(x, y float64) float64) function.Kernel {
	return function.Rows(function.Double, func(args []*vector.Vector, row int) (float64, bool) {
		return f(args[0].Floats()[row], args[1].Floats()[row]), true
	})
}

func bindDiv(c *function.Call) (*function.Scalar, error) {
	if _, err := integerPair(c); err != nil {
		return nil, err
	}
	op := &operator{divides: true, batch: byConstant(decimal.DivideWords, decimal.Down), integer: func(x, y int64) int128.Int {
		if y == -1 {
			return int128.From(x).Neg()
		}
		return int128.From(x / y)
	}}
	return bound(types.BigInt, op.exact(op.integers(overflowOf(c, types.BigInt))), types.BigInt, types.BigInt)
}

func integerModulus(x, y int64) int128.Int {
	r := x % y
	if r != 0 && r^y < 0 {
		r += y
	}
	return int128.From(r)
}

func decimalModulus(x int128.Int, xScale int, y int128.Int, yScale, scale int) (int128.Int, bool) {
	r, ok := decimal.Mod(x, xScale, y, yScale, scale)
	if ok && r.Sign() == -y.Sign() {
		return decimal.Add(r, scale, y, yScale, scale)
	}
	return r, ok
}

// floatModulus rounds where Hive does, even if the remainder has the right sign already.
func floatModulus(args []*vector.Vector, out *vector.Vector) {
	a, b, results := args[0].Floats(), args[1].Floats(), out.Floats()
	for row := range results {
		results[row] = math.Mod(a[row], b[row]) + b[row]
	}
	roundToFloat(out)
	for row, x := range results {
		results[row] = math.Mod(x, b[row])
	}
}
