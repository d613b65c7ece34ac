//go:build !amd64

package simd

func sumFast[T int64 | float64]([]T, *[sumLanes]T) int       { return 0 }
func sumByGroupFast(*[MaxGroups]int64, []int32, []int64) int { return 0 }
func countByGroupFast(*[MaxGroups]int64, []int32) int        { return 0 }
