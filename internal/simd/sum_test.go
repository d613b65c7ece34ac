package simd

import (
	"math/rand/v2"
	"testing"
)

func TestSumMatchesPortableTwin(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for n := range 200 {
		ints, floats, total := make([]int64, n), make([]float64, n), int64(0)
		for i := range n {
			ints[i], floats[i] = int64(random.Uint64()), random.NormFloat64()
			total += ints[i]
		}
		if got, portable := Sum(ints), sumPortable(ints, new([sumLanes]int64)); got != total || portable != total {
			t.Fatalf("Sum(%v) = %d, portable %d; want %d", ints, got, portable, total)
		}
		if got, want := Sum(floats), sumPortable(floats, new([sumLanes]float64)); got != want {
			t.Fatalf("Sum(%v) = %v, want %v", floats, got, want)
		}
	}
}

func TestGroupKernelsMatchPlainLoops(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for n := range 200 {
		groups, values := make([]int32, n), make([]int64, n)
		for i := range n {
			groups[i], values[i] = random.Int32N(MaxGroups), int64(random.Uint64())
		}
		var sums, counts [MaxGroups]int64
		for i := range SumByGroup(sums[:], groups, values) {
			sums[groups[i]] -= values[i]
		}
		for i := range CountByGroup(counts[:], groups) {
			counts[groups[i]]--
		}
		if sums != [MaxGroups]int64{} || counts != sums {
			t.Fatalf("over %v and %v, the sums are off by %v and the counts by %v", groups, values, sums, counts)
		}
	}
}
