// Package logic holds comparisons, conditions and the functions that choose among their arguments.
package logic

import (
	"fmt"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Families returns the package's functions.
func Families() []function.Family {
	return []function.Family{
		{Title: "Comparison", Functions: comparisons()},
		{Title: "Logic and conditions", Functions: conditions()},
		{Title: "Conversion", Functions: conversions()},
	}
}

type selector = func(args []*vector.Vector, rows []int32) []int32

// predicate returns the BOOLEAN function that is true for the rows that choose selects.
func predicate(signature function.Signature, choose selector) *function.Scalar {
	var rows []int32
	signature.Result = types.Boolean
	return &function.Scalar{Signature: signature, Select: choose, Kernel: func(args []*vector.Vector, out *vector.Vector) {
		rows = vector.Resize(rows, out.Len())
		results := out.Ints()
		clear(results)
		for _, row := range choose(args, rows) {
			results[row] = 1
		}
	}}
}

// unify returns the type that merge gives for all of ts.
func unify(c *function.Call, ts []*types.Type, merge func(a, b *types.Type) *types.Type) (*types.Type, error) {
	common := types.Void
	for _, t := range ts {
		merged := merge(common, t)
		if merged == nil {
			return nil, fmt.Errorf("%s cannot mix %s with %s; CAST one of them", c.Name, common, t)
		}
		common = merged
	}
	return common, nil
}

func repeat(t *types.Type, n int) []*types.Type {
	ts := make([]*types.Type, n)
	vector.Fill(ts, t)
	return ts
}

func conversions() []function.Function {
	var functions []function.Function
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
