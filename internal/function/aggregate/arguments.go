package aggregate

import (
	"fmt"
	"math"

	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// checkNumbers checks that the call has n arguments that Hive can take as numbers.
func checkNumbers(c *function.Call, n int) error {
	err := c.CheckCount(n, n)
	for i := 0; i < n && err == nil; i++ {
		err = checkNumber(c, i)
	}
	return err
}

func checkNumber(c *function.Call, i int) error {
	if t := c.Args[i].Type; !function.Converts(t, types.Double) && t.Kind != types.KindTimestamp {
		return c.WrongType(i, "a number")
	}
	return nil
}

// constant returns argument i as one value of type t, which is not NULL.
func constant(c *function.Call, i int, t *types.Type) (*vector.Vector, error) {
	arg, err := c.Constant(i)
	if err != nil {
		return nil, err
	}
	cast, err := convert.New(arg.Type, t, function.Implicit, c.Env)
	if err != nil {
		return nil, c.WrongType(i, t.String())
	}
	value := new(vector.Vector)
	if err := fault.Catch(func() { cast.Run([]*vector.Vector{arg.Value}, 1, value) }); err != nil {
		return nil, err
	}
	if value.IsNull(0) {
		return nil, fmt.Errorf("argument %d of %s must not be NULL", i+1, c.Name)
	}
	return value, nil
}

// setting returns argument i, a constant that is at least minimum, or fallback if it is left out.
func setting(c *function.Call, i, minimum, fallback int) (int, error) {
	if i >= len(c.Args) {
		return fallback, nil
	}
	value, err := constant(c, i, types.BigInt)
	if err != nil {
		return 0, err
	}
	n := value.Ints()[0]
	if n < int64(minimum) || n > math.MaxInt32 {
		return 0, fmt.Errorf("argument %d of %s must be from %d to %d, not %d", i+1, c.Name, minimum, math.MaxInt32, n)
	}
	return int(n), nil
}

// withFirst returns the types of the call's arguments, with t for the first.
func withFirst(c *function.Call, t *types.Type) []*types.Type {
	params := c.Types()
	params[0] = t
	return params
}
