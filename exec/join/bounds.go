package join

import (
	"math"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// KeyBounds returns values that enclose a column of one-word integers in the tables, or nil if it has no rows.
func KeyBounds(tables []*vector.Table, column int) (least, greatest *vector.Vector) {
	if len(tables) == 0 {
		return nil, nil
	}
	low, high := int64(math.MaxInt64), int64(math.MinInt64)
	for _, t := range tables {
		// The words of NULLs can only widen the bounds.
		a, b := simd.MinMax(t.Columns[column].Ints())
		low, high = min(low, a), max(high, b)
	}
	t := tables[0].Columns[column].Type
	return vector.OfInts(t, low), vector.OfInts(t, high)
}
