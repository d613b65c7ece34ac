package simd

import (
	"math/rand"
	"testing"
)

func TestUnpackReadsEveryWidth(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for trial := range 2000 {
		width, first, values := trial%33, r.Intn(20), make([]int32, r.Intn(200))
		packed := randomBytes(r, ((first+len(values))*width+7)/8+r.Intn(2)*r.Intn(64))
		greatest, want := Unpack(values, packed, first, uint(width)), uint32(0)
		words := make([]int64, len(values))
		SignExtend(words, values)
		for i, got := range words {
			var x uint32
			for b := range width {
				bit := (first+i)*width + b
				x |= uint32(packed[bit/8]>>(bit%8)&1) << b
			}
			if want = max(want, x); got != int64(int32(x)) {
				t.Fatalf("width %d, value %d from %d: got %d, want %d", width, i, first, got, int32(x))
			}
		}
		if greatest != want {
			t.Fatalf("width %d: the greatest is %d, want %d", width, greatest, want)
		}
	}
}

func TestRankAndLookup(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	table := []int64{r.Int63(), -r.Int63(), r.Int63()}
	for n := range 200 {
		levels, positions, missing, words := make([]int32, n), make([]int32, n), make([]bool, n), make([]int64, n)
		for i := range levels {
			levels[i] = r.Int31n(3)
		}
		Lookup(words, table, levels)
		count, want := Rank(missing, positions, levels, 2), 0
		for i, level := range levels {
			want += int(level / 2)
			if missing[i] != (level != 2) || int(positions[i]) != max(want-1, 0) || words[i] != table[level] {
				t.Fatalf("%d of %v: got %t, %d and %d", i, levels, missing[i], positions[i], words[i])
			}
		}
		if count != want {
			t.Fatalf("%v: counted %d, want %d", levels, count, want)
		}
	}
}
