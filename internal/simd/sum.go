package simd

const sumLanes = 16

// Sum returns the total of values. Integers wrap. Floats are added in interleaved lanes rather than
// in order, but in the same way on every processor.
func Sum[T int64 | float64](values []T) T {
	var lanes [sumLanes]T
	return sumPortable(values[sumFast(values, &lanes):], &lanes)
}

func sumPortable[T int64 | float64](values []T, lanes *[sumLanes]T) (total T) {
	for i, x := range values {
		lanes[i%sumLanes] += x
	}
	for _, x := range lanes {
		total += x
	}
	return total
}
