package hashtable

import (
	"math"
	"slices"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// An array with an entry for every possible key beats hashing while it is small, or not much
// larger than the hash table would be.
const (
	smallDomainBits   = 14
	domainPerGroup    = 32
	domainPerExpected = 8
	maxDomainBits     = 28
)

// A field that stretches with no array to size, where width is free and repacking is not, gets hashedSlack more
// bits than it needs, while the key has no more than slackBits.
const (
	hashedSlack = 3
	slackBits   = 40
)

// Groups numbers distinct keys from 0, batch by batch and nearly always in order of first appearance. NULLs are equal.
type Groups struct {
	splitter *splitter
	layout   layout
	packer   packer
	keys     [][]int64 // the packed key of each group, in one word
	// One of these maps packed keys to groups, unless they have only ever come in order.
	direct []int32 // id+1
	hashed *wordTable
	// wide takes over once keys no longer fit a word. It too has strings by number, unless it was told columns.
	wide     *rowTable
	numbered []*vector.Vector
	// expected is how many groups a hash table is given room for from the start.
	expected int

	scratch  []int32
	starts   []bool
	unpacked [streamsPerColumn][]int64
}

// NewGroups returns an empty table for keys of one or more columns.
func NewGroups(columns []*types.Type) *Groups {
	return &Groups{splitter: newSplitter(newCodings(columns), true)}
}

// Expect says that there may be up to n groups, which saves growing a hash table step by step.
func (g *Groups) Expect(n int) {
	if g.expected = n; g.wide != nil && g.Len() == 0 {
		g.wide.table = newWordTable(n)
	} else if strings := g.alone(); strings != nil && strings.Len() == 0 {
		strings.expect(n)
	}
}

// Tell says, before the first key, that the given columns very likely settle the others, which then need no hashing.
func (g *Groups) Tell(columns []int) {
	ts := make([]*types.Type, len(g.splitter.codings))
	for i, c := range g.splitter.codings {
		ts[i], c.strings = c.typ, nil
	}
	g.wide = newRowTable(ts, 0)
	g.wide.telling = columns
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
	if g.wide != nil {
		return g.wide.keys.Rows
	}
	if g.keys == nil {
		return 0
	}
	return len(g.keys[0])
}

// Size returns roughly how many bytes the table holds.
func (g *Groups) Size() int {
	size := 8*g.Len() + 4*len(g.direct)
	if g.wide != nil {
		size = 16*len(g.wide.table.slots) + g.wide.keys.Size()
	}
	if g.hashed != nil {
		size += 16 * len(g.hashed.slots)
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
	ids = ids[:columns[0].Len()]
	if g.wide != nil || !g.pack(columns) {
		g.wide.insert(g.number(columns), ids)
		return
	}
	packed := g.packer.words[0]
	added := g.assign(packed, ids)
	g.keys[0] = vector.Extend(g.keys[0], len(added))
	vector.Gather(g.keys[0][g.Len()-len(added):], packed, added)
	if g.hashed != nil && g.suitsArray() {
		g.index()
	}
}

// pack packs a batch of keys, stretching the layout as they need. It returns false if it has given packing up.
func (g *Groups) pack(columns []*vector.Vector) bool {
	streams := g.splitter.split(columns)
	var fields []field
	if g.keys == nil {
		fields = firstFields(streams)
	}
	for {
		if fields != nil {
			next := newLayout(fields)
			if next.words > 1 {
				g.widen()
				return false
			}
			g.repack(next)
		}
		fields = nil
		g.packer.pack(&g.layout, streams, columns[0].Len(), func(i int, stream []int64) {
			if fields == nil {
				fields = slices.Clone(g.layout.fields)
			}
			fields[i] = g.stretch(fields[i], stream)
		})
		if fields == nil {
			return true
		}
	}
}

// number returns the columns with ids in place of the values of those that have them.
func (g *Groups) number(columns []*vector.Vector) []*vector.Vector {
	g.numbered = append(g.numbered[:0], columns...)
	for c, v := range columns {
		if g.splitter.codings[c].strings != nil {
			g.numbered[c] = g.splitter.asIDs(c, v)
		}
	}
	return g.numbered
}

func (g *Groups) widen() {
	codings, n := g.splitter.codings, g.Len()
	ts, keys := make([]*types.Type, len(codings)), make([]*vector.Vector, len(codings))
	for c, coding := range codings {
		if ts[c], keys[c] = coding.typ, new(vector.Vector); coding.strings != nil {
			ts[c] = types.BigInt
		}
		if n > 0 {
			g.Keys(c, 0, n, keys[c])
		}
	}
	if g.wide = newRowTable(ts, max(n, g.expected)); n > 0 {
		g.wide.restore(g.number(keys))
	}
	g.releaseIndex()
	g.keys = nil
}

func firstFields(streams [][]int64) []field {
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
	return fields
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
	if g.direct == nil && g.layout.bits <= slackBits {
		wider.bits = min(wider.bits+hashedSlack, 64)
	}
	if lowest := greatest - (1<<wider.bits - 1); downwards && wider.bits < 63 && greatest > math.MinInt64/2 {
		wider.base = lowest + (least-lowest)/2
	}
	return wider
}

func (g *Groups) repack(next layout) {
	n := g.Len()
	streams := make([][]int64, len(next.fields))
	for i, f := range g.layout.fields {
		if !f.isZero() {
			streams[i] = make([]int64, n)
			f.unpack(streams[i], g.keys, 0)
		}
	}
	var p packer
	p.pack(&next, streams, n, func(int, []int64) { panic("hashtable: a stretched field does not fit its values") })
	if g.layout, g.keys = next, p.words; g.direct != nil || g.hashed != nil {
		g.index()
	}
}

func (g *Groups) suitsArray() bool {
	bits := g.layout.bits
	return bits <= smallDomainBits || bits <= maxDomainBits && 1<<bits <= max(domainPerGroup*g.Len(), domainPerExpected*g.expected)
}

// index maps the stored keys afresh, in the way that suits them now.
func (g *Groups) index() {
	g.releaseIndex()
	if g.suitsArray() {
		g.direct = directSlots.get(1 << g.layout.bits)
		for id, key := range g.keys[0] {
			g.direct[key] = int32(id + 1)
		}
		return
	}
	g.hashed = newWordTable(max(g.Len(), g.expected))
	for _, key := range g.keys[0] {
		g.hashed.add(key)
	}
}

// assign sets the ids of packed keys, and returns the rows that start a group.
func (g *Groups) assign(packed []int64, ids []int32) []int32 {
	g.scratch = vector.Resize(g.scratch, len(ids))
	if g.direct == nil && g.hashed == nil {
		if added, ok := g.assignInOrder(packed, ids); ok {
			return added
		}
		g.index()
	}
	if g.hashed != nil {
		return g.hashed.insert(packed, ids, g.scratch)
	}
	return insertDirect(g.direct, packed, ids, g.scratch, int32(g.Len()))
}

// assignInOrder is assign for keys that never decrease, and so need no table. It returns false if these do.
func (g *Groups) assignInOrder(packed []int64, ids []int32) ([]int32, bool) {
	id, last := int32(g.Len()-1), packed[0]-1
	if id >= 0 {
		last = g.keys[0][id]
	}
	if id >= 0 && packed[0] < last || len(simd.SelectCompare(g.scratch, packed[1:], packed, true, false, false)) > 0 {
		return nil, false
	}
	g.starts = vector.Resize(g.starts, len(ids))
	for i, key := range packed[:len(ids)] {
		g.starts[i] = key != last
		id += int32(vector.Bit(key != last))
		ids[i], last = id, key
	}
	return vector.Where(g.scratch, g.starts, true), true
}

// insertDirect is wordTable.insert for an array that has the given number of keys.
func insertDirect(direct []int32, keys []int64, ids, scratch []int32, count int32) []int32 {
	for i, key := range keys[:len(ids)] {
		ids[i] = direct[key] - 1
	}
	added := scratch[:0]
	for _, row := range simd.SelectSign(scratch, ids, true) {
		entry := &direct[keys[row]]
		if *entry == 0 {
			count++
			*entry, added = count, append(added, row)
		}
		ids[row] = *entry - 1
	}
	return added
}

// Keys resets out to column c of the keys of n groups from first on, and may leave it encoded.
// Nothing may be inserted afterwards.
func (g *Groups) Keys(c, first, n int, out *vector.Vector) {
	if g.wide != nil {
		if stored, coding := g.wide.keys.Columns[c], g.splitter.codings[c]; coding.strings != nil {
			coding.restore([][]int64{valueStream: stored.Ints()[first : first+n], nullStream: nil}, out)
		} else {
			out.Slice(stored, first, first+n)
		}
		return
	}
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
