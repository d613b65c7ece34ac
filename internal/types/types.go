// Package types describes Hive's data types and how they convert to each other.
package types

import (
	"fmt"
	"slices"
	"strings"
)

// Kind is a type without its parameters.
type Kind uint8

// The numeric kinds stand in Hive's order of widening.
const (
	KindVoid Kind = iota
	KindBoolean
	KindTinyInt
	KindSmallInt
	KindInt
	KindBigInt
	KindDecimal
	KindFloat
	KindDouble
	KindString
	KindVarchar
	KindChar
	KindBinary
	KindDate
	KindTimestamp
	KindYearMonth
	KindDayTime
	KindArray
	KindMap
	KindStruct
	KindUnion
)

var kindNames = [...]string{
	"void", "boolean", "tinyint", "smallint", "int", "bigint", "decimal", "float", "double",
	"string", "varchar", "char", "binary", "date", "timestamp", "interval_year_month", "interval_day_time",
	"array", "map", "struct", "uniontype",
}

func (k Kind) String() string { return kindNames[k] }

// MarshalText stores a kind by name, so that stored types do not depend on the order above.
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (k *Kind) UnmarshalText(name []byte) error {
	i := slices.Index(kindNames[:], string(name))
	if i < 0 {
		return fmt.Errorf("unknown type %q", name)
	}
	*k = Kind(i)
	return nil
}

// Hive's limits on type parameters.
const (
	MaxPrecision     = 38
	MaxVarcharLength = 65535
	MaxCharLength    = 255
)

// NarrowPrecision is the most decimal digits that always fit in an int64.
const NarrowPrecision = 18

// Type is immutable, and shared by pointer. Compare with Equal.
type Type struct {
	Kind      Kind `json:"kind"`
	Precision int  `json:"precision,omitempty"` // DECIMAL
	Scale     int  `json:"scale,omitempty"`     // DECIMAL
	Length    int  `json:"length,omitempty"`    // CHAR and VARCHAR
	// Fields holds an array's element, a map's key and value, a struct's fields or a union's alternatives.
	Fields []Field `json:"fields,omitempty"`
	// KeepsCase says that a struct's names are printed as they were declared, and not in lower case. It is never stored.
	KeepsCase bool `json:"-"`
}

// Field is a column, or a part of a nested type.
type Field struct {
	Name string `json:"name,omitempty"`
	Type *Type  `json:"type"`
}

// The types without parameters. Void is the type of a bare NULL.
var (
	Void      = &Type{Kind: KindVoid}
	Boolean   = &Type{Kind: KindBoolean}
	TinyInt   = &Type{Kind: KindTinyInt}
	SmallInt  = &Type{Kind: KindSmallInt}
	Int       = &Type{Kind: KindInt}
	BigInt    = &Type{Kind: KindBigInt}
	Float     = &Type{Kind: KindFloat}
	Double    = &Type{Kind: KindDouble}
	String    = &Type{Kind: KindString}
	Binary    = &Type{Kind: KindBinary}
	Date      = &Type{Kind: KindDate}
	Timestamp = &Type{Kind: KindTimestamp}
	YearMonth = &Type{Kind: KindYearMonth}
	DayTime   = &Type{Kind: KindDayTime}
)

// Decimal returns DECIMAL(precision, scale).
func Decimal(precision, scale int) *Type {
	return &Type{Kind: KindDecimal, Precision: precision, Scale: scale}
}

// Varchar returns VARCHAR(length).
func Varchar(length int) *Type { return &Type{Kind: KindVarchar, Length: length} }

// Char returns CHAR(length).
func Char(length int) *Type { return &Type{Kind: KindChar, Length: length} }

// Array returns ARRAY<element>.
func Array(element *Type) *Type { return &Type{Kind: KindArray, Fields: []Field{{Type: element}}} }

// Map returns MAP<key, value>.
func Map(key, value *Type) *Type {
	return &Type{Kind: KindMap, Fields: []Field{{Type: key}, {Type: value}}}
}

// Struct returns STRUCT<fields>.
func Struct(fields ...Field) *Type { return &Type{Kind: KindStruct, Fields: fields} }

// Union returns UNIONTYPE<alternatives>.
func Union(alternatives ...*Type) *Type {
	t := &Type{Kind: KindUnion}
	for _, a := range alternatives {
		t.Fields = append(t.Fields, Field{Type: a})
	}
	return t
}

// Of returns the fields' types.
func Of(fields []Field) []*Type {
	ts := make([]*Type, len(fields))
	for i, f := range fields {
		ts[i] = f.Type
	}
	return ts
}

// Element returns an array's element type, or a map's value type.
func (t *Type) Element() *Type { return t.Fields[len(t.Fields)-1].Type }

// Key returns a map's key type.
func (t *Type) Key() *Type { return t.Fields[0].Type }

// IsInteger reports whether t is one of TINYINT to BIGINT.
func (t *Type) IsInteger() bool { return t.Kind >= KindTinyInt && t.Kind <= KindBigInt }

// IsExact reports whether t is an integer or a DECIMAL.
func (t *Type) IsExact() bool { return t.Kind >= KindTinyInt && t.Kind <= KindDecimal }

// IsFloating reports whether t is FLOAT or DOUBLE.
func (t *Type) IsFloating() bool { return t.Kind == KindFloat || t.Kind == KindDouble }

// IsNumeric reports whether t is any kind of number.
func (t *Type) IsNumeric() bool { return t.Kind >= KindTinyInt && t.Kind <= KindDouble }

// IsText reports whether t is STRING, VARCHAR or CHAR.
func (t *Type) IsText() bool { return t.Kind >= KindString && t.Kind <= KindChar }

// IsBytes reports whether t is text or BINARY.
func (t *Type) IsBytes() bool { return t.Kind >= KindString && t.Kind <= KindBinary }

// IsTemporal reports whether t is DATE or TIMESTAMP.
func (t *Type) IsTemporal() bool { return t.Kind == KindDate || t.Kind == KindTimestamp }

// IsInterval reports whether t is either kind of interval.
func (t *Type) IsInterval() bool { return t.Kind == KindYearMonth || t.Kind == KindDayTime }

// IsList reports whether t is an ARRAY or a MAP.
func (t *Type) IsList() bool { return t.Kind == KindArray || t.Kind == KindMap }

// IsNested reports whether t is made of other types.
func (t *Type) IsNested() bool { return t.Kind >= KindArray }

// MayBeWide reports whether a value of t can need 128 bits.
func (t *Type) MayBeWide() bool {
	return t.Kind == KindTimestamp || t.Kind == KindDayTime || t.Precision > NarrowPrecision
}

// Equal reports whether t and other are the same type. Field names have no case.
func (t *Type) Equal(other *Type) bool {
	return t == other || t.Kind == other.Kind && t.Precision == other.Precision && t.Scale == other.Scale &&
		t.Length == other.Length && slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool {
		return strings.EqualFold(a.Name, b.Name) && a.Type.Equal(b.Type)
	})
}

// String spells t as Hive's DESCRIBE does.
func (t *Type) String() string {
	var b strings.Builder
	t.write(&b)
	return b.String()
}

func (t *Type) write(b *strings.Builder) {
	b.WriteString(t.Kind.String())
	switch {
	case t.Kind == KindDecimal:
		fmt.Fprintf(b, "(%d,%d)", t.Precision, t.Scale)
	case t.Length > 0:
		fmt.Fprintf(b, "(%d)", t.Length)
	case t.IsNested():
		b.WriteByte('<')
		for i, f := range t.Fields {
			if i > 0 {
				b.WriteByte(',')
			}
			if t.Kind == KindStruct {
				b.WriteString(f.Name + ":")
			}
			f.Type.write(b)
		}
		b.WriteByte('>')
	}
}
