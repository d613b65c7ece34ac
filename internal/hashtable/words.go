package hashtable

import (
	"math/bits"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// wordTable numbers distinct words from 0. A slot holds its key, so a hit costs one cache miss.
type wordTable struct {
	slots []wordSlot
	shift uint
	count int32
}

type wordSlot struct {
	key  int64
	next int32 // id+1; 0 is empty
}

func newWordTable(expected int) *wordTable {
	t := new(wordTable)
	t.allocate(slotsFor(expected))
	return t
}

func (t *wordTable) allocate(slots int) {
	t.slots, t.shift = wordSlots.get(slots), uint(64-bits.TrailingZeros(uint(slots)))
}

func hashWord(key int64) uint64 { return (uint64(key) ^ uint64(key)>>29) * golden }

// tryFirstSlots sets each id from its key's first slot, and returns the rows where that does not have the key.
// It has no branch, so its cache misses overlap.
func (t *wordTable) tryFirstSlots(keys []int64, ids, misses []int32) []int32 {
	slots, shift := t.slots, t.shift&63
	ids = ids[:len(keys)]
	for i, key := range keys {
		slot := slots[hashWord(key)>>shift]
		ids[i] = (slot.next - 1) | -int32(vector.Bit(slot.key != key))
	}
	return simd.SelectSign(misses, ids, true)
}

// slot returns where key is, or would go.
func (t *wordTable) slot(key int64) *wordSlot {
	for at := int(hashWord(key) >> (t.shift & 63)); ; at = (at + 1) & (len(t.slots) - 1) {
		if slot := &t.slots[at]; slot.next == 0 || slot.key == key {
			return slot
		}
	}
}

// find sets the id of each key, or -1. scratch is as long as keys.
func (t *wordTable) find(keys []int64, ids, scratch []int32) {
	for _, row := range t.tryFirstSlots(keys, ids, scratch) {
		ids[row] = t.slot(keys[row]).next - 1
	}
}

// insert sets the id of each key and returns, in scratch, the rows that got a new one.
func (t *wordTable) insert(keys []int64, ids, scratch []int32) []int32 {
	added := scratch[:0]
	for _, row := range t.tryFirstSlots(keys, ids, scratch) {
		slot := t.slot(keys[row])
		if slot.next == 0 {
			t.count++
			*slot = wordSlot{keys[row], t.count}
			added = append(added, row)
		}
		ids[row] = slot.next - 1
		if overloaded(int(t.count), len(t.slots)) {
			t.grow()
		}
	}
	return added
}

// add gives key the next id, unless it has one. The table has room.
func (t *wordTable) add(key int64) bool {
	slot := t.slot(key)
	if slot.next != 0 {
		return false
	}
	t.count++
	*slot = wordSlot{key, t.count}
	return true
}

func (t *wordTable) grow() {
	old := t.slots
	t.allocate(grownSlots(len(old)))
	for _, slot := range old {
		if slot.next != 0 {
			*t.slot(slot.key) = slot
		}
	}
	wordSlots.put(old)
}
