package native

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// integers is a run of words, held as their differences from base in the narrowest width that fits.
type integers struct {
	base  int64
	width int      // in bytes: 0, 1, 2, 4 or 8
	data  []uint64 // the differences, padded to a multiple of eight
}

// widthOf returns the bytes that hold a number of so many bits.
func widthOf(size int) int {
	if size == 0 {
		return 0
	}
	return 1 << bits.Len(uint(size-1)/8)
}

// mostPacked is the most bits that are packed, for each byte of the width. Any more would save too
// little to pay for unpacking. It also lets one unaligned load fetch all the values of a word.
const mostPacked = 7

// appendIntegers stores words, which lie from least to greatest.
func appendIntegers(dst []byte, words []int64, least, greatest int64) []byte {
	size := bits.Len64(uint64(greatest - least))
	if len(words) > pageRows {
		size = max(size, 1) // so that a reader can check a count against the bytes left
	}
	if width := widthOf(size); size > mostPacked*width {
		size = 8 * width
	}
	dst = appendNumbers(dst, least, int64(size))
	if size == 0 {
		return dst
	}
	whole := len(words) &^ 7
	dst = pack(dst, words[:whole], least, uint(size))
	if whole < len(words) {
		var last [8]int64
		vector.Fill(last[:], least)
		copy(last[:], words[whole:])
		dst = pack(dst, last[:], least, uint(size))
	}
	return dst
}

func appendAnyIntegers(dst []byte, words []int64) []byte {
	least, greatest := bounds(words)
	return appendIntegers(dst, words, least, greatest)
}

func bounds(words []int64) (least, greatest int64) {
	if len(words) == 0 {
		return 0, 0
	}
	return simd.MinMax(words)
}

// pack appends the low size bits of each difference, lowest bit first. The words come in eights.
func pack(dst []byte, words []int64, base int64, size uint) []byte {
	at, end := len(dst), len(dst)+len(words)/8*int(size)
	dst = vector.Extend(dst, end-at+8)
	lanes := 8 / widthOf(int(size))
	var bases int64
	for range lanes {
		bases = bases<<size + base
	}
	s1, s2, s4, step := size&63, 2*size&63, 4*size&63, uint(lanes)*size
	var pending uint64
	var filled uint
	for ; len(words) >= lanes; words = words[lanes:] {
		field := words[0]
		switch lanes {
		case 8:
			w := (*[8]int64)(words)
			field += w[1]<<s1 + (w[2]+w[3]<<s1)<<s2 + (w[4]+w[5]<<s1+(w[6]+w[7]<<s1)<<s2)<<s4
		case 4:
			w := (*[4]int64)(words)
			field += w[1]<<s1 + (w[2]+w[3]<<s1)<<s2
		case 2:
			field += words[1] << s1
		}
		pending |= uint64(field-bases) << (filled & 7)
		binary.LittleEndian.PutUint64(dst[at:], pending)
		filled += step
		at, pending, filled = at+int(filled/8), pending>>(filled&^7), filled&7
	}
	return dst[:end]
}

func (in *input) integers(n int) integers {
	base, size := in.signed(), in.number(64)
	width := widthOf(size)
	in.require(size <= mostPacked*width || size == 8*width, "an unknown integer width")
	in.require(size > 0 || n <= pageRows, "too many values")
	return integers{base, width, in.unpack(n, size)}
}

// unpack reads n values of size bits, and gives each the whole of its width.
func (in *input) unpack(n, size int) []uint64 {
	eights, width := (n+7)/8, widthOf(size)
	packed := in.bytes(eights * size)
	data := make([]uint64, eights*width)
	if size == 8*width {
		copy(view[byte](data), packed)
		return data
	}
	// Each step moves apart the halves of what the step before left together.
	type step struct {
		low, high uint64
		shift     uint
	}
	steps := [3]step{{low: 1<<(size*8/width) - 1}, {low: 1<<64 - 1}, {low: 1<<64 - 1}}
	for i, half := 0, 32; half >= 8*width; i, half = i+1, half/2 {
		used := half / (8 * width) * size
		var low uint64
		for at := 0; at < 64; at += 2 * half {
			low |= (1<<used - 1) << at
		}
		steps[i] = step{low, low << half, uint(half - used)}
	}
	packed = packed[:len(packed)+8]
	a, b, c, stride, position := steps[0], steps[1], steps[2], uint(size*8/width), uint(0)
	for i := range data {
		x := binary.LittleEndian.Uint64(packed[position/8:]) >> (position & 7)
		x = x&a.low | x<<(a.shift&63)&a.high
		x = x&b.low | x<<(b.shift&63)&b.high
		data[i] = x&c.low | x<<(c.shift&63)&c.high
		position += stride
	}
	return data
}

func view[T any](data []uint64) []T {
	var one T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), 8*len(data)/int(unsafe.Sizeof(one)))
}

// load sets words to the given rows, counted from start; nil means the next len(words).
func (s *integers) load(words []int64, start int, rows []int32) {
	switch s.width {
	case 0:
		vector.Fill(words, s.base)
	case 1:
		loadNarrow(words, view[uint8](s.data)[start:], s.base, rows)
	case 2:
		loadNarrow(words, view[uint16](s.data)[start:], s.base, rows)
	case 4:
		loadNarrow(words, view[uint32](s.data)[start:], s.base, rows)
	default:
		// Pages this wide are kept as vectors, so no rows are ever picked here.
		for i, x := range s.data[start:][:len(words)] {
			words[i] = s.base + int64(x)
		}
	}
}

func loadNarrow[T simd.Unsigned](words []int64, narrow []T, base int64, rows []int32) {
	if rows == nil {
		simd.Widen(words, narrow[:len(words)], base)
		return
	}
	words = words[:len(rows)]
	i := 0
	for ; i+4 <= len(rows); i += 4 {
		w, r := (*[4]int64)(words[i:i+4]), (*[4]int32)(rows[i:i+4])
		w[0], w[1] = base+int64(narrow[r[0]]), base+int64(narrow[r[1]])
		w[2], w[3] = base+int64(narrow[r[2]]), base+int64(narrow[r[3]])
	}
	for ; i < len(rows); i++ {
		words[i] = base + int64(narrow[rows[i]])
	}
}

// within reports whether all of the n words are from 0 to most.
func (s *integers) within(n int, most int64) bool {
	var words [vector.BatchRows]int64
	for start := 0; start < n; start += len(words) {
		some := words[:min(len(words), n-start)]
		s.load(some, start, nil)
		if least, greatest := bounds(some); least < 0 || greatest > most {
			return false
		}
	}
	return true
}

// appendValidity stores Arrow's bitmap, in which a NULL is 0.
func appendValidity(dst []byte, nulls []bool) []byte {
	for eight := range slices.Chunk(nulls, 8) {
		var flags [8]bool
		if len(eight) == len(flags) {
			flags = [8]bool(eight)
		} else {
			copy(flags[:], eight)
		}
		// The product gathers the low bit of each byte in its highest byte.
		dst = append(dst, ^byte(*(*uint64)(unsafe.Pointer(&flags))*0x0102040810204080>>56))
	}
	return dst
}

func (in *input) nulls(n int) []bool {
	flags := in.unpack(n, 1)
	for i := range flags {
		flags[i] ^= 0x0101010101010101
	}
	return view[bool](flags)[:n]
}
