// Package collection holds the functions that build, read and expand arrays, maps, structs and unions.
package collection

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Families returns the functions of this package.
func Families() []function.Family {
	return []function.Family{
		{Title: "Arrays, maps, structs and unions", Functions: slices.Concat(constructors(), accessors(), sorters())},
		{Title: "Table functions", Functions: tableFunctions()},
	}
}

var integerKinds = []types.Kind{types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt}

func scalar(result *types.Type, params []*types.Type, kernel function.Kernel) *function.Scalar {
	return &function.Scalar{Signature: function.Signature{Params: params, Result: result}, Kernel: kernel, SeesNulls: true}
}

// firstArgument checks that there are from least to most arguments, and returns the type of the first, which must be
// of one of the kinds. A bare NULL counts as the first kind.
func firstArgument(c *function.Call, least, most int, wanted string, kinds ...types.Kind) (*types.Type, error) {
	if err := c.CheckCount(least, most); err != nil {
		return nil, err
	}
	switch t := c.Args[0].Type; {
	case slices.Contains(kinds, t.Kind):
		return t, nil
	case t.Kind == types.KindVoid && kinds[0] == types.KindArray:
		return types.Array(t), nil
	case t.Kind == types.KindVoid && kinds[0] == types.KindMap:
		return types.Map(t, t), nil
	}
	return nil, c.WrongType(0, wanted)
}

// unify gives every step-th of params from first on their common type, and returns it.
func unify(c *function.Call, params []*types.Type, first, step int) (*types.Type, error) {
	common := types.Void
	for i := first; i < len(params); i += step {
		next := types.Common(common, params[i])
		if next == nil {
			return nil, c.WrongType(i, fmt.Sprintf("of a type that goes with %s", common))
		}
		common = next
	}
	for i := first; i < len(params); i += step {
		params[i] = common
	}
	return common, nil
}

// constantText returns argument i, which names something.
func constantText(c *function.Call, i int) (string, error) {
	arg, err := c.Constant(i)
	if err != nil {
		return "", err
	}
	if !arg.Type.IsText() || arg.Value.IsNull(0) {
		return "", c.WrongType(i, "a string")
	}
	return string(arg.Value.String(0)), nil
}

// constantInt returns argument i, which numbers or counts something.
func constantInt(c *function.Call, i int) (int64, error) {
	arg, err := c.Constant(i)
	if err != nil {
		return 0, err
	}
	if !arg.Type.IsInteger() || arg.Value.IsNull(0) {
		return 0, c.WrongType(i, "an integer")
	}
	return arg.Value.Ints()[0], nil
}

func fieldIndex(t *types.Type, name string) (int, error) {
	names := make([]string, len(t.Fields))
	for i, f := range t.Fields {
		if names[i] = f.Name; strings.EqualFold(f.Name, name) {
			return i, nil
		}
	}
	return 0, fmt.Errorf("%s has no field %s%s", t, name, suggest.Hint(name, names))
}

// numbered returns fields whose names are prefix and a number that counts from first.
func numbered(prefix string, first int, ts []*types.Type) []types.Field {
	fields := make([]types.Field, len(ts))
	for i, t := range ts {
		fields[i] = types.Field{Name: prefix + strconv.Itoa(first+i), Type: t}
	}
	return fields
}

// shareLists gives out the lists and NULLs of in, for a caller that supplies the children.
func shareLists(out, in *vector.Vector) {
	copy(out.Ints(), in.Ints())
	out.AddNulls(in.Nulls())
}
