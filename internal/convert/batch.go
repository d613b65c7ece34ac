package convert

import (
	"math"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// shortcut casts a whole batch of one-word values, NULLs and all, or returns false if some value needs a closer look.
type shortcut func(in, out *vector.Vector) bool

// orElse leaves to general the batches that the shortcut refuses.
func (quick shortcut) orElse(general function.Kernel) function.Kernel {
	if quick == nil || general == nil {
		return general
	}
	return func(args []*vector.Vector, out *vector.Vector) {
		if args[0].IsWide() || !quick(args[0], out) {
			general(args, out)
		}
	}
}

// shortcut returns nil if the cast has none.
func (c cast) shortcut() shortcut {
	from, to := c.from, c.to
	switch {
	case from.IsExact() && to.IsExact():
		return rescaled(to.Scale-from.Scale, greatestWord(to))
	case from.IsExact() && to.Kind == types.KindFloat:
		return exactToFloat
	case from.IsExact() && from.Scale <= simd.MaxPrintedScale && to.Kind == types.KindString:
		return printedNumbers()
	case from.IsFloating() && to.IsInteger():
		return truncatedFloats
	case from.Kind == types.KindDouble && to.Kind == types.KindDecimal && to.Scale <= decimal.MaxExactScale:
		return scaledDoubles
	case from.Kind == types.KindDate && to.Kind == types.KindTimestamp:
		return multiplied(calendar.Day, math.MaxInt64)
	case from.Kind == types.KindTimestamp && to.Kind == types.KindDate:
		return func(in, out *vector.Vector) bool {
			decimal.DivideWords(out.Ints(), in.Ints(), calendar.Day, decimal.Floor)
			return true
		}
	}
	return nil
}

// greatestWord is the greatest value of an exact type that a shortcut gives.
func greatestWord(t *types.Type) int64 {
	if t.IsInteger() {
		_, greatest := t.IntegerRange()
		return greatest
	}
	return decimal.Pow10(min(t.Precision, types.NarrowPrecision)).Int64() - 1
}

// isWithin reports whether no word is further from zero than limit. It may refuse some that are near it.
func isWithin(words []int64, limit int64) bool { return simd.Magnitude(words) < limit }

func rescaled(up int, limit int64) shortcut {
	switch {
	case max(up, -up) > types.NarrowPrecision:
		return nil
	case up >= 0:
		return multiplied(decimal.Pow10(up).Int64(), limit)
	}
	return func(in, out *vector.Vector) bool {
		mode := decimal.HalfUp
		if out.Type.IsInteger() {
			mode = decimal.Down
		}
		decimal.DropDigits(out.Ints(), in.Ints(), -up, mode)
		return isWithin(out.Ints(), limit)
	}
}

func multiplied(factor, limit int64) shortcut {
	factors := []int64{factor}
	return func(in, out *vector.Vector) bool {
		switch {
		case !isWithin(in.Ints(), limit/factor):
			return false
		case factor == 1:
			function.Relabel([]*vector.Vector{in}, out)
		default:
			simd.Times.Integers(out.Ints(), in.Ints(), factors)
		}
		return true
	}
}

// exactToFloat divides two numbers that a float32 holds exactly, and so rounds only once.
func exactToFloat(in, out *vector.Vector) bool {
	const maxInteger, maxScale = 1 << 24, 10
	if in.Type.Scale > maxScale || !isWithin(in.Ints(), maxInteger) {
		return false
	}
	floats, unit := out.Floats(), float32(math.Pow10(in.Type.Scale))
	for row, x := range in.Ints() {
		floats[row] = float64(float32(x) / unit)
	}
	return true
}

func truncatedFloats(in, out *vector.Vector) bool {
	words, limit := out.Ints(), float64(greatestWord(out.Type))
	for row, x := range in.Floats() {
		if words[row] = int64(x); !(math.Abs(x) < limit) {
			return false
		}
	}
	return true
}

func scaledDoubles(in, out *vector.Vector) bool {
	words, unit := out.Ints(), math.Pow10(out.Type.Scale)
	for row, x := range in.Floats() {
		nearest, ok := decimal.NearestClearOfTies(x * unit)
		if words[row] = int64(nearest); !ok {
			exact, ok := decimal.FromFloat(x, out.Type.Scale)
			if words[row] = exact.Int64(); !ok || !exact.IsInt64() {
				return false
			}
		}
	}
	return isWithin(words, greatestWord(out.Type))
}

func printedNumbers() shortcut {
	var text []byte
	return func(in, out *vector.Vector) bool {
		text = vector.Resize(text, simd.NumberSize*in.Len()+simd.TextSlack)
		simd.PrintDecimals(text, out.Ints(), in.Ints(), in.Type.Scale)
		out.Borrow(text)
		if in.Type.Scale > 0 {
			spans := out.Spans()
			for row, span := range spans {
				spans[row] = vector.NewSpan(span.Start(), len(decimal.TrimFraction(text[span.Start():span.End()])))
			}
		}
		return true
	}
}

// plainReader reads the plainest spellings of a type a batch at a time.
type plainReader struct {
	parse func(simd.Fields, []int64) []int32 // nil if the type has no such loop
	rows  []int32
}

// read returns the rows that it has left unread.
func (r *plainReader) read(in, out *vector.Vector) []int32 {
	r.rows = vector.Resize(r.rows, in.Len())
	data, spans, n, rest := in.Bytes()[:cap(in.Bytes())], in.Spans(), 0, r.rows[:0]
	for r.parse != nil && n < len(spans) && spans[n].End()+simd.TextSlack <= len(data) {
		n++
	}
	if n > 0 {
		rest = r.parse(simd.Fields{Data: data, Spans: in.Ints()[:n], Rest: r.rows[:n]}, out.Ints()[:n])
	}
	for row := n; row < len(spans); row++ {
		rest = append(rest, int32(row))
	}
	return rest
}
