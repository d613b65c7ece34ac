package hivehash

import (
	"math"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func javaPrimitive(v *vector.Vector, row int) int32 {
	switch word := v.Ints()[row]; v.Type.Kind {
	case types.KindBigInt:
		return fold(word)
	case types.KindFloat:
		return floatBits(v.Floats()[row])
	case types.KindDouble:
		return fold(doubleBits(v.Floats()[row]))
	case types.KindString:
		return hashBytes(0, v.String(row))
	case types.KindVarchar, types.KindChar, types.KindBinary:
		return hashBytes(1, v.String(row))
	case types.KindDecimal:
		return hashDecimal(trimmed(v, row))
	case types.KindTimestamp:
		seconds, nanos := calendar.SplitSeconds(v.Wide(row))
		return fold(seconds<<30 | nanos)
	case types.KindDayTime:
		// Both parts have the interval's sign. 17 and 37 are those of Apache Commons' HashCodeBuilder.
		seconds, nanos := calendar.SplitSeconds(v.Wide(row).Abs())
		sign := int64(v.Wide(row).Sign())
		return (17*37+fold(sign*seconds))*37 + int32(sign*nanos)
	default:
		return int32(word)
	}
}

func fold(x int64) int32 { return int32(x ^ x>>32) }

// floatBits and doubleBits give every NaN the bits that Java does.
func floatBits(f float64) int32 {
	if math.IsNaN(f) {
		return 0x7fc00000
	}
	return int32(math.Float32bits(float32(f)))
}

func doubleBits(f float64) int64 {
	if math.IsNaN(f) {
		return 0x7ff8000000000000
	}
	return int64(math.Float64bits(f))
}

func hashBytes(hash int32, s []byte) int32 {
	for _, b := range s {
		hash = multiplier*hash + int32(int8(b))
	}
	return hash
}

// trimmed returns a decimal without the zeros that end its fraction.
func trimmed(v *vector.Vector, row int) (unscaled int128.Int, scale int) {
	for unscaled, scale = v.Wide(row), v.Type.Scale; scale > 0; scale-- {
		shorter, digit := unscaled.FloorDiv(10)
		if digit != 0 {
			break
		}
		unscaled = shorter
	}
	return unscaled, scale
}

// hashDecimal is Java's BigDecimal.hashCode.
func hashDecimal(unscaled int128.Int, scale int) (hash int32) {
	m := unscaled.Abs()
	for _, part := range [...]int32{int32(m.Hi >> 32), int32(m.Hi), int32(m.Lo >> 32), int32(m.Lo)} {
		hash = multiplier*hash + part
	}
	return multiplier*hash*int32(unscaled.Sign()) + int32(scale)
}
