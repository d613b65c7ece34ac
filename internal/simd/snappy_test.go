package simd

import (
	"bytes"
	"encoding/binary"
	"math/rand"
	"slices"
	"testing"

	"github.com/klauspost/compress/snappy"
)

// randomSnappy returns a valid block with every kind of element, at distances up to reach.
func randomSnappy(r *rand.Rand, elements, reach int) []byte {
	var body []byte
	size := 0
	for range elements {
		length, offset := 1+r.Intn(1<<r.Intn(7)), 1+r.Intn(max(min(size, reach), 1))
		switch kind := r.Intn(20); {
		case kind == 0:
			body = append(body, 60<<2, byte(length-1))
			body = append(body, randomBytes(r, length)...)
		case kind < 8 || size == 0:
			length = min(length, snappyShortLiteral)
			body = append(append(body, byte(length-1)<<2), randomBytes(r, length)...)
		case kind == 8:
			body = binary.LittleEndian.AppendUint32(append(body, byte(length-1)<<2|snappyCopy4), uint32(offset))
		case length >= 4 && length < 12 && offset < 2048:
			body = append(body, byte(offset>>8<<5|(length-4)<<2|snappyCopy1), byte(offset))
		default:
			body = binary.LittleEndian.AppendUint16(append(body, byte(length-1)<<2|snappyCopy2), uint16(offset))
		}
		size += length
	}
	return append(binary.AppendUvarint(nil, uint64(size)), body...)
}

func randomBytes(r *rand.Rand, n int) []byte {
	b := make([]byte, n)
	r.Read(b)
	return b
}

func checkUnsnappy(t *testing.T, block []byte) {
	size, err := snappy.DecodedLen(block)
	if err != nil || size > 1<<20 {
		return
	}
	const guard = 128
	memory := make([]byte, guard+size+guard)
	got := memory[guard : guard+size]
	want, err := snappy.DecodeStrict(nil, block)
	if ok := Unsnappy(got, block); ok != (err == nil) || ok && !bytes.Equal(got, want) {
		t.Fatalf("block %x: valid is %t where the library gives %v, or the bytes differ", block, ok, err)
	}
	if slices.Max(memory[:guard]) != 0 || slices.Max(memory[guard+size:]) != 0 {
		t.Fatalf("block %x: wrote outside its output", block)
	}
}

func FuzzUnsnappy(f *testing.F) {
	f.Add(randomSnappy(rand.New(rand.NewSource(1)), 100, 20))
	f.Fuzz(checkUnsnappy)
}

func TestUnsnappyMatchesLibrary(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	for range 2000 {
		block := randomSnappy(r, r.Intn(300), 1<<r.Intn(14))
		checkUnsnappy(t, block)
		block[r.Intn(len(block))] = byte(r.Int())
		checkUnsnappy(t, block)
		checkUnsnappy(t, block[:r.Intn(len(block))])
	}
}
