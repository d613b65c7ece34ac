// Package evolvetest holds the checks that every self-describing format must pass.
package evolvetest

import (
	"fmt"
	"math"
	"math/rand"
	"strings"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Primitives is one type of each kind that a table's column can have, and both widths of DECIMAL.
var Primitives = []*types.Type{
	types.Boolean, types.TinyInt, types.SmallInt, types.Int, types.BigInt, types.Float, types.Double,
	types.Decimal(12, 2), types.Decimal(38, 10), types.String, types.Varchar(60), types.Char(60), types.Binary,
	types.Date, types.Timestamp,
}

// Columns returns a column of each primitive type, and some nested at random.
func Columns(r *rand.Rand) []types.Field {
	var fields []types.Field
	for i := range len(Primitives) + 4 {
		t := randomType(r, 3)
		if i < len(Primitives) {
			t = Primitives[i]
		}
		fields = append(fields, types.Field{Name: fmt.Sprint("c", i), Type: t})
	}
	return fields
}

func randomType(r *rand.Rand, depth int) *types.Type {
	if depth == 0 {
		return Primitives[r.Intn(len(Primitives))]
	}
	part := func() *types.Type { return randomType(r, r.Intn(depth)) }
	switch r.Intn(4) {
	case 0:
		return types.Array(part())
	case 1:
		return types.Map(randomType(r, 0), part())
	case 2:
		return types.Union(part(), part())
	}
	return types.Struct(types.Field{Name: "a", Type: part()}, types.Field{Name: "b", Type: part()})
}

// Table returns n rows. Each column has its own spread, order and share of NULLs, and some are encoded.
func Table(r *rand.Rand, fields []types.Field, n int) *vector.Table {
	table := &vector.Table{Rows: n}
	for _, field := range fields {
		v := Vector(r, field.Type, n)
		if field.Type.IsBytes() && n > 0 && r.Intn(3) == 0 {
			entries := Vector(r, field.Type, 1+r.Intn(n))
			for i := range n {
				v.Ints()[i] = int64(r.Intn(entries.Len()))
			}
			v.Encode(entries)
		}
		table.Columns = append(table.Columns, v)
	}
	return table
}

// Vector returns n values. Its NULLs hide other values, and its lists overlap.
func Vector(r *rand.Rand, t *types.Type, n int) *vector.Vector {
	v := vector.New(t, n)
	next, style := numbers(r), r.Intn(3)
	for i := range n {
		setValue(v, i, next(), style)
	}
	for i, field := range t.Fields {
		v.SetChild(i, Vector(r, field.Type, n))
	}
	if share := []float64{0, 0, 0, 0.001, 0.1, 0.5, 0.99, 1}[r.Intn(8)]; share > 0 {
		for i := range n {
			v.EditNulls()[i] = r.Float64() < share
		}
	}
	return v
}

// numbers returns a source of numbers that are scattered, ascending, in runs or mostly small.
func numbers(r *rand.Rand) func() int64 {
	shift, last := r.Intn(65), int64(r.Uint64())>>r.Intn(64)
	switch base := last; r.Intn(5) {
	case 0:
		return func() int64 { last += int64(r.Intn(shift + 1)); return last }
	case 1:
		return func() int64 { last -= int64(shift); return last }
	case 2:
		return func() int64 { last += vector.Bit(r.Intn(shift+1) == 0) * int64(r.Int31()); return last }
	case 3:
		return func() int64 { return int64(r.Intn(50)) + vector.Bit(r.Intn(40) == 0)*int64(r.Uint64()>>shift) }
	default:
		return func() int64 { return base + int64(r.Uint64()>>shift) }
	}
}

func setValue(v *vector.Vector, i int, x int64, style int) {
	const days = 700_000 // either side of 1970
	switch t := v.Type; {
	case t.Kind == types.KindBoolean:
		v.Ints()[i] = x & 1
	case t.IsInteger():
		v.Ints()[i] = t.Wrap(x)
	case t.IsFloating():
		f := [...]float64{float64(x%1e9) / 100, math.Float64frombits(uint64(x)), 1 / float64(x%7)}[style]
		if t.Kind == types.KindFloat {
			f = float64(float32(f))
		}
		v.Floats()[i] = f
	case t.Kind == types.KindDecimal && t.MayBeWide():
		v.SetWide(i, int128.From(x).Mul(decimal.Pow10(9*style)))
	case t.Kind == types.KindDecimal:
		v.Ints()[i] = x % decimal.Pow10(t.Precision).Int64()
	case t.IsBytes():
		v.SetString(i, fmt.Append(nil, strings.Repeat("é, ", 4*style), x))
		if x%11 == 0 {
			v.SetString(i, nil)
		}
	case t.Kind == types.KindDate:
		v.Ints()[i] = x % days
	case t.Kind == types.KindTimestamp:
		v.SetWide(i, [...]int128.Int{calendar.JoinSeconds(x%1e9, 0), int128.From(x | 1<<40), calendar.Join(x%days, x%1e9+2e9)}[style])
	case t.IsList():
		start := int(uint64(x) % uint64(v.Len()))
		v.Spans()[i] = vector.NewSpan(start, min(int(uint64(x)%4), v.Len()-start))
	case t.Kind == types.KindUnion:
		v.Ints()[i] = int64(uint64(x) % uint64(len(t.Fields)))
	}
}
