// Package datetime defines the functions of dates, timestamps and intervals.
package datetime

import (
	"slices"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
)

// Families returns the date and time functions.
func Families() []function.Family {
	return []function.Family{{Title: "Dates and times", Functions: slices.Concat(
		partFunctions(), arithmeticFunctions(), floorFunctions(), textFunctions(), zoneFunctions())}}
}

const secondsPerDay = 24 * 60 * 60

type binder = func(*function.Call) (*function.Scalar, error)

// accept binds a kernel whose last optional parameters may be left out.
func accept(c *function.Call, result *types.Type, kernel function.Kernel, optional int, params ...*types.Type) (*function.Scalar, error) {
	params, err := c.Accept(optional, params...)
	if err != nil {
		return nil, err
	}
	return &function.Scalar{Signature: function.Signature{Params: params, Result: result}, Kernel: kernel}, nil
}

// kindOf returns the kind of argument i, or void if there is no such argument.
func kindOf(c *function.Call, i int) types.Kind {
	if i >= len(c.Args) {
		return types.KindVoid
	}
	return c.Args[i].Type.Kind
}
