package hashtable

import (
	"encoding/binary"
	"math/bits"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// field is where one stream lies in a packed key: its values, less base, take bits bits.
type field struct {
	base        int64
	bits, shift uint
	word        int
}

// cover returns the narrowest field for the values from least to greatest.
func cover(least, greatest int64) field {
	return field{base: least, bits: uint(bits.Len64(uint64(greatest - least)))}
}

// isZero reports whether the field has only ever held zeros.
func (f field) isZero() bool { return f.bits == 0 && f.base == 0 }

func (f field) unpack(into []int64, packed [][]int64, start int) {
	mask, shift := uint64(1)<<f.bits-1, f.shift&63
	for i, w := range packed[f.word][start : start+len(into)] {
		into[i] = f.base + int64(uint64(w)>>shift&mask)
	}
}

// layout packs the streams of a key into as few words as hold them.
type layout struct {
	fields []field
	words  int
	bits   uint // used in the last word
}

// newLayout puts the first field highest, so that keys that arrive in order are packed in order.
func newLayout(fields []field) layout {
	l := layout{fields: fields, words: 1}
	for i := len(fields) - 1; i >= 0; i-- {
		if l.bits+fields[i].bits > 64 {
			l.words, l.bits = l.words+1, 0
		}
		fields[i].word, fields[i].shift = l.words-1, l.bits&63
		l.bits += fields[i].bits
	}
	return l
}

// packer holds a batch of packed keys, word by word.
type packer struct {
	words  [][]int64
	zeros  []int64
	joined vector.Vector
}

// pack packs n keys. For each field that some value does not fit, it calls misfit with the field's stream.
func (p *packer) pack(l *layout, streams [][]int64, n int, misfit func(field int, stream []int64)) {
	p.words = vector.Resize(p.words, l.words)
	for w := range p.words {
		p.words[w] = vector.Resize(p.words[w], n)
		clear(p.words[w])
	}
	for i, f := range l.fields {
		stream := streams[i]
		if stream == nil {
			if f.base == 0 {
				continue
			}
			p.zeros = vector.Resize(p.zeros, n)
			stream = p.zeros
		}
		if simd.Pack(p.words[f.word], stream, f.base, f.shift)>>f.bits != 0 {
			misfit(i, stream)
		}
	}
}

// join returns keys of several words as strings.
func (p *packer) join(words [][]int64) *vector.Vector {
	p.joined.Reset(types.Binary, len(words[0]))
	for row := range words[0] {
		key := p.joined.Bytes()
		for _, w := range words {
			key = binary.LittleEndian.AppendUint64(key, uint64(w[row]))
		}
		p.joined.EndString(row, key)
	}
	return &p.joined
}
