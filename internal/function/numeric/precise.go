package numeric

import "math"

// Go's elementary functions are often off in the last digit, which Hive prints: its log10(1000) is
// 2.9999999999999996. These carry extra bits, and so nearly always give the nearest float64, as Java's do.

// pair is hi + lo, where lo is below the last bit of hi. The conversions below keep products from being fused.
type pair struct{ hi, lo float64 }

func twoSum(a, b float64) pair {
	s := a + b
	fromB := s - a
	return pair{s, (a - (s - fromB)) + (b - fromB)}
}

func normalized(hi, lo float64) pair {
	s := hi + lo
	return pair{s, lo - (s - hi)}
}

func (a pair) neg() pair { return pair{-a.hi, -a.lo} }

func (a pair) add(b pair) pair {
	s := twoSum(a.hi, b.hi)
	return normalized(s.hi, s.lo+a.lo+b.lo)
}

func (a pair) mul(b pair) pair {
	p := float64(a.hi * b.hi)
	return normalized(p, math.FMA(a.hi, b.hi, -p)+a.hi*b.lo+a.lo*b.hi)
}

func (a pair) div(b pair) pair {
	q := a.hi / b.hi
	return normalized(q, a.add(b.mul(pair{hi: -q})).hi/b.hi)
}

// Go's constants are exact, so a constant less its nearest float64 is the rest of it.
const (
	ln2Hi    = 0x1.62e42fefa39efp-1
	log10EHi = 0x1.bcb7b1526e50ep-2
	halfPiHi = 0x1.921fb54442d18p+0
	halfPiLo = 0x1.1a62633145c07p-54
)

var (
	one    = pair{hi: 1}
	ln2    = pair{ln2Hi, math.Ln2 - ln2Hi}
	log10E = pair{log10EHi, math.Log10E - log10EHi}
)

// Past these terms, a series for an argument below 1 is too small to need a pair, and then to matter.
const (
	pairTerms = 7
	lastTerm  = 21
)

var inverseFactorials = func() (table [lastTerm + 1]pair) {
	table[0] = one
	for n := 1; n <= lastTerm; n++ {
		table[n] = table[n-1].div(pair{hi: float64(n)})
	}
	return table
}()

// series returns 1/first! + x/(first+step)! + x²/(first+2·step)! + ...
func series(x pair, first, step int) (sum pair) {
	n := lastTerm - (lastTerm-first)%step
	for ; n > pairTerms; n -= step {
		sum.hi = sum.hi*x.hi + inverseFactorials[n].hi
	}
	for ; n >= first; n -= step {
		sum = sum.mul(x).add(inverseFactorials[n])
	}
	return sum
}

// maxExponent is past where e^x becomes infinite, and e^-x zero.
const maxExponent = 750

// expParts returns e^x as fraction × 2^twos.
func expParts(x pair) (fraction pair, twos int) {
	k := math.RoundToEven(x.hi / math.Ln2)
	return series(x.add(ln2.mul(pair{hi: -k})), 0, 1), int(k)
}

func exp(x float64) float64 {
	if !(math.Abs(x) < maxExponent) {
		return math.Exp(x)
	}
	fraction, twos := expParts(pair{hi: x})
	return math.Ldexp(fraction.hi, twos)
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// lnPair improves Go's logarithm by one step of Newton's method.
func lnPair(x float64) pair {
	mantissa, scale := math.Frexp(x)
	if mantissa < math.Sqrt2/2 {
		mantissa, scale = 2*mantissa, scale-1
	}
	guess := math.Log(mantissa)
	ratio := series(pair{hi: -guess}, 0, 1).mul(pair{hi: mantissa})
	return normalized(guess, ratio.hi-1+ratio.lo).add(ln2.mul(pair{hi: float64(scale)}))
}

func ln(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return lnPair(x).hi
}

func log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log10(x)
	}
	return lnPair(x).mul(log10E).hi
}

// maxMultiplied is the greatest whole power that is found by multiplying, which is exact where it can be.
const maxMultiplied = 64

func pow(x, y float64) float64 {
	if y == 2 {
		return x * x
	}
	if math.IsNaN(y) || math.IsInf(y, 0) && math.Abs(x) == 1 {
		return math.NaN() // Java's rule, where Go's gives 1
	}
	rough := math.Pow(x, y)
	if size := math.Abs(rough); !(size > 0x1p-960 && size < 0x1p1023) || y == 0 || math.Abs(x) == 1 {
		return rough
	}
	if y > 0 && y <= maxMultiplied && y == math.Trunc(y) {
		result, square := one, pair{hi: x}
		for n := int(y); n > 0; n, square = n/2, square.mul(square) {
			if n%2 == 1 {
				result = result.mul(square)
			}
		}
		return result.hi
	}
	fraction, twos := expParts(lnPair(math.Abs(x)).mul(pair{hi: y}))
	return math.Copysign(math.Ldexp(fraction.hi, twos), rough)
}

// maxAngle is as far as three float64s of π/2 reduce an angle with bits to spare.
const maxAngle = 1 << 40

// sine returns sin(x + quarters × π/2).
func sine(x float64, quarters int) pair {
	if !(math.Abs(x) < maxAngle) {
		s, c := math.Sincos(x)
		return pair{hi: [...]float64{s, c}[quarters]}
	}
	k := pair{hi: -math.RoundToEven(x / halfPiHi)}
	r := pair{hi: x}.add(k.mul(pair{hi: halfPiHi})).add(k.mul(pair{halfPiLo, math.Pi/2 - halfPiHi - halfPiLo}))
	quarters -= int(k.hi)
	result := series(r.mul(r).neg(), 1-quarters&1, 2)
	if quarters&1 == 0 {
		result = result.mul(r)
	}
	if quarters&2 != 0 {
		return result.neg()
	}
	return result
}

func sin(x float64) float64 {
	if x == 0 {
		return x
	}
	return sine(x, 0).hi
}

func cos(x float64) float64 { return sine(x, 1).hi }

func tan(x float64) float64 {
	if x == 0 {
		return x
	}
	return sine(x, 0).div(sine(x, 1)).hi
}

// angle improves Go's angle of the point (x, y) by the small angle that is left.
func angle(y, x pair) float64 {
	guess := math.Atan2(y.hi, x.hi)
	s, c := sine(guess, 0), sine(guess, 1)
	if rest := y.mul(c).add(x.mul(s).neg()).hi / (x.hi*c.hi + y.hi*s.hi); math.Abs(rest) > 0 {
		return guess + rest
	}
	return guess
}

// otherSide returns the square root of 1 - x².
func otherSide(x float64) pair {
	square := twoSum(1, x).mul(twoSum(1, -x))
	root := pair{hi: math.Sqrt(square.hi)}
	if root.hi == 0 {
		return root
	}
	return normalized(root.hi, square.add(root.mul(root).neg()).hi/(2*root.hi))
}

func asin(x float64) float64 { return angle(pair{hi: x}, otherSide(x)) }
func acos(x float64) float64 { return angle(otherSide(x), pair{hi: x}) }
func atan(x float64) float64 { return angle(pair{hi: x}, one) }
