// Search generates the AVX2 kernels that look for bytes in one string. They read up to 64 bytes past its end.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

// spanFactor turns a start into a span from there back to position 0: adding the end completes it.
const spanFactor = 1<<30 - 1

func main() {
	findPair()
	split()
	build.Generate()
}

func everyByte(name string) reg.VecVirtual {
	lanes := build.YMM()
	build.VMOVQ(kit.Arg(name), lanes.AsX())
	build.VPBROADCASTB(lanes.AsX(), lanes)
	return lanes
}

func equal(at operand.Mem, wanted reg.VecVirtual) reg.VecVirtual {
	lanes := build.YMM()
	build.VPCMPEQB(at, wanted, lanes)
	return lanes
}

// joinBits returns a bit for each byte of two registers.
func joinBits(halves [2]reg.VecVirtual) reg.GPVirtual {
	low, high := build.GP64(), build.GP64()
	build.VPMOVMSKB(halves[0], low.As32())
	build.VPMOVMSKB(halves[1], high.As32())
	build.SHLQ(operand.U8(32), high)
	build.ORQ(high, low)
	return low
}

func findPair() {
	kit.Function("findPairAVX2", "func(data *byte, n int, distance int, first uint64, last uint64) int")
	data, n, far := kit.Arg("data"), kit.Arg("n"), kit.Arg("distance")
	first, last, result := everyByte("first"), everyByte("last"), build.GP64()
	build.ADDQ(data, far)
	kit.Loop(n, 64, func(i reg.Register) {
		var halves [2]reg.VecVirtual
		for h := range halves {
			halves[h] = equal(kit.At(data, i, 32*h, 1), first)
			build.VPAND(equal(kit.At(far, i, 32*h, 1), last), halves[h], halves[h])
		}
		mask := joinBits(halves)
		build.TZCNTQ(mask, result)
		build.ADDQ(i, result)
		build.TESTQ(mask, mask)
		build.JNZ(operand.LabelRef("done"))
	})
	build.Label("done")
	build.Store(result, build.ReturnIndex(0))
	kit.Return()
}

// split writes spans eight at a time, whether or not a block has so many, which spares most mispredicted branches.
func split() {
	kit.Function("splitAVX2", "func(spans *uint64, data *byte, start int, end int, separator uint64) int")
	spans, data, at, end := kit.Arg("spans"), kit.Arg("data"), kit.Arg("start"), kit.Arg("end")
	separator, n, open := everyByte("separator"), build.GP64(), build.GP64()
	build.XORQ(n, n)
	build.IMUL3Q(operand.U32(spanFactor), at, open)

	build.Label("block")
	mask := joinBits([2]reg.VecVirtual{equal(kit.At(data, at, 0, 1), separator), equal(kit.At(data, at, 32, 1), separator)})
	left, ended := build.GP64(), build.GP64()
	build.MOVQ(end, left)
	build.SUBQ(at, left)
	build.BZHIQ(left, mask, ended)
	build.BTSQ(left, ended)
	build.CMPQ(left, operand.U8(64))
	build.CMOVQLT(ended, mask)

	out, base, pending, bit := build.GP64(), build.GP64(), build.GP64(), build.GP64()
	build.LEAQ(kit.At(spans, n, 0, 8), out)
	build.POPCNTQ(mask, bit)
	build.ADDQ(bit, n)
	build.LEAQ(operand.Mem{Base: at, Disp: 1}, base)
	build.IMUL3Q(operand.U32(spanFactor), base, base)
	build.LEAQ(kit.At(open, at, 0, 1), pending)
	build.BSRQ(mask, bit)
	build.IMUL3Q(operand.U32(spanFactor), bit, bit)
	build.ADDQ(base, bit)
	build.TESTQ(mask, mask)
	build.CMOVQNE(bit, open)
	build.ADDQ(at, base)

	build.Label("eight")
	for i := range 8 {
		build.TZCNTQ(mask, bit)
		build.BLSRQ(mask, mask)
		build.ADDQ(bit, pending)
		build.MOVQ(pending, operand.Mem{Base: out, Disp: 8 * i})
		build.IMUL3Q(operand.U32(spanFactor), bit, pending)
		build.ADDQ(base, pending)
	}
	build.ADDQ(operand.U8(64), out)
	build.TESTQ(mask, mask)
	build.JNZ(operand.LabelRef("eight"))

	build.ADDQ(operand.U8(64), at)
	build.CMPQ(at, end)
	build.JLE(operand.LabelRef("block"))
	build.Store(n, build.ReturnIndex(0))
	kit.Return()
}
