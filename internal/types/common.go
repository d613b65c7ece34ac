package types

import "math"

// IntegerRange returns the least and greatest values of an integer type.
func (t *Type) IntegerRange() (least, greatest int64) {
	greatest = math.MaxInt64 >> (64 - 8<<(t.Kind-KindTinyInt))
	return -greatest - 1, greatest
}

// AsDecimal returns the DECIMAL type that Hive uses for t in decimal arithmetic.
func (t *Type) AsDecimal() *Type {
	switch t.Kind {
	case KindDecimal:
		return t
	case KindVoid:
		return Decimal(1, 0)
	case KindTinyInt:
		return Decimal(3, 0)
	case KindSmallInt:
		return Decimal(5, 0)
	case KindInt:
		return Decimal(10, 0)
	case KindBigInt:
		return Decimal(19, 0)
	default:
		return Decimal(MaxPrecision, 18)
	}
}

// Common returns the type that holds values of both a and b, as in the branches of a CASE, or nil if there is none.
func Common(a, b *Type) *Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == KindVoid || a.Equal(b):
		return b
	case a.IsNested() || b.IsNested():
		return commonNested(a, b, Common)
	case a.IsExact() && b.Kind == KindDecimal:
		return commonDecimal(a.AsDecimal(), b)
	case a.IsNumeric() && b.IsNumeric(), a.IsTemporal() && b.IsTemporal():
		return b
	case a.IsText() && b.IsText():
		if a.Kind == KindString {
			return String
		}
		return &Type{Kind: a.Kind, Length: max(a.Length, b.Length)}
	case a.IsNumeric() && b.IsText(), a.IsText() && (b.IsTemporal() || b.IsInterval()):
		return String
	}
	return nil
}

// Comparable returns the type in which a and b are compared, or nil if they cannot be.
// Hive compares text with any number through DOUBLE; exact keeps every digit of a BIGINT or DECIMAL.
func Comparable(a, b *Type, exact bool) *Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a.Kind == KindVoid || a.Equal(b):
		return b
	case a.IsNested() || b.IsNested():
		return commonNested(a, b, func(a, b *Type) *Type { return Comparable(a, b, exact) })
	case exact && (a.Kind == KindBigInt || a.Kind == KindDecimal) && b.IsText():
		// One spare digit keeps text beyond a's range distinct from a's values.
		d := a.AsDecimal()
		return Decimal(MaxPrecision, max(d.Scale, MaxPrecision-1-(d.Precision-d.Scale)))
	case a.IsExact() && b.Kind == KindDecimal:
		// Unlike Common this keeps every fraction digit, since rounding could change the answer.
		scale := max(a.Scale, b.Scale)
		common := commonDecimal(a.AsDecimal(), b)
		return Decimal(common.Precision, scale)
	case a.IsText() && (b.IsTemporal() || b.IsInterval()):
		return b
	case (a.IsNumeric() || a.Kind == KindBoolean) && (b.IsText() || b.Kind == KindTimestamp),
		a.Kind == KindBoolean && b.IsNumeric():
		return Double
	case a.IsText() && b.Kind == KindBinary:
		return String
	}
	return Common(a, b)
}

// commonDecimal gives up fraction digits rather than integer digits at the precision limit.
func commonDecimal(a, b *Type) *Type {
	whole := max(a.Precision-a.Scale, b.Precision-b.Scale)
	scale := min(max(a.Scale, b.Scale), MaxPrecision-whole)
	return Decimal(whole+scale, scale)
}

func commonNested(a, b *Type, common func(a, b *Type) *Type) *Type {
	if a.Kind != b.Kind || len(a.Fields) != len(b.Fields) {
		return nil
	}
	t := &Type{Kind: a.Kind}
	for i, f := range a.Fields {
		part := common(f.Type, b.Fields[i].Type)
		if part == nil {
			return nil
		}
		t.Fields = append(t.Fields, Field{Name: f.Name, Type: part})
	}
	return t
}
