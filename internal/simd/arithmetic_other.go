//go:build !amd64

package simd

func integersFast(Operator, []int64, []int64, []int64) (int, int64, int64) { return 0, 0, 0 }
func floatsFast(Operator, []float64, []float64, []float64) int             { return 0 }
