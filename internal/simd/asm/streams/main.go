// Streams generates the kernels that decode big-endian bit fields and base-128 varints.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

func main() {
	unpackHigh()
	shortVarints()
	varints()
	build.Generate()
}

// unpackHigh decodes eight fields at a time, as four pairs. The plan is simd's pairPlan.
func unpackHigh() {
	kit.Function("unpackHighAVX2", "func(words *int64, packed *byte, n, width int, base, zigzag int64, plan *[20]uint64)")
	words, packed, n, width, plan := kit.Arg("words"), kit.Arg("packed"), kit.Arg("n"), kit.Arg("width"), kit.Arg("plan")
	base, zigzag, zero := kit.Broadcast(kit.Arg("base")), kit.Broadcast(kit.Arg("zigzag")), kit.Zero()
	spare := build.GP64()
	build.MOVQ(operand.U32(64), spare)
	build.SUBQ(width, spare)
	right := kit.Broadcast(spare)
	var tables [4]reg.VecVirtual
	var starts [4]reg.Register
	for k := range 4 {
		tables[k], starts[k] = build.YMM(), build.GP64()
		build.VMOVDQU(operand.Mem{Base: plan, Disp: 32 * k}, tables[k])
		build.MOVQ(operand.Mem{Base: plan, Disp: 128 + 8*k}, starts[k])
	}
	kit.Loop(n, 8, func(i reg.Register) {
		for half := range 2 {
			x, sign := build.YMM(), build.YMM()
			build.VMOVDQU(kit.At(packed, starts[2*half], 0, 1), x.AsX())
			build.VINSERTI128(operand.U8(1), kit.At(packed, starts[2*half+1], 0, 1), x, x)
			build.VPSHUFB(tables[half], x, x)
			build.VPSLLVQ(tables[2+half], x, x)
			build.VPSRLVQ(right, x, x)
			build.VPAND(zigzag, x, sign)
			build.VPSUBQ(sign, zero, sign)
			build.VPSRLVQ(zigzag, x, x)
			build.VPXOR(sign, x, x)
			build.VPADDQ(base, x, x)
			build.VMOVDQU(x, kit.At(words, i, 4*half, 8))
		}
		build.ADDQ(width, packed)
	})
	kit.Return()
}

// varints finds where the numbers in 64 bytes end, so that decoding one need not wait for the one before.
func varints() {
	kit.Function("varintsAVX2", "func(words *int64, n int, data *byte, size int) (done, used int)")
	words, n, data, size := kit.Arg("words"), kit.Arg("n"), kit.Arg("data"), kit.Arg("size")
	done, used, payload := build.GP64(), build.GP64(), build.GP64()
	build.XORQ(done, done)
	build.XORQ(used, used)
	build.MOVQ(operand.U64(0x7f7f7f7f7f7f7f7f), payload)
	build.SUBQ(operand.U8(64+8), size)

	build.Label("block")
	build.CMPQ(used, size)
	build.JGT(operand.LabelRef("end"))
	ends, block := topBits(data, used), build.GP64()
	build.MOVQ(used, block)
	build.XORQ(operand.I8(-1), ends)
	build.JZ(operand.LabelRef("end"))

	build.Label("number")
	x, kept := build.GP64(), build.GP64()
	build.MOVQ(kit.At(data, used, 0, 1), x)
	build.MOVQ(x, kept)
	build.ORQ(payload, kept)
	build.XORQ(operand.I8(-1), kept)
	build.JZ(operand.LabelRef("end")) // longer than eight bytes
	build.BLSMSKQ(kept, kept)
	build.ANDQ(kept, x)
	build.PEXTQ(payload, x, x)
	build.SHRQ(operand.U8(1), x)
	build.SBBQ(kept, kept)
	build.XORQ(kept, x)
	build.MOVQ(x, kit.At(words, done, 0, 8))
	build.TZCNTQ(ends, used)
	build.LEAQ(kit.At(block, used, 1, 1), used)
	build.INCQ(done)
	build.CMPQ(done, n)
	build.JEQ(operand.LabelRef("end"))
	build.BLSRQ(ends, ends)
	build.JNZ(operand.LabelRef("number"))
	build.JMP(operand.LabelRef("block"))

	build.Label("end")
	build.Store(done, build.Return("done"))
	build.Store(used, build.Return("used"))
	kit.Return()
}

// topBits returns the high bit of each of 64 bytes.
func topBits(data, at reg.Register) reg.GPVirtual {
	low, high, bytes := build.GP64(), build.GP64(), build.YMM()
	build.VMOVDQU(kit.At(data, at, 0, 1), bytes)
	build.VPMOVMSKB(bytes, low.As32())
	build.VMOVDQU(kit.At(data, at, 32, 1), bytes)
	build.VPMOVMSKB(bytes, high.As32())
	build.SHLQ(operand.U8(32), high)
	build.ORQ(high, low)
	return low
}

func constant(x uint64) reg.VecVirtual {
	value := build.GP64()
	build.MOVQ(operand.U64(x), value)
	return kit.Broadcast(value)
}

// shortVarints decodes all the numbers in eight bytes at once, until one is longer than four. The plan is simd's varintPlan.
func shortVarints() {
	kit.Function("shortVarintsAVX2", "func(words *int64, n int, data *byte, size int, plan *byte) (done, used int)")
	words, n, data, size, plan := kit.Arg("words"), kit.Arg("n"), kit.Arg("data"), kit.Arg("size"), kit.Arg("plan")
	payload, pairs, quads := constant(0x7f7f7f7f7f7f7f7f), constant(0x8001800180018001), constant(0x4000000140000001)
	done, used := build.GP64(), build.GP64()
	build.XORQ(done, done)
	build.XORQ(used, used)
	build.SUBQ(operand.U8(64), size)
	build.SUBQ(operand.U8(64), n)

	build.Label("block")
	build.CMPQ(used, size)
	build.JGT(operand.LabelRef("end"))
	build.CMPQ(done, n)
	build.JGT(operand.LabelRef("end"))
	continued, step := topBits(data, used), build.GP64()
	for range 8 {
		pattern, count, x, sign := build.GP64(), build.GP64(), build.YMM(), build.YMM()
		build.MOVBQZX(continued.As8L(), pattern)
		build.MOVBQZX(kit.At(plan, pattern, 256*32, 1), step)
		build.MOVBQZX(kit.At(plan, pattern, 256*33, 1), count)
		build.SHRXQ(step, continued, continued)
		build.SHLQ(operand.U8(5), pattern)
		build.VPBROADCASTQ(kit.At(data, used, 0, 1), x)
		build.VPAND(payload, x, x)
		build.VPSHUFB(kit.At(plan, pattern, 0, 1), x, x)
		build.VPMADDUBSW(x, pairs, x)
		build.VPMADDWD(quads, x, x)
		build.VPSLLD(operand.U8(31), x, sign)
		build.VPSRAD(operand.U8(31), sign, sign)
		build.VPSRLD(operand.U8(1), x, x)
		build.VPXOR(sign, x, x)
		for half, interleave := range []func(...operand.Op){build.VPUNPCKLDQ, build.VPUNPCKHDQ} {
			wide := build.YMM()
			interleave(sign, x, wide)
			build.VMOVDQU(wide, kit.At(words, done, 4*half, 8))
		}
		build.ADDQ(step, used)
		build.ADDQ(count, done)
	}
	build.TESTQ(step, step)
	build.JNZ(operand.LabelRef("block"))

	build.Label("end")
	build.Store(done, build.Return("done"))
	build.Store(used, build.Return("used"))
	kit.Return()
}
