package numeric

import "math"

// Java's trigonometry is specified by fdlibm's polynomials, whose last digit is not always the nearest. To print
// what Hive does, these use the same coefficients and round at the same steps. The conversions keep products
// from being fused. Only up to π/4 does Java 8 ask the processor for sin, cos and tan, and get the nearest float64.

const (
	halfPiHi    = 0x1.921fb54442d18p+0
	halfPiLo    = 0x1.1a62633145c07p-54
	halfPiShort = 0x1.921fb544p+0 // its product with up to 2^20 quarter turns is exact

	// maxAngle is as far as three float64s of π/2 reduce an angle with bits to spare.
	maxAngle = 1 << 40
)

// reduce returns an angle as a number of quarter turns, and a rest from -π/4 to π/4.
func reduce(x float64) (quarters int, rest pair) {
	k := nearestWhole(x * (2 / math.Pi))
	rest = normalized(x-k*halfPiShort, -float64(k*(math.Pi/2-halfPiShort)))
	if size := math.Abs(x); size > 1<<20 || math.Abs(rest.hi) < size*0x1p-16 { // too few bits are left
		rest = pair{hi: x}.add(product(-k, halfPiHi)).add(pair{hi: -k}.mul(pair{halfPiLo, math.Pi/2 - halfPiHi - halfPiLo}))
	}
	return int(k), rest
}

func smallSine(x pair) float64 {
	const first = -1.66666666666666324348e-01
	z := float64(x.hi * x.hi)
	cube := z * x.hi
	r := term(8.33333333332248946124e-03, z, term(-1.98412698298579493134e-04, z, term(2.75573137070700676789e-06, z,
		term(-2.50507602534068634195e-08, z, 1.58969099521155010221e-10))))
	return x.hi - term(term(-x.lo, z, term(0.5*x.lo, -cube, r)), -cube, first)
}

func smallCosine(x pair) float64 {
	z := float64(x.hi * x.hi)
	r := z * term(4.16666666666666019037e-02, z, term(-1.38888888888741095749e-03, z, term(2.48015872894767294178e-05, z,
		term(-2.75573143513906633035e-07, z, term(2.08757232129817482790e-09, z, -1.13596475577881948265e-11)))))
	var shift float64 // comes off both 1 and x²/2, so that their difference loses less
	if size := upperHalf(math.Abs(x.hi)); size > 0.78125 {
		shift = 0.28125
	} else if size >= 0x1.33333p-2 {
		shift = size / 4
	}
	return 1 - shift - (0.5*z - shift - term(float64(z*r), -x.hi, x.lo))
}

// nearSeries returns 1 + a·z + b·z² + tail·z³, with extra bits where they count.
func nearSeries(z, a, b pair, tail float64) pair {
	return normalized(b.hi, term(b.lo, z.hi, tail)).mul(z).add(a).mul(z).add(one)
}

// The nearest float64s to 1/3! and 1/5!. A quarter of the first is that to 1/4!.
const sixth, hundredTwentieth = 0x1.5555555555555p-3, 0x1.1111111111111p-7

func nearSine(x float64) pair {
	z := product(x, x)
	tail := term(-1.0/5040, z.hi, term(1.0/362880, z.hi, term(-1.0/39916800, z.hi, term(1.0/6227020800, z.hi,
		term(-1.0/1307674368000, z.hi, term(1.0/355687428096000, z.hi, -1.0/121645100408832000))))))
	return nearSeries(z, pair{-sixth, sixth - 1.0/6}, pair{hundredTwentieth, 1.0/120 - hundredTwentieth}, tail).mul(pair{hi: x})
}

func nearCosine(x float64) pair {
	z := product(x, x)
	tail := term(-1.0/720, z.hi, term(1.0/40320, z.hi, term(-1.0/3628800, z.hi, term(1.0/479001600, z.hi,
		term(-1.0/87178291200, z.hi, term(1.0/20922789888000, z.hi, -1.0/6402373705728000))))))
	return nearSeries(z, pair{hi: -0.5}, pair{sixth / 4, 1.0/24 - sixth/4}, tail)
}

// sine returns sin(x + ahead × π/2).
func sine(x float64, ahead int) float64 {
	if !(math.Abs(x) < maxAngle) {
		s, c := math.Sincos(x)
		return [...]float64{s, c}[ahead]
	}
	quarters, rest := reduce(x)
	sign := float64(1 - (quarters+ahead)&2)
	if (quarters+ahead)&1 == 0 {
		return sign * smallSine(rest)
	}
	return sign * smallCosine(rest)
}

func sin(x float64) float64 {
	if math.Abs(x) <= math.Pi/4 {
		return math.Copysign(nearSine(x).hi, x)
	}
	return sine(x, 0)
}

func cos(x float64) float64 {
	if math.Abs(x) <= math.Pi/4 {
		return nearCosine(x).hi
	}
	return sine(x, 1)
}

func tan(angle float64) float64 {
	switch size := math.Abs(angle); {
	case size == 0 || !(size < maxAngle):
		return math.Tan(angle)
	case size <= math.Pi/4:
		return nearSine(angle).div(nearCosine(angle)).hi
	}
	quarters, rest := reduce(angle)
	x, y, sign := rest.hi, rest.lo, math.Copysign(1, rest.hi)
	isSteep := math.Abs(x) >= 0x1.59428p-1
	if isSteep { // measure from π/4 instead
		x, y = (halfPiHi/2-sign*x)+(halfPiLo/2-sign*y), 0
	}
	z := x * x
	w, cube := z*z, z*x
	odd := term(1.33333333333201242699e-01, w, term(2.18694882948595424599e-02, w, term(3.59207910759131235356e-03, w,
		term(5.88041240820264096874e-04, w, term(7.81794442939557092300e-05, w, -1.85586374855275456654e-05)))))
	even := term(5.39682539762260521377e-02, w, term(8.86323982359930005737e-03, w, term(1.45620945432529025516e-03, w,
		term(2.46463134818469906812e-04, w, term(7.14072491382608190305e-05, w, 2.59073051863633712884e-05)))))
	r := term(term(y, z, term(y, cube, term(odd, z, even))), cube, 3.33333333333334091986e-01)
	switch t := x + r; {
	case isSteep:
		v := float64(1 - 2*(quarters&1))
		return sign * (v - 2*(x-(t*t/(t+v)-r)))
	case quarters&1 == 0:
		return t
	default: // -1 / (x + r), with care
		inverse := -1 / t
		high, inverseHigh := upperHalf(t), upperHalf(inverse)
		return term(inverseHigh, inverse, term(term(1, inverseHigh, high), inverseHigh, r-(high-x)))
	}
}

func atan(tangent float64) float64 {
	var known pair // the angle of a nearby tangent
	x := math.Abs(tangent)
	switch {
	case x < 7.0/16:
	case x < 11.0/16:
		known, x = pair{4.63647609000806093515e-01, 2.26987774529616870924e-17}, (2*x-1)/(2+x)
	case x < 19.0/16:
		known, x = pair{halfPiHi / 2, halfPiLo / 2}, (x-1)/(x+1)
	case x < 39.0/16:
		known, x = pair{9.82793723247329054082e-01, 1.39033110312309984516e-17}, (x-1.5)/term(1, 1.5, x)
	default:
		known, x = pair{halfPiHi, halfPiLo}, -1/x
	}
	z := x * x
	w := z * z
	even := term(3.33333333333329318027e-01, w, term(1.42857142725034663711e-01, w, term(9.09088713343650656196e-02, w,
		term(6.66107313738753120669e-02, w, term(4.97687799461593236017e-02, w, 1.62858201153657823623e-02)))))
	odd := term(-1.99999999998764832476e-01, w, term(-1.11111104054623557880e-01, w, term(-7.69187620504482999495e-02, w,
		term(-5.83357013379057348645e-02, w, -3.65315727442169155270e-02))))
	return math.Copysign(known.hi-(term(-known.lo, x, term(float64(z*even), w, odd))-x), tangent)
}

// arcExcess returns asin(x)/x - 1 from the square of an x up to 1/2.
func arcExcess(z float64) float64 {
	return z * term(1.66666666666666657415e-01, z, term(-3.25565818622400915405e-01, z, term(2.01212532134862925881e-01, z,
		term(-4.00555345006794114027e-02, z, term(7.91534994289814532176e-04, z, 3.47933107596021167570e-05))))) /
		term(1, z, term(-2.40339491173441421878e+00, z, term(2.02094576023350569471e+00, z,
			term(-6.88283971605453293030e-01, z, 7.70381505559019352791e-02))))
}

// halfAngle takes an angle's cosine. It returns the sine of half the angle, rounded and then in two parts, and its arcExcess.
func halfAngle(cosine float64) (s float64, parts pair, excess float64) {
	square := (1 - cosine) / 2
	s = math.Sqrt(square)
	high := upperHalf(s)
	return s, pair{high, (square - high*high) / (s + high)}, arcExcess(square)
}

func asin(x float64) float64 {
	size := math.Abs(x)
	if size < 0.5 {
		return term(x, x, arcExcess(x*x))
	}
	s, parts, excess := halfAngle(size)
	if size >= 0x1.f3333p-1 {
		return math.Copysign(halfPiHi-(2*term(s, s, excess)-halfPiLo), x)
	}
	return math.Copysign(halfPiHi/2-(term(2*parts.lo-halfPiLo, 2*s, excess)-(halfPiHi/2-2*parts.hi)), x)
}

func acos(x float64) float64 {
	switch {
	case x == 1:
		return 0
	case math.Abs(x) < 0.5:
		return halfPiHi - (x - term(halfPiLo, -x, arcExcess(x*x)))
	}
	s, parts, excess := halfAngle(math.Abs(x))
	if x < 0 {
		return math.Pi - 2*(s+term(-halfPiLo, excess, s))
	}
	return 2 * (parts.hi + term(parts.lo, excess, s))
}
