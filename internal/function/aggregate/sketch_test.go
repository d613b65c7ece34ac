package aggregate

import (
	"math"
	"math/rand"
	"slices"
	"testing"
)

func TestSortBinsAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 500 {
		bins, spread := make([]bin, random.Intn(300)), 1+random.Intn(100)
		for i := range bins {
			if bins[i].centre = float64(random.Intn(spread)); random.Intn(spread) == 0 {
				bins[i].centre = [...]float64{math.NaN(), math.Inf(1), math.Inf(-1)}[random.Intn(3)]
			}
		}
		want := slices.SortedFunc(slices.Values(bins), compareBins)
		if sortBins(bins, 20); slices.CompareFunc(bins, want, compareBins) != 0 {
			t.Fatalf("got %v, want %v", bins, want)
		}
	}
}
