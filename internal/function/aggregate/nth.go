package aggregate

import (
	"math"
	"math/bits"
	"slices"

	"github.com/skepdb/skep/internal/vector"
)

// fewKeys is how many keys are quicker to sort than to partition.
const fewKeys = 12

// nth returns the key that sorting would put at position n, and moves it there: no greater key comes before it.
func nth(keys []int64, n int) int64 {
	// Bad pivots use up the passes, which bounds the time by that of sorting.
	for passes := 4 * bits.Len(uint(len(keys))); len(keys) > fewKeys && passes > 0; passes-- {
		a, b, c := keys[len(keys)/4], keys[len(keys)/2], keys[len(keys)/4*3]
		pivot := max(min(a, b), min(max(a, b), c))
		split := partition(keys, pivot)
		if split == 0 { // the pivot is the least key, so split off its repeats
			if split = partition(keys, pivot+1); n < split || pivot == math.MaxInt64 {
				return pivot
			}
		}
		if n < split {
			keys = keys[:split]
		} else {
			keys, n = keys[split:], n-split
		}
	}
	slices.Sort(keys)
	return keys[n]
}

// partition moves the keys below pivot to the front, without a branch, and returns how many there are.
func partition(keys []int64, pivot int64) (below int) {
	for i, key := range keys {
		keys[i], keys[below] = keys[below], key
		below += int(vector.Bit(key < pivot))
	}
	return below
}
