package simd

import "sync"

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

func varintsFast(words []int64, data []byte) (done, used int) {
	if !hasAVX2 || len(words) == 0 || len(data) == 0 {
		return 0, 0
	}
	return varintsAVX2(&words[0], len(words), &data[0], len(data))
}
