package decimal

import (
	"math/bits"

	"github.com/skepdb/skep/internal/int128"
)

// uint256 is a magnitude, least word first, with room for the product of two decimals.
type uint256 [4]uint64

func magnitude(x int128.Int) uint256 {
	x = x.Abs()
	return uint256{x.Lo, uint64(x.Hi)}
}

// signed returns u with a sign, and whether it is within 38 digits.
func (u uint256) signed(negative bool) (int128.Int, bool) {
	x := int128.Int{Lo: u[0], Hi: int64(u[1])}
	ok := u[2]|u[3] == 0 && x.Hi >= 0 && x.Compare(powers[maxDigits]) < 0
	if negative {
		x = x.Neg()
	}
	return x, ok
}

func (u uint256) add(v uint256) uint256 {
	var carry uint64
	for i := range u {
		u[i], carry = bits.Add64(u[i], v[i], carry)
	}
	return u
}

// sub returns u - v, and whether v was the greater.
func (u uint256) sub(v uint256) (uint256, bool) {
	var borrow uint64
	for i := range u {
		u[i], borrow = bits.Sub64(u[i], v[i], borrow)
	}
	return u, borrow != 0
}

// mulWord returns u * w, and the word that overflowed.
func (u uint256) mulWord(w uint64) (_ uint256, carry uint64) {
	for i := range u {
		hi, lo := bits.Mul64(u[i], w)
		u[i], carry = bits.Add64(lo, carry, 0)
		carry += hi
	}
	return u, carry
}

// mul returns the product of two magnitudes of 128 bits.
func (u uint256) mul(v uint256) uint256 {
	low, _ := u.mulWord(v[0])
	high, _ := u.mulWord(v[1])
	return low.add(uint256{0, high[0], high[1], high[2]})
}

func (u uint256) divWord(w uint64) (_ uint256, remainder uint64) {
	for i := len(u) - 1; i >= 0; i-- {
		if remainder == 0 && u[i] < w {
			u[i], remainder = 0, u[i]
		} else {
			u[i], remainder = bits.Div64(remainder, u[i], w)
		}
	}
	return u, remainder
}

// div divides by a v of at most 128 bits, a word of the quotient at a time as in long division.
func (u uint256) div(v uint256) (quotient, remainder uint256) {
	if v[1] == 0 {
		quotient, remainder[0] = u.divWord(v[0])
		return quotient, remainder
	}
	shift := uint(bits.LeadingZeros64(v[1]))
	top := v[1]<<shift | v[0]>>(64-shift)
	remainder[0] = u[3]
	for i := 2; i >= 0; i-- {
		r := uint256{u[i], remainder[0], remainder[1]}
		// A guess from the leading words is at most two too high.
		guess := ^uint64(0)
		if hi := r[2]<<shift | r[1]>>(64-shift); hi < top {
			guess, _ = bits.Div64(hi, r[1]<<shift|r[0]>>(64-shift), top)
		}
		product, _ := v.mulWord(guess)
		for remainder, _ = r.sub(product); remainder[3] != 0; guess-- {
			remainder = remainder.add(v)
		}
		quotient[i] = guess
	}
	return quotient, remainder
}

// shiftUp appends zeros, and reports whether the result fits.
func (u uint256) shiftUp(digits int) (uint256, bool) {
	for ; digits > 0; digits -= wordDigits {
		var carry uint64
		if u, carry = u.mulWord(powers[min(digits, wordDigits)].Lo); carry != 0 {
			return u, false
		}
	}
	return u, true
}

// shiftDown drops one or more digits.
func (u uint256) shiftDown(digits int, negative bool, mode Rounding) uint256 {
	var rest uint64 // not zero if a digit was lost before the last step
	for ; digits > wordDigits && u != (uint256{}); digits -= wordDigits {
		var r uint64
		u, r = u.divWord(powers[wordDigits].Lo)
		rest |= r
	}
	unit := powers[min(digits, wordDigits)].Lo
	u, r := u.divWord(unit)
	var away bool
	switch mode {
	case HalfUp:
		away = r >= unit/2
	case HalfEven:
		away = r > unit/2 || r == unit/2 && rest|u[0]&1 != 0
	case Floor, Ceiling:
		away = r|rest != 0 && negative == (mode == Floor)
	case Down:
	}
	if away {
		return u.add(uint256{1})
	}
	return u
}

// rescaled returns u, with a sign, moved by some digits up or down.
func (u uint256) rescaled(digits int, negative bool, mode Rounding) (int128.Int, bool) {
	fits := true
	if digits < 0 {
		u = u.shiftDown(-digits, negative, mode)
	} else {
		u, fits = u.shiftUp(digits)
	}
	x, ok := u.signed(negative)
	return x, ok && fits
}
