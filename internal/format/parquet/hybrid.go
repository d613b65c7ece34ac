package parquet

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// hybrid reads Parquet's mix of repeated and bit-packed runs, which holds levels and dictionary codes.
type hybrid struct {
	rest  []byte // from the next run on
	width uint
	limit uint32 // every value is below it

	left   int    // values of the current run
	value  int32  // of a repeated run
	packed []byte // from the start of a packed run on, or nil
	index  int    // of the next value in packed
}

// packGroup is how many values are packed together.
const packGroup = 8

func raiseShortPage() { fault.Raisef("the page ends before its values do") }

// cut removes the first n bytes of data, and returns them.
func cut(data *[]byte, n int) []byte {
	if n < 0 || n > len(*data) {
		raiseShortPage()
	}
	first := (*data)[:n]
	*data = (*data)[n:]
	return first
}

func cutUvarint(data *[]byte) uint64 {
	x, n := binary.Uvarint(*data)
	if n <= 0 {
		raiseShortPage()
	}
	*data = (*data)[n:]
	return x
}

// cutSized removes a run of bytes that starts with its length.
func cutSized(data *[]byte) []byte { return cut(data, int(binary.LittleEndian.Uint32(cut(data, 4)))) }

// nextRun makes sure that the current run has values.
func (h *hybrid) nextRun() {
	for h.left == 0 {
		header := cutUvarint(&h.rest)
		h.left, h.value, h.packed, h.index = int(min(header>>1, math.MaxInt32)), 0, nil, 0
		switch {
		case header&1 == 0:
			for i, b := range cut(&h.rest, int(h.width+7)/8) {
				h.value |= int32(b) << (8 * uint(i) & 31)
			}
		case h.width == 0:
			h.left *= packGroup
		default:
			size := h.left * int(h.width)
			if h.left *= packGroup; size > len(h.rest) { // some writers leave out the last run's padding
				size, h.left = len(h.rest), len(h.rest)*8/int(h.width)
			}
			h.packed, h.rest = h.rest, h.rest[size:]
		}
	}
}

func (h *hybrid) read(values []int32) {
	for len(values) > 0 {
		h.nextRun()
		n, greatest := min(h.left, len(values)), uint32(h.value)
		if h.packed != nil {
			greatest = simd.Unpack(values[:n], h.packed, h.index, h.width)
		} else {
			repeat(values, n, h.value)
		}
		if greatest >= h.limit {
			fault.Raisef("a level or dictionary code is %d, and must be below %d", greatest, h.limit)
		}
		values, h.left, h.index = values[n:], h.left-n, h.index+n
	}
}

// repeat sets at least the first n values to x.
func repeat(values []int32, n int, x int32) {
	group := [packGroup]int32{x, x, x, x, x, x, x, x}
	for ; n > 0 && len(values) >= packGroup; n, values = n-packGroup, values[packGroup:] {
		*(*[packGroup]int32)(values) = group
	}
	if n > 0 {
		vector.Fill(values[:n], x)
	}
}

func (h *hybrid) skip(n int) {
	for n > 0 {
		h.nextRun()
		step := min(h.left, n)
		n, h.left, h.index = n-step, h.left-step, h.index+step
	}
}

// skipRepeated skips n values if a repeated run shows that all are x.
func (h *hybrid) skipRepeated(n int, x int32) bool {
	h.nextRun()
	if h.packed != nil || h.value != x || h.left < n {
		return false
	}
	h.left -= n
	return true
}

// minRepeat is the shortest repeated run that is written: shorter ones save little, and slow readers down.
const minRepeat = 4 * packGroup

// appendHybrid is the inverse of hybrid.read.
func appendHybrid[T int16 | int32](out []byte, values []T, width uint) []byte {
	for len(values) > 0 {
		packed, repeated := 0, 0
		for ; packed < len(values) && repeated < minRepeat; packed += packGroup {
			for repeated = 1; packed+repeated < len(values) && values[packed+repeated] == values[packed]; {
				repeated++
			}
		}
		if repeated < minRepeat {
			packed, repeated = len(values), 0
		} else {
			packed -= packGroup
		}
		if packed > 0 {
			out = appendPacked(binary.AppendUvarint(out, uint64(packed+packGroup-1)/packGroup<<1|1), values[:packed], width)
		}
		if repeated > 0 {
			out = binary.AppendUvarint(out, uint64(repeated)<<1)
			out = binary.LittleEndian.AppendUint32(out, uint32(values[packed]))[:len(out)+int(width+7)/8]
		}
		values = values[packed+repeated:]
	}
	return out
}

// appendPacked appends values of width bits, and zeros up to a whole group.
func appendPacked[T int16 | int32 | int64](out []byte, values []T, width uint) []byte {
	end := len(out) + (len(values)+packGroup-1)/packGroup*int(width)
	out = slices.Grow(out, end-len(out)+4)
	pending, bits := uint64(0), uint(0)
	for _, x := range values {
		pending |= uint64(x) << (bits & 63)
		if bits += width; bits >= 32 {
			out, pending, bits = binary.LittleEndian.AppendUint32(out, uint32(pending)), pending>>32, bits-32
		}
	}
	for ; len(out) < end; pending >>= 8 {
		out = append(out, byte(pending))
	}
	return out
}
