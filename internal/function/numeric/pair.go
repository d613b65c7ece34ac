package numeric

import "math"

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

func product(a, b float64) pair {
	p := float64(a * b)
	return pair{p, math.FMA(a, b, -p)}
}

func (a pair) add(b pair) pair {
	s := twoSum(a.hi, b.hi)
	return normalized(s.hi, s.lo+a.lo+b.lo)
}

func (a pair) mul(b pair) pair {
	p := product(a.hi, b.hi)
	return normalized(p.hi, p.lo+a.hi*b.lo+a.lo*b.hi)
}

func (a pair) div(b pair) pair {
	q := a.hi / b.hi
	return normalized(q, a.add(b.mul(pair{hi: -q})).hi/b.hi)
}

// wholeShift, added to a small float64 and taken off again, rounds it to a whole number.
const wholeShift = 0x1.8p52

func nearestWhole(x float64) float64 { return float64(x) + wholeShift - wholeShift }

// upperHalf keeps the first 21 bits of x, whose product with up to 32 bits is then exact.
func upperHalf(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ math.MaxUint32) }

// term is a step of Horner's rule, which rounds alike on every processor.
func term(coefficient, x, rest float64) float64 { return coefficient + float64(x*rest) }
