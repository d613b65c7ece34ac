//go:build !amd64

package simd

func mayOverread([]byte) bool                              { return false }
func findPairFast(_, _ []byte) int                         { return 0 }
func splitFast[S ~uint64]([]S, []byte, int, int, byte) int { return 0 }
