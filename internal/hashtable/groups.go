package hashtable

import (
	"math"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// An array with an entry for every possible key beats hashing while it is small, or not much
// larger than the hash table would be.
const (
	smallDomainBits = 14
	domainPerGroup  = 32
	maxDomainBits   = 28
)

// Groups numbers distinct keys from 0, in order of first appearance. NULLs are equal.
type Groups struct {
	splitter *splitter
	layout   layout
	packer   packer
	keys     [][]int64 // the packed key of each group, word by word
	// Exactly one of these maps packed keys to groups.
	direct []int32 // id+1
	hashed *wordTable
	long   *Strings

	scratch  []int32
	unpacked [streamsPerColumn][]int64
}

// NewGroups returns an empty table for keys of one or more columns.
func NewGroups(columns []*types.Type) *Groups {
	return &Groups{splitter: newSplitter(newCodings(columns), true)}
}

// alone returns the table of the only column, if that numbers its values anyway.
func (g *Groups) alone() *Strings {
	if len(g.splitter.codings) == 1 {
		return g.splitter.codings[0].strings
	}
	return nil
}

// Len returns the number of groups.
func (g *Groups) Len() int {
	if strings := g.alone(); strings != nil {
		return strings.Len()
	}
	if g.keys == nil {
		return 0
	}
	return len(g.keys[0])
}

// Size returns roughly how many bytes the table holds.
func (g *Groups) Size() int {
	size := 8*len(g.keys)*g.Len() + 4*len(g.direct)
	if g.hashed != nil {
		size += 16 * len(g.hashed.slots)
	}
	if g.long != nil {
		size += g.long.Size()
	}
	for _, c := range g.splitter.codings {
		if c.strings != nil {
			size += c.strings.Size()
		}
	}
	return size
}

// Insert sets ids[i] to the group of row i of the columns, which may be encoded, and adds the groups that are new.
func (g *Groups) Insert(columns []*vector.Vector, ids []int32) {
	if g.alone() != nil {
		g.splitter.number(0, columns[0], ids)
		return
	}
	n, streams := columns[0].Len(), g.splitter.split(columns)
	if g.keys == nil {
		g.start(streams)
	}
	for {
		var fields []field
		g.packer.pack(&g.layout, streams, n, func(i int, stream []int64) {
			if fields == nil {
				fields = append(fields, g.layout.fields...)
			}
			fields[i] = g.stretch(fields[i], stream)
		})
		if fields == nil {
			break
		}
		g.repack(newLayout(fields))
	}
	added := g.assign(g.packer.words, ids[:n])
	for w, words := range g.packer.words {
		g.keys[w] = vector.Extend(g.keys[w], len(added))
		vector.Gather(g.keys[w][len(g.keys[w])-len(added):], words, added)
	}
	if g.hashed != nil && g.suitsArray() {
		g.index()
	}
}

func (g *Groups) start(streams [][]int64) {
	fields := make([]field, len(streams))
	for i, stream := range streams {
		if stream != nil {
			least, greatest := simd.MinMax(stream)
			fields[i] = cover(least, greatest)
			// A first batch of random keys shows nearly their range: leave what room there is at both ends.
			if spare := int64(1)<<fields[i].bits - 1 - (greatest - least); least > 0 && spare > 0 {
				fields[i].base -= min(spare/2, least)
			}
		}
	}
	g.layout = newLayout(fields)
	g.keys = make([][]int64, g.layout.words)
	g.index()
}

// stretch returns a field for both f's values and the stream's. It at least doubles, so repacking is rare.
func (g *Groups) stretch(f field, stream []int64) field {
	least, greatest := simd.MinMax(stream)
	downwards := least < f.base
	if n := g.Len(); n > 0 {
		old := make([]int64, n)
		f.unpack(old, g.keys, 0)
		oldLeast, oldGreatest := simd.MinMax(old)
		least, greatest = min(least, oldLeast), max(greatest, oldGreatest)
	}
	wider := cover(least, greatest)
	wider.bits = min(max(wider.bits, f.bits+1), 64)
	if lowest := greatest - (1<<wider.bits - 1); downwards && wider.bits < 63 && greatest > math.MinInt64/2 {
		wider.base = lowest + (least-lowest)/2
	}
	return wider
}

func (g *Groups) repack(next layout) {
	n := g.Len()
	streams := make([][]int64, len(g.layout.fields))
	for i, f := range g.layout.fields {
		if !f.isZero() {
			streams[i] = make([]int64, n)
			f.unpack(streams[i], g.keys, 0)
		}
	}
	var p packer
	p.pack(&next, streams, n, func(int, []int64) { panic("hashtable: a stretched field does not fit its values") })
	g.layout, g.keys = next, p.words
	g.index()
}

func (g *Groups) suitsArray() bool {
	bits := g.layout.bits
	return g.layout.words == 1 && (bits <= smallDomainBits || bits <= maxDomainBits && 1<<bits <= domainPerGroup*g.Len())
}

// index maps the stored keys afresh, in the way that suits them now.
func (g *Groups) index() {
	g.direct, g.hashed, g.long = nil, nil, nil
	switch {
	case g.suitsArray():
		g.direct = make([]int32, 1<<g.layout.bits)
		for id, key := range g.keys[0] {
			g.direct[key] = int32(id + 1)
		}
		return
	case g.layout.words == 1:
		g.hashed = newWordTable(g.Len())
	default:
		g.long = NewStrings(types.Binary)
	}
	ids, chunk := make([]int32, min(g.Len(), vector.BatchRows)), make([][]int64, len(g.keys))
	for start := 0; start < g.Len(); start += vector.BatchRows {
		for w := range chunk {
			chunk[w] = g.keys[w][start:min(start+vector.BatchRows, g.Len())]
		}
		g.assign(chunk, ids[:len(chunk[0])])
	}
}

// assign sets the ids of packed keys, and returns the rows that start a group.
func (g *Groups) assign(packed [][]int64, ids []int32) []int32 {
	g.scratch = vector.Resize(g.scratch, len(ids))
	added := g.scratch[:0]
	switch {
	case g.hashed != nil:
		return g.hashed.insert(packed[0], ids, g.scratch)
	case g.long != nil:
		next := int32(g.long.Len())
		g.long.Intern(g.packer.join(packed), ids)
		for row, id := range ids {
			if id == next {
				added, next = append(added, int32(row)), next+1
			}
		}
		return added
	}
	if lookUp(g.direct, packed[0], ids) {
		return added
	}
	return g.scratch[:addDirect(g.direct, packed[0], ids, g.scratch, int32(g.Len()))]
}

// lookUp sets the id of each key, and reports whether all were there.
func lookUp(direct []int32, keys []int64, ids []int32) bool {
	all := int32(0)
	for i, key := range keys[:len(ids)] {
		ids[i] = direct[key] - 1
		all |= ids[i]
	}
	return all >= 0
}

// addDirect has no branch: whether a key is new is often a toss-up.
func addDirect(direct []int32, keys []int64, ids, added []int32, groups int32) int32 {
	n := int32(0)
	for i, key := range keys[:len(ids)] {
		next := direct[key]
		isNew := int32(vector.Bit(next == 0))
		added[n] = int32(i)
		n += isNew
		next |= (groups + n) & -isNew
		direct[key], ids[i] = next, next-1
	}
	return n
}

// Keys resets out to column c of the keys of n groups from first on, and may leave it encoded.
// Nothing may be inserted afterwards.
func (g *Groups) Keys(c, first, n int, out *vector.Vector) {
	if strings := g.alone(); strings != nil {
		values := g.splitter.codings[0].nested
		if values == nil {
			values = strings.Values()
		}
		out.Slice(values, first, first+n)
		return
	}
	var streams [streamsPerColumn][]int64
	for s, f := range g.layout.fields[c*streamsPerColumn:][:streamsPerColumn] {
		if s == valueStream || !f.isZero() {
			g.unpacked[s] = vector.Resize(g.unpacked[s], n)
			streams[s] = g.unpacked[s]
			f.unpack(streams[s], g.keys, first)
		}
	}
	g.splitter.codings[c].restore(streams[:], out)
}
