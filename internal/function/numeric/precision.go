package numeric

import (
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
)

// keptScale is how many decimal places a result keeps, however many digits it needs before the point.
const keptScale = 6

// decimalOperand returns the type of an integer or DECIMAL in decimal arithmetic. A constant integer has just its own digits.
func decimalOperand(arg function.Arg) *types.Type {
	if arg.Type.IsInteger() && arg.Value != nil && !arg.Value.IsNull(0) {
		return types.Decimal(decimal.Digits(arg.Value.Wide(0)), 0)
	}
	return arg.Type.AsDecimal()
}

func wholeDigits(t *types.Type) int { return t.Precision - t.Scale }

// limited gives up decimal places to stay within 38 digits.
func limited(whole, scale int) *types.Type {
	scale = min(scale, max(types.MaxPrecision-whole, keptScale))
	return capped(whole, scale)
}

// capped gives up whole digits to stay within 38.
func capped(whole, scale int) *types.Type {
	return types.Decimal(max(min(whole+scale, types.MaxPrecision), 1), scale)
}

func sumType(a, b *types.Type) *types.Type {
	return limited(max(wholeDigits(a), wholeDigits(b))+1, max(a.Scale, b.Scale))
}

func productType(a, b *types.Type) *types.Type {
	return limited(wholeDigits(a)+wholeDigits(b)+1, a.Scale+b.Scale)
}

func quotientType(a, b *types.Type) *types.Type {
	return limited(wholeDigits(a)+b.Scale, max(keptScale, a.Scale+b.Precision+1))
}

func remainderType(a, b *types.Type) *types.Type {
	return limited(min(wholeDigits(a), wholeDigits(b)), max(a.Scale, b.Scale))
}

func modulusType(a, b *types.Type) *types.Type {
	return capped(max(wholeDigits(a), wholeDigits(b)), max(a.Scale, b.Scale))
}
