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
