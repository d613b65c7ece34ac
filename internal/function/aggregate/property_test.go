package aggregate

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func appendRandom(random *rand.Rand, v *vector.Vector, bits int) {
	switch word := int64(random.Uint64()) >> (64 - bits); {
	case v.Type.IsFloating():
		v.AppendFloat(float64(word%1000) + 0.5)
	case v.Type.IsBytes():
		v.AppendString([]byte("aaaaaaaaa"[:random.IntN(10)] + strconv.Itoa(int(word))[:random.IntN(2)]))
	case v.Type.IsList():
		start := v.Child(0).Len()
		for range random.IntN(3) {
			appendRandom(random, v.Child(0), bits)
		}
		v.EndList(v.Grow(1), start)
	case v.Type.MayBeWide() && random.IntN(500) == 0:
		v.AppendWide(int128.Product(word, 1<<30))
	default:
		v.AppendInt(word)
	}
}

// reference computes an aggregate plainly from a group's rows that are not NULL.
func reference(name string, v *vector.Vector, rows []int) string {
	var texts []string
	total, floats := new(big.Rat), []float64{}
	for _, row := range rows {
		if text := string(literal.AppendJSON(nil, v, row)); name != "collect_set" || !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
		if v.Type.IsNumeric() {
			x, _ := new(big.Rat).SetString(string(literal.Append(nil, v, row)))
			f, _ := x.Float64()
			total, floats = total.Add(total, x), append(floats, f)
		}
	}
	compare := func(a, b int) int { return vector.Compare(v, a, v, b) }
	switch {
	case name == "count":
		return strconv.Itoa(len(rows))
	case strings.HasPrefix(name, "collect"):
		return "[" + strings.Join(texts, ",") + "]"
	case len(rows) == 0:
		return "NULL"
	case name == "min":
		return string(literal.Append(nil, v, slices.MinFunc(rows, compare)))
	case name == "max":
		return string(literal.Append(nil, v, slices.MaxFunc(rows, compare)))
	case name == "any_value":
		return string(literal.Append(nil, v, rows[0]))
	case name == "sum":
		return total.FloatString(v.Type.Scale + int(vector.Bit(v.Type.IsFloating())))
	}
	mean := total.Quo(total, big.NewRat(int64(len(rows)), 1))
	if name == "avg" {
		return mean.FloatString(v.Type.Scale + 4 + 12*int(vector.Bit(v.Type.IsFloating())))
	}
	slices.Sort(floats)
	result := (floats[len(floats)/2] + floats[(len(floats)-1)/2]) / 2
	if m, _ := mean.Float64(); name == "var_pop" {
		result = 0
		for _, f := range floats {
			result += (f - m) * (f - m) / float64(len(floats))
		}
	}
	return strconv.FormatFloat(result, 'g', -1, 64)
}

func TestAnySplitGivesThePlainAnswer(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 150 {
		typ := []*types.Type{types.Decimal(28, 2), types.Decimal(34, 0), types.Double, types.String, types.Array(types.String)}[i%5]
		v, bits, nullEvery := vector.New(typ, 0), []int{3, 30, 55, 64}[random.IntN(4)], []int{2, 300, math.MaxInt}[random.IntN(3)]
		in := input{groups: randomGroups(random, 2+random.IntN(900), []int{1, 3, 9, 100, 5000}[random.IntN(5)])}
		members := make([][]int, slices.Max(in.groups)+1)
		for row, g := range in.groups {
			if appendRandom(random, v, bits); random.IntN(nullEvery) == 0 {
				v.SetNull(row)
			} else {
				members[g] = append(members[g], row)
			}
		}
		names := []string{"count", "min", "max", "any_value", "collect_list", "collect_set"}
		if typ.IsNumeric() {
			names = append(names, "sum", "avg")
		}
		if typ.IsFloating() {
			names = append(names, "var_pop", "percentile")
		}
		for _, name := range names {
			if in.args = (vectors{v}); name == "percentile" {
				in.args = append(in.args, doubles(0.5))
			}
			a := mustBind(t, name, in.args...)
			final := a.New()
			if random.IntN(2) == 0 {
				final = a.NewDense()
			}
			got, err := in.run(a, final, 20+random.IntN(400), func() route { return route(random.IntN(int(routes))) })
			if err != nil {
				t.Fatalf("%s(%s): %v", name, typ, err)
			}
			for g, rows := range members {
				if want := reference(name, v, rows); got[g] != want && (!a.Result.IsFloating() || !nearlyEqual(got[g], want)) {
					t.Fatalf("case %d: %s(%s) of group %d = %s, want %s", i, name, typ, g, got[g], want)
				}
			}
		}
	}
}

func TestNaNIsTheGreatestFloat(t *testing.T) {
	values := doubles(-1, math.Copysign(math.NaN(), -1), math.Inf(-1), math.Inf(1))
	for name, want := range map[string]string{"min": "-Infinity", "max": "NaN"} {
		a := mustBind(t, name, values)
		if got, err := oneGroup(values).run(a, a.New(), 4, always(added)); err != nil || got[0] != want {
			t.Errorf("%s = %v, %v; want %s", name, got, err, want)
		}
	}
}

func TestNthAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		keys, spread := make([]int64, 1+random.IntN(200)), 1+random.Int64N(100)
		for i := range keys {
			keys[i] = math.MaxInt64 - random.Int64N(spread)
		}
		n, sorted := random.IntN(len(keys)), slices.Sorted(slices.Values(keys))
		if got := nth(keys, n); got != sorted[n] || slices.Max(keys[:n+1]) != got || slices.Min(keys[n:]) != got {
			t.Fatalf("nth(%d) = %d leaving %v, want %d", n, got, keys, sorted[n])
		}
	}
}
