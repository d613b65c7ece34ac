package literal

import (
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
)

// BatchParser returns the loop that reads the plainest spelling of t, as simd.Fields describes, or nil if there is none.
func BatchParser(t *types.Type) func(simd.Fields, []int64) []int32 {
	var limit int64
	switch {
	case t.Kind == types.KindDouble:
		return simd.Fields.ParseDoubles
	case t.Kind == types.KindDate:
		return simd.Fields.ParseDates
	case t.Kind == types.KindTimestamp:
		return simd.Fields.ParseTimestamps
	case t.IsInteger():
		_, limit = t.IntegerRange()
	case t.Kind == types.KindDecimal:
		limit = decimal.Pow10(min(t.Precision, types.NarrowPrecision)).Int64() - 1
	default:
		return nil
	}
	return func(f simd.Fields, words []int64) []int32 { return f.ParseDecimals(words, t.Scale, limit) }
}
