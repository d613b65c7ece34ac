// Package hashtable finds equal keys, a batch at a time, for grouping, joining and partitioning.
//
// Whatever its columns, a key becomes a few words: strings are numbered, and each word is packed
// into just the bits that its values span. Most keys end up as one small integer, which indexes
// an array; the rest are hashed.
package hashtable

import "math/bits"

const (
	initialSlots = 64
	golden       = 0x9e3779b97f4a7c15
	// cachedSlots is the size up to which a table fits the second-level cache. There, room is
	// cheap and collisions are not, so tables are kept emptier.
	cachedSlots = 1 << 15
)

func overloaded(entries, slots int) bool {
	if slots < cachedSlots {
		return entries*8 > slots
	}
	return entries*2 > slots
}

func slotsFor(entries int) int {
	slots := initialSlots
	for overloaded(entries, slots) {
		slots *= 2
	}
	return slots
}

func grownSlots(slots int) int {
	if slots < cachedSlots {
		return 4 * slots
	}
	return 2 * slots
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	return hi ^ lo
}
