package simd

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestWordKernelsMatchPortableTwins(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		drop := random.IntN(64)
		word := func() int64 { return int64(random.Uint64()) >> drop }
		words, narrow := make([]int64, 1+random.IntN(70)), make([]uint32, 70)
		for i := range words {
			words[i], narrow[i] = word(), random.Uint32()
		}
		n, a, b := len(words), word(), word()

		if least, greatest := MinMax(words); least != slices.Min(words) || greatest != slices.Max(words) {
			t.Fatalf("MinMax(%v) = %d, %d", words, least, greatest)
		}
		if got, want := Magnitude(words), magnitudePortable(words); got != want {
			t.Fatalf("Magnitude(%v) = %d, want %d", words, got, want)
		}
		want := make([]int32, n)
		want = want[:selectRangePortable(want, 0, words, 0, a, b)]
		if got := SelectRange(make([]int32, n), words, a, b); !slices.Equal(got, want) {
			t.Fatalf("SelectRange(%v, %d, %d) = %v, want %v", words, a, b, got, want)
		}
		others, less, equal, greater := slices.Clone(words), drop&1 != 0, drop&2 != 0, drop&4 != 0
		random.Shuffle(n/2, func(i, j int) { others[i], others[j] = others[j], others[i] })
		want = want[:selectComparePortable(want[:n], 0, words, others, 0, less, equal, greater)]
		if got := SelectCompare(make([]int32, n), words, others, less, equal, greater); !slices.Equal(got, want) {
			t.Fatalf("SelectCompare(%v, %v, %t, %t, %t) = %v, want %v", words, others, less, equal, greater, got, want)
		}
		signed, flags := make([]int32, n), make([]bool, n)
		for i, w := range words {
			signed[i], flags[i] = int32(w), int32(w) < 0
		}
		want = want[:selectPortable(want[:n], 0, 0, func(i int) bool { return flags[i] == less })]
		if got := SelectSign(make([]int32, n), signed, less); !slices.Equal(got, want) {
			t.Fatalf("SelectSign(%v, %t) = %v, want %v", signed, less, got, want)
		}
		if got := SelectFlags(make([]int32, n), flags, less); !slices.Equal(got, want) {
			t.Fatalf("SelectFlags(%v, %t) = %v, want %v", flags, less, got, want)
		}
		set := []uint64{random.Uint64(), random.Uint64(), random.Uint64(), 0}
		for i := range others {
			others[i] = a + random.Int64N(200) - 30 + random.Int64N(5)/4<<32
		}
		want = want[:selectMembersPortable(want[:n], 0, others, 0, a, set)]
		if got := SelectMembers(make([]int32, n), others, a, set); !slices.Equal(got, want) {
			t.Fatalf("SelectMembers(%v, %d, %x) = %v, want %v", others, a, set, got, want)
		}
		fast, portable := slices.Clone(words), slices.Clone(words)
		if Pack(fast, words, a, uint(drop)) != packPortable(portable, words, a, uint(drop)) || !slices.Equal(fast, portable) {
			t.Fatalf("Pack(%v, %d, %d) = %v, want %v", words, a, drop, fast, portable)
		}
		checkWiden[uint8](t, narrow[:n], a)
		checkWiden[uint16](t, narrow[:n], a)
		checkWiden[uint32](t, narrow[:n], a)
	}
}

func checkWiden[T Unsigned](t *testing.T, values []uint32, base int64) {
	narrow, got, want := make([]T, len(values)), make([]int64, len(values)), make([]int64, len(values))
	for i, x := range values {
		narrow[i] = T(x)
	}
	Widen(got, narrow, base)
	if widenPortable(want, narrow, base); !slices.Equal(got, want) {
		t.Fatalf("Widen(%v, %d) = %v, want %v", narrow, base, got, want)
	}
}
