package aggregate

import (
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// totals is the running total of each group, which sum and avg share. It is never given a NULL.
type totals interface {
	// stateTypes returns the columns of a partial total. The first holds values as the argument does.
	stateTypes() []*types.Type
	grow(n int)
	// add takes either an argument or the columns of partial totals.
	add(groups []int32, values []*vector.Vector)
	state(first int, out []*vector.Vector)
	sums(first int, out *vector.Vector)
	// means leaves alone the rows whose count is 0.
	means(first int, counts []int64, out *vector.Vector)
	size() int
}

func newTotals(param *types.Type, lenient bool) totals {
	if param.IsExact() {
		return &exactTotals{param: param, lenient: lenient}
	}
	return new(floatTotals)
}

// rowTotals resets out to the partial total of each row of v.
func rowTotals(stateTypes []*types.Type, v *vector.Vector, out []*vector.Vector) {
	out[0].Alias(v)
	out[0].Type = stateTypes[0]
	for i := 1; i < len(stateTypes); i++ {
		out[i].Reset(stateTypes[i], v.Len())
		clear(out[i].Ints())
	}
}

// orderedRows is how many floats are added strictly in order, so that a small input is rounded as in Hive.
// A larger one is split among tasks, there as here, and its last digits are not fixed anyway.
const orderedRows = 1 << 15

type floatTotals struct {
	totals []float64
	rows   int
}

var floatState = columns(types.Double)

func (t *floatTotals) stateTypes() []*types.Type             { return floatState }
func (t *floatTotals) grow(n int)                            { t.totals = grown(t.totals, n) }
func (t *floatTotals) state(first int, out []*vector.Vector) { t.sums(first, out[0]) }
func (t *floatTotals) sums(first int, out *vector.Vector)    { copy(out.Floats(), t.totals[first:]) }
func (t *floatTotals) size() int                             { return 8 * cap(t.totals) }

func (t *floatTotals) add(groups []int32, values []*vector.Vector) {
	if t.rows += len(groups); t.rows <= orderedRows {
		scatterAdd(t.totals, groups, values[0].Floats())
	} else {
		addQuickly(t.totals, groups, values[0].Floats())
	}
}

func (t *floatTotals) means(first int, counts []int64, out *vector.Vector) {
	for row, n := range counts {
		out.Floats()[row] = t.totals[first+row] / float64(n)
	}
}

// exactTotals sums integers and decimals without loss, so only a final result can overflow.
type exactTotals struct {
	bigSums
	param   *types.Type
	lenient bool
}

// A partial total is 128 bits. If the argument has too many digits for ten billion rows to fit in those,
// a second column holds the multiples of 2^128.
var (
	exactState  = columns(types.Decimal(types.MaxPrecision, 0))
	excessState = columns(exactState[0], types.BigInt)
)

func (t *exactTotals) stateTypes() []*types.Type {
	if t.param.Precision+sumDigits > types.MaxPrecision {
		return excessState
	}
	return exactState
}

func (t *exactTotals) add(groups []int32, values []*vector.Vector) {
	t.bigSums.add(groups, values[0])
	if len(values) == 1 || len(groups) == 0 {
		return
	}
	excess := values[1].Ints()
	if low, high := simd.MinMax(excess); low != 0 || high != 0 {
		t.carry().carry().addWords(groups, excess)
	}
}

func (t *exactTotals) state(first int, out []*vector.Vector) {
	if len(out) > 1 {
		clear(out[1].Ints())
	}
	if t.carries == nil {
		copy(out[0].Ints(), t.words[first:])
		return
	}
	for row := range out[0].Len() {
		x, excess := t.at(first + row)
		out[0].SetWide(row, x)
		if len(out) > 1 {
			out[1].Ints()[row] = excess
		} else if excess != 0 {
			raiseOverflow(exactState[0])
		}
	}
}

func (t *exactTotals) sums(first int, out *vector.Vector) {
	isInteger := out.Type.IsInteger()
	if t.carries == nil && (isInteger || out.Type.MayBeWide()) {
		copy(out.Ints(), t.words[first:])
		return
	}
	for row := range out.Len() {
		x, excess := t.at(first + row)
		switch {
		case !isInteger:
			t.setDecimal(out, row, x, excess == 0)
		case t.lenient || x.IsInt64():
			out.Ints()[row] = x.Int64()
		default:
			raiseOverflow(out.Type)
		}
	}
}

func (t *exactTotals) means(first int, counts []int64, out *vector.Vector) {
	for row, n := range counts {
		switch x, excess := t.at(first + row); {
		case n == 0:
		case out.Type.Kind == types.KindDecimal:
			mean, ok := decimal.Div(x, t.param.Scale, int128.From(n), 0, out.Type.Scale)
			t.setDecimal(out, row, mean, ok && excess == 0)
		case x.IsInt64():
			out.Floats()[row] = float64(x.Int64()) / float64(n)
		default:
			out.Floats()[row] = decimal.ToFloat(x, 0) / float64(n)
		}
	}
}

func (t *exactTotals) setDecimal(out *vector.Vector, row int, x int128.Int, ok bool) {
	switch {
	case ok && decimal.Fits(x, out.Type.Precision):
		out.SetWide(row, x)
	case t.lenient:
		out.SetNull(row)
	default:
		raiseOverflow(out.Type)
	}
}

func raiseOverflow(t *types.Type) {
	wider := "DOUBLE"
	if t.IsInteger() {
		wider = "DECIMAL(38,0)"
	}
	fault.Raisef("a sum overflows %s; cast the values to %s, or get Hive's result with SET skep.lenient=true", t, wider)
}
