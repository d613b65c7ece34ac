package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOperatorsMatchPortableTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 4000 {
		n := 1 + random.IntN(40)
		operand := func() (words []int64, floats []float64) {
			drop := random.IntN(64)
			for range []int{1, n, n}[random.IntN(3)] {
				words, floats = append(words, int64(random.Uint64())>>drop), append(floats, random.NormFloat64())
			}
			return words, floats
		}
		a, x := operand()
		b, y := operand()
		for op := Plus; op <= Times; op++ {
			got, want := make([]int64, n), make([]int64, n)
			aMagnitude, bMagnitude := op.Integers(got, a, b)
			operatePortable(op, want, a, b)
			if !slices.Equal(got, want) || aMagnitude != magnitudePortable(a) || bMagnitude != magnitudePortable(b) {
				t.Fatalf("operator %d of %v and %v = %v within %d and %d, want %v", op, a, b, got, aMagnitude, bMagnitude, want)
			}
		}
		for op := Plus; op <= Divide; op++ {
			got, want := make([]float64, n), make([]float64, n)
			op.Floats(got, x, y)
			if operatePortable(op, want, x, y); !slices.Equal(got, want) {
				t.Fatalf("operator %d of %v and %v = %v, want %v", op, x, y, got, want)
			}
		}
	}
}
