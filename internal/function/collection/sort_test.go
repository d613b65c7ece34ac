package collection

import (
	"math"
	"math/rand"
	"slices"
	"testing"

	"github.com/skepdb/skep/internal/function/calltest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func TestSortArrayAgreesWithCompare(t *testing.T) {
	random, e := rand.New(rand.NewSource(1)), calltest.New(Families())
	for _, pool := range []*vector.Vector{
		vector.OfInts(types.BigInt, 0, 1, -1, 7, math.MinInt64, math.MaxInt64),
		vector.OfFloats(types.Double, 0, -2.5, 2.5, math.Inf(-1), math.NaN()),
		vector.OfStrings(types.String, "", "a", "a\x00", "é", "same start b", "same start a", "z"),
	} {
		pool.AppendNull()
		lists := vector.New(types.Array(pool.Type), 300)
		elements := lists.Child(0)
		for row := range lists.Len() {
			start := elements.Len()
			for range random.Intn(2*shortList) >> random.Intn(4) {
				elements.AppendRow(pool, random.Intn(pool.Len()))
			}
			lists.EndList(row, start)
		}
		got := e.Apply("sort_array", lists)()
		for row, span := range lists.Spans() {
			want := vector.Sequence(nil, span.Start(), span.End())
			slices.SortFunc(want, func(i, j int32) int { return vector.Compare(elements, int(i), elements, int(j)) })
			for i, element := range want {
				if vector.Compare(got.Child(0), got.Spans()[row].Start()+i, elements, int(element)) != 0 {
					t.Fatalf("%s, row %d: element %d is out of order", pool.Type, row, i)
				}
			}
		}
	}
}
