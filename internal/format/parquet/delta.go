package parquet

import (
	"math"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// deltas reads DELTA_BINARY_PACKED integers: blocks of differences, each cut into bit-packed miniblocks.
type deltas struct {
	rest                    []byte // from the next miniblock on
	miniblocks, miniblockOf int    // in a block, and values in each
	unread                  int    // values after the current miniblock
	last                    int64

	least  int64  // the difference that the current block's are counted from
	widths []byte // of the block's remaining miniblocks

	packed      []byte
	width       uint
	index, left int
	narrow      []int32
}

func cutVarint(data *[]byte) int64 {
	x := cutUvarint(data)
	return int64(x>>1) ^ -int64(x&1)
}

func newDeltas(data []byte) deltas {
	block, miniblocks, count := cutUvarint(&data), cutUvarint(&data), cutUvarint(&data)
	if miniblocks == 0 || max(block, count) > math.MaxInt32 || block < miniblocks || block/miniblocks%packGroup != 0 {
		fault.Raisef("%d deltas cannot be in blocks of %d with %d parts", count, block, miniblocks)
	}
	d := deltas{miniblocks: int(miniblocks), miniblockOf: int(block / miniblocks), last: cutVarint(&data)}
	// The first value counts as a miniblock of one difference, zero.
	d.left = int(min(count, 1))
	d.rest, d.unread = data, int(count)-d.left
	return d
}

func (d *deltas) nextMiniblock() {
	if d.unread == 0 {
		raiseShortPage()
	}
	if len(d.widths) == 0 {
		d.least = cutVarint(&d.rest)
		d.widths = cut(&d.rest, d.miniblocks)
	}
	d.width, d.widths = uint(d.widths[0]), d.widths[1:]
	d.packed, d.index, d.left = d.rest, 0, min(d.miniblockOf, d.unread)
	if d.unread -= d.left; d.width > 64 || d.left*int(d.width) > 8*len(d.rest) {
		raiseShortPage()
	}
	d.rest = d.rest[min(d.miniblockOf/8*int(d.width), len(d.rest)):]
}

// after returns the bytes that follow all the integers.
func (d deltas) after() []byte {
	for d.unread > 0 {
		d.nextMiniblock()
	}
	return d.rest
}

// read returns the next n integers in buffer. Those of 32 bits have arbitrary high bits.
func (d *deltas) read(buffer []int64, n int) []int64 {
	buffer = vector.Resize(buffer, n)
	for values := buffer; len(values) > 0; {
		if d.left == 0 {
			d.nextMiniblock()
		}
		part, last := values[:min(d.left, len(values))], d.last
		if d.width <= 32 {
			d.narrow = vector.Resize(d.narrow, len(part))
			simd.Unpack(d.narrow, d.packed, d.index, d.width)
			for i, delta := range d.narrow {
				last += d.least + int64(uint32(delta))
				part[i] = last
			}
		} else {
			for i := range part {
				last += d.least + int64(simd.Bits(d.packed, (d.index+i)*int(d.width), d.width))
				part[i] = last
			}
		}
		values, d.last, d.left, d.index = values[len(part):], last, d.left-len(part), d.index+len(part)
	}
	return buffer
}
