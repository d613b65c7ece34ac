package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

// slot is how many bytes each number gets.
const slot = 16

// eightDigits spreads each lane, which is below 10^8, into a digit a byte.
func eightDigits(x reg.VecVirtual) reg.VecVirtual {
	fours := apply(build.VPSRLQ, operand.U8(40), apply(build.VPMULUDQ, constant(1<<40/10000+1), x))
	rest := apply(build.VPSUBQ, apply(build.VPMULUDQ, constant(10000), fours), x)
	fours = or(fours, apply(build.VPSLLQ, operand.U8(32), rest))
	everyPair := func(n uint64) operand.Mem { return constant(n * 0x0001000100010001) }
	pairs := apply(build.VPSRLW, operand.U8(3), apply(build.VPMULHUW, everyPair(1<<19/100+1), fours))
	rest = apply(build.VPSUBW, apply(build.VPMULLW, everyPair(100), pairs), fours)
	pairs = or(pairs, apply(build.VPSLLQ, operand.U8(16), rest))
	tens := apply(build.VPMULHUW, everyPair(1<<16/10+1), pairs)
	rest = apply(build.VPSUBW, apply(build.VPMULLW, everyPair(10), tens), pairs)
	return or(tens, apply(build.VPSLLQ, operand.U8(8), rest))
}

// printNumbers takes a multiple of four words, each of at most 14 digits.
func printNumbers() {
	kit.Function("printNumbersAVX2", "func(text *byte, spans, words *int64, n int, layout *[32]byte, shown uint64)")
	text, spans, words, n := kit.Arg("text"), kit.Arg("spans"), kit.Arg("words"), kit.Arg("n")
	layout, shown := kit.Arg("layout"), kit.Arg("shown")
	shuffle, characters, zero, first := build.YMM(), build.YMM(), kit.Zero(), build.GP64()
	build.VBROADCASTI128(operand.Mem{Base: layout}, shuffle)
	build.VBROADCASTI128(operand.Mem{Base: layout, Disp: slot}, characters)
	build.XORQ(first, first)
	kit.Loop(n, 4, func(i reg.Register) {
		x := load(kit.At(words, i, 0, 8))
		negative := apply(build.VPCMPGTQ, x, zero)
		x = apply(build.VPSUBQ, negative, apply(build.VPXOR, negative, x))
		bias := constant(math.Float64bits(1 << 52))
		high := apply(build.VDIVPD, constant(math.Float64bits(1e8)), toDouble(x))
		build.VROUNDPD(operand.U8(3), high, high) // towards zero
		high = apply(build.VPXOR, bias, apply(build.VADDPD, bias, high))
		low := eightDigits(apply(build.VPSUBQ, apply(build.VPMULUDQ, constant(1e8), high), x))
		high = eightDigits(high)

		for half, unpack := range []any{build.VPUNPCKLQDQ, build.VPUNPCKHQDQ} {
			digits, significant := apply(build.VPSHUFB, shuffle, apply(unpack, low, high)), build.GP64()
			build.VMOVDQU(or(digits, characters), kit.At(text, first, 2*half*slot, 1))
			build.VPMOVMSKB(apply(build.VPCMPGTB, zero, digits), significant.As32())
			for lane := range 2 {
				row, offset := half+2*lane, (2*half+lane)*slot
				start, length := build.GP64(), build.GP64()
				build.MOVQ(shown, start)
				build.ORQ(significant, start)
				build.SHRQ(operand.U8(slot), significant)
				build.TZCNTQ(start, start)
				build.LEAQ(kit.At(first, start, offset, 1), start)
				build.MOVB(operand.U8('-'), kit.At(text, start, -1, 1))
				build.BTQ(operand.U8(63), kit.At(words, i, row, 8))
				build.SBBQ(operand.U8(0), start)
				build.LEAQ(operand.Mem{Base: first, Disp: offset + slot}, length)
				build.SUBQ(start, length)
				build.SHLQ(operand.U8(lengthBits), start)
				build.ORQ(length, start)
				build.MOVQ(start, kit.At(spans, i, row, 8))
			}
		}
		build.ADDQ(operand.U8(4*slot), first)
	})
	kit.Return()
}

// The words of a Lane.
const (
	laneData = iota
	laneSpans
	laneRowMask
	laneGlue
	laneGlueSize
	laneWords
)

// interleave takes at least one row and one lane.
func interleave() {
	kit.Function("interleaveAVX2", "func(out *byte, at int, lanes **byte, laneCount int, ends *int, rows int)")
	out, at, lanes, last := kit.Arg("out"), kit.Arg("at"), kit.Arg("lanes"), kit.Arg("laneCount")
	ends, rows := kit.Arg("ends"), kit.Arg("rows")
	build.IMUL3Q(operand.U8(8*laneWords), last, last)
	build.ADDQ(lanes, last)
	kit.Loop(rows, 1, func(row reg.Register) {
		lane, from, length, word := build.GP64(), build.GP64(), build.GP64(), build.GP64()
		field := func(i int) operand.Mem { return operand.Mem{Base: lane, Disp: 8 * i} }
		build.MOVQ(lanes, lane)
		build.Label("lane")
		build.MOVQ(field(laneRowMask), word)
		build.ANDQ(row, word)
		build.MOVQ(field(laneSpans), from)
		build.MOVQ(kit.At(from, word, 0, 8), from)
		build.MOVQ(from, length)
		build.ANDQ(operand.U32(1<<lengthBits-1), length)
		build.SHRQ(operand.U8(lengthBits), from)
		build.ADDQ(field(laneData), from)

		build.Label("block")
		build.VMOVDQU(load(operand.Mem{Base: from}), kit.At(out, at, 0, 1))
		build.CMPQ(length, operand.U8(32))
		build.JLE(operand.LabelRef("glue"))
		build.ADDQ(operand.U8(32), from)
		build.ADDQ(operand.U8(32), at)
		build.SUBQ(operand.U8(32), length)
		build.JMP(operand.LabelRef("block"))

		build.Label("glue")
		build.ADDQ(length, at)
		build.MOVQ(field(laneGlue), word)
		build.MOVQ(word, kit.At(out, at, 0, 1))
		build.ADDQ(field(laneGlueSize), at)
		build.ADDQ(operand.U8(8*laneWords), lane)
		build.CMPQ(lane, last)
		build.JNE(operand.LabelRef("lane"))
		build.MOVQ(at, kit.At(ends, row, 0, 8))
	})
	kit.Return()
}
