package hashtable

import (
	"math/bits"
	"slices"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// A bit for every possible key, with running counts, replaces hashing while it is not much larger than a hash table.
const (
	bitsPerRow    = 512
	minBitmapBits = 1 << 18
	maxBitmapBits = 1 << 31
)

// Index finds the rows of a table that have a key. It never changes, and each goroutine reads it through a Prober.
type Index struct {
	codings  []*coding
	nullSafe []bool
	layout   layout

	// Exactly one of these maps packed keys to ids.
	ranked rankedSet
	hashed *wordTable
	long   *Strings
	// gapless is the number of keys if ranked has every one from 0 up, so that each is its own id.
	gapless int64
	// sieve has a bit set for each hashed key. It is small enough to stay in the cache, and turns most misses away.
	sieve      []uint64
	sieveShift uint

	// rows lists the table's rows by id, and is nil if they are the ids. The rows with an id
	// are from starts[id] up to starts[id+1], or without starts just rows[id].
	rows, starts []int32
}

// rankedSet has a word for each 32 consecutive keys: which are present, and above that how many smaller ones are.
// A key's id is the number of smaller keys. The last word stands for every key out of range.
type rankedSet []uint64

func (s rankedSet) rank(key uint64) int32 {
	word := s[key>>5]
	return int32(word>>32) + int32(bits.OnesCount32(uint32(word)&(1<<(key&31)-1)))
}

// NewIndex indexes the rows of the key columns, which may be encoded. A NULL matches only in a nullSafe column.
func NewIndex(columns []*vector.Vector, nullSafe []bool) *Index {
	ts := make([]*types.Type, len(columns))
	for i, v := range columns {
		ts[i] = v.Type
	}
	x := &Index{codings: newCodings(ts), nullSafe: nullSafe}
	columns, kept := x.withoutNulls(columns)
	n := columns[0].Len()
	if n == 0 {
		return x
	}
	for i, c := range x.codings {
		// A join's only key is likely to be unique.
		if c.strings != nil && len(columns) == 1 && columns[i].Dictionary() == nil {
			c.strings.expect(n)
		}
	}
	streams := newSplitter(x.codings, true).split(columns)
	fields := make([]field, len(streams))
	for i, stream := range streams {
		if stream != nil {
			fields[i] = cover(simd.MinMax(stream))
		}
	}
	x.layout = newLayout(fields)
	var p packer
	p.pack(&x.layout, streams, n, nil)
	ids := make([]int32, n)
	x.listRows(ids, x.number(&p, ids), kept)
	return x
}

// withoutNulls drops the rows that can match nothing, and returns which are kept: nil for all.
func (x *Index) withoutNulls(columns []*vector.Vector) ([]*vector.Vector, []int32) {
	var kept []int32
	for i, v := range columns {
		if nulls := v.Nulls(); !x.nullSafe[i] && vector.Any(nulls) {
			if kept == nil {
				kept = vector.Sequence(nil, 0, v.Len())
			}
			kept = vector.Without(kept, nulls)
		}
	}
	if kept == nil {
		return columns, nil
	}
	taken := make([]*vector.Vector, len(columns))
	for i, v := range columns {
		taken[i] = new(vector.Vector)
		vector.Take(taken[i], v, kept)
	}
	return taken, kept
}

// number gives each packed key an id, and returns how many there are.
func (x *Index) number(p *packer, ids []int32) int {
	keys, n := p.words[0], len(ids)
	if x.layout.words > 1 {
		x.long = NewStrings(types.Binary)
		x.long.expect(n)
		x.long.Intern(p.join(p.words), ids)
		return x.long.Len()
	}
	least, greatest := simd.MinMax(keys)
	if least < 0 || greatest >= int64(min(max(bitsPerRow*n, minBitmapBits), maxBitmapBits)) {
		x.hashed = newWordTable(n)
		scratch := make([]int32, vector.BatchRows)
		for start := 0; start < n; start += vector.BatchRows {
			end := min(start+vector.BatchRows, n)
			x.hashed.insert(keys[start:end], ids[start:end], scratch)
		}
		x.sieve = make([]uint64, 1<<bits.Len(uint(x.hashed.count)*sieveBitsPerKey/32)+1)
		x.sieveShift = uint(64 - bits.Len(uint(32*(len(x.sieve)-1)-1)))
		for _, key := range keys {
			place := hashWord(key) >> x.sieveShift
			x.sieve[place>>5] |= 1 << (place & 31)
		}
		return int(x.hashed.count)
	}
	x.ranked = make(rankedSet, greatest>>5+2)
	for _, key := range keys {
		x.ranked[key>>5] |= 1 << (key & 31)
	}
	count := 0
	for i, present := range x.ranked {
		x.ranked[i] |= uint64(count) << 32
		count += bits.OnesCount64(present)
	}
	if int64(count) == greatest+1 {
		x.gapless = greatest + 1
	}
	for i, key := range keys {
		ids[i] = x.ranked.rank(uint64(key))
	}
	return count
}

// sieveBitsPerKey lets through about one miss in twelve.
const sieveBitsPerKey = 8

func (x *Index) listRows(ids []int32, distinct int, kept []int32) {
	if distinct < len(ids) {
		x.starts = make([]int32, distinct+2)
		for _, id := range ids {
			x.starts[id+2]++
		}
		for i := 2; i < len(x.starts); i++ {
			x.starts[i] += x.starts[i-1]
		}
		for row, id := range ids {
			ids[row] = x.starts[id+1]
			x.starts[id+1]++
		}
	}
	x.rows = kept
	if slices.IsSorted(ids) {
		return
	}
	x.rows = make([]int32, len(ids))
	for row, at := range ids {
		x.rows[at] = int32(row)
	}
	if kept != nil {
		vector.Gather(x.rows, kept, x.rows)
	}
}

// Unique reports whether no two rows have one key.
func (x *Index) Unique() bool { return x.starts == nil }

// Range returns the positions of the rows with an id. Rows turns positions into rows.
func (x *Index) Range(id int32) (start, end int32) {
	if x.starts == nil {
		return id, id + 1
	}
	return x.starts[id], x.starts[id+1]
}

// Rows replaces positions with the table's rows. In a Unique index, ids are positions.
func (x *Index) Rows(positions []int32) {
	if x.rows != nil {
		vector.Gather(positions, x.rows, positions)
	}
}
