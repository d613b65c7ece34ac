package simd

import "unsafe"

//go:generate go run ./asm/sum -out sum_avx2_amd64.s -stubs sum_avx2_amd64.go -pkg simd

func sumFast[T int64 | float64](values []T, lanes *[sumLanes]T) (done int) {
	if done = fastWords(len(values)) &^ (sumLanes - 1); done == 0 {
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
