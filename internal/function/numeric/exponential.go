package numeric

import (
	"math"
	"sync"
)

// Go's logarithms and powers are often off in the last digit, which Hive prints: its log10(1000) is
// 2.9999999999999996. These carry about 68 bits, and so nearly always give the nearest float64, as Java's do.
// A table brings the argument within 2^-9 of a known point, and a short series covers the rest.

const (
	tableBits    = 8
	tableSize    = 1 << tableBits
	mantissaBits = 52
	exponentBias = 1023
)

// Go's constants are exact, so a constant less its leading bits is the rest of it.
const (
	ln2Hi    = 0x1.62e42fefa39efp-1
	ln2Short = 0x1.62e42feep-1 // its product with any exponent is exact
	log10EHi = 0x1.bcb7b1526e50ep-2
)

var (
	one    = pair{hi: 1}
	log10E = pair{log10EHi, math.Log10E - log10EHi}
)

// knownLog is a factor that brings some mantissas close to 1, and the logarithm that it takes away.
type knownLog struct {
	factor float64
	log    pair
}

var (
	tablesOnce  sync.Once
	powersOfTwo [tableSize]pair     // 2^(i/tableSize), split so that hi has few bits
	knownLogs   [tableSize]knownLog // for 1 + i/tableSize, halved from 1.5 on
)

func fillTables() {
	for i := range tableSize {
		fraction := float64(i) / tableSize
		power := expBySeries(pair{ln2Hi, math.Ln2 - ln2Hi}.mul(pair{hi: fraction}))
		powersOfTwo[i] = pair{upperHalf(power.hi), power.hi - upperHalf(power.hi) + power.lo}
		factor := upperHalf(float64(1+2*i/tableSize) / (1 + fraction))
		// One step of Newton's method improves Go's logarithm.
		guess := -math.Log(factor)
		ratio := expBySeries(pair{hi: guess}).mul(pair{hi: factor})
		knownLogs[i] = knownLog{factor, normalized(guess, 1-ratio.hi-ratio.lo)}
	}
}

// expBySeries is slow, and for arguments below 1.
func expBySeries(x pair) pair {
	const terms = 22
	sum := one
	for n := terms; n > 0; n-- {
		sum = sum.mul(x).div(pair{hi: float64(n)}).add(one)
	}
	return sum
}

// maxExponent is past where e^x becomes infinite, and e^-x zero.
const maxExponent = 750

func exp(x float64) float64 { return expOfPair(pair{hi: x}) }

func expOfPair(x pair) float64 {
	if !(math.Abs(x.hi) < maxExponent) {
		return math.Exp(x.hi)
	}
	tablesOnce.Do(fillTables)
	steps := nearestWhole(x.hi * (tableSize / math.Ln2))
	exact, rest := x.hi-steps*(ln2Short/tableSize), x.lo-float64(steps*((math.Ln2-ln2Short)/tableSize))
	r := exact + rest
	square := r * r
	rest = term(rest, square, term(term(1.0/2, r, 1.0/6), square, term(term(1.0/24, r, 1.0/120), square, 1.0/720)))
	known, twos := powersOfTwo[int(steps)&(tableSize-1)], int(steps)>>tableBits
	leading := upperHalf(exact)
	sum := normalized(known.hi, known.hi*leading)
	fraction := sum.hi + term(term(sum.lo, known.lo, 1+exact+rest), known.hi, exact-leading+rest)
	if twos <= -exponentBias || twos > exponentBias {
		return math.Ldexp(fraction, twos)
	}
	return fraction * math.Float64frombits(uint64(twos+exponentBias)<<mantissaBits)
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func lnPair(x float64) pair {
	if !isPositiveFinite(x) {
		return pair{hi: math.Log(x)}
	}
	tablesOnce.Do(fillTables)
	word := int64(math.Float64bits(x))
	if word < 1<<mantissaBits { // subnormal
		word = int64(math.Float64bits(x*(1<<mantissaBits))) - mantissaBits<<mantissaBits
	}
	const dropped = mantissaBits - tableBits
	nearest := (word - exponentBias<<mantissaBits + 1<<(dropped-1)) >> dropped
	known, twos := &knownLogs[nearest&(tableSize-1)], (nearest+tableSize/2)>>tableBits
	mantissa := math.Float64frombits(uint64(word - twos<<mantissaBits))
	excess := twoSum(upperHalf(mantissa)*known.factor-1, (mantissa-upperHalf(mantissa))*known.factor)
	r, leading := excess.hi, upperHalf(excess.hi)
	square := r * r
	series := term(term(1.0/3, r, -1.0/4), square, term(term(1.0/5, r, -1.0/6), square, term(1.0/7, r, -1.0/8)))
	// Each term is smaller than the sum before it, unless that is 0.
	a := normalized(float64(twos)*ln2Short, known.log.hi)
	b := normalized(a.hi, r)
	c := normalized(b.hi, -0.5*leading*leading)
	small := term(term(term(known.log.lo, float64(twos), math.Ln2-ln2Short), excess.lo, 1-r), -0.5*(r-leading), r+leading)
	return normalized(c.hi, term(a.lo+b.lo+small+c.lo, r*square, series))
}

func ln(x float64) float64 { return lnPair(x).hi }

// Whole powers up to maxMultiplied are found by multiplying, which is exact where it can be,
// if their logarithm is within multipliedRange, where no part of a pair overflows or underflows.
const (
	maxMultiplied   = 64
	multipliedRange = 660
)

func isMultiplied(y float64) bool { return y > 0 && y <= maxMultiplied && y == float64(int64(y)) }

func pow(x, y float64) float64 {
	switch size := math.Abs(x); {
	case y == 2:
		return x * x
	case math.IsNaN(y) || math.IsInf(y, 0) && size == 1:
		return math.NaN() // Java's rule, where Go's gives 1
	case !isPositiveFinite(size) || !(math.Abs(y) < 1<<63):
		return math.Pow(x, y)
	}
	whole, exponent := int64(y), lnPair(math.Abs(x)).mul(pair{hi: y})
	switch isWhole := float64(whole) == y; {
	case x < 0 && !isWhole:
		return math.NaN()
	case isMultiplied(y) && math.Abs(exponent.hi) < multipliedRange:
		return wholePower(x, whole)
	case x < 0 && whole%2 != 0:
		return -expOfPair(exponent)
	}
	return expOfPair(exponent)
}

func wholePower(x float64, n int64) float64 {
	result := one
	for square := (pair{hi: x}); n > 0; n, square = n/2, square.mul(square) {
		if n%2 == 1 {
			result = result.mul(square)
		}
	}
	return result.hi
}
