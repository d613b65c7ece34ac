//go:build !amd64

package simd

func indexFast([]uint32, []byte, *Syntax, *indexState) int          { return 0 }
func (f Fields) parseFast(parseKernel, []int64, int, int64) []int32 { return f.rowsFrom(0, 0) }
func printFast([]byte, []int64, []int64, string) int                { return 0 }
func interleaveFast([]byte, int, []Lane, []int) bool                { return false }
