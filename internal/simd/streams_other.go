//go:build !amd64

package simd

func unpackHighFast([]int64, []byte, uint, int64, uint64) int { return 0 }
func varintsFast([]int64, []byte) (int, int)                  { return 0, 0 }
