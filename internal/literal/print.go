// Package literal reads and prints values as text, the way Hive does.
package literal

import (
	"strconv"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Printer appends one row of a flat vector to dst.
type Printer = func(dst []byte, v *vector.Vector, row int) []byte

// Append prints a row of a flat vector as the Hive CLI does: NULL, decimals padded to their scale,
// CHAR to its length, and nested values as Hive's JSON.
func Append(dst []byte, v *vector.Vector, row int) []byte {
	if v.IsNull(row) {
		return append(dst, "NULL"...)
	}
	return valuePrinter(v.Type)(dst, v, row)
}

// Appender returns Append for vectors of type t.
func Appender(t *types.Type) Printer {
	value := valuePrinter(t)
	return func(dst []byte, v *vector.Vector, row int) []byte {
		if v.IsNull(row) {
			return append(dst, "NULL"...)
		}
		return value(dst, v, row)
	}
}

func valuePrinter(t *types.Type) Printer {
	switch t.Kind {
	case types.KindVoid:
		return func(dst []byte, _ *vector.Vector, _ int) []byte { return append(dst, "NULL"...) }
	case types.KindBoolean:
		return func(dst []byte, v *vector.Vector, row int) []byte { return strconv.AppendBool(dst, v.Ints()[row] != 0) }
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		return func(dst []byte, v *vector.Vector, row int) []byte { return strconv.AppendInt(dst, v.Ints()[row], 10) }
	case types.KindDecimal:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return decimal.Append(dst, v.Wide(row), v.Type.Scale)
		}
	case types.KindFloat:
		return func(dst []byte, v *vector.Vector, row int) []byte { return AppendFloat(dst, v.Floats()[row]) }
	case types.KindDouble:
		return func(dst []byte, v *vector.Vector, row int) []byte { return AppendDouble(dst, v.Floats()[row]) }
	case types.KindString, types.KindVarchar, types.KindBinary:
		return func(dst []byte, v *vector.Vector, row int) []byte { return append(dst, v.String(row)...) }
	case types.KindChar:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return AppendChar(dst, v.String(row), v.Type.Length)
		}
	case types.KindDate:
		return func(dst []byte, v *vector.Vector, row int) []byte { return AppendDate(dst, v.Ints()[row]) }
	case types.KindTimestamp:
		return func(dst []byte, v *vector.Vector, row int) []byte { return AppendTimestamp(dst, v.Wide(row)) }
	case types.KindYearMonth:
		return func(dst []byte, v *vector.Vector, row int) []byte { return AppendYearMonth(dst, v.Ints()[row]) }
	case types.KindDayTime:
		return func(dst []byte, v *vector.Vector, row int) []byte { return AppendDayTime(dst, v.Wide(row)) }
	default:
		return AppendJSON
	}
}
