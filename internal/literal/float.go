package literal

import (
	"bytes"
	"math"
	"math/big"
	"strconv"

	"github.com/skepdb/skep/internal/decimal"
)

// AppendDouble prints f as Java 8's Double.toString does.
func AppendDouble(dst []byte, f float64) []byte { return appendFloating(dst, f, 64) }

// AppendFloat prints a FLOAT as Java 8's Float.toString does.
func AppendFloat(dst []byte, f float64) []byte { return appendFloating(dst, f, 32) }

func appendFloating(dst []byte, f float64, bitSize int) []byte {
	if math.IsNaN(f) {
		return append(dst, "NaN"...)
	}
	if math.Signbit(f) {
		dst, f = append(dst, '-'), -f
	}
	switch {
	case math.IsInf(f, 0):
		return append(dst, "Infinity"...)
	case f < 1e7 && f == math.Trunc(f):
		return append(strconv.AppendInt(dst, int64(f), 10), ".0"...)
	case f < 1e7 && f >= 1e-3:
		// No two numbers of up to 15 digits are the same DOUBLE, so one that reads back as f is the shortest.
		const unit = 1e8
		if scaled := int64(f*unit + 0.5); bitSize == 64 && float64(scaled)/unit == f {
			dst = strconv.AppendInt(dst, scaled/unit, 10)
			point := len(dst)
			dst = strconv.AppendInt(dst, unit+scaled%unit, 10)
			dst[point] = '.'
			return decimal.TrimFraction(dst)
		}
		return strconv.AppendFloat(dst, f, 'f', -1, bitSize)
	}
	var buffer [32]byte
	digits, exponent := javaDigits(buffer[:0], f, bitSize)
	dst = append(dst, digits[0], '.')
	if digits = bytes.TrimRight(digits[1:], "0"); len(digits) == 0 {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(append(append(dst, digits...), 'E'), int64(exponent), 10)
}

// javaDigits returns the digits of a positive f and the power of ten of the first.
func javaDigits(buffer []byte, f float64, bitSize int) (digits []byte, exponent int) {
	if f < 1<<63 && f == math.Trunc(f) {
		digits = strconv.AppendUint(buffer, significantPart(f, bitSize), 10)
		return digits, len(digits) - 1
	}
	text := strconv.AppendFloat(buffer, f, 'e', -1, bitSize)
	if fraction, _ := math.Frexp(f); fraction == 0.5 {
		text = powerOfTwoText(text, f, bitSize)
	}
	if text[1] == 'e' { // there is always room for a second digit, which matters to the very least values
		text = strconv.AppendFloat(buffer, f, 'e', 1, bitSize)
	}
	e := bytes.IndexByte(text, 'e')
	power, _ := ParseInt(text[e+1:])
	text[1] = text[0]
	return text[1:e], int(power)
}

// powerOfTwoText lengthens text until it is as near to f as it would have to be from below, where the gap to
// the next float is half as wide. Java holds both sides to that.
func powerOfTwoText(text []byte, f float64, bitSize int) []byte {
	below := math.Nextafter(f, 0)
	if bitSize == 32 {
		below = float64(math.Nextafter32(float32(f), 0))
	}
	exact, margin := new(big.Rat).SetFloat64(f), new(big.Rat).SetFloat64(f-below)
	for places := max(bytes.IndexByte(text, 'e')-2, 0); ; places++ {
		text = strconv.AppendFloat(text[:0], f, 'e', places, bitSize)
		miss, _ := new(big.Rat).SetString(string(text))
		if miss.Abs(miss.Sub(miss, exact)); miss.Add(miss, miss).Cmp(margin) < 0 {
			return text
		}
	}
}

// significantPart rounds off those digits of a whole number that are below a quarter of its last binary place.
// Java keeps the rest, even where fewer would identify the number.
func significantPart(f float64, bitSize int) uint64 {
	mantissaBits := 53
	if bitSize == 32 {
		mantissaBits = 24
	}
	unit := uint64(1)
	for spare := uint64(1) << max(math.Ilogb(f)-mantissaBits-1, 0); spare >= 10; spare /= 10 {
		unit *= 10
	}
	return (uint64(f) + unit/2) / unit * unit
}
