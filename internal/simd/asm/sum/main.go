// Sum generates the AVX2 kernels that add up a column. Each takes a positive multiple of sixteen values,
// and stores the sum of each of their sixteen lanes.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

func main() {
	sum("sumIntsAVX2", "int64", build.VPADDQ)
	sum("sumFloatsAVX2", "float64", build.VADDPD)
	build.Generate()
}

func sum(name, element string, add func(...operand.Op)) {
	kit.Function(name, "func(values *"+element+", n int, lanes *[16]"+element+")")
	values, n, lanes := kit.Arg("values"), kit.Arg("n"), kit.Arg("lanes")
	sums := []reg.VecVirtual{kit.Zero(), kit.Zero(), kit.Zero(), kit.Zero()}
	kit.Loop(n, 16, func(i reg.Register) {
		for s, sum := range sums {
			add(kit.At(values, i, 4*s, 8), sum, sum)
		}
	})
	for s, sum := range sums {
		build.VMOVDQU(sum, operand.Mem{Base: lanes, Disp: 32 * s})
	}
	kit.Return()
}
