package convert

import (
	"unicode/utf8"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func (c cast) textToText() function.Kernel {
	from, to := c.from, c.to
	if to.Length == 0 || from.Length > 0 && from.Length <= to.Length && (from.Kind == types.KindChar || to.Kind == types.KindVarchar) {
		return function.Relabel
	}
	return func(args []*vector.Vector, out *vector.Vector) {
		in, spans := args[0], out.Spans()
		out.Borrow(in.Bytes())
		for row, span := range in.Spans() {
			if !out.IsNull(row) {
				spans[row] = vector.NewSpan(span.Start(), c.fittedLength(in.String(row)))
			}
		}
	}
}

// fittedLength returns how many bytes of s the target type keeps.
func (c cast) fittedLength(s []byte) int {
	kept, lost := literal.Fit(s, c.to)
	if lost && c.how == function.Assignment && !c.lenient {
		fault.Raisef("%s has %d characters, too long for %s; use a longer type, %s", quote(s), utf8.RuneCount(s), c.to, wayOut)
	}
	return len(kept)
}

// quotedLength is how many characters of a value an error shows.
const quotedLength = 100

func quote(s []byte) string {
	if shown, cut := literal.Fit(s, types.Varchar(quotedLength)); cut {
		return "'" + string(shown) + "...'"
	}
	return "'" + string(s) + "'"
}

func (c cast) toText() function.Kernel {
	appendValue := textPrinter(c.from)
	return func(args []*vector.Vector, out *vector.Vector) {
		for row := range out.Len() {
			if !out.IsNull(row) {
				start := len(out.Bytes())
				text := appendValue(out.Bytes(), args[0], row)
				if c.to.Length > 0 {
					text = text[:start+c.fittedLength(text[start:])]
				}
				out.EndString(row, text)
			}
		}
	}
}

// textPrinter differs from the printer of results where Hive's does.
func textPrinter(t *types.Type) literal.Printer {
	switch t.Kind {
	case types.KindBoolean:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			if v.Ints()[row] != 0 {
				return append(dst, "TRUE"...)
			}
			return append(dst, "FALSE"...)
		}
	case types.KindDecimal:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return decimal.AppendTrimmed(dst, v.Wide(row), t.Scale)
		}
	default:
		return literal.Appender(t)
	}
}

func (c cast) fromText() function.Kernel {
	if c.to.Kind == types.KindBoolean {
		return function.Rows(function.Boolean, func(args []*vector.Vector, row int) (bool, bool) {
			return literal.IsTruthy(args[0].String(row)), true
		})
	}
	parse := literal.HiveSpelling(c.to, c.lenient)
	if c.to.Precision == types.MaxPrecision && (c.how == function.Ordering || c.how == function.Equality) {
		parse = parseComparand
	}
	mustParse := c.checked() && (c.to.IsNumeric() || c.how == function.Assignment)
	plain := plainReader{parse: literal.BatchParser(c.to)}
	return func(args []*vector.Vector, out *vector.Vector) {
		for _, unread := range plain.read(args[0], out) {
			row := int(unread)
			if out.Ints()[row] = 0; out.IsNull(row) {
				continue
			}
			text := literal.Trim(args[0].String(row))
			if parse(text, out, row) {
				continue
			}
			if mustParse && len(text) > 0 {
				c.raiseUnreadable(text)
			}
			out.SetNull(row)
		}
	}
}

func (c cast) raiseUnreadable(text []byte) {
	cause := "correct the value"
	if likely := literal.NumberCause(text, c.to); c.to.IsNumeric() && likely != "" {
		cause = likely
	}
	fault.Raisef("cannot convert %s to %s: %s, or get NULL with CAST or SET skep.lenient=true", quote(text), c.to, cause)
}

// parseComparand reads text into the type that types.Comparable gives it, keeping its order against every
// value of the other operand: too large a number saturates.
func parseComparand(text []byte, out *vector.Vector, row int) bool {
	switch string(text) {
	case "NaN", "Infinity":
		text = []byte("1e99")
	case "-Infinity":
		text = []byte("-1e99")
	}
	x, outcome := decimal.Parse(text, out.Type.Scale)
	out.SetWide(row, x)
	return outcome != decimal.Malformed
}
