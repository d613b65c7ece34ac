package logic

import (
	"fmt"
	"math"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func conversions() []function.Function {
	functions := []function.Function{{
		Name: "interval", Usage: "INTERVAL n YEAR | MONTH | DAY | HOUR | MINUTE | SECOND",
		Help: "That many of the unit, as an interval. Only seconds can have a fraction.", Scalar: bindInterval,
	}}
	for _, t := range []*types.Type{
		types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
		types.Decimal(10, 0), types.String, types.Binary, types.Date, types.Timestamp,
	} {
		name := t.Kind.String()
		functions = append(functions, function.Function{
			Name: name, Usage: name + "(x)", Help: "The same as CAST(x AS " + name + ").",
			Scalar: func(c *function.Call) (*function.Scalar, error) {
				return &function.Scalar{
					Signature: function.Signature{Params: []*types.Type{t}, Conversion: function.Explicit, Result: t},
					Kernel:    func(args []*vector.Vector, out *vector.Vector) { out.Alias(args[0]) },
				}, c.CheckCount(1, 1)
			},
		})
	}
	return functions
}

func bindInterval(c *function.Call) (*function.Scalar, error) {
	if _, err := c.Accept(0, types.Int, types.String); err != nil {
		return nil, err
	}
	unit, err := c.Constant(1)
	if err != nil {
		return nil, err
	}
	const second = 1_000_000_000
	count, result, factor := types.Int, types.DayTime, int64(1)
	switch name := string(unit.Value.String(0)); name {
	case "year":
		result, factor = types.YearMonth, 12
	case "month":
		result = types.YearMonth
	case "day":
		factor = 24 * 3600 * second
	case "hour":
		factor = 3600 * second
	case "minute":
		factor = 60 * second
	case "second":
		count = types.Decimal(24, 9)
	default:
		return nil, fmt.Errorf("%q is not a unit of an interval", name)
	}
	return &function.Scalar{
		Signature: function.Signature{Params: []*types.Type{count, types.String}, Result: result},
		Kernel: function.Rows(function.Timestamp.As(result), func(args []*vector.Vector, row int) (int128.Int, bool) {
			x := args[0].Wide(row).Mul(int128.From(factor))
			return x, result == types.DayTime || x.Abs().Lo <= math.MaxInt32
		}),
	}, nil
}
