package native

import (
	"math"

	"github.com/skepdb/skep/internal/types"
)

// Timestamps are mostly whole seconds, and floating-point numbers mostly short decimals.
// Both are stored as small integers with a power of ten, where that loses nothing.

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

func isScalable(t *types.Type) bool {
	return t.IsFloating() || t.Kind == types.KindTimestamp || t.Kind == types.KindDayTime
}

// scale sets small to integers from which unscale restores words, and reports whether it could.
func scale(small, words []int64, t *types.Type) (exponent int, ok bool) {
	if t.IsFloating() {
		for exponent, power := range powersOfTen {
			if scaleFloats(small, words, float64(power), t.Kind == types.KindFloat) {
				return exponent, true
			}
		}
		return 0, false
	}
	for exponent := 9; exponent > 0; exponent -= 3 {
		if divide(small, words, powersOfTen[exponent]) {
			return exponent, true
		}
	}
	return 0, false
}

func divide(small, words []int64, unit int64) bool {
	for i, w := range words {
		if small[i] = w / unit; small[i]*unit != w {
			return false
		}
	}
	return true
}

// mostScaled keeps a scaled number exact as a float64, and shorter than one.
const mostScaled = 1 << 50

func scaleFloats(small, words []int64, power float64, single bool) bool {
	for i, w := range words {
		x := math.RoundToEven(math.Float64frombits(uint64(w)) * power)
		if small[i] = int64(x); !(math.Abs(x) < mostScaled) || unscaleFloat(small[i], power, single) != w {
			return false
		}
	}
	return true
}

func unscaleFloat(small int64, power float64, single bool) int64 {
	x := float64(small) / power
	if single {
		x = float64(float32(x))
	}
	return int64(math.Float64bits(x))
}

func unscale(words []int64, t *types.Type, exponent int) {
	power := powersOfTen[exponent]
	if t.IsFloating() {
		for i, w := range words {
			words[i] = unscaleFloat(w, float64(power), t.Kind == types.KindFloat)
		}
		return
	}
	for i := range words {
		words[i] *= power
	}
}
