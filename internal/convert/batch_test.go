package convert

import (
	"math"
	"math/rand"
	"slices"
	"testing"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

var batchTypes = []*types.Type{types.TinyInt, types.Int, types.BigInt, types.Float, types.Double, types.Date, types.Timestamp,
	types.Decimal(5, 2), types.Decimal(12, 1), types.Decimal(18, 7), types.Decimal(38, 0), types.Decimal(38, 20)}

func randomBatch(random *rand.Rand, t *types.Type) *vector.Vector {
	v, bits := vector.New(t, 1+random.Intn(40)), 1+random.Intn(64)
	for row := range v.Len() {
		x := int64(random.Uint64()) >> (64 - bits)
		switch {
		case t.IsFloating():
			f := float64(x) / math.Pow10(random.Intn(5))
			if t.Kind == types.KindFloat {
				f = float64(float32(f))
			}
			x = int64(math.Float64bits(f))
		case t.IsInteger():
			x = t.Wrap(x)
		case t.Kind == types.KindDate:
			x %= 1e6
		case t.Kind == types.KindDecimal && !decimal.Fits(int128.From(x), t.Precision):
			x %= decimal.Pow10(t.Precision).Int64()
		}
		if v.Ints()[row] = x; random.Intn(10) == 0 {
			v.SetNull(row)
		}
	}
	return v
}

func checkSame(t *testing.T, in *vector.Vector, to *types.Type, plain function.Kernel) {
	t.Helper()
	quick, err := New(in.Type, to, function.Explicit, nil)
	if err != nil || in.Type.Equal(to) {
		return
	}
	var got, want vector.Vector
	quick.Run([]*vector.Vector{in}, in.Len(), &got)
	(&function.Scalar{Signature: quick.Signature, Kernel: plain}).Run([]*vector.Vector{in}, in.Len(), &want)
	for row := range in.Len() {
		if a, b := literal.Append(nil, &got, row), literal.Append(nil, &want, row); string(a) != string(b) {
			t.Fatalf("%s from %s to %s: got %s, want %s", literal.Append(nil, in, row), in.Type, to, a, b)
		}
	}
}

func TestShortcutsMatchSingleValues(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for _, from := range batchTypes {
		for _, to := range append(slices.Clone(batchTypes), types.String) {
			for range 60 {
				checkSame(t, randomBatch(random, from), to, cast{from: from, to: to, how: function.Explicit}.byRow())
			}
		}
	}
}

func TestBatchesOfTextMatchSingleValues(t *testing.T) {
	random := rand.New(rand.NewSource(2))
	for range 1000 {
		values, in := randomBatch(random, batchTypes[random.Intn(len(batchTypes))]), vector.New(types.String, 0)
		for row := range values.Len() {
			text := literal.Append(nil, values, row)
			if random.Intn(4) == 0 {
				text[random.Intn(len(text))] = "0.-+ e9"[random.Intn(7)]
			}
			in.AppendString(text[:len(text)-random.Intn(5)/4])
		}
		in.Borrow(slices.Grow(in.Bytes(), random.Intn(2*simd.TextSlack)))
		for _, to := range batchTypes {
			parse := literal.HiveSpelling(to, false)
			checkSame(t, in, to, func(_ []*vector.Vector, out *vector.Vector) {
				for row := range in.Len() {
					if !parse(literal.Trim(in.String(row)), out, row) {
						out.SetNull(row)
					}
				}
			})
		}
	}
}
