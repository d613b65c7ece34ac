package function

import (
	"fmt"
	"math"

	"github.com/skepdb/skep/internal/types"
)

// Unlimited is the most arguments of a function that takes any number.
const Unlimited = math.MaxInt

// Types returns the arguments' types.
func (c *Call) Types() []*types.Type {
	ts := make([]*types.Type, len(c.Args))
	for i, arg := range c.Args {
		ts[i] = arg.Type
	}
	return ts
}

// CheckCount returns an error unless the call has from least to most arguments.
func (c *Call) CheckCount(least, most int) error {
	switch n := len(c.Args); {
	case n >= least && n <= most:
		return nil
	case least == 1 && most == 1:
		return fmt.Errorf("%s takes 1 argument, not %d", c.Name, n)
	case least == most:
		return fmt.Errorf("%s takes %d arguments, not %d", c.Name, least, n)
	case most == Unlimited:
		return fmt.Errorf("%s takes %d or more arguments, not %d", c.Name, least, n)
	default:
		return fmt.Errorf("%s takes %d to %d arguments, not %d", c.Name, least, most, n)
	}
}

// WrongType returns the error for argument i, which should have been what wanted describes.
func (c *Call) WrongType(i int, wanted string) error {
	return fmt.Errorf("argument %d of %s must be %s, not %s", i+1, c.Name, wanted, c.Args[i].Type)
}

// Constant returns the one-row value of argument i, or an error if it is not a constant.
func (c *Call) Constant(i int) (Arg, error) {
	if c.Args[i].Value == nil {
		return Arg{}, fmt.Errorf("argument %d of %s must be a constant", i+1, c.Name)
	}
	return c.Args[i], nil
}

// Accept checks the call against params, of which the last optional ones may be left out, and returns
// the types of those given.
func (c *Call) Accept(optional int, params ...*types.Type) ([]*types.Type, error) {
	if err := c.CheckCount(len(params)-optional, len(params)); err != nil {
		return nil, err
	}
	for i, arg := range c.Args {
		if !Converts(arg.Type, params[i]) {
			return nil, c.WrongType(i, params[i].String())
		}
	}
	return params[:len(c.Args)], nil
}

// Converts reports whether an argument of type from can be passed as a parameter of type to.
func Converts(from, to *types.Type) bool {
	switch {
	case from.Kind == types.KindVoid:
		return true
	case from.IsNested() || to.IsNested():
		if from.Kind != to.Kind || len(from.Fields) != len(to.Fields) {
			return false
		}
		for i, f := range from.Fields {
			if !Converts(f.Type, to.Fields[i].Type) {
				return false
			}
		}
		return true
	case from.IsText() || to.IsText():
		return true
	}
	return from.Kind == to.Kind || from.IsNumeric() && to.IsNumeric() || from.IsTemporal() && to.IsTemporal()
}
