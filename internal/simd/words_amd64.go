package simd

import (
	"math"
	"math/bits"
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run ./asm/words -out words_avx2_amd64.s -stubs words_avx2_amd64.go -pkg simd

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// fastWords returns how many of n words the AVX2 kernels take: they go eight at a time.
func fastWords(n int) int {
	if !hasAVX2 {
		return 0
	}
	return n &^ 7
}

func minMaxFast(words []int64) (done int, least, greatest int64) {
	if done = fastWords(len(words)); done == 0 {
		return 0, math.MaxInt64, math.MinInt64
	}
	var lanes [16]int64
	minMaxAVX2(&words[0], done, &lanes)
	least, greatest = minMaxPortable(lanes[:], lanes[0], lanes[0])
	return done, least, greatest
}

func magnitudeFast(words []int64) (done int, m int64) {
	if done = fastWords(len(words)); done == 0 {
		return 0, 0
	}
	return done, magnitudeAVX2(&words[0], done)
}

// setBits lists the positions of the set bits of each byte.
var setBits = func() (table [256][8]uint8) {
	for b := range table {
		for i, rest := 0, uint(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[b][i] = uint8(bits.TrailingZeros(rest))
		}
	}
	return table
}()

// selectRangeFast keeps the words w for which w-base <= limit, compared as signed.
func selectRangeFast(rows []int32, words []int64, base, limit int64) (done, n int) {
	if done = fastWords(len(words)); done == 0 {
		return 0, 0
	}
	return done, selectRangeAVX2(&rows[0], &words[0], done, base, limit, 0xff, &setBits)
}

func selectCompareFast(rows []int32, a, b []int64, less, greater int64, flip int) (done, n int) {
	if done = fastWords(len(a)); done == 0 {
		return 0, 0
	}
	return done, selectCompareAVX2(&rows[0], &a[0], &b[0], done, less, greater, flip, &setBits)
}

func selectNegativeFast(rows, values []int32, flip int) (done, n int) {
	if done = fastWords(len(values)); done == 0 {
		return 0, 0
	}
	return done, selectNegativeAVX2(&rows[0], &values[0], done, flip, &setBits)
}

func selectFlagsFast(rows []int32, flags []bool, flip int) (done, n int) {
	if done = fastWords(len(flags)); done == 0 {
		return 0, 0
	}
	return done, selectFlagsAVX2(&rows[0], &flags[0], done, flip, &setBits)
}

func selectMembersFast(rows []int32, words []int64, base int64, set []uint64) (done, n int) {
	if done = fastWords(len(words)); done == 0 {
		return 0, 0
	}
	return done, selectMembersAVX2(&rows[0], &words[0], done, base, &set[0], len(set)-1, 0, &setBits)
}

func widenFast[T Unsigned](words []int64, narrow []T, base int64) (done int) {
	if done = fastWords(len(narrow)); done == 0 {
		return 0
	}
	switch first := (*byte)(unsafe.Pointer(&narrow[0])); unsafe.Sizeof(narrow[0]) {
	case 1:
		widen1AVX2(&words[0], first, done, base)
	case 2:
		widen2AVX2(&words[0], first, done, base)
	default:
		widen4AVX2(&words[0], first, done, base)
	}
	return done
}

func packFast(packed, words []int64, base int64, shift uint) (done int, all uint64) {
	if done = fastWords(len(words)); done == 0 {
		return 0, 0
	}
	return done, packAVX2(&packed[0], &words[0], done, base, uint64(shift))
}
