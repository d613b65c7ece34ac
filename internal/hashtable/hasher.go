package hashtable

import (
	"github.com/zeebo/xxh3"

	"github.com/skepdb/skep/internal/vector"
)

// Hasher gives equal keys equal hashes in every task and process, which is what partitioning needs.
// It shares nothing with the tables' own hashing, so a partition's keys still spread over a table.
// The zero Hasher is ready.
type Hasher struct {
	hashes     []uint64
	numbers    []int32
	codes      codeCache
	serialized vector.Vector
}

const (
	partitionSeed = 0x2d358dccaa6c78a5
	nullWord      = 0x4b33a62ed433d4a3
)

// Hash returns a hash for each of the n rows of the columns, which may be encoded. It is valid until the next call.
func (h *Hasher) Hash(columns []*vector.Vector, n int) []uint64 {
	h.hashes = vector.Resize(h.hashes, n)
	hashes := h.hashes
	clear(hashes)
	for _, v := range columns {
		if v.Type.IsNested() {
			v = serialize(&h.serialized, v)
		}
		switch nulls := v.Nulls(); {
		case v.Type.IsBytes():
			h.numbers = vector.Resize(h.numbers, n)
			if v.Dictionary() != nil {
				h.codes.translate(v, h.numbers, hashStrings)
			} else {
				hashStrings(v, h.numbers)
			}
			for i, number := range h.numbers {
				hashes[i] = combine(hashes[i], int64(number))
			}
		case nulls == nil && !v.Type.IsFloating() && !v.IsWide():
			for i, w := range v.Ints()[:n] {
				hashes[i] = combine(hashes[i], w)
			}
		default:
			floating, high := v.Type.IsFloating(), v.High()
			for i, w := range v.Ints()[:n] {
				if floating {
					w = vector.FloatOrder(w)
				} else if high != nil {
					w += (high[i] - w>>63) * partitionSeed
				}
				if nulls != nil && nulls[i] {
					w = nullWord
				}
				hashes[i] = combine(hashes[i], w)
			}
		}
	}
	return hashes
}

func combine(hash uint64, word int64) uint64 {
	return mix(hash+uint64(word)^partitionSeed, 0x8bb84b93962eacc9)
}

func hashStrings(v *vector.Vector, out []int32) {
	for i := range v.Len() {
		out[i] = 0
		if !v.IsNull(i) {
			out[i] = int32(xxh3.Hash(v.String(i)) >> 33)
		}
	}
}
