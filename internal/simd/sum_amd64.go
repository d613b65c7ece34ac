package simd

import "unsafe"

//go:generate go run ./asm/sum -out sum_avx2_amd64.s -stubs sum_avx2_amd64.go -pkg simd

func fastSums(n int) int { return fastWords(n) &^ (sumLanes - 1) }

func sumFast[T int64 | float64](values []T, lanes *[sumLanes]T) (done int) {
	if done = fastSums(len(values)); done == 0 {
		return 0
	}
	first, sums := unsafe.Pointer(&values[0]), unsafe.Pointer(lanes)
	if isInteger := T(1)/2 == 0; isInteger {
		sumIntsAVX2((*int64)(first), done, (*[sumLanes]int64)(sums))
	} else {
		sumFloatsAVX2((*float64)(first), done, (*[sumLanes]float64)(sums))
	}
	return done
}

// The kernels for groups leave group 0 to be found by subtraction.

func sumByGroupFast(totals *[MaxGroups]int64, groups []int32, values []int64) (done int) {
	if done = fastSums(len(groups)); done == 0 {
		return 0
	}
	var lanes [MaxGroups][4]int64
	sumByGroupAVX2(&groups[0], &values[0], done, &lanes)
	for g, l := range &lanes {
		totals[g] = l[0] + l[1] + l[2] + l[3]
	}
	totals[0] -= totals[1] + totals[2] + totals[3]
	return done
}

func countByGroupFast(counts *[MaxGroups]int64, groups []int32) (done int) {
	if done = fastSums(len(groups)); done == 0 {
		return 0
	}
	var lanes [MaxGroups - 1][8]uint32
	countByGroupAVX2(&groups[0], done, &lanes)
	for g := range lanes {
		for _, n := range &lanes[g] {
			counts[g+1] += int64(n)
		}
	}
	counts[0] = int64(done) - counts[1] - counts[2] - counts[3]
	return done
}
