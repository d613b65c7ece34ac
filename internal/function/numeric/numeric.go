// Package numeric holds the arithmetic operators and the mathematical functions.
package numeric

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Families returns the package's functions.
func Families() []function.Family {
	return []function.Family{
		{Title: "Arithmetic operators", Functions: slices.Concat(arithmetic(), signs(), bitwise())},
		{Title: "Mathematical functions", Functions: slices.Concat(roundings(), elementary(), others())},
	}
}

// wide stores results of up to 128 bits, of whatever type.
var wide = function.Timestamp

func bound(result *types.Type, kernel function.Kernel, params ...*types.Type) (*function.Scalar, error) {
	return &function.Scalar{Signature: function.Signature{Params: params, Result: result}, Kernel: kernel}, nil
}

// numbers checks that the call has n arguments, and returns the type that each has as a number.
func numbers(c *function.Call, n int) ([]*types.Type, error) {
	if err := c.CheckCount(n, n); err != nil {
		return nil, err
	}
	ts := make([]*types.Type, n)
	for i := range ts {
		var err error
		if ts[i], err = number(c, i); err != nil {
			return nil, err
		}
	}
	return ts, nil
}

// number returns the type that argument i has as a number: DOUBLE for text and a bare NULL.
func number(c *function.Call, i int) (*types.Type, error) {
	switch t := c.Args[i].Type; {
	case t.IsNumeric():
		return t, nil
	case t.IsText() || t.Kind == types.KindVoid:
		return types.Double, nil
	}
	return nil, c.WrongType(i, "a number")
}

// integer returns the type of argument i, which must be an integer or NULL, widened to at least the given one.
func integer(c *function.Call, i int, least *types.Type) (*types.Type, error) {
	if t := c.Args[i].Type; t.IsInteger() || t.Kind == types.KindVoid {
		return types.Common(t, least), nil
	}
	return nil, c.WrongType(i, "an integer")
}

// overflow reports a result that its type cannot hold.
type overflow struct {
	name    string
	result  *types.Type
	lenient bool
}

func overflowOf(c *function.Call, result *types.Type) overflow {
	return overflow{c.Name, result, c.Env.Lenient}
}

// at raises the error for a row, or returns if the caller should give Hive's result.
func (o overflow) at(args []*vector.Vector, row int) {
	if o.lenient {
		return
	}
	values := make([]string, len(args))
	for i, arg := range args {
		values[i] = string(literal.Append(nil, arg, row))
	}
	call := o.name + "(" + strings.Join(values, ", ") + ")"
	if len(args) == 2 && len(o.name) == 1 {
		call = values[0] + " " + o.name + " " + values[1]
	}
	hive := "NULL"
	if o.result.Kind != types.KindDecimal {
		hive = "wrong answer"
	}
	fault.Raisef("%s overflows %s; CAST an operand to a wider type, or SET skep.lenient=true for Hive's %s", call, o.result, hive)
}

// wrap returns x as the integer result type holds it. exact is false if x has already wrapped.
func (o overflow) wrap(x int64, exact bool, args []*vector.Vector, row int) int64 {
	wrapped := o.result.Wrap(x)
	if wrapped != x || !exact {
		o.at(args, row)
	}
	return wrapped
}

// roundToFloat makes the results of a FLOAT vector floats. For the operators, rounding twice changes nothing.
func roundToFloat(out *vector.Vector) {
	if out.Type.Kind == types.KindFloat {
		floats := out.Floats()
		for row, x := range floats {
			floats[row] = float64(float32(x))
		}
	}
}
