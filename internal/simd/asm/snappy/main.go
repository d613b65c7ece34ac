// Snappy generates the AVX2 loop that expands Snappy's elements.
//
// In a column of numbers each value is about one short literal and one copy, in an order that cannot be predicted.
// So a step takes a copy and any short literal before it, without a branch, and writes both with one store:
// the next value's load is then served from that store, where after two it would stall.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

// Where the parts of snappyTables lie.
const (
	lengths        = 0
	offsets        = lengths + 256*4
	masks          = offsets + 256*4
	literalLengths = masks + 256*4
	literalMasks   = literalLengths + 8*8
	patterns       = literalMasks + 8*16
)

const (
	register     = 16
	maxLength    = 64
	shortLiteral = 60
)

func at(base reg.Register, i int) operand.Mem { return operand.Mem{Base: base, Disp: i} }

func main() {
	kit.Function("snappyAVX2", "func(dst, src *byte, d, s, dLimit, sLimit int, tables *uint32) (written, read int)")
	dst, in, out, tables := kit.Arg("dst"), kit.Arg("src"), kit.Arg("d"), kit.Arg("tables")
	outLimit, inLimit := kit.Arg("dLimit"), kit.Arg("sLimit")
	build.ADDQ(dst, out)
	build.ADDQ(dst, outLimit)
	build.ADDQ(in, inLimit)
	build.ADDQ(kit.Arg("s"), in)
	window, skipped, tag, copyAt := build.GP64(), build.GP64(), build.GP64(), build.GP64()
	length, offset, from, x, mask := build.GP64(), build.GP64(), build.GP64(), build.XMM(), build.XMM()
	table := func(start int, index reg.Register, scale uint8) operand.Mem {
		return operand.Mem{Base: tables, Index: index, Scale: scale, Disp: start}
	}
	jump := func(how func(operand.Op), label string) { how(operand.LabelRef(label)) }
	next := func() {
		build.ADDQ(length, out)
		build.CMPQ(out, outLimit)
		jump(build.JCC, "done")
		build.CMPQ(in, inLimit)
		jump(build.JCS, "step")
		jump(build.JMP, "done")
	}
	afterCopy := func() {
		build.ANDL(operand.U8(3), window.As32())
		build.LEAQ(kit.At(copyAt, window, 1, 1), in)
		build.MOVQ(kit.At(copyAt, window, 1, 1), window)
		next()
	}
	move := func(first int) {
		for i := first; i < maxLength; i += register {
			build.VMOVDQU(at(from, i), x)
			build.VMOVDQU(x, at(out, i))
		}
	}
	build.MOVQ(at(in, 0), window)

	// skipped is the bits of the window that a literal and its tag take.
	build.Label("step")
	build.XORL(length.As32(), length.As32())
	build.MOVBLZX(window.As8(), tag.As32())
	build.LEAL(operand.Mem{Base: tag, Index: tag, Scale: 1, Disp: 16}, skipped.As32())
	build.TESTB(operand.U8(3), window.As8())
	build.CMOVLNE(length.As32(), skipped.As32())
	build.CMPL(skipped.As32(), operand.U8(64))
	jump(build.JCC, "literal")
	build.SHRXQ(skipped, window, window)
	build.MOVL(skipped.As32(), copyAt.As32())
	build.SHRL(operand.U8(3), copyAt.As32())
	build.ADDQ(in, copyAt)
	build.MOVBLZX(window.As8(), tag.As32())
	build.MOVL(at(copyAt, 1), offset.As32())
	build.ANDL(table(masks, tag, 4), offset.As32())
	build.ADDL(table(offsets, tag, 4), offset.As32())
	build.MOVL(table(lengths, tag, 4), length.As32())
	build.ADDL(table(literalLengths, skipped, 1), length.As32())
	build.MOVQ(out, from)
	build.SUBQ(offset, from)
	build.CMPQ(from, dst)
	jump(build.JLT, "literal")
	build.VMOVDQU(table(literalMasks, skipped, 2), mask)
	build.VMOVDQU(at(from, 0), x)
	build.VPBLENDVB(mask, at(in, 1), x, x)
	build.VMOVDQU(x, at(out, 0))
	build.CMPL(offset.As32(), length.As32())
	jump(build.JCS, "overlap")
	build.CMPL(length.As32(), operand.U8(register))
	jump(build.JHI, "long")
	afterCopy()

	// A copy that reads its own output repeats a pattern. Tags that are not a short copy come here too.
	build.Label("overlap")
	build.CMPL(offset.As32(), operand.U8(register))
	jump(build.JHI, "long")
	build.CMPL(length.As32(), operand.U8(maxLength))
	jump(build.JHI, "literal")
	build.CMPL(offset.As32(), table(literalLengths, skipped, 1))
	jump(build.JLS, "literal")
	build.SHLL(operand.U8(6), offset.As32())
	for i := 0; i < maxLength; i += register {
		build.VPSHUFB(table(patterns+i, offset, 1), x, mask)
		build.VMOVDQU(mask, at(out, i))
	}
	afterCopy()

	build.Label("long")
	build.CMPL(length.As32(), operand.U8(maxLength))
	jump(build.JHI, "literal")
	move(register)
	afterCopy()

	// Whatever cannot be taken as a pair goes on with its literal alone, if it has one.
	build.Label("literal")
	build.MOVBLZX(at(in, 0), length.As32())
	build.RORL(operand.U8(2), length.As32())
	build.CMPL(length.As32(), operand.U8(shortLiteral))
	jump(build.JCC, "done")
	build.INCL(length.As32())
	build.LEAQ(at(in, 1), from)
	move(0)
	build.LEAQ(kit.At(from, length, 0, 1), in)
	build.MOVQ(at(in, 0), window)
	next()

	build.Label("done")
	build.SUBQ(dst, out)
	build.SUBQ(kit.Arg("src"), in)
	build.Store(out, build.ReturnIndex(0))
	build.Store(in, build.ReturnIndex(1))
	kit.Return()
	build.Generate()
}
