package simd

import "encoding/binary"

// UnpackHigh sets words to base plus the integers of packed, which have width bits each, high bits first.
// width is from 1 to 56, or 64. With zigzag, an integer's low bit is its sign. packed has a capacity
// of at least 16 bytes beyond the last integer.
func UnpackHigh(words []int64, packed []byte, width uint, base int64, zigzag bool) {
	packed = packed[:(len(words)*int(width)+7)/8+16]
	var sign uint64
	if zigzag {
		sign = 1
	}
	done := unpackHighFast(words, packed, width, base, sign)
	unpackHighPortable(words[done:], packed[done/8*int(width):], width, base, sign)
}

func unpackHighPortable(words []int64, packed []byte, width uint, base int64, sign uint64) {
	for i := range words {
		bit := uint(i) * width
		x := binary.BigEndian.Uint64(packed[bit/8:]) << (bit & 7) >> ((64 - width) & 63)
		words[i] = base + int64(x>>(sign&1)^-(x&sign))
	}
}

// Varints decodes zigzag base-128 numbers into words. It stops early at one that is cut short
// or beyond 64 bits, and returns how many words it set from how many bytes. The rest become arbitrary.
func Varints(words []int64, data []byte) (done, used int) {
	for done < len(words) {
		fast, size := varintsFast(words[done:], data[used:])
		done, used = done+fast, used+size
		slow, size := varintsPortable(words[done:min(done+8, len(words))], data[used:])
		if done, used = done+slow, used+size; slow < 8 {
			break
		}
	}
	return done, used
}

func varintsPortable(words []int64, data []byte) (done, used int) {
	for ; done < len(words); done++ {
		x, size := binary.Varint(data[used:])
		if size <= 0 {
			break
		}
		words[done], used = x, used+size
	}
	return done, used
}
