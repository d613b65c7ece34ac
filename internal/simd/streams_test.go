package simd

import (
	"encoding/binary"
	"math/rand"
	"slices"
	"testing"
)

func TestUnpackHighMatchesPortable(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for width := uint(1); width <= 64; width++ {
		if width > 56 {
			width = 64
		}
		for sign := range uint64(2) {
			n, base := r.Intn(100), r.Int63()
			packed, got, want := make([]byte, (n*int(width)+7)/8+16), make([]int64, n), make([]int64, n)
			r.Read(packed)
			UnpackHigh(got, packed, width, base, sign == 1)
			if unpackHighPortable(want, packed, width, base, sign); !slices.Equal(got, want) {
				t.Fatalf("width %d: got %v, want %v", width, got, want)
			}
		}
	}
}

func TestVarintsMatchPortable(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 2000 {
		var data []byte
		shift := r.Intn(64)
		for range r.Intn(600) {
			data = binary.AppendVarint(data, int64(r.Uint64())>>(shift+r.Intn(64-shift)))
		}
		for at, end := r.Intn(len(data)+1), r.Intn(len(data)+1); at < end; at++ {
			data[at] |= 0x80
		}
		n := r.Intn(600)
		got, want := make([]int64, n), make([]int64, n)
		done, used := Varints(got, data)
		if wantDone, wantUsed := varintsPortable(want, data); done != wantDone || used != wantUsed || !slices.Equal(got[:done], want[:done]) {
			t.Fatalf("%x: got %v from %d bytes, want %v from %d", data, got[:done], used, want[:wantDone], wantUsed)
		}
	}
}
