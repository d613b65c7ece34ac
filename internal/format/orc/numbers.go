package orc

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func within(words []int64, least, greatest int64) bool {
	if len(words) == 0 {
		return true
	}
	low, high := simd.MinMax(words)
	return low >= least && high <= greatest
}

func (c *column) decodeBooleans() {
	data := c.bits(dataStream)
	c.values = func(v *vector.Vector, n int) {
		words := v.Ints()
		for i, isFalse := range data.read(n) {
			words[i] = vector.Bit(!isFalse)
		}
	}
}

// decodeIntegers is for dates too.
func (c *column) decodeIntegers() {
	data, date, greatest := c.integers(dataStream, true), c.typ.Kind == types.KindDate, int64(math.MaxInt32)
	if !date {
		_, greatest = c.typ.IntegerRange()
	}
	c.values = func(v *vector.Vector, n int) {
		words := v.Ints()[:n]
		data.read(words)
		data.require(greatest == math.MaxInt64 || simd.Magnitude(words) <= greatest, "a value is out of its type's range")
		if date && c.stripe.hybrid && !within(words, firstGregorianDay, greatest) {
			for i, days := range words {
				words[i] = fromHybrid(days)
			}
		}
	}
}

func wordBytes(words []int64) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), 8*len(words))
}

func (c *column) decodeFloats() {
	data := c.bytes(dataStream)
	c.values = func(v *vector.Vector, n int) {
		if c.typ.Kind == types.KindDouble {
			copy(wordBytes(v.Ints()), data.take(8*n))
			return
		}
		stored, floats := data.take(4*n), v.Floats()[:n]
		for i := range floats {
			floats[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(stored[4*i:])))
		}
	}
}

// longestDecimal is the bytes in the varint of 128 bits.
const longestDecimal = 19

// decodeDecimals reads unscaled values, each with a scale of its own: Hive drops trailing zeros.
func (c *column) decodeDecimals() {
	data, scales, t := c.bytes(dataStream), c.integers(secondaryStream, true), c.typ
	most := int64(math.MaxInt64)
	if !t.MayBeWide() {
		most = decimal.Pow10(t.Precision).Int64() - 1
	}
	var stored []int64
	var unfit []int // values that are to be NULL
	c.values = func(v *vector.Vector, n int) {
		stored, unfit = vector.Resize(stored, n), unfit[:0]
		scales.read(stored)
		readUnscaled(data, v, n)
		words := v.Ints()[:n]
		if !v.IsWide() && rescaleWords(words, stored, t.Scale) && (simd.Magnitude(words) < most || within(words, -most, most)) {
			return
		}
		scales.require(within(stored, -2*types.MaxPrecision, 2*types.MaxPrecision), "a decimal's scale is out of range")
		for i, scale := range stored {
			x, ok := decimal.Rescale(v.Wide(i), int(scale), t.Scale)
			if !ok || !decimal.Fits(x, t.Precision) {
				data.require(c.stripe.lenient, "a value does not fit "+t.String()+"; SET skep.lenient=true to read it as NULL")
				x, unfit = int128.Int{}, append(unfit, i)
			}
			v.SetWide(i, x)
		}
	}
	c.finish = func(v *vector.Vector) {
		if len(unfit) > 0 {
			rows := shownRows(nil, v.EditNulls())
			for _, i := range unfit {
				v.SetNull(int(rows[i]))
			}
		}
	}
}

func readUnscaled(data *stream, v *vector.Vector, n int) {
	for done := 0; done < n; {
		count, used := 0, 0
		if !v.IsWide() {
			count, used = simd.Varints(v.Ints()[done:n], data.peek(longestDecimal))
		}
		if count == 0 {
			var x int128.Int
			x, used = wideVarint(data.peek(longestDecimal))
			data.require(used > 0, "a stream ends early, or has too long a decimal")
			v.SetWide(done, x)
			count = 1
		}
		done, data.at = done+count, data.at+used
	}
}

// wideVarint is binary.Varint for 128 bits.
func wideVarint(data []byte) (x int128.Int, size int) {
	var low, high uint64
	for i, b := range data[:min(len(data), longestDecimal)] {
		part, shift := uint64(b&0x7f), uint(7*i)
		low, high = low|part<<shift, high|part<<(shift-64)|part>>(64-shift)
		if b < 0x80 && (i < longestDecimal-1 || b < 4) {
			sign := -(low & 1)
			return int128.Int{Lo: (low>>1 | high<<63) ^ sign, Hi: int64(high>>1 ^ sign)}, i + 1
		}
	}
	return x, 0
}

// rescaleWords brings words and scales up to the given scale, unless one is above it or may overflow.
func rescaleWords(words, scales []int64, scale int) bool {
	if len(words) == 0 {
		return true
	}
	to := int64(scale)
	least, greatest := simd.MinMax(scales)
	if least == to && greatest == to {
		return true
	}
	if greatest > to || least < to-types.NarrowPrecision {
		return false
	}
	var powers [32]int64
	for i := range to - least + 1 {
		powers[i] = decimal.Pow10(int(i)).Int64()
	}
	if simd.Magnitude(words) >= math.MaxInt64/powers[to-least] {
		return false
	}
	for i, from := range scales[:len(words)] {
		words[i], scales[i] = words[i]*powers[(to-from)&31], to
	}
	return true
}
