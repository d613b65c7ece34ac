package sorting

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func randomColumn(random *rand.Rand, n int) *vector.Vector {
	t := []*types.Type{types.BigInt, types.Double, types.String, types.Timestamp}[random.IntN(4)]
	v, drop, nulls := vector.New(t, n), random.IntN(64), random.IntN(2) == 0
	for i := range n {
		x := int64(random.Uint64()) >> drop
		switch {
		case t.IsFloating():
			v.Floats()[i] = []float64{float64(x), math.NaN(), math.Inf(-1)}[random.IntN(21)/10]
		case t.IsBytes():
			v.SetString(i, []byte(strings.Repeat("a", drop%17)+strings.Repeat("\x00", int(x&3))+strings.Repeat("\xff", int(x>>2&15))))
		case t.MayBeWide():
			v.SetWide(i, int128.From(x).Mul(int128.From(1<<40)))
		default:
			v.Ints()[i] = x
		}
		if nulls && random.IntN(4) == 0 {
			v.SetNull(i)
		}
	}
	return v
}

func TestOrderAndRangesAgreeWithComparingRows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 400 {
		table := &vector.Table{Rows: 1 + random.IntN(1<<random.IntN(12))}
		var keys []job.SortKey
		for c := range 1 + random.IntN(3) {
			v := randomColumn(random, table.Rows)
			table.Columns = append(table.Columns, v)
			keys = append(keys, job.SortKey{Column: expr.NewColumn(c, "", v.Type), Descending: random.IntN(2) == 0, NullsFirst: random.IntN(2) == 0})
		}
		compare := func(a, b int32) int {
			for c, key := range keys {
				if order := Compare(key, table.Columns[c], int(a), table.Columns[c], int(b)); order != 0 {
					return order
				}
			}
			return 0
		}
		want := vector.Sequence(nil, 0, table.Rows)
		slices.SortStableFunc(want, compare)
		if got := Order(table, keys); !slices.Equal(got, want) {
			t.Fatalf("round %d: got order %v, want %v", round, got, want)
		}
		ranges := make([]int32, table.Rows)
		NewRanges([]*vector.Table{table}, keys, 7).Assign(vector.NewBatch(table.Rows, table.Columns...), ranges, make([]int64, table.Rows))
		for i := 1; i < len(want); i++ {
			if a, b := want[i-1], want[i]; ranges[a] > ranges[b] || ranges[a] != ranges[b] && compare(a, b) == 0 {
				t.Fatalf("round %d: neighbouring rows are in ranges %d and %d", round, ranges[a], ranges[b])
			}
		}
	}
}
