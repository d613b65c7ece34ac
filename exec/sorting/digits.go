package sorting

import (
	"encoding/binary"
	"math"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// column is one sort key's values, seen as a series of digits: words whose order, one after another, is the key's.
type column struct {
	job.SortKey
	values *vector.Vector
}

// The digits of a column are its NULL flag, then the high word if it is wide, then its word or its bytes.
const (
	nullDigit = iota
	highDigit
	firstValueDigit
)

// A digit of a string is its next bytes, and then a count of those left that tells a prefix from a longer string.
const digitBytes = 7

func newColumn(key job.SortKey, v *vector.Vector) column {
	if dictionary := v.Dictionary(); dictionary != nil && dictionary.Len() < v.Len()/4 {
		ranked := vector.New(types.BigInt, v.Len())
		vector.Gather(ranked.Ints(), ranks(dictionary), v.Ints())
		ranked.AddNulls(v.Nulls())
		return column{key, ranked}
	}
	if v.Type.IsNested() {
		serialized := vector.New(types.Binary, v.Len())
		for row := range v.Len() {
			serialized.EndString(row, vector.AppendKey(serialized.Bytes(), v, row))
		}
		serialized.AddNulls(v.Nulls())
		return column{key, serialized}
	}
	return column{key, v.Flat(new(vector.Vector))}
}

// ranks returns numbers that are ordered, and equal, as v's values are.
func ranks(v *vector.Vector) []int64 {
	result, rank := make([]int64, v.Len()), int64(0)
	order := sortRows([]column{{values: v}}, v.Len())
	for i, row := range order {
		if i > 0 && vector.Compare(v, int(order[i-1]), v, int(row)) != 0 {
			rank++
		}
		result[row] = rank
	}
	return result
}

// digit writes one digit of the given rows to words. It reports false if the column has no such
// digit, and whether it has later ones.
func (c *column) digit(digit int, rows []int32, words []int64) (exists, more bool) {
	v, nulls := c.values, c.values.Nulls()
	switch {
	case digit == nullDigit:
		if nulls != nil {
			for i, row := range rows {
				words[i] = vector.Bit(nulls[row] != c.NullsFirst)
			}
		}
		return nulls != nil, true
	case digit == highDigit:
		if !v.IsWide() {
			return false, true
		}
		vector.Gather(words, v.High(), rows)
		more = true
	case v.Type.IsBytes():
		more = stringDigits(words, v, rows, (digit-firstValueDigit)*digitBytes)
	default:
		vector.Gather(words, v.Ints(), rows)
		for i := 0; v.IsWide() && i < len(words); i++ {
			words[i] ^= math.MinInt64
		}
		for i := 0; v.Type.IsFloating() && i < len(words); i++ {
			words[i] = vector.FloatOrder(words[i])
		}
	}
	if nulls != nil {
		levelNulls(words, nulls, rows)
	}
	if c.Descending {
		for i, w := range words {
			words[i] = ^w
		}
	}
	return true, more
}

func stringDigits(words []int64, v *vector.Vector, rows []int32, offset int) (more bool) {
	data, spans := v.Bytes(), v.Spans()
	for i, row := range rows {
		span := spans[row]
		left, start := max(span.Len()-offset, 0), span.Start()+offset
		var word uint64
		if start+8 <= len(data) {
			word = binary.BigEndian.Uint64(data[start:])
		} else if left > 0 {
			var padded [8]byte
			copy(padded[:], data[start:])
			word = binary.BigEndian.Uint64(padded[:])
		}
		word &^= math.MaxUint64 >> (8 * uint(min(left, digitBytes)))
		words[i] = int64(word|uint64(min(left, digitBytes+1))) ^ math.MinInt64
		more = more || left > digitBytes
	}
	return more
}

// levelNulls gives NULLs one word, and one that does not widen the range of the others.
func levelNulls(words []int64, nulls []bool, rows []int32) {
	var filler int64
	for i, row := range rows {
		if !nulls[row] {
			filler = words[i]
			break
		}
	}
	for i, row := range rows {
		if nulls[row] {
			words[i] = filler
		}
	}
}

// Compare orders row i of a against row j of b, which are flat, as key asks.
func Compare(key job.SortKey, a *vector.Vector, i int, b *vector.Vector, j int) int {
	order, reversed := vector.Compare(a, i, b, j), key.Descending
	if a.IsNull(i) || b.IsNull(j) {
		reversed = !key.NullsFirst
	}
	if reversed {
		return -order
	}
	return order
}

// Prefixes sets a word for each row of v, which is flat, such that a row with a smaller word sorts
// earlier under key. Rows with equal words may sort either way.
func Prefixes(words []int64, key job.SortKey, v *vector.Vector) {
	words = words[:v.Len()]
	switch {
	case v.Type.IsNested():
		clear(words)
	case v.Type.IsBytes():
		stringDigits(words, v, vector.Sequence(nil, 0, v.Len()), 0)
	case v.Type.IsFloating():
		for i, w := range v.Ints() {
			words[i] = vector.FloatOrder(w)
		}
	default:
		copy(words, v.Ints())
		for i, high := range v.High() {
			if !v.Wide(i).IsInt64() {
				words[i] = math.MaxInt64 ^ high>>63
			}
		}
	}
	for i := 0; key.Descending && i < len(words); i++ {
		words[i] = ^words[i]
	}
	for i, null := range v.Nulls() {
		if null {
			words[i] = math.MaxInt64 ^ -vector.Bit(key.NullsFirst)
		}
	}
}
