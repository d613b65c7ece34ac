// Package decimal is exact arithmetic on unscaled values of up to 38 digits. Each operand comes with its
// scale. A result has the scale asked for, is rounded half up, and comes with false if it needs more than 38 digits.
package decimal

import (
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
)

const (
	maxDigits  = types.MaxPrecision
	wordDigits = 19 // 10^19 is the greatest power of ten in a uint64
)

var powers = func() (table [maxDigits + 1]int128.Int) {
	table[0] = int128.From(1)
	for i := 1; i < len(table); i++ {
		table[i] = table[i-1].Mul(int128.From(10))
	}
	return table
}()

// Rounding says what becomes of dropped digits.
type Rounding uint8

// The ways to round, named as in Java.
const (
	HalfUp Rounding = iota
	HalfEven
	Down
	Floor
	Ceiling
)

// Pow10 returns 10^n, for n from 0 to 38.
func Pow10(n int) int128.Int { return powers[n] }

// Fits reports whether x has at most precision digits.
func Fits(x int128.Int, precision int) bool {
	x = x.Abs()
	return x.Hi >= 0 && x.Compare(powers[precision]) < 0
}

// Digits returns the number of digits in x; 0 has one.
func Digits(x int128.Int) int {
	n := 1
	for n < maxDigits && !Fits(x, n) {
		n++
	}
	return n
}

// Rescale changes the scale of x.
func Rescale(x int128.Int, from, to int) (int128.Int, bool) { return Round(x, from, to, HalfUp) }

// Round is Rescale with a choice of rounding. The scales may be negative.
func Round(x int128.Int, from, to int, mode Rounding) (int128.Int, bool) {
	if up := to - from; x.IsInt64() && up >= 0 && up <= types.NarrowPrecision {
		return int128.Product(x.Int64(), powers[up].Int64()), true
	}
	if down := from - to; x.IsInt64() && down > 0 && down <= types.NarrowPrecision {
		word := []int64{x.Int64()}
		DropDigits(word, word, down, mode)
		return int128.From(word[0]), true
	}
	if x.IsZero() {
		return x, true
	}
	return magnitude(x).rescaled(to-from, x.Hi < 0, mode)
}

// Add returns x + y.
func Add(x int128.Int, xScale int, y int128.Int, yScale, scale int) (int128.Int, bool) {
	u, v, common := align(x, xScale, y, yScale)
	negative := x.Hi < 0
	if negative == (y.Hi < 0) {
		return u.add(v).rescaled(scale-common, negative, HalfUp)
	}
	difference, borrowed := u.sub(v)
	if borrowed {
		difference, _ = v.sub(u)
	}
	return difference.rescaled(scale-common, negative != borrowed, HalfUp)
}

// Sub returns x - y.
func Sub(x int128.Int, xScale int, y int128.Int, yScale, scale int) (int128.Int, bool) {
	return Add(x, xScale, y.Neg(), yScale, scale)
}

// Mul returns x * y.
func Mul(x int128.Int, xScale int, y int128.Int, yScale, scale int) (int128.Int, bool) {
	return magnitude(x).mul(magnitude(y)).rescaled(scale-xScale-yScale, x.Hi^y.Hi < 0, HalfUp)
}

// Div returns x / y, or false if y is zero.
func Div(x int128.Int, xScale int, y int128.Int, yScale, scale int) (int128.Int, bool) {
	up := scale + yScale - xScale
	if x.IsInt64() && y.IsInt64() && up >= 0 && up <= wordDigits {
		if quotient, ok := divideWord(x.Int64(), powers[up].Lo, y.Int64()); ok {
			return int128.From(quotient), true
		}
	}
	u, fits := magnitude(x).shiftUp(up)
	if !fits || y.IsZero() {
		return int128.Int{}, false
	}
	v := magnitude(y)
	quotient, remainder := u.div(v)
	if _, belowHalf := remainder.add(remainder).sub(v); !belowHalf && up >= 0 {
		quotient = quotient.add(uint256{1})
	}
	return quotient.rescaled(min(up, 0), x.Hi^y.Hi < 0, HalfUp)
}

// Mod returns the remainder of x / y, with the sign of x, or false if y is zero.
func Mod(x int128.Int, xScale int, y int128.Int, yScale, scale int) (int128.Int, bool) {
	if y.IsZero() {
		return y, false
	}
	if x.IsInt64() && y.IsInt64() && xScale == scale && yScale <= scale {
		if divisor, ok := Rescale(y, yScale, scale); ok && divisor.IsInt64() {
			return int128.From(x.Int64() % divisor.Int64()), true
		}
	}
	u, v, common := align(x, xScale, y, yScale)
	if _, below := u.sub(v); !below {
		_, u = u.div(v)
	}
	return u.rescaled(scale-common, x.Hi < 0, HalfUp)
}

// Share returns n × part / whole, rounded down. part and whole are unsigned, and part is the smaller.
func Share(n int64, part, whole int128.Int) int64 {
	product, _ := uint256{part.Lo, uint64(part.Hi)}.mulWord(uint64(n))
	quotient, _ := product.div(uint256{whole.Lo, uint64(whole.Hi)})
	return int64(quotient[0])
}

// align returns the magnitudes at the greater of their scales.
func align(x int128.Int, xScale int, y int128.Int, yScale int) (u, v uint256, scale int) {
	scale = max(xScale, yScale)
	u, _ = magnitude(x).shiftUp(scale - xScale)
	v, _ = magnitude(y).shiftUp(scale - yScale)
	return u, v, scale
}
