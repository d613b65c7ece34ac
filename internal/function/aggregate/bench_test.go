package aggregate

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func BenchmarkAdd(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	small, large := vector.New(types.BigInt, 0), vector.New(types.BigInt, 0)
	floats, text := vector.New(types.Double, 0), vector.New(types.String, 0)
	for range vector.BatchRows {
		small.AppendInt(random.Int64N(1e6))
		large.AppendInt(random.Int64N(1 << 55))
		floats.AppendFloat(random.NormFloat64())
		text.AppendString(strconv.AppendUint(nil, random.Uint64(), 36))
	}
	sparse := small.Clone()
	for range vector.BatchRows / 10 {
		sparse.SetNull(random.IntN(vector.BatchRows))
	}
	for _, c := range []struct {
		name, of string
		arg      *vector.Vector
	}{
		{"count", "bigint", small}, {"count", "nulls", sparse}, {"sum", "bigint", small}, {"sum", "large", large}, {"sum", "nulls", sparse},
		{"sum", "double", floats}, {"avg", "bigint", small}, {"min", "bigint", small}, {"max", "double", floats}, {"min", "string", text},
		{"stddev", "double", floats},
	} {
		for _, n := range []int{1, 4, 1000} {
			b.Run(fmt.Sprintf("%s/%s/groups=%d", c.name, c.of, n), func(b *testing.B) {
				accumulator, groups, args := mustBind(b, c.name, c.arg).NewDense(), randomGroups(random, vector.BatchRows, n), vectors{c.arg}
				_, _, known := input{groups: groups}.slice(0, len(groups))
				accumulator.Grow(known)
				for b.Loop() {
					accumulator.Add(groups, args)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(groups)), "ns/row")
			})
		}
	}
}
