package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/skepdb/skep/internal/memory"
)

const (
	// quietHeap is the size up to which the heap grows without a collection. Most queries never reach it.
	quietHeap = 256 << 20
	// largeHeapPercent holds the peak of a large heap to 1.5 times what is live. Its buffers have no pointers,
	// so collecting more often than Go's default costs little.
	largeHeapPercent = 50
	// leastHeap is what Go applies the percentage to when less is live.
	leastHeap = 4 << 20
)

// tuneGC has the next collection start at quietHeap, or at 1.5 times the live heap if that is more.
// It does nothing if GOGC is set, and the runtime still obeys GOMEMLIMIT, or else the limit that skep.memory sets.
func tuneGC() {
	memory.LimitGoHeap()
	if os.Getenv("GOGC") == "" {
		retune(0)
	}
}

func retune(live uint64) {
	debug.SetGCPercent(gcPercent(live))
	// An object that nothing refers to tells when the next collection is over. It is too large to share its memory.
	runtime.AddCleanup(new([32]byte), func(struct{}) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		retune(sample[0].Value.Uint64())
	}, struct{}{})
}

func gcPercent(live uint64) int {
	return max(largeHeapPercent, int(100*quietHeap/max(live, leastHeap))-100)
}
