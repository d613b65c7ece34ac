package aggregate

import (
	"fmt"
	"math"
	"slices"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// fractions is the percentiles asked for.
type fractions struct {
	result *types.Type // DOUBLE, or an array of them
	ps     []float64
}

// bindFractions checks a call on a number, its fractions, and up to most arguments in all.
func bindFractions(c *function.Call, most int) (f fractions, err error) {
	if err := c.CheckCount(2, most); err != nil {
		return f, err
	}
	if f.result = types.Double; c.Args[1].Type.IsList() {
		f.result = types.Array(types.Double)
	}
	values, err := constant(c, 1, f.result)
	if err != nil {
		return f, err
	}
	rows := vector.NewSpan(0, 1)
	if f.result.IsList() {
		values, rows = values.Child(0), values.Spans()[0]
	}
	for row := rows.Start(); row < rows.End(); row++ {
		p := values.Floats()[row]
		if valid := p >= 0 && p <= 1; !valid || values.IsNull(row) {
			return f, fmt.Errorf("the percentiles of %s must be from 0 to 1, such as 0.95", c.Name)
		}
		f.ps = append(f.ps, p)
	}
	return f, checkNumber(c, 0)
}

// write sets a row of out to the value at each fraction.
func (f fractions) write(out *vector.Vector, row int, at func(p float64) float64) {
	if !f.result.IsList() {
		out.Floats()[row] = at(f.ps[0])
		return
	}
	start := out.Child(0).Len()
	for _, p := range f.ps {
		out.Child(0).AppendFloat(at(p))
	}
	out.EndList(row, start)
}

func bindPercentile(c *function.Call) (*function.Aggregate, error) {
	f, err := bindFractions(c, 2)
	if err != nil {
		return nil, err
	}
	param := c.Args[0].Type
	if !param.IsInteger() {
		param = types.Double
	}
	list := types.Array(param)
	return bound(withFirst(c, param), f.result, columns(list), func() function.Accumulator {
		return &percentile{wordLists: wordLists{list: list}, fractions: f}
	}), nil
}

// fewFractions is how many percentiles are quicker to select one by one than to sort for.
const fewFractions = 8

type percentile struct {
	wordLists
	fractions
	keys []int64
}

func (p *percentile) Result(first int, out *vector.Vector) {
	isFloating, value := p.list.Element().IsFloating(), func(key int64) float64 { return float64(key) }
	if isFloating {
		value = func(key int64) float64 { return math.Float64frombits(uint64(flipNegative(key))) }
	}
	for row := range out.Len() {
		list := &p.lists[first+row]
		if list.len() == 0 {
			out.SetNull(row)
			continue
		}
		p.keys = vector.Extend(p.keys[:0], list.len())
		keys := p.keys
		if list.copyTo(keys); isFloating {
			writeFloatKeys(keys, keys)
		}
		sorted := len(p.ps) > fewFractions || len(keys) <= fewKeys
		if sorted {
			slices.Sort(keys)
		}
		p.write(out, row, func(fraction float64) float64 { return interpolate(keys, sorted, fraction, value) })
	}
}

func interpolate(keys []int64, sorted bool, fraction float64, value func(key int64) float64) float64 {
	position := float64(float64(len(keys)-1) * fraction)
	lower, upper := math.Floor(position), math.Ceil(position)
	low, high := keys[int(lower)], keys[int(upper)]
	if !sorted {
		low = nth(keys, int(lower))
		high, _ = simd.MinMax(keys[int(upper):])
	}
	if low == high {
		return value(low)
	}
	return float64((upper-position)*value(low)) + float64((position-lower)*value(high))
}
