package literal

import (
	"math"
	"math/rand"
	"strconv"
	"testing"
)

func TestShortDoublesPrintTheirShortestDigits(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 50000 {
		f := float64(random.Int63n(1e16)>>random.Intn(50)) / math.Pow10(random.Intn(11))
		if f < 1e-3 || f >= 1e7 || f == math.Trunc(f) {
			continue
		}
		if got, want := string(AppendDouble(nil, f)), strconv.FormatFloat(f, 'f', -1, 64); got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
}
