// Sum generates the AVX2 kernels that add up a column. Each takes a positive multiple of sixteen rows,
// and stores its sums lane by lane.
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
	sumByGroup()
	countByGroup()
	build.Generate()
}

func sum(name, element string, add func(...operand.Op)) {
	kit.Function(name, "func(values *"+element+", n int, lanes *[16]"+element+")")
	values, n, lanes := kit.Arg("values"), kit.Arg("n"), kit.Arg("lanes")
	sums := newSums()
	kit.Loop(n, 16, func(i reg.Register) {
		for s, sum := range sums {
			add(kit.At(values, i, 4*s, 8), sum, sum)
		}
	})
	returnSums(sums, lanes)
}

// sumByGroup sums all the rows, and then those of groups 1, 2 and 3.
func sumByGroup() {
	kit.Function("sumByGroupAVX2", "func(groups *int32, values *int64, n int, lanes *[4][4]int64)")
	groups, values, n, lanes := kit.Arg("groups"), kit.Arg("values"), kit.Arg("n"), kit.Arg("lanes")
	sums, numbers := newSums(), groupNumbers(1)
	kit.Loop(n, 16, func(i reg.Register) {
		for offset := 0; offset < 16; offset += 4 {
			group, x := build.YMM(), build.YMM()
			build.VPMOVZXDQ(kit.At(groups, i, offset, 4), group)
			build.VMOVDQU(kit.At(values, i, offset, 8), x)
			build.VPADDQ(x, sums[0], sums[0])
			for g, number := range numbers {
				kept := build.YMM()
				build.VPCMPEQQ(group, number, kept)
				build.VPAND(x, kept, kept)
				build.VPADDQ(kept, sums[g+1], sums[g+1])
			}
		}
	})
	returnSums(sums, lanes)
}

// countByGroup counts the rows of groups 1, 2 and 3.
func countByGroup() {
	kit.Function("countByGroupAVX2", "func(groups *int32, n int, lanes *[3][8]uint32)")
	groups, n, lanes := kit.Arg("groups"), kit.Arg("n"), kit.Arg("lanes")
	counts, numbers := newSums()[1:], groupNumbers(1<<32|1)
	kit.Loop(n, 16, func(i reg.Register) {
		for offset := 0; offset < 16; offset += 8 {
			group := build.YMM()
			build.VMOVDQU(kit.At(groups, i, offset, 4), group)
			for g, number := range numbers {
				minusOne := build.YMM()
				build.VPCMPEQD(group, number, minusOne)
				build.VPSUBD(minusOne, counts[g], counts[g])
			}
		}
	})
	returnSums(counts, lanes)
}

// groupNumbers returns registers of 1, 2 and 3 times a word of ones.
func groupNumbers(ones uint64) (numbers []reg.VecVirtual) {
	for g := range uint64(3) {
		word := build.GP64()
		build.MOVQ(operand.U64((g+1)*ones), word)
		numbers = append(numbers, kit.Broadcast(word))
	}
	return numbers
}

func newSums() []reg.VecVirtual {
	return []reg.VecVirtual{kit.Zero(), kit.Zero(), kit.Zero(), kit.Zero()}
}

func returnSums(sums []reg.VecVirtual, lanes reg.Register) {
	for s, sum := range sums {
		build.VMOVDQU(sum, operand.Mem{Base: lanes, Disp: 32 * s})
	}
	kit.Return()
}
