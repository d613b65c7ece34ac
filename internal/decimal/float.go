package decimal

import (
	"math"
	"strconv"
	"unsafe"

	"github.com/skepdb/skep/internal/int128"
)

// A float64 holds these exactly, so their quotient is rounded only once.
const (
	MaxExactInteger = 1 << 53
	MaxExactScale   = 22
)

// ToFloat returns the float64 nearest to x.
func ToFloat(x int128.Int, scale int) float64 {
	if w := x.Int64(); x.IsInt64() && w >= -MaxExactInteger && w <= MaxExactInteger && scale <= MaxExactScale {
		return float64(w) / math.Pow10(scale)
	}
	return nearestFloat(x, scale, 64)
}

// ToFloat32 returns the float32 nearest to x.
func ToFloat32(x int128.Int, scale int) float32 { return float32(nearestFloat(x, scale, 32)) }

func nearestFloat(x int128.Int, scale, bitSize int) float64 {
	var buffer [maxDigits + 4]byte
	text := Append(buffer[:0], x, scale)
	f, _ := strconv.ParseFloat(unsafe.String(&text[0], len(text)), bitSize) // 38 digits are within a float32's range
	return f
}

// FromFloat rounds the shortest digits that identify f, as Hive does, rather than its binary value.
func FromFloat(f float64, scale int) (int128.Int, bool) {
	if x, ok := ScaleClearOfTies(f, scale); ok {
		return int128.From(x), true
	}
	var buffer [32]byte
	x, outcome := Parse(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64), scale)
	return x, outcome <= Rounded
}

// ScaleClearOfTies returns the whole number nearest to f × 10^scale, if that is plain without f's digits.
func ScaleClearOfTies(f float64, scale int) (int64, bool) {
	nearest, ok := NearestClearOfTies(f * math.Pow10(scale))
	return int64(nearest), ok && scale >= 0 && scale <= MaxExactScale
}

// NearestClearOfTies is ScaleClearOfTies for a float that has been multiplied already. It never returns -0.
// Below 2^40 the product is within 2^-12 of the digits' value, so only a near tie needs them.
func NearestClearOfTies(scaled float64) (float64, bool) {
	const shift = 0x1.8p52 // a sum of this size has no fraction
	nearest := float64(scaled) + shift - shift
	return nearest, math.Abs(scaled) < 1<<40 && math.Abs(float64(scaled)-nearest) < 0.499
}
