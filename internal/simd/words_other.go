//go:build !amd64

package simd

import "math"

func minMaxFast([]int64) (int, int64, int64)                                    { return 0, math.MaxInt64, math.MinInt64 }
func magnitudeFast([]int64) (int, int64)                                        { return 0, 0 }
func selectRangeFast([]int32, []int64, int64, int64) (int, int)                 { return 0, 0 }
func widenFast[T Unsigned]([]int64, []T, int64) int                             { return 0 }
func packFast([]int64, []int64, int64, uint) (int, uint64)                      { return 0, 0 }
func selectCompareFast([]int32, []int64, []int64, int64, int64, int) (int, int) { return 0, 0 }
func selectNegativeFast([]int32, []int32, int) (int, int)                       { return 0, 0 }
func selectFlagsFast([]int32, []bool, int) (int, int)                           { return 0, 0 }
func selectMembersFast([]int32, []int64, int64, []uint64) (int, int)            { return 0, 0 }
