// Arithmetic generates the AVX2 kernels of the arithmetic operators. Each takes a positive multiple of eight
// words. An operand's index is ANDed with its mask, so that a mask of 0 repeats its first eight words.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

const operands = "dst, a, b *int64, aMask, bMask, n int"

type instruction = func(...operand.Op)

func main() {
	integers("addAVX2", build.VPADDQ)
	integers("subtractAVX2", build.VPSUBQ)
	integers("multiply32AVX2", build.VPMULDQ)
	floats("addFloatsAVX2", build.VADDPD)
	floats("subtractFloatsAVX2", build.VSUBPD)
	floats("multiplyFloatsAVX2", build.VMULPD)
	floats("divideFloatsAVX2", build.VDIVPD)
	build.Generate()
}

func floats(name string, op instruction) {
	kit.Function(name, "func("+operands+")")
	apply(op, func(int, reg.VecVirtual) {})
	kit.Return()
}

// integers also leaves the magnitudes of a and b in four lanes each.
func integers(name string, op instruction) {
	kit.Function(name, "func("+operands+", lanes *[8]int64)")
	zero, magnitudes := kit.Zero(), []reg.VecVirtual{kit.Zero(), kit.Zero()}
	apply(op, func(side int, x reg.VecVirtual) {
		folded := build.YMM()
		build.VPCMPGTQ(x, zero, folded)
		build.VPXOR(x, folded, folded)
		build.VPOR(folded, magnitudes[side], magnitudes[side])
	})
	lanes := kit.Arg("lanes")
	for side, magnitude := range magnitudes {
		build.VMOVDQU(magnitude, operand.Mem{Base: lanes, Disp: 32 * side})
	}
	kit.Return()
}

func apply(op instruction, observe func(side int, x reg.VecVirtual)) {
	dst, n := kit.Arg("dst"), kit.Arg("n")
	sides, masks := []reg.Register{kit.Arg("a"), kit.Arg("b")}, []reg.Register{kit.Arg("aMask"), kit.Arg("bMask")}
	kit.Loop(n, 8, func(i reg.Register) {
		at := []reg.Register{build.GP64(), build.GP64()}
		for side, mask := range masks {
			build.MOVQ(i, at[side])
			build.ANDQ(mask, at[side])
		}
		for _, offset := range []int{0, 4} {
			values := []reg.VecVirtual{build.YMM(), build.YMM()}
			for side, x := range values {
				build.VMOVDQU(kit.At(sides[side], at[side], offset, 8), x)
				observe(side, x)
			}
			op(values[1], values[0], values[0])
			build.VMOVDQU(values[0], kit.At(dst, i, offset, 8))
		}
	})
}
