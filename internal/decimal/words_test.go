package decimal

import (
	"math"
	"math/rand"
	"testing"

	"github.com/skepdb/skep/internal/int128"
)

func TestDropDigitsMatchesWideRounding(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for digits := 1; digits <= 18; digits++ {
		words := []int64{0, 1, -1, math.MaxInt64, math.MinInt64}
		for range 300 {
			x, half := int64(random.Uint64())>>random.Intn(64), Pow10(digits).Int64()/2
			words = append(words, x, x/half*half, x/half*half-1)
		}
		got := make([]int64, len(words))
		for mode := HalfUp; mode <= Ceiling; mode++ {
			DropDigits(got, words, digits, mode)
			for i, x := range words {
				if want, _ := magnitude(int128.From(x)).rescaled(-digits, x < 0, mode); int128.From(got[i]) != want {
					t.Fatalf("%d less %d digits in mode %d: got %d, want %v", x, digits, mode, got[i], want)
				}
			}
		}
	}
}

func TestDivideWordsMatchesDivision(t *testing.T) {
	random := rand.New(rand.NewSource(2))
	for range 100000 {
		divisor, x := max(1, random.Int63()>>random.Intn(63)), random.Int63()>>random.Intn(63)
		words, got := []int64{x, max(0, x/divisor*divisor-1), x / divisor * divisor}, make([]int64, 3)
		DivideWords(got, words, divisor, Down)
		for i, x := range words {
			if got[i] != x/divisor {
				t.Fatalf("%d / %d: got %d", x, divisor, got[i])
			}
		}
	}
}
