package decimal

import (
	"strconv"

	"github.com/skepdb/skep/internal/int128"
)

// Append prints x with exactly scale decimal places.
func Append(dst []byte, x int128.Int, scale int) []byte {
	if x.Hi < 0 {
		dst, x = append(dst, '-'), x.Neg()
	}
	var buffer [2 * wordDigits]byte
	digits := buffer[:0]
	if x.Hi == 0 {
		digits = strconv.AppendUint(digits, x.Lo, 10)
	} else {
		high, low := magnitude(x).divWord(powers[wordDigits].Lo)
		digits = strconv.AppendUint(digits, high[0], 10)
		digits = append(digits, zeros[:wordDigits]...)
		for i := len(digits) - 1; low > 0; i, low = i-1, low/10 {
			digits[i] = '0' + byte(low%10)
		}
	}
	switch whole := len(digits) - scale; {
	case scale == 0:
		return append(dst, digits...)
	case whole > 0:
		return append(append(append(dst, digits[:whole]...), '.'), digits[whole:]...)
	default:
		return append(append(append(dst, "0."...), zeros[:-whole]...), digits...)
	}
}

const zeros = "00000000000000000000000000000000000000"

// AppendTrimmed prints x without trailing zeros in its fraction.
func AppendTrimmed(dst []byte, x int128.Int, scale int) []byte {
	if dst = Append(dst, x, scale); scale > 0 {
		return TrimFraction(dst)
	}
	return dst
}

// TrimFraction takes text that ends in a fraction, and drops its trailing zeros, and its point if nothing is left.
func TrimFraction(text []byte) []byte {
	for text[len(text)-1] == '0' {
		text = text[:len(text)-1]
	}
	if text[len(text)-1] == '.' {
		text = text[:len(text)-1]
	}
	return text
}

// Outcome says how well text was read as a number.
type Outcome uint8

// The outcomes of Parse.
const (
	Exact     Outcome = iota
	Rounded           // digits other than 0 were dropped
	TooLarge          // the result is the nearest number of 38 digits
	Malformed         // the text is not a number
)

// Parse reads an optional sign, digits with an optional point, and an optional exponent, at the given scale.
func Parse(s []byte, scale int) (int128.Int, Outcome) {
	s, negative := cutSign(s)
	end, digits, whole := 0, 0, -1
	for ; end < len(s); end++ {
		if s[end]-'0' <= 9 {
			digits++
		} else if s[end] == '.' && whole < 0 {
			whole = digits
		} else {
			break
		}
	}
	if whole < 0 {
		whole = digits
	}
	exponent, ok := parseExponent(s[end:])
	if digits == 0 || !ok {
		return int128.Int{}, Malformed
	}
	x, outcome := leadingDigits(s[:end], whole+exponent+scale)
	if outcome == TooLarge {
		x = powers[maxDigits].Sub(powers[0])
	}
	if negative {
		x = x.Neg()
	}
	return x, outcome
}

// leadingDigits returns the first n digits of s as a number, padded with zeros or rounded.
func leadingDigits(s []byte, n int) (x int128.Int, outcome Outcome) {
	for _, c := range s {
		if c == '.' {
			continue
		}
		switch n--; {
		case n >= 0 && x.Hi != 0 && !Fits(x, maxDigits-1):
			return x, TooLarge
		case n >= 0:
			x = x.Mul(int128.From(10)).Add(int128.From(int64(c - '0')))
		case n == -1 && c >= '5':
			x, outcome = x.Add(powers[0]), Rounded
		case c != '0':
			outcome = Rounded
		}
	}
	x, ok := Rescale(x, 0, max(n, 0))
	if !ok {
		return x, TooLarge
	}
	return x, outcome
}

// maxExponent is beyond the length of any text, so a greater exponent gives the same result.
const maxExponent = 1 << 40

func parseExponent(s []byte) (exponent int, ok bool) {
	if len(s) == 0 || s[0]|0x20 != 'e' {
		return 0, len(s) == 0
	}
	s, negative := cutSign(s[1:])
	for _, c := range s {
		if c-'0' > 9 {
			return 0, false
		}
		exponent = min(10*exponent+int(c-'0'), maxExponent)
	}
	if negative {
		exponent = -exponent
	}
	return exponent, len(s) > 0
}

func cutSign(s []byte) (rest []byte, negative bool) {
	if len(s) > 0 && (s[0] == '-' || s[0] == '+') {
		return s[1:], s[0] == '-'
	}
	return s, false
}
