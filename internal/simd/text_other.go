//go:build !amd64

package simd

func indexFast([]uint32, []byte, *Syntax, *indexState) int          { return 0 }
func (f Fields) parseFast(parseKernel, []int64, int, int64) []int32 { return f.rowsFrom(0, 0) }
