//go:build !amd64

package simd

func unpackFast([]int32, []byte, uint) (int, uint32)      { return 0, 0 }
func extendFast([]int64, []int32) int                     { return 0 }
func rankFast([]bool, []int32, []int32, int32) (int, int) { return 0, 0 }
func lookupFast([]int64, []int64, []int32) int            { return 0 }
