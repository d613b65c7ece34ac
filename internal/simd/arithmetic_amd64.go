package simd

import "unsafe"

//go:generate go run ./asm/arithmetic -out arithmetic_avx2_amd64.s -stubs arithmetic_avx2_amd64.go -pkg simd

// operandWords returns where a kernel reads n words of an operand, or eight copies of a constant.
func operandWords[T int64 | float64](operand []T, n int, copies *[8]T) *int64 {
	if len(operand) > 1 {
		return (*int64)(unsafe.Pointer(&operand[:n][0]))
	}
	for i := range copies {
		copies[i] = operand[0]
	}
	return (*int64)(unsafe.Pointer(copies))
}

func integersFast(op Operator, dst, a, b []int64) (done int, aMagnitude, bMagnitude int64) {
	if done = fastWords(len(dst)); done == 0 {
		return 0, 0, 0
	}
	var aCopies, bCopies, lanes [8]int64
	x, y := operandWords(a, done, &aCopies), operandWords(b, done, &bCopies)
	switch op {
	case Plus:
		addAVX2(&dst[0], x, y, indexMask(a), indexMask(b), done, &lanes)
	case Minus:
		subtractAVX2(&dst[0], x, y, indexMask(a), indexMask(b), done, &lanes)
	default:
		multiply32AVX2(&dst[0], x, y, indexMask(a), indexMask(b), done, &lanes)
	}
	return done, magnitudePortable(lanes[:4]), magnitudePortable(lanes[4:])
}

func floatsFast(op Operator, dst, a, b []float64) (done int) {
	if done = fastWords(len(dst)); done == 0 {
		return 0
	}
	var aCopies, bCopies [8]float64
	into, x, y := (*int64)(unsafe.Pointer(&dst[0])), operandWords(a, done, &aCopies), operandWords(b, done, &bCopies)
	switch op {
	case Plus:
		addFloatsAVX2(into, x, y, indexMask(a), indexMask(b), done)
	case Minus:
		subtractFloatsAVX2(into, x, y, indexMask(a), indexMask(b), done)
	case Times:
		multiplyFloatsAVX2(into, x, y, indexMask(a), indexMask(b), done)
	case Divide:
		divideFloatsAVX2(into, x, y, indexMask(a), indexMask(b), done)
	}
	return done
}
