package simd

import (
	"math"
	"sync"
)

//go:generate go run ./asm/snappy -out snappy_avx2_amd64.s -stubs snappy_avx2_amd64.go -pkg simd

// snappyReach is the longest element that the kernel takes. It moves that many bytes for some shorter ones too.
const snappyReach = 64

// snappyTables is laid out as the kernel expects.
type snappyTables struct {
	// By tag: a copy's offset is offsets plus the bytes after the tag under masks.
	lengths, offsets, masks [256]uint32
	// By the bytes that a literal and its tag take, or 0.
	literalLengths [17]uint32
	literalMasks   [17][16]byte
	// patterns holds the shuffles that repeat the first few bytes of a register.
	patterns [17][snappyReach]byte
}

var snappyTable = sync.OnceValue(func() *snappyTables {
	t := new(snappyTables)
	for tag := range t.lengths {
		length, offset, extra := snappyTag(tag)
		if tag&3 == snappyLiteral {
			length, extra = math.MaxInt32, 0 // too long for a copy
		}
		t.lengths[tag], t.offsets[tag], t.masks[tag] = uint32(length), uint32(offset), 1<<(8*extra)-1
	}
	for length := range len(t.literalLengths) - 1 {
		t.literalLengths[length+1] = uint32(length)
		for i := range length {
			t.literalMasks[length+1][i] = math.MaxUint8
		}
	}
	for period := 1; period < len(t.patterns); period++ {
		for i := range t.patterns[period] {
			t.patterns[period][i] = byte(i % period)
		}
	}
	return t
})

// snappyFast expands elements until one is unusual, invalid or near an end. It leaves at least one.
func snappyFast(dst, src []byte, d, s int) (written, read int) {
	dLimit, sLimit := len(dst)-snappyReach, len(src)-snappyReach-1
	if !hasAVX2 || d >= dLimit || s >= sLimit {
		return d, s
	}
	return snappyAVX2(&dst[0], &src[0], d, s, dLimit, sLimit, &snappyTable().lengths[0])
}
