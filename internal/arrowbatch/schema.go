// Package arrowbatch converts between skep's tables and Arrow's record batches. Its functions raise their errors.
//
// Each type becomes its Arrow namesake, with 64-bit offsets, except that a MAP is a list of key and value
// structs, since its keys may be NULL, and a UNIONTYPE is a struct of its tag and its alternatives.
package arrowbatch

import (
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/skepdb/skep/internal/types"
)

// Times says how TIMESTAMP and INTERVAL DAY TO SECOND are represented.
type Times uint8

const (
	// Nanoseconds is Arrow's timestamp and duration, which reach 292 years either way. A value beyond that is an error.
	Nanoseconds Times = iota
	// DecimalSeconds is decimal128(38, 9), which holds every value.
	DecimalSeconds
)

// Schema returns the Arrow schema for some columns.
func Schema(columns []types.Field, times Times) *arrow.Schema {
	return arrow.NewSchema(fields(columns, times), nil)
}

func fields(columns []types.Field, times Times) []arrow.Field {
	result := make([]arrow.Field, len(columns))
	for i, c := range columns {
		if result[i] = (arrow.Field{Name: c.Name, Type: dataType(c.Type, times), Nullable: true}); c.Name == "" {
			result[i].Name = "_c" + strconv.Itoa(i)
		}
	}
	return result
}

func dataType(t *types.Type, times Times) arrow.DataType {
	switch t.Kind {
	case types.KindVoid:
		return arrow.Null
	case types.KindBoolean:
		return arrow.FixedWidthTypes.Boolean
	case types.KindTinyInt:
		return arrow.PrimitiveTypes.Int8
	case types.KindSmallInt:
		return arrow.PrimitiveTypes.Int16
	case types.KindInt:
		return arrow.PrimitiveTypes.Int32
	case types.KindBigInt:
		return arrow.PrimitiveTypes.Int64
	case types.KindFloat:
		return arrow.PrimitiveTypes.Float32
	case types.KindDouble:
		return arrow.PrimitiveTypes.Float64
	case types.KindDecimal:
		if t.MayBeWide() {
			return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
		}
		return &arrow.Decimal64Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.KindString, types.KindVarchar, types.KindChar:
		return arrow.BinaryTypes.LargeString
	case types.KindBinary:
		return arrow.BinaryTypes.LargeBinary
	case types.KindDate:
		return arrow.PrimitiveTypes.Date32
	case types.KindYearMonth:
		return arrow.FixedWidthTypes.MonthInterval
	case types.KindArray:
		return arrow.LargeListOf(dataType(t.Element(), times))
	case types.KindMap:
		return arrow.LargeListOf(dataType(types.Struct(types.Field{Name: "key", Type: t.Key()}, types.Field{Name: "value", Type: t.Element()}), times))
	case types.KindStruct:
		return arrow.StructOf(fields(t.Fields, times)...)
	case types.KindUnion:
		return arrow.StructOf(append(fields(t.Fields, times), arrow.Field{Name: "tag", Type: arrow.PrimitiveTypes.Int64})...)
	}
	switch {
	case times == DecimalSeconds:
		return &arrow.Decimal128Type{Precision: types.MaxPrecision, Scale: 9}
	case t.Kind == types.KindTimestamp:
		return &arrow.TimestampType{Unit: arrow.Nanosecond}
	}
	return arrow.FixedWidthTypes.Duration_ns
}
