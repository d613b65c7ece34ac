package types

import "math"

// Wrap returns the low bits of x that the integer type t holds, as Java's narrowing cast does.
func (t *Type) Wrap(x int64) int64 {
	spare := 64 - 8<<(t.Kind-KindTinyInt)
	return x << (spare & 63) >> (spare & 63)
}

// Saturate is Java's cast of f to the integer type t: it drops the fraction, stops at the ends of t's range,
// and takes NaN as 0. inRange is false for those last two.
func (t *Type) Saturate(f float64) (x int64, inRange bool) {
	least, greatest := t.IntegerRange()
	switch f = math.Trunc(f); {
	case f < float64(least):
		return least, false
	case f >= -float64(least):
		return greatest, false
	case math.IsNaN(f):
		return 0, false
	}
	return int64(f), true
}
