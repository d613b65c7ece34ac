package literal

import (
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// AppendJSON prints a row as Hive prints the parts of a nested value. That is not quite JSON:
// keys that are numbers, union tags and BINARY values have no quotes.
func AppendJSON(dst []byte, v *vector.Vector, row int) []byte {
	switch t := v.Type; {
	case v.IsNull(row) || t.Kind == types.KindVoid:
		return append(dst, "null"...)
	case t.Kind == types.KindDecimal:
		return decimal.AppendTrimmed(dst, v.Wide(row), t.Scale)
	case t.Kind == types.KindChar:
		return append(appendPadding(appendEscaped(append(dst, '"'), v.String(row)), v.String(row), t.Length), '"')
	case t.IsText():
		return append(appendEscaped(append(dst, '"'), v.String(row)), '"')
	case t.IsTemporal() || t.IsInterval():
		return append(Append(append(dst, '"'), v, row), '"')
	case t.Kind == types.KindArray:
		return append(appendEntries(append(dst, '['), v, v.Spans()[row]), ']')
	case t.Kind == types.KindMap:
		return append(appendEntries(append(dst, '{'), v, v.Spans()[row]), '}')
	case t.Kind == types.KindStruct:
		return append(appendFields(append(dst, '{'), v, row), '}')
	case t.Kind == types.KindUnion:
		tag := v.Ints()[row]
		dst = append(strconv.AppendInt(append(dst, '{'), tag, 10), ':')
		return append(AppendJSON(dst, v.Child(int(tag)), row), '}')
	}
	return Append(dst, v, row)
}

func appendEntries(dst []byte, list *vector.Vector, entries vector.Span) []byte {
	for row := entries.Start(); row < entries.End(); row++ {
		if row > entries.Start() {
			dst = append(dst, ',')
		}
		if dst = AppendJSON(dst, list.Child(0), row); list.Type.Kind == types.KindMap {
			dst = AppendJSON(append(dst, ':'), list.Child(1), row)
		}
	}
	return dst
}

func appendFields(dst []byte, v *vector.Vector, row int) []byte {
	for i, f := range v.Type.Fields {
		if i > 0 {
			dst = append(dst, ',')
		}
		if !v.Type.KeepsCase {
			f.Name = strings.ToLower(f.Name)
		}
		dst = append(append(append(dst, '"'), f.Name...), `":`...)
		dst = AppendJSON(dst, v.Child(i), row)
	}
	return dst
}

func appendEscaped(dst, s []byte) []byte {
	const special, escapes, hex = "\"\\\b\f\n\r\t", `"\bfnrt`, "0123456789abcdef"
	for _, c := range s {
		if c >= ' ' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if i := strings.IndexByte(special, c); i >= 0 {
			dst = append(dst, '\\', escapes[i])
		} else {
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		}
	}
	return dst
}
