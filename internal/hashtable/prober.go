package hashtable

import (
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// Prober looks keys up in an Index, for one goroutine.
type Prober struct {
	index     *Index
	splitter  *splitter
	packer    packer
	long      *StringFinder
	rows, ids []int32
	scratch   []int32
	places    []int64
	// misfits, unless nil, flags the rows that cannot match, whatever their packed keys say.
	misfits, flags []bool
}

// Prober returns a new reader of the index.
func (x *Index) Prober() *Prober {
	p := &Prober{index: x, splitter: newSplitter(x.codings, false)}
	for i, safe := range x.nullSafe {
		p.splitter.skipsNulls[i] = !safe
	}
	if x.long != nil {
		p.long = x.long.Finder()
	}
	return p
}

// Match returns the rows of the key columns that the index has, in order, and the id of each.
// They are the caller's to change until the next call.
func (p *Prober) Match(columns []*vector.Vector) (rows, ids []int32) {
	x, n := p.index, columns[0].Len()
	p.rows, p.ids = vector.Resize(p.rows, n), vector.Resize(p.ids, n)
	if x.layout.fields == nil {
		return p.rows[:0], p.ids[:0]
	}
	keys, base := p.pack(p.splitter.split(columns), n)
	switch {
	case x.gapless > 0:
		rows = simd.SelectRange(p.rows, keys, base, base+x.gapless-1)
	case x.ranked != nil:
		rows = simd.SelectMembers(p.rows, keys, base, x.ranked)
	case x.hashed != nil:
		p.places = vector.Resize(p.places, n)
		for i, key := range keys {
			p.places[i] = int64(hashWord(key) >> (x.sieveShift & 63))
		}
		rows = simd.SelectMembers(p.rows, p.places, 0, x.sieve)
	default:
		p.long.Find(p.packer.join(p.packer.words), p.ids)
		rows = simd.SelectSign(p.rows, p.ids, false)
	}
	rows = vector.Without(rows, p.misfits)
	for i, v := range columns {
		if !x.nullSafe[i] {
			rows = vector.Without(rows, v.Nulls())
		}
	}
	return p.identify(keys, base, rows)
}

// identify finds the ids of rows that are in the index, or that passed its sieve.
func (p *Prober) identify(keys []int64, base int64, rows []int32) ([]int32, []int32) {
	x, ids := p.index, p.ids[:len(rows)]
	switch {
	case x.gapless > 0:
		for i, row := range rows {
			ids[i] = int32(keys[row] - base)
		}
	case x.ranked != nil:
		for i, row := range rows {
			ids[i] = x.ranked.rank(uint64(keys[row] - base))
		}
	case x.hashed != nil:
		vector.Gather(keys, keys, rows)
		p.scratch = vector.Resize(p.scratch, len(rows))
		x.hashed.find(keys[:len(rows)], ids, p.scratch)
		found := simd.SelectSign(p.scratch, ids, false)
		vector.Gather(rows, rows, found)
		vector.Gather(ids, ids, found)
		return rows[:len(found)], ids[:len(found)]
	default:
		vector.Gather(ids, p.ids, rows)
	}
	return rows, ids
}

// pack returns the first word of each key, plus base, and flags the keys that are out of the index's ranges.
func (p *Prober) pack(streams [][]int64, n int) (keys []int64, base int64) {
	x := p.index
	p.misfits = nil
	if x.hashed == nil && x.long == nil && isOneStream(x.layout.fields, streams) {
		return streams[0], x.layout.fields[0].base
	}
	p.packer.pack(&x.layout, streams, n, func(i int, stream []int64) {
		f := x.layout.fields[i]
		if p.misfits == nil {
			p.flags = vector.Resize(p.flags, n)
			p.misfits = p.flags
			clear(p.misfits)
		}
		for _, row := range simd.SelectRange(p.rows, stream, f.base+1<<f.bits, f.base-1) {
			p.misfits[row] = true
		}
	})
	return p.packer.words[0], 0
}

func isOneStream(fields []field, streams [][]int64) bool {
	for i := 1; i < len(fields); i++ {
		if streams[i] != nil || !fields[i].isZero() {
			return false
		}
	}
	return true
}
