//go:build !amd64

package simd

func snappyFast(_, _ []byte, d, s int) (int, int) { return d, s }
