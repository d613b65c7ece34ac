package simd

import "encoding/binary"

// Bits returns the integer of up to 64 bits that starts at the given bit of packed, low bits first.
// Bits beyond the end are zero.
func Bits(packed []byte, bit int, width uint) uint64 {
	packed, shift := packed[bit>>3:], uint(bit&7)
	if len(packed) < 9 {
		var padded [9]byte
		copy(padded[:], packed)
		packed = padded[:]
	}
	return (binary.LittleEndian.Uint64(packed)>>shift | uint64(packed[8])<<(64-shift)) & (1<<width - 1)
}

// Unpack fills values with the integers of packed from the first on, and returns the greatest.
// Each takes width bits, at most 32. It is fastest if packed runs on well past the last of them.
func Unpack(values []int32, packed []byte, first int, width uint) uint32 {
	head := min(-first&7, len(values))
	greatest := unpackPortable(values[:head], packed, first, width)
	values, first = values[head:], first+head
	done, fast := unpackFast(values, packed[first*int(width)>>3:], width)
	return max(greatest, fast, unpackPortable(values[done:], packed, first+done, width))
}

func unpackPortable(values []int32, packed []byte, first int, width uint) (greatest uint32) {
	for i := range values {
		x := uint32(Bits(packed, (first+i)*int(width), width))
		values[i], greatest = int32(x), max(greatest, x)
	}
	return greatest
}

// SignExtend sets words[i] to narrow[i].
func SignExtend(words []int64, narrow []int32) {
	words = words[:len(narrow)]
	for i := extendFast(words, narrow); i < len(narrow); i++ {
		words[i] = int64(narrow[i])
	}
}

// Rank counts the levels that equal level. It flags each other one as missing, and sets positions[i]
// to the number, from 0, of the last equal one up to i; or to 0 if there is none.
func Rank(missing []bool, positions, levels []int32, level int32) int {
	missing, positions = missing[:len(levels)], positions[:len(levels)]
	done, count := rankFast(missing, positions, levels, level)
	for i := done; i < len(levels); i++ {
		if levels[i] == level {
			count++
		}
		missing[i], positions[i] = levels[i] != level, int32(max(count-1, 0))
	}
	return count
}

// Lookup sets words[i] to table[codes[i]]. The caller has checked that the codes are within the table.
func Lookup(words, table []int64, codes []int32) {
	words = words[:len(codes)]
	for i := lookupFast(words, table, codes); i < len(codes); i++ {
		words[i] = table[codes[i]]
	}
}
