// Package aggregate defines the functions that make one value of a group of rows.
package aggregate

import (
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Families returns the aggregate functions.
func Families() []function.Family {
	return []function.Family{
		{Title: "Aggregates", Functions: []function.Function{
			{Name: "count", Usage: "count(*), count([DISTINCT] expr, ...)", Aggregate: bindCount,
				Help: "The number of rows, or of rows in which no argument is NULL."},
			{Name: "sum", Usage: "sum(x)", Aggregate: bindSum,
				Help: "The total: a BIGINT of integers, a DECIMAL with ten more digits of decimals, and otherwise a DOUBLE."},
			{Name: "avg", Usage: "avg(x)", Aggregate: bindAverage,
				Help: "The mean: a DECIMAL with four more decimal places of decimals, and otherwise a DOUBLE."},
			{Name: "min", Usage: "min(expr)", Aggregate: bindExtreme(least), Help: "The least value."},
			{Name: "max", Usage: "max(expr)", Aggregate: bindExtreme(greatest), Help: "The greatest value."},
			{Name: "any_value", Usage: "any_value(expr)", Aggregate: bindFirst, Help: "The first value that is not NULL."},
		}},
	}
}

func columns(ts ...*types.Type) []*types.Type { return ts }

// bound puts together what a binder returns.
func bound(params []*types.Type, result *types.Type, state []*types.Type, create func() function.Accumulator) *function.Aggregate {
	return &function.Aggregate{Signature: function.Signature{Params: params, Result: result}, State: state, New: create}
}

// checkNumbers checks that the call has n arguments that Hive can take as numbers.
func checkNumbers(c *function.Call, n int) error {
	if err := c.CheckCount(n, n); err != nil {
		return err
	}
	for i := range n {
		if err := checkNumber(c, i); err != nil {
			return err
		}
	}
	return nil
}

func checkNumber(c *function.Call, i int) error {
	if t := c.Args[i].Type; !function.Converts(t, types.Double) && t.Kind != types.KindTimestamp {
		return c.WrongType(i, "a number")
	}
	return nil
}

// grown returns s with zero elements added until there are n.
func grown[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	longer := vector.Extend(s, n-len(s))
	clear(longer[len(s):])
	return longer
}
