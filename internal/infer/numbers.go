package infer

import (
	"bytes"
	"strconv"

	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
)

// points is the decimal separator of each reading of a number.
var points = [2]string{".", ","}

const (
	// doubleDigits is the most digits of a whole number that a DOUBLE always keeps.
	doubleDigits = 15
	// phoneDigits is the fewest digits after a plus sign that make a telephone number.
	phoneDigits = 7
)

// numbers is what a column's numbers show.
type numbers struct {
	readings [2]extent
	currency rune
	// sure is whether some value is written as no code is. See literal.Punctuation.
	sure bool
	// decorated is whether some value has more than digits, a sign and a point.
	decorated bool
	floating  bool // NaN or infinity
}

// extent is how large and how fine the numbers are, under one decimal separator.
type extent struct {
	failed        bool
	digits, scale int  // before and after the separator
	fractional    bool // not every fraction is zero
	long          bool // a DOUBLE would lose digits
	huge          bool // a whole number is beyond BIGINT
}

func (n *numbers) failed() bool { return n.readings[0].failed && n.readings[1].failed }

func (n *numbers) merge(other *numbers) {
	for i := range n.readings {
		n.readings[i].merge(other.readings[i])
	}
	n.sure, n.decorated, n.floating = n.sure || other.sure, n.decorated || other.decorated, n.floating || other.floating
	n.addCurrency(other.currency)
}

// addCurrency keeps dollars from being added to euros.
func (n *numbers) addCurrency(sign rune) {
	if n.currency == 0 {
		n.currency = sign
	} else if sign != 0 && sign != n.currency {
		n.readings[0].failed, n.readings[1].failed = true, true
	}
}

func (x *extent) merge(y extent) {
	*x = extent{x.failed || y.failed, max(x.digits, y.digits), max(x.scale, y.scale), x.fractional || y.fractional, x.long || y.long, x.huge || y.huge}
}

// known returns bounds within which a plain number, with no leading zero, tells nothing new.
func (n *numbers) known() (digits, scale int, ok bool) {
	digits = types.NarrowPrecision
	for _, x := range n.readings {
		if !x.failed {
			digits = min(digits, x.digits)
		}
	}
	if x := n.readings[0]; n.readings[1].failed && !x.isWhole() {
		scale = min(x.scale, types.NarrowPrecision-digits)
	}
	return digits, scale, n.sure
}

// isWhole takes 12.0 for 12, as data frames write it in a column with gaps, but not 12.00, which is money.
func (x extent) isWhole() bool { return x.scale == 0 || x.scale == 1 && !x.fractional }

// typeOf returns the type that holds the numbers exactly, or DOUBLE if they were written from one, or else STRING.
func (n *numbers) typeOf(reading int) *types.Type {
	switch x := n.readings[reading]; {
	case x.failed || !n.sure:
	case !n.floating && x.isWhole() && !x.huge:
		return types.BigInt
	case !n.floating && x.digits+x.scale <= types.NarrowPrecision:
		return types.Decimal(types.NarrowPrecision, x.scale)
	case !n.floating && x.digits+x.scale <= types.MaxPrecision:
		return types.Decimal(types.MaxPrecision, x.scale)
	case !x.long:
		return types.Double
	}
	return types.String
}

// number returns no class unless the value is a number in some reading, or a code.
func (o *observer) number(n *numbers, value []byte) (c class, doubtful bool) {
	if isNotFinite(value) {
		n.floating = true
		return number, false
	}
	var ok [2]bool
	var marks [2]literal.Punctuation
	for i := range ok {
		// A reading that has failed matters only to say what the value is.
		if i == 0 || !n.readings[i].failed || !ok[0] {
			o.plain[i], marks[i], ok[i] = literal.RespellNumber(o.plain[i][:0], value, points[i][0])
		}
	}
	if !ok[0] && !ok[1] {
		return 0, false
	}
	for i, plain := range o.plain {
		if !ok[i] {
			n.readings[i].failed = true
			continue
		}
		x := extentOf(plain)
		if isCode(value, plain, x) {
			return code, false
		}
		n.readings[i].merge(x)
		n.addCurrency(marks[i].Currency)
		n.sure = n.sure || !marks[i].Doubtful || x.scale > 0 || marks[i].Currency != 0
		n.decorated = n.decorated || i == 0 && len(plain) != len(value) || marks[i].Doubtful
	}
	return number, ok[0] && ok[1] && !bytes.Equal(o.plain[0], o.plain[1])
}

func isNotFinite(value []byte) bool {
	if last := value[len(value)-1]; last <= '9' || len(value) > len("-Infinity") {
		return false
	}
	switch string(bytes.TrimPrefix(value, []byte("-"))) {
	case "NaN", "nan", "Infinity", "inf", "Inf":
		return true
	}
	return false
}

// isCode recognises 00501, +4930123456, 12E3 and more digits than a BIGINT holds.
func isCode(value, plain []byte, x extent) bool {
	if len(value) > 1 && value[0] == '0' && value[1]-'0' <= 9 {
		return true
	}
	if x.scale > 0 || !x.huge && value[0] != '+' && bytes.IndexByte(plain, 'E') < 0 {
		return false
	}
	if bytes.ContainsAny(plain, ".e") || bytes.ContainsAny(plain[1:], "+-") {
		return false
	}
	return value[0] != '+' || x.digits >= phoneDigits
}

// extentOf measures a number in its plain spelling.
func extentOf(plain []byte) (x extent) {
	// Positions count digits only.
	count, point, first, last, exponent := 0, -1, -1, -1, 0
	for i, b := range plain {
		if b == '.' {
			point = count
		} else if b|0x20 == 'e' {
			exponent, _ = strconv.Atoi(string(plain[i+1:]))
			break
		} else if b != '-' {
			if count++; b != '0' {
				if last = count; first < 0 {
					first = count - 1
				}
			}
		}
	}
	whole := point < 0 && exponent == 0
	if point < 0 {
		point = count
	}
	point += exponent
	if x.scale = max(0, count-point); first < 0 {
		return x
	}
	x.digits, x.fractional = max(0, point-first), last > point
	const maxDoubleExponent = 308
	x.long = last-first > types.NarrowPrecision || whole && x.digits > doubleDigits || max(point-first, first-point) > maxDoubleExponent
	if x.digits > types.NarrowPrecision {
		_, err := strconv.ParseInt(string(plain), 10, 64)
		x.huge = err != nil
	}
	return x
}
