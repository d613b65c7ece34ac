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

// MaxGroups is the most groups whose totals fit in registers.
const MaxGroups = 4

// SumByGroup adds values[i] to totals[groups[i]] for the leading rows, and returns how many: all but a few
// with AVX2, and none without it. There are at most MaxGroups totals. They wrap.
func SumByGroup(totals []int64, groups []int32, values []int64) (done int) {
	var sums [MaxGroups]int64
	done = sumByGroupFast(&sums, groups, values[:len(groups)])
	addEach(totals, &sums)
	return done
}

// CountByGroup is SumByGroup where every value is 1.
func CountByGroup(counts []int64, groups []int32) (done int) {
	var sums [MaxGroups]int64
	done = countByGroupFast(&sums, groups)
	addEach(counts, &sums)
	return done
}

func addEach(totals []int64, sums *[MaxGroups]int64) {
	for g := range totals {
		totals[g] += sums[g]
	}
}
