package avro

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// maxWeightless is how many rows and elements a block may have beyond one for each byte. Only nulls take no bytes.
const maxWeightless = 1 << 20

// input is the bytes of a block or a header. Its methods raise their errors.
type input struct {
	data   []byte
	at     int
	counts int64 // how many more rows and elements there can be
}

func newInput(data []byte) input { return input{data: data, counts: int64(len(data)) + maxWeightless} }

var errShort = errors.New("the data ends in the middle of a value")

func (in *input) long() int64 {
	var x uint64
	for at, shift := in.at, uint(0); at < len(in.data) && shift < 64; at, shift = at+1, shift+7 {
		b := in.data[at]
		if x |= uint64(b&0x7f) << shift; b < 0x80 {
			in.at = at + 1
			return int64(x>>1) ^ -int64(x&1)
		}
	}
	fault.Raise(errShort)
	return 0
}

func (in *input) fixed(n int64) []byte {
	if uint64(n) > uint64(len(in.data)-in.at) {
		fault.Raise(errShort)
	}
	in.at += int(n)
	return in.data[in.at-int(n) : in.at]
}

func (in *input) bytes() []byte { return in.fixed(in.long()) }

// index reads which of n branches or symbols follows.
func (in *input) index(n int) int {
	if at := in.at; at < len(in.data) && in.data[at]&0x81 == 0 && int(in.data[at]>>1) < n { // one byte, and not negative
		in.at++
		return int(in.data[at] >> 1)
	}
	i := in.long()
	if uint64(i) >= uint64(n) {
		fault.Raisef("there is no choice %d among the %d of a union or enum", i, n)
	}
	return int(i)
}

// count reads how many elements the next part of an array or map has; 0 ends it.
func (in *input) count() int {
	n := in.long()
	if n < 0 {
		n = -n
		in.long() // their size in bytes
	}
	in.spend(n)
	return int(n)
}

func (in *input) spend(count int64) {
	if uint64(count) > uint64(in.counts) {
		fault.Raisef("%d values cannot fit in the block", count)
	}
	in.counts -= count
}

// decode sets a row of v, which is zero so far.
func (in *input) decode(n *node, v *vector.Vector, row int) {
	if n.kind == kindUnion {
		i := in.index(len(n.children))
		branch := n.children[i]
		if n.tags != nil && branch.kind != kindNull {
			v.Ints()[row], v = int64(n.tags[i]), v.Child(n.tags[i])
		}
		n = branch
	}
	switch n.kind {
	case kindNull:
		v.SetNull(row)
	case kindBoolean:
		v.Ints()[row] = vector.Bit(in.fixed(1)[0] != 0)
	case kindInt:
		v.Ints()[row] = int64(int32(in.long()))
	case kindLong:
		if n.unit == 0 {
			v.Ints()[row] = in.long()
		} else {
			v.SetWide(row, hivebinary.InZone(int128.Product(in.long(), n.unit), n.zone))
		}
	case kindFloat:
		v.Floats()[row] = float64(math.Float32frombits(binary.LittleEndian.Uint32(in.fixed(4))))
	case kindDouble:
		v.Ints()[row] = int64(binary.LittleEndian.Uint64(in.fixed(8)))
	case kindBytes:
		setBytes(v, row, in.bytes())
	case kindFixed:
		setBytes(v, row, in.fixed(int64(n.size)))
	case kindEnum:
		v.EndString(row, append(v.Bytes(), n.symbols[in.index(len(n.symbols))]...))
	case kindRecord:
		for i, field := range n.children {
			in.decode(field, v.Child(i), row)
		}
	case kindConstant:
		constant := newInput(n.constant)
		constant.decode(n.children[0], v, row)
	default:
		in.decodeList(n, v, row)
	}
}

func setBytes(v *vector.Vector, row int, value []byte) {
	switch v.Type.Kind {
	case types.KindDecimal:
		hivebinary.SetDecimal(v, row, value)
	case types.KindChar, types.KindVarchar:
		kept, _ := literal.Fit(value, v.Type)
		v.SetString(row, kept)
	default:
		v.SetString(row, value)
	}
}

// decodeList adds one element at a time, so that a corrupt count runs out of bytes before it takes memory.
func (in *input) decodeList(n *node, v *vector.Vector, row int) {
	start := v.Child(0).Len()
	for count := in.count(); count > 0; count = in.count() {
		for range count {
			for i, part := range n.children {
				in.decode(part, v.Child(i), v.Child(i).Grow(1))
			}
		}
	}
	v.EndList(row, start)
}

func (in *input) skip(n *node) {
	if n.kind == kindUnion {
		n = n.children[in.index(len(n.children))]
	}
	switch n.kind {
	case kindBoolean:
		in.fixed(1)
	case kindInt, kindLong, kindEnum:
		in.long()
	case kindFloat:
		in.fixed(4)
	case kindDouble:
		in.fixed(8)
	case kindBytes:
		in.bytes()
	case kindFixed:
		in.fixed(int64(n.size))
	case kindRecord:
		in.skipEach(n.children)
	case kindArray, kindMap:
		for count := in.count(); count > 0; count = in.count() {
			for range count {
				in.skipEach(n.children)
			}
		}
	}
}

func (in *input) skipEach(nodes []*node) {
	for _, n := range nodes {
		in.skip(n)
	}
}
