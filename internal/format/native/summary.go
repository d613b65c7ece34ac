package native

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/skepdb/skep/internal/vector"
)

// zone is what the footer knows of one page of a column.
type zone struct {
	least, greatest int64 // order keys; meaningless if every row is NULL or the type is nested
	nulls           int
}

// orderKey maps a primitive value to a word, such that a greater value never has a lesser word.
func orderKey(v *vector.Vector, row int) int64 {
	switch {
	case v.Type.IsBytes():
		var prefix [8]byte
		copy(prefix[:], v.String(row))
		return int64(binary.BigEndian.Uint64(prefix[:])) + math.MinInt64
	case v.Type.IsFloating():
		return vector.FloatOrder(v.Ints()[row])
	}
	x := v.Wide(row)
	if x.IsInt64() {
		return x.Int64()
	}
	return x.Hi>>63 ^ math.MaxInt64
}

// orderKeys is orderKey for every row.
func orderKeys(keys []int64, v *vector.Vector) {
	switch text := v.Bytes(); {
	case v.Type.IsBytes():
		for i, span := range v.Spans() {
			if span.Len() >= 8 {
				keys[i] = int64(binary.BigEndian.Uint64(text[span.Start():])) + math.MinInt64
			} else {
				keys[i] = orderKey(v, i)
			}
		}
	case v.Type.IsFloating():
		for i, word := range v.Ints() {
			keys[i] = vector.FloatOrder(word)
		}
	default:
		for i := range keys {
			keys[i] = orderKey(v, i)
		}
	}
}

// sketchBits gives an estimate of the distinct values that is within about 3%.
const sketchBits = 10

// summary gathers a column's statistics. A nil summary gathers nothing.
type summary struct {
	zones  []zone
	sketch *[1 << sketchBits]uint8 // HyperLogLog
	// least and greatest bound the words sketched. Once it has nearly all between them, the sketch is full.
	least, greatest int64
	full            bool
}

func (s *summary) startPage(nulls int) {
	if s == nil {
		return
	}
	s.zones = append(s.zones, zone{nulls: nulls})
	if s.sketch == nil {
		s.sketch, s.least, s.greatest = new([1 << sketchBits]uint8), math.MaxInt64, math.MinInt64
	}
}

func (s *summary) bound(least, greatest int64) {
	if s != nil {
		last := &s.zones[len(s.zones)-1]
		last.least, last.greatest = least, greatest
	}
}

func (s *summary) boundValues(v *vector.Vector, keys []int64) {
	if s != nil {
		orderKeys(keys, v)
		coverNulls(keys, v.Nulls())
		s.bound(bounds(keys))
	}
}

func addHash(sketch *[1 << sketchBits]uint8, hash uint64) {
	register := &sketch[hash>>(64-sketchBits)]
	if rank := uint8(bits.TrailingZeros64(hash|1<<(64-sketchBits))) + 1; rank > *register {
		*register = rank
	}
}

// addWords sketches words that lie from least to greatest, unless they can add little.
func (s *summary) addWords(words []int64, least, greatest int64) {
	if s == nil || s.zones[len(s.zones)-1].nulls == len(words) || s.full && least >= s.least && greatest <= s.greatest {
		return
	}
	s.full = false
	if least == greatest {
		words = words[:1]
	}
	sketch := s.sketch
	for _, w := range words {
		hi, lo := bits.Mul64(uint64(w)^0xa0761d6478bd642f, uint64(w)^0xe7037ed1a0b428db)
		hash := (hi ^ lo) * 0x9e3779b97f4a7c15
		addHash(sketch, hash^hash>>32)
	}
	s.least, s.greatest = min(s.least, least), max(s.greatest, greatest)
	if span := uint64(s.greatest - s.least); len(words) == pageRows {
		s.full = uint64(s.distinct()) > span-span/16
	}
}

func (s *summary) addStrings(v *vector.Vector, start int) {
	if s == nil {
		return
	}
	for i := start; i < v.Len(); i++ {
		if !v.IsNull(i) {
			addHash(s.sketch, xxh3.Hash(v.String(i)))
		}
	}
}

func (s *summary) distinct() int64 {
	if s.sketch == nil {
		return 0
	}
	const registers = 1 << sketchBits
	sum, empty := 0.0, 0.0
	for _, rank := range s.sketch {
		sum += math.Float64frombits(uint64(1023-int(rank)) << 52) // 2 to the power -rank
		empty += float64(vector.Bit(rank == 0))
	}
	estimate := 0.7213 / (1 + 1.079/registers) * registers * registers / sum
	if estimate < 2.5*registers && empty > 0 {
		estimate = registers * math.Log(registers/empty)
	}
	return int64(min(math.Round(estimate), 1<<62))
}
