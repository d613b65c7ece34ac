// Bits generates the AVX2 kernels that decode packed integers. Each takes a positive multiple of eight of them.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

func main() {
	unpack()
	extend()
	rank()
	lookup()
	build.Generate()
}

// lanes returns a register with the given 32-bit lanes.
func lanes(name string, values ...uint32) reg.VecVirtual {
	table, x := build.GLOBL(name, build.RODATA|build.NOPTR), build.YMM()
	for i := range 8 {
		build.DATA(4*i, operand.U32(values[i%len(values)]))
	}
	build.VMOVDQU(table, x)
	return x
}

func broadcast32(value reg.Register) reg.VecVirtual {
	x := build.YMM()
	build.VMOVQ(value, x.AsX())
	build.VPBROADCASTD(x.AsX(), x)
	return x
}

// unpack loads the bytes of four values into each half of a register, then shuffles and shifts each into its lane.
func unpack() {
	kit.Function("unpackAVX2", "func(values *int32, packed *byte, n, width int, mask uint64) uint32")
	values, packed, n, width := kit.Arg("values"), kit.Arg("packed"), kit.Arg("n"), kit.Arg("width")
	mask, half, greatest := broadcast32(kit.Arg("mask")), build.GP64(), kit.Zero()
	build.MOVQ(width, half)
	build.SHRQ(operand.U8(1), half)

	shifts, shuffle, upper := broadcast32(width), build.YMM(), broadcast32(half)
	build.VPMULLD(lanes("unpackLanes", 0, 1, 2, 3, 4, 5, 6, 7), shifts, shifts)
	build.VPSRLD(operand.U8(3), shifts, shuffle)
	build.VPAND(lanes("unpackSevens", 7), shifts, shifts)
	build.VPBLENDD(operand.U8(0x0f), greatest, upper, upper)
	build.VPSUBD(upper, shuffle, shuffle)
	build.VPMULLD(lanes("unpackOnes", 0x01010101), shuffle, shuffle)
	build.VPADDD(lanes("unpackSteps", 0x03020100), shuffle, shuffle)

	kit.Loop(n, 8, func(i reg.Register) {
		x := build.YMM()
		build.VMOVDQU(operand.Mem{Base: packed}, x.AsX())
		build.VINSERTI128(operand.U8(1), kit.At(packed, half, 0, 1), x, x)
		build.VPSHUFB(shuffle, x, x)
		build.VPSRLVD(shifts, x, x)
		build.VPAND(mask, x, x)
		build.VPMAXUD(x, greatest, greatest)
		build.VMOVDQU(x, kit.At(values, i, 0, 4))
		build.ADDQ(width, packed)
	})
	other, result := build.XMM(), build.GP32()
	build.VEXTRACTI128(operand.U8(1), greatest, other)
	for _, order := range []operand.U8{0x4e, 0xb1} {
		build.VPMAXUD(other, greatest.AsX(), greatest.AsX())
		build.VPSHUFD(order, greatest.AsX(), other)
	}
	build.VPMAXUD(other, greatest.AsX(), greatest.AsX())
	build.VMOVD(greatest.AsX(), result)
	build.Store(result, build.ReturnIndex(0))
	kit.Return()
}

func extend() {
	kit.Function("extendAVX2", "func(words *int64, narrow *int32, n int)")
	words, narrow, n := kit.Arg("words"), kit.Arg("narrow"), kit.Arg("n")
	kit.Loop(n, 8, func(i reg.Register) {
		for _, offset := range []int{0, 4} {
			x := build.YMM()
			build.VPMOVSXDQ(kit.At(narrow, i, offset, 4), x)
			build.VMOVDQU(x, kit.At(words, i, offset, 8))
		}
	})
	kit.Return()
}

// rank spreads eight flags over the bytes of a word, where one multiplication adds them up.
func rank() {
	kit.Function("rankAVX2", "func(missing *bool, positions, levels *int32, n int, level int64) int")
	missing, positions, levels, n := kit.Arg("missing"), kit.Arg("positions"), kit.Arg("levels"), kit.Arg("n")
	level, zero, ones, last := broadcast32(kit.Arg("level")), kit.Zero(), build.GP64(), build.GP64()
	build.MOVQ(operand.U64(0x0101010101010101), ones)
	build.MOVQ(operand.I32(-1), last)
	kit.Loop(n, 8, func(i reg.Register) {
		x, flags, sums := build.YMM(), build.GP64(), build.GP64()
		build.VPCMPEQD(kit.At(levels, i, 0, 4), level, x)
		build.VMOVMSKPS(x, flags.As32())
		build.PDEPQ(ones, flags, flags)
		build.MOVQ(flags, sums)
		build.XORQ(ones, flags)
		build.MOVQ(flags, kit.At(missing, i, 0, 1))
		build.IMULQ(ones, sums)
		build.VMOVQ(sums, x.AsX())
		build.VPMOVZXBD(x.AsX(), x)
		build.VPADDD(broadcast32(last), x, x)
		build.VPMAXSD(zero, x, x)
		build.VMOVDQU(x, kit.At(positions, i, 0, 4))
		build.SHRQ(operand.U8(56), sums)
		build.ADDQ(sums, last)
	})
	build.INCQ(last)
	build.Store(last, build.ReturnIndex(0))
	kit.Return()
}

// lookup uses plain loads, which on many processors are twice as fast as a gather instruction.
func lookup() {
	kit.Function("lookupAVX2", "func(words, table *int64, codes *int32, n int)")
	words, table, codes, n := kit.Arg("words"), kit.Arg("table"), kit.Arg("codes"), kit.Arg("n")
	kit.Loop(n, 8, func(i reg.Register) {
		for pair := 0; pair < 8; pair += 2 {
			first, second, x := build.GP64(), build.GP64(), build.XMM()
			build.MOVQ(kit.At(codes, i, pair, 4), second)
			build.MOVL(second.As32(), first.As32())
			build.SHRQ(operand.U8(32), second)
			build.VMOVQ(kit.At(table, first, 0, 8), x)
			build.VMOVHPS(kit.At(table, second, 0, 8), x, x)
			build.VMOVDQU(x, kit.At(words, i, pair, 8))
		}
	})
	kit.Return()
}
