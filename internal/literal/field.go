package literal

import (
	"math"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Parser stores text in a row of out, and reports whether it was a value of out's type.
type Parser = func(text []byte, out *vector.Vector, row int) bool

// FieldParser returns the parser of a text file's fields of the primitive type t. The reader has dealt
// with its own NULL marker, quotes and escapes. Text is copied, so out must not Borrow; a value that
// may be wide is stored with SetWide.
//
// A bad field leaves its row NULL, and gives false. Outside text and BINARY columns, an empty field, NULL
// and null are NULL, and any unambiguous spelling is a value. If lenient, only Hive's spellings are values,
// and the result is always true.
func FieldParser(t *types.Type, lenient bool) Parser {
	switch {
	case t.Kind == types.KindBinary:
		return func(field []byte, out *vector.Vector, row int) bool {
			out.EndString(row, appendBinaryField(out.Bytes(), field))
			return true
		}
	case t.IsText():
		return func(field []byte, out *vector.Vector, row int) bool {
			kept, _ := Fit(field, t)
			out.SetString(row, kept)
			return true
		}
	}
	parse := anySpelling(t)
	if lenient && t.Kind == types.KindTimestamp {
		parse = wides(func(s []byte) (int128.Int, bool) { return parseTimestamp(s, true, false) })
	} else if lenient {
		parse = HiveSpelling(t, true)
	}
	return func(field []byte, out *vector.Vector, row int) bool {
		if !lenient {
			field = Trim(field)
		}
		if parse(field, out, row) {
			return true
		}
		out.SetNull(row)
		return lenient || len(field) == 0 || string(field) == "NULL" || string(field) == "null"
	}
}

// HiveSpelling returns the parser of Hive's own spelling of t, which is not text or BINARY.
// A bad row is left with an arbitrary value. lenient is as for ParseDate.
func HiveSpelling(t *types.Type, lenient bool) Parser {
	switch t.Kind {
	case types.KindBoolean:
		return booleans(ParseBoolean)
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return integers(t, ParseInt)
	case types.KindDecimal:
		return wides(func(s []byte) (int128.Int, bool) { return ParseDecimal(s, t.Precision, t.Scale) })
	case types.KindFloat:
		return floats(ParseFloat)
	case types.KindDouble:
		return floats(ParseDouble)
	case types.KindDate:
		return words(func(s []byte) (int64, bool) { return ParseDate(s, lenient) })
	case types.KindTimestamp:
		return wides(func(s []byte) (int128.Int, bool) { return ParseTimestamp(s, lenient) })
	case types.KindYearMonth:
		return words(ParseYearMonth)
	case types.KindDayTime:
		return wides(ParseDayTime)
	default:
		return func([]byte, *vector.Vector, int) bool { return false }
	}
}

func anySpelling(t *types.Type) Parser {
	switch {
	case t.Kind == types.KindBoolean:
		return booleans(func(s []byte) (value, ok bool) {
			value = isAnyWord(s, "true", "t", "yes", "y", "on", "1")
			return value, value || isAnyWord(s, "false", "f", "no", "n", "off", "0")
		})
	case t.IsInteger():
		return integers(t, func(s []byte) (int64, bool) {
			x, outcome := decimal.Parse(s, 0)
			return x.Int64(), outcome == decimal.Exact && x.IsInt64()
		})
	case t.Kind == types.KindFloat:
		return floats(func(s []byte) (float64, bool) { return parseAnyFloating(s, 32) })
	case t.Kind == types.KindDouble:
		return floats(func(s []byte) (float64, bool) { return parseAnyFloating(s, 64) })
	case t.Kind == types.KindDate:
		return words(func(s []byte) (int64, bool) {
			m, ok := parseMoment(s)
			return m.days(), ok && m.exists()
		})
	case t.Kind == types.KindTimestamp:
		return wides(func(s []byte) (int128.Int, bool) {
			m, ok := parseMoment(s)
			return m.wallClock().Sub(int128.From(int64(m.offset) * calendar.Minute)), ok && m.exists()
		})
	}
	return HiveSpelling(t, false)
}

// parseAnyFloating takes C's and Python's infinity and NaN too, but no finite number beyond the type's range.
func parseAnyFloating(s []byte, bitSize int) (float64, bool) {
	if f, ok := parseFloating(s, bitSize); ok && !math.IsInf(f, 0) {
		return f, true
	}
	in := scanner{s}
	infinity := math.Inf(1)
	if in.sign() {
		infinity = -infinity
	}
	if isAnyWord(in.rest, "inf", "infinity") {
		return infinity, true
	}
	return math.NaN(), isWord(in.rest, "nan")
}

func words(parse func([]byte) (int64, bool)) Parser {
	return func(s []byte, out *vector.Vector, row int) (ok bool) {
		out.Ints()[row], ok = parse(s)
		return ok
	}
}

func floats(parse func([]byte) (float64, bool)) Parser {
	return func(s []byte, out *vector.Vector, row int) (ok bool) {
		out.Floats()[row], ok = parse(s)
		return ok
	}
}

func wides(parse func([]byte) (int128.Int, bool)) Parser {
	return func(s []byte, out *vector.Vector, row int) bool {
		x, ok := parse(s)
		if ok {
			out.SetWide(row, x)
		}
		return ok
	}
}

func booleans(parse func([]byte) (value, ok bool)) Parser {
	return words(func(s []byte) (int64, bool) {
		value, ok := parse(s)
		return vector.Bit(value), ok
	})
}

func integers(t *types.Type, parse func([]byte) (int64, bool)) Parser {
	least, greatest := t.IntegerRange()
	return words(func(s []byte) (int64, bool) {
		x, ok := parse(s)
		return x, ok && x >= least && x <= greatest
	})
}
