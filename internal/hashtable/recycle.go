package hashtable

import (
	"math/bits"
	"sync"
)

// recycler hands out zeroed slices whose lengths are powers of two. One that a task has just let go is
// still in the cache, where fresh memory is slow to clear and may not even be mapped.
type recycler[T any] [bits.UintSize]sync.Pool

var (
	wordSlots   recycler[wordSlot]
	stringSlots recycler[uint64]
	directSlots recycler[int32]
)

// Slices of these lengths are worth recycling: shorter ones are cheap, and longer ones fit no cache.
const (
	minRecycled = 1 << 10
	maxRecycled = 1 << 20
)

func (r *recycler[T]) get(n int) []T {
	if used, ok := r[bits.Len(uint(n))].Get().(*[]T); ok {
		clear(*used)
		return *used
	}
	return make([]T, n)
}

func (r *recycler[T]) put(s []T) {
	if len(s) >= minRecycled && len(s) <= maxRecycled {
		r[bits.Len(uint(len(s)))].Put(&s)
	}
}

func (t *wordTable) release() {
	if t != nil {
		wordSlots.put(t.slots)
		t.slots = nil
	}
}

// Release gives up the memory that finds groups. Only Len and Keys may be called afterwards.
func (g *Groups) Release() {
	g.releaseIndex()
	if g.wide != nil {
		g.wide.table.release()
	}
	for _, c := range g.splitter.codings {
		if c.strings != nil {
			stringSlots.put(c.strings.slots)
			c.strings.slots = nil
		}
	}
}

func (g *Groups) releaseIndex() {
	directSlots.put(g.direct)
	g.hashed.release()
	g.direct, g.hashed = nil, nil
}
