package simd

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSearchKernelsMatchPortableTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	var spans []uint64
	for range 20000 {
		alphabet := []string{" ", "a ", "abcdef ", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 "}[random.IntN(4)]
		data := randomText(random, alphabet, 400)
		start := random.IntN(100)
		end := start + random.IntN(300)
		needle := randomText(random, alphabet, random.IntN(9))
		if got, want := Find(data[start:end], needle), bytes.Index(data[start:end], needle); got != want {
			t.Fatalf("Find(%q, %q) = %d, want %d", data[start:end], needle, got, want)
		}
		if random.IntN(2) == 0 {
			spans = nil
		}
		spans = Split(spans[:0], data, start, end, ' ')
		if want := splitPortable[uint64](nil, data, start, end, ' '); !slices.Equal(spans, want) {
			t.Fatalf("Split(%q) = %x, want %x", data[start:end], spans, want)
		}
	}
}
