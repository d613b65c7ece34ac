//go:build !amd64

package simd

func sumFast[T int64 | float64]([]T, *[sumLanes]T) int { return 0 }
