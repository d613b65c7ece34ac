package orc

import (
	"bytes"
	"math"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// statistics describes a node's values in a row group, a stripe or the file.
type statistics struct {
	values  int // that are not NULL
	hasNull bool
	// least and greatest hold one row each, or are nil if there are no values with an order.
	least, greatest *vector.Vector
	sum             float64 // of floating-point numbers, which other readers check for NaN
	total           int     // of true booleans, or of the bytes of strings
}

// describe adds the bounds and sums of v, which is flat and has no NULLs.
func (s *statistics) describe(v *vector.Vector) {
	t := v.Type
	if v.Len() == 0 || t.IsNested() {
		return
	}
	switch {
	case t.IsFloating():
		for _, x := range v.Floats() {
			s.sum += x
		}
	case t.Kind == types.KindBoolean:
		for _, x := range v.Ints() {
			s.total += int(x)
		}
	}
	if !t.IsBytes() && !t.IsFloating() && !v.IsWide() {
		least, greatest := simd.MinMax(v.Ints())
		s.include(vector.OfInts(t, least), vector.OfInts(t, greatest))
		return
	}
	least, greatest := extremes(v)
	s.include(bound(v, least, ""), bound(v, greatest, "\xff"))
}

func extremes(v *vector.Vector) (least, greatest int) {
	compare := func(a, b int) int { return vector.Compare(v, a, v, b) }
	if v.Type.IsBytes() {
		compare = func(a, b int) int { return bytes.Compare(v.String(a), v.String(b)) }
	}
	for row := range v.Len() {
		if compare(row, least) < 0 {
			least = row
		} else if compare(row, greatest) > 0 {
			greatest = row
		}
	}
	return least, greatest
}

// longestBound keeps long strings out of the indexes and the footer.
const longestBound = 1024

// bound copies a row. A long string is cut at a character, and given the ending.
func bound(v *vector.Vector, row int, ending string) *vector.Vector {
	one := vector.New(v.Type, 0)
	if !v.Type.IsBytes() || len(v.String(row)) <= longestBound {
		one.AppendRow(v, row)
		return one
	}
	text, end := v.String(row), longestBound
	for end > longestBound-utf8.UTFMax && !utf8.RuneStart(text[end]) {
		end--
	}
	for ending != "" && end < len(text) && text[end] == 0xff {
		end++
	}
	one.AppendString(append(text[:end:end], ending...))
	return one
}

func (s *statistics) include(least, greatest *vector.Vector) {
	if s.least == nil || vector.Compare(least, 0, s.least, 0) < 0 {
		s.least = least
	}
	if s.greatest == nil || vector.Compare(greatest, 0, s.greatest, 0) > 0 {
		s.greatest = greatest
	}
}

func (s *statistics) merge(other *statistics) {
	s.values, s.hasNull, s.sum, s.total = s.values+other.values, s.hasNull || other.hasNull, s.sum+other.sum, s.total+other.total
	if other.least != nil {
		s.include(other.least, other.greatest)
	}
}

func (s *statistics) message(t *types.Type) builder {
	b := builder{}.number(statisticsValues, s.values)
	if name := statisticsField(t); name != 0 {
		b = b.bytes(name, s.typed(t))
	}
	return b.number(statisticsHasNull, int(vector.Bit(s.hasNull)))
}

// statisticsField returns which field of the statistics is about a type, or 0.
func statisticsField(t *types.Type) fieldName {
	switch {
	case t.IsInteger():
		return statisticsInteger
	case t.IsFloating():
		return statisticsDouble
	case t.IsText():
		return statisticsString
	}
	return [...]fieldName{
		types.KindBoolean: statisticsBoolean, types.KindDecimal: statisticsDecimal, types.KindDate: statisticsDate,
		types.KindBinary: statisticsBinary, types.KindTimestamp: statisticsTimestamp, types.KindUnion: 0,
	}[t.Kind]
}

func (s *statistics) typed(t *types.Type) (b builder) {
	switch {
	case t.Kind == types.KindBoolean:
		return b.numbers(booleanCounts, s.total)
	case t.Kind == types.KindBinary:
		return b.signed(binarySum, int64(s.total))
	case s.least == nil:
		return b
	}
	for i, v := range []*vector.Vector{s.least, s.greatest} {
		switch name := fieldName(boundsLeast + i); {
		case t.IsFloating():
			b = b.double(name, v.Ints()[0])
		case t.IsText():
			b = b.bytes(name, v.String(0))
		case t.Kind == types.KindDecimal:
			b = b.bytes(name, decimal.AppendTrimmed(nil, v.Wide(0), t.Scale))
		case t.Kind == types.KindTimestamp:
			// The greatest rounds up, so that it stays a bound.
			milliseconds, _ := v.Wide(0).Add(int128.From(int64(i) * (calendar.Millisecond - 1))).FloorDiv(calendar.Millisecond)
			b = b.signed(fieldName(boundsLeastUTC+i), milliseconds.Int64())
		default:
			b = b.signed(name, v.Ints()[0])
		}
	}
	if t.IsFloating() {
		return b.double(boundsSum, int64(math.Float64bits(s.sum)))
	} else if t.IsText() {
		return b.signed(boundsSum, int64(s.total))
	}
	return b
}
