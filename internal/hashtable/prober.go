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
	misfits   []int32 // the rows that cannot match, whatever their packed keys say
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
	case x.direct != nil:
		lookUpDirect(x.direct, keys, base, p.ids)
	case x.ranked != nil:
		lookUpRanked(x.ranked, keys, base, p.ids)
	case x.hashed != nil:
		sift(x.sieve, keys, p.ids)
	default:
		p.long.Find(p.packer.join(p.packer.words), p.ids)
	}
	for i, v := range columns {
		if !x.nullSafe[i] {
			p.misfits = append(p.misfits, vector.Where(p.rows, v.Nulls(), true)...)
		}
	}
	for _, row := range p.misfits {
		p.ids[row] = -1
	}
	rows = simd.SelectSign(p.rows, p.ids, false)
	ids = p.ids[:len(rows)]
	switch {
	case x.ranked != nil:
		for i, row := range rows {
			offset := uint64(keys[row] - base)
			ids[i] = x.ranked[offset>>5].rank(offset)
		}
	case x.hashed != nil:
		return p.findSifted(keys, rows, ids)
	case len(rows) < n:
		vector.Gather(ids, p.ids, rows)
	}
	return rows, ids
}

// pack returns the first word of each key, plus base, and lists the keys that are out of the index's ranges.
func (p *Prober) pack(streams [][]int64, n int) (keys []int64, base int64) {
	x := p.index
	p.misfits = p.misfits[:0]
	if x.hashed == nil && x.long == nil && isOneStream(x.layout.fields, streams) {
		return streams[0], x.layout.fields[0].base
	}
	p.packer.pack(&x.layout, streams, n, func(i int, stream []int64) {
		f := x.layout.fields[i]
		p.misfits = append(p.misfits, simd.SelectRange(p.rows, stream, f.base+1<<f.bits, f.base-1)...)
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

// clamp is min without the branch that the compiler prefers when the result is an index.
func clamp(x, limit uint64) uint64 { return x ^ (x^limit)&-uint64(vector.Bit(x > limit)) }

// The next three set an id below 0 for each key that is surely absent.

func lookUpDirect(direct []int32, keys []int64, base int64, ids []int32) {
	last := uint64(len(direct) - 1)
	for i, key := range keys[:len(ids)] {
		ids[i] = direct[clamp(uint64(key-base), last)] - 1
	}
}

func lookUpRanked(ranked []rankedWord, keys []int64, base int64, ids []int32) {
	last := uint64(len(ranked) - 1)
	for i, key := range keys[:len(ids)] {
		offset := uint64(key - base)
		ids[i] = int32(ranked[clamp(offset>>5, last)].present>>(offset&31)&1) - 1
	}
}

func sift(sieve []uint64, keys []int64, ids []int32) {
	for i, key := range keys[:len(ids)] {
		word, bit := sievePlace(sieve, key)
		ids[i] = int32(sieve[word]>>bit&1) - 1
	}
}

// findSifted looks up the rows that passed the sieve.
func (p *Prober) findSifted(keys []int64, rows, ids []int32) ([]int32, []int32) {
	vector.Gather(keys, keys, rows)
	p.scratch = vector.Resize(p.scratch, len(rows))
	p.index.hashed.find(keys[:len(rows)], ids, p.scratch)
	found := simd.SelectSign(p.scratch, ids, false)
	vector.Gather(rows, rows, found)
	vector.Gather(ids, ids, found)
	return rows[:len(found)], ids[:len(found)]
}
