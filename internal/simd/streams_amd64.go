package simd

import (
	"bytes"
	"sync"
)

//go:generate go run ./asm/streams -out streams_avx2_amd64.s -stubs streams_avx2_amd64.go -pkg simd

// pairPlan says how to cut eight fields from four loads of 16 bytes: for each field the bytes to
// pick, then for each how far to shift them left, then where each load starts.
type pairPlan = [20]uint64

var pairPlans = sync.OnceValue(func() *[65]pairPlan {
	plans := new([65]pairPlan)
	for width := range uint64(len(plans)) {
		for field := range uint64(8) {
			bit, load := field*width, (field&^1)*width/8
			plans[width][field] = 0x0001020304050607 + 0x0101010101010101*(bit/8-load)
			plans[width][8+field], plans[width][16+field/2] = bit%8, load
		}
	}
	return plans
})

func unpackHighFast(words []int64, packed []byte, width uint, base int64, sign uint64) (done int) {
	if done = fastWords(len(words)); done > 0 {
		unpackHighAVX2(&words[0], &packed[0], done, int(width), base, int64(sign), &pairPlans()[width])
	}
	return done
}

// varintPlan says how to decode eight bytes, for each pattern of their high bits: which bytes to move
// to each 32-bit lane, how many bytes that uses, and how many numbers it gives.
type varintPlan struct {
	shuffles     [256][32]byte
	used, counts [256]byte
}

var varintPlans = sync.OnceValue(func() *varintPlan {
	// Widening takes two lanes from each half of a register in turn.
	lanes, plan := [8]int{0, 1, 4, 5, 2, 3, 6, 7}, new(varintPlan)
	for pattern := range plan.shuffles {
		shuffle, start, count := &plan.shuffles[pattern], 0, 0
		copy(shuffle[:], bytes.Repeat([]byte{0x80}, len(shuffle)))
		for at := 0; at < 8 && at-start < 4; at++ {
			if shuffle[4*lanes[count]+at-start] = byte(at); pattern>>at&1 == 0 {
				start, count = at+1, count+1
			}
		}
		plan.used[pattern], plan.counts[pattern] = byte(start), byte(count)
	}
	return plan
})

// longVarints is how many numbers go the slower way before short ones are tried again.
const longVarints = 128

func varintsFast(words []int64, data []byte) (done, used int) {
	if !hasAVX2 || len(words) == 0 || len(data) == 0 {
		return 0, 0
	}
	done, used = shortVarintsAVX2(&words[0], len(words), &data[0], len(data), &varintPlans().shuffles[0][0])
	if done == len(words) || used == len(data) {
		return done, used
	}
	long, size := varintsAVX2(&words[done], min(len(words)-done, longVarints), &data[used], len(data)-used)
	return done + long, used + size
}
