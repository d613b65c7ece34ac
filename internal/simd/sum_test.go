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
