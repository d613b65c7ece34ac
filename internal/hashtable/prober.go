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
	misfits   []bool
	anyMisfit bool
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
		n = matchDirect(x.direct, keys, base, p.rows, p.ids)
	case x.ranked != nil:
		n = matchRanked(x.ranked, keys, base, p.rows, p.ids)
	case x.hashed != nil:
		n = p.matchHashed(keys)
	default:
		p.long.Find(p.packer.join(p.packer.words), p.ids)
		n = keepFound(vector.Sequence(p.rows, 0, n), p.ids)
	}
	if p.anyMisfit {
		n = dropFlagged(p.rows[:n], p.ids, p.misfits)
	}
	for i, v := range columns {
		if nulls := v.Nulls(); nulls != nil && !x.nullSafe[i] {
			n = dropFlagged(p.rows[:n], p.ids, nulls)
		}
	}
	return p.rows[:n], p.ids[:n]
}

// pack returns the first word of each key, plus base, and flags the keys that are out of the index's ranges.
func (p *Prober) pack(streams [][]int64, n int) (keys []int64, base int64) {
	x := p.index
	p.anyMisfit = false
	if x.hashed == nil && x.long == nil && isOneStream(x.layout.fields, streams) {
		return streams[0], x.layout.fields[0].base
	}
	p.packer.pack(&x.layout, streams, n, func(i int, stream []int64) {
		if !p.anyMisfit {
			p.anyMisfit, p.misfits = true, vector.Resize(p.misfits, n)
			clear(p.misfits)
		}
		f := x.layout.fields[i]
		p.scratch = vector.Resize(p.scratch, n)
		for _, row := range simd.SelectRange(p.scratch, stream, f.base+1<<f.bits, f.base-1) {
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

// clamp is min without the branch that the compiler prefers when the result is an index.
func clamp(x, limit uint64) uint64 { return x ^ (x^limit)&-uint64(vector.Bit(x > limit)) }

func matchDirect(direct []int32, keys []int64, base int64, rows, ids []int32) int {
	n, last := 0, uint64(len(direct)-1)
	ids = ids[:len(rows)]
	for i, key := range keys {
		next := direct[clamp(uint64(key-base), last)]
		rows[n], ids[n] = int32(i), next-1
		n += int(vector.Bit(next != 0))
	}
	return n
}

func matchRanked(ranked []rankedWord, keys []int64, base int64, rows, ids []int32) int {
	n, last := 0, uint64(len(ranked)-1)
	for i, key := range keys {
		offset := uint64(key - base)
		rows[n] = int32(i)
		n += int(ranked[clamp(offset>>5, last)].present >> (offset & 31) & 1)
	}
	for i, row := range rows[:n] {
		offset := uint64(keys[row] - base)
		ids[i] = ranked[offset>>5].rank(offset)
	}
	return n
}

func (p *Prober) matchHashed(keys []int64) int {
	sieve, rows, n := p.index.sieve, p.rows, 0
	for i, key := range keys {
		word, bit := sievePlace(sieve, key)
		rows[n] = int32(i)
		n += int(sieve[word] >> bit & 1)
	}
	vector.Gather(keys, keys, rows[:n])
	p.scratch = vector.Resize(p.scratch, n+1)
	p.index.hashed.find(keys[:n], p.ids, p.scratch)
	return keepFound(rows[:n], p.ids)
}

func keepFound(rows, ids []int32) int {
	n := 0
	for i, id := range ids[:len(rows)] {
		rows[n], ids[n] = rows[i], id
		n += int(vector.Bit(id >= 0))
	}
	return n
}

func dropFlagged(rows, ids []int32, flags []bool) int {
	n := 0
	for i, row := range rows {
		rows[n], ids[n] = row, ids[i]
		n += int(vector.Bit(!flags[row]))
	}
	return n
}
