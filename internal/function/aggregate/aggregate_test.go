package aggregate

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

type vectors = []*vector.Vector

// The expected values are Hive's.
func TestResultsMatchHive(t *testing.T) {
	x, y, whole := vector.New(types.Double, 0), vector.New(types.Double, 0), vector.New(types.Int, 0)
	for i := range 200 {
		x.AppendFloat(float64(i * 37 % 101))
		y.AppendFloat(float64(i * i % 17))
		whole.AppendInt(int64(i * 37 % 101))
	}
	words, context := listOf(vector.OfStrings(types.String, "a", "b", "a", "b", "a", "c")), vector.OfStrings(types.String, "a")
	context.AppendNull()
	for _, c := range []struct {
		name string
		args vectors
		want string
	}{
		{"histogram_numeric", vectors{x, integer(4)},
			`[{"x":13.254545454545463,"y":55.0},{"x":40.576923076923066,"y":52.0},{"x":64.72727272727272,"y":44.0},{"x":88.20408163265307,"y":49.0}]`},
		{"percentile_approx", vectors{x, listOf(doubles(0.1, 0.5, 0.99)), integer(10)}, "[5.299999999999999,45.224999999999994,93.95454545454545]"},
		{"percentile_approx", vectors{x, vector.OfInts(types.Decimal(1, 1), 5)}, "49.5"},
		{"percentile", vectors{whole, listOf(doubles(0, 0.25, 0.333, 1))}, "[0.0,24.75,33.26700000000001,100.0]"},
		{"var_pop", vectors{x}, "854.872975"},
		{"var_samp", vectors{x}, "859.1688190954774"},
		{"stddev", vectors{x}, "29.238210872076287"},
		{"stddev_samp", vectors{x}, "29.31158165462037"},
		{"covar_pop", vectors{x, y}, "11.984550000000006"},
		{"covar_samp", vectors{x, y}, "12.04477386934674"},
		{"corr", vectors{y, x}, "0.07247104044439094"},
		{"regr_slope", vectors{y, x}, "0.014019100323062623"},
		{"regr_intercept", vectors{y, x}, "7.308414124332326"},
		{"regr_r2", vectors{y, x}, "0.005252051703092546"},
		{"regr_sxx", vectors{y, x}, "170974.595"},
		{"regr_syy", vectors{y, x}, "6397.979999999999"},
		{"regr_sxy", vectors{y, x}, "2396.910000000001"},
		{"regr_avgx", vectors{y, x}, "50.045"},
		{"regr_avgy", vectors{y, x}, "8.01"},
		{"ngrams", vectors{words, integer(2), integer(2)}, `[{"ngram":["a","b"],"estfrequency":2.0},{"ngram":["b","a"],"estfrequency":2.0}]`},
		{"context_ngrams", vectors{listOf(words), listOf(context), integer(5)}, `[{"ngram":["b"],"estfrequency":2.0},{"ngram":["c"],"estfrequency":1.0}]`},
	} {
		a := mustBind(t, c.name, c.args...)
		for r := range routes {
			got, err := oneGroup(c.args...).run(a, a.New(), vector.BatchRows, always(r))
			if err != nil || got[0] != c.want && (r != bypassed || !nearlyEqual(got[0], c.want)) {
				t.Errorf("%s by route %d = %v, %v; want %s", c.name, r, got, err, c.want)
			}
		}
		empty := a.New()
		empty.Grow(1)
		if got := printResults(a, empty, 1); got[0] != "NULL" {
			t.Errorf("%s of no rows = %s", c.name, got)
		}
	}
}

func nearlyEqual(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return a == b || errX == nil && errY == nil && math.Abs(x-y) <= 1e-9*max(1, math.Abs(y))
}

func TestOnlyAFinalSumOverflows(t *testing.T) {
	huge := decimal.Pow10(38).Sub(int128.From(1))
	decimals := func(signs ...int64) *vector.Vector {
		v := vector.New(types.Decimal(38, 0), 0)
		for _, sign := range signs {
			v.AppendWide(huge.Mul(int128.From(sign)))
		}
		return v
	}
	for _, c := range []struct {
		values  *vector.Vector
		want    string
		lenient bool // whether want needs it
	}{
		{vector.OfInts(types.BigInt, math.MaxInt64, math.MaxInt64, 7, -math.MaxInt64, -math.MaxInt64), "7", false},
		{vector.OfInts(types.BigInt, math.MaxInt64, 1), "-9223372036854775808", true},
		{decimals(1, 1, 1, 1, 1, -1, -1, -1, -1), strings.Repeat("9", 38), false},
		{decimals(-1, -1, -1, -1, 1, 1, 1, 1), "0", false},
		{decimals(1, 1, 1, 1), "NULL", true},
	} {
		for _, lenient := range []bool{false, true} {
			a, _ := bind("sum", lenient, c.values)
			for i := range 5 * int(routes) {
				got, err := oneGroup(c.values).run(a, a.New(), 1+i%5, always(route(i/5)))
				if c.lenient && !lenient {
					if err == nil || !strings.Contains(err.Error(), "skep.lenient") {
						t.Errorf("a sum that overflows gave %v, %v", got, err)
					}
				} else if err != nil || got[0] != c.want {
					t.Errorf("sum = %v, %v; want %s", got, err, c.want)
				}
			}
		}
	}
}

func TestResultTypes(t *testing.T) {
	for _, c := range []struct {
		name string
		arg  *types.Type
		want string
	}{
		{"sum", types.TinyInt, "bigint"}, {"sum", types.Float, "double"}, {"sum", types.String, "double"},
		{"sum", types.Decimal(7, 2), "decimal(17,2)"}, {"sum", types.Decimal(30, 2), "decimal(38,2)"},
		{"avg", types.Decimal(7, 2), "decimal(11,6)"}, {"avg", types.Decimal(36, 2), "decimal(38,4)"},
		{"avg", types.Timestamp, "double"}, {"max", types.Char(3), "char(3)"}, {"collect_set", types.Date, "array<date>"},
	} {
		if got := mustBind(t, c.name, vector.New(c.arg, 0)).Result.String(); got != c.want {
			t.Errorf("%s(%s) is %s, want %s", c.name, c.arg, got, c.want)
		}
	}
}

func TestBadCallsAreRefused(t *testing.T) {
	x, words := doubles(1, 2), listOf(vector.OfStrings(types.String, "a"))
	for _, c := range []struct {
		name string
		args vectors
		want string
	}{
		{"sum", vectors{vector.New(types.Date, 0)}, "must be a number"},
		{"min", nil, "takes 1 argument"},
		{"percentile", vectors{x, doubles(95)}, "from 0 to 1"},
		{"percentile", vectors{x, x}, "must be a constant"},
		{"percentile", vectors{x, vector.OfNulls(types.Void, 1)}, "must not be NULL"},
		{"histogram_numeric", vectors{x, integer(1)}, "must be from 2"},
		{"ngrams", vectors{x, integer(1), integer(1)}, "an array of words"},
		{"context_ngrams", vectors{words, words, integer(1)}, "needs a NULL"},
	} {
		if _, err := bind(c.name, false, c.args...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gave %v, want %q", c.name, err, c.want)
		}
	}
}

func TestGroupsWithoutRows(t *testing.T) {
	values := vector.OfInts(types.Int, 4, 6)
	for name, want := range map[string][]string{
		"count": {"0", "2", "0"}, "sum": {"NULL", "10", "NULL"}, "avg": {"NULL", "5.0", "NULL"}, "min": {"NULL", "4", "NULL"},
		"any_value": {"NULL", "4", "NULL"}, "collect_list": {"[]", "[4,6]", "[]"},
	} {
		a := mustBind(t, name, values)
		accumulator := a.New()
		accumulator.Grow(2)
		accumulator.Add([]int32{1, 1}, vectors{values})
		accumulator.Grow(3)
		if got := printResults(a, accumulator, 3); !slices.Equal(got, want) {
			t.Errorf("%s = %v, want %v", name, got, want)
		}
	}
}

func TestBeatenStringsAreReclaimed(t *testing.T) {
	accumulator := mustBind(t, "max", vector.New(types.String, 0)).New()
	accumulator.Grow(1)
	for i := range 5000 {
		accumulator.Add([]int32{0}, vectors{vector.OfStrings(types.String, strings.Repeat("x", 1000)+strconv.Itoa(10000+i))})
	}
	if size := accumulator.Size(); size > 2*wasteAllowance {
		t.Errorf("max of one group holds %d bytes", size)
	}
}

func TestApproximatePercentileOfManyValues(t *testing.T) {
	const n = 100003
	x := vector.New(types.Double, n)
	for i := range n {
		x.Floats()[i] = float64(i * 7919 % n)
	}
	a := mustBind(t, "percentile_approx", x, doubles(0.9), integer(1000))
	for r := range routes {
		got, err := oneGroup(x, doubles(0.9), integer(1000)).run(a, a.New(), 10000, always(r))
		if estimate, _ := strconv.ParseFloat(got[0], 64); err != nil || math.Abs(estimate/n-0.9) > 0.002 {
			t.Errorf("by route %d, the 90th percentile of 0 to %d is %v, %v", r, n, got, err)
		}
	}
}
