// Package int128 is the signed integer behind wide decimals and timestamps.
package int128

import (
	"cmp"
	"math/bits"
)

// Int is a two's complement 128-bit integer. Its arithmetic wraps.
type Int struct {
	Lo uint64
	Hi int64
}

// From widens x.
func From(x int64) Int { return Int{uint64(x), x >> 63} }

// IsInt64 reports whether x fits in 64 bits.
func (x Int) IsInt64() bool { return x.Hi == int64(x.Lo)>>63 }

// Int64 returns the low 64 bits.
func (x Int) Int64() int64 { return int64(x.Lo) }

// Add returns x + y.
func (x Int) Add(y Int) Int {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	return Int{lo, x.Hi + y.Hi + int64(carry)}
}

// Sub returns x - y.
func (x Int) Sub(y Int) Int {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	return Int{lo, x.Hi - y.Hi - int64(borrow)}
}

// Neg returns -x.
func (x Int) Neg() Int { return Int{}.Sub(x) }

// Abs returns the magnitude of x.
func (x Int) Abs() Int {
	if x.Hi < 0 {
		return x.Neg()
	}
	return x
}

// Mul returns the low 128 bits of x * y.
func (x Int) Mul(y Int) Int {
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	return Int{lo, int64(hi) + x.Hi*int64(y.Lo) + int64(x.Lo)*y.Hi}
}

// Compare returns -1, 0 or 1 as x is below, equal to or above y.
func (x Int) Compare(y Int) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x == Int{} }

// Sign returns -1, 0 or 1 as x is negative, zero or positive.
func (x Int) Sign() int { return x.Compare(Int{}) }

// Product returns x * y, which always fits.
func Product(x, y int64) Int {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return Int{lo, int64(hi) - x>>63&y - y>>63&x}
}

// FloorDiv returns x / d rounded down, and the remainder, which is never negative. d is positive.
func (x Int) FloorDiv(d int64) (quotient Int, remainder int64) {
	hi, r := x.Hi/d, x.Hi%d
	if r < 0 {
		hi, r = hi-1, r+d
	}
	lo, rest := bits.Div64(uint64(r), x.Lo, uint64(d))
	return Int{lo, hi}, int64(rest)
}
