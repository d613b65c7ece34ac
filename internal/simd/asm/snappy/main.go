// Snappy generates the AVX2 loop that expands Snappy's elements.
//
// In a column of numbers each value is about one short literal and one copy, in an order that cannot be predicted.
// So a step takes a copy and any short literal before it, without a branch, and writes both with one store:
// the next value's load is then served from that store, where after two it would stall.
//
// What limits a decoder is finding each tag from the last. So the length of a step is first worked out for
// every byte of a window at once, as if a step began there, which leaves one load and one addition in that chain.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

const (
	register     = 16
	maxLength    = 64
	shortLiteral = 60
	// window is small, as the rest of it is wasted when a long literal ends the kernel.
	window = 512
)

// Where the parts of snappyTables lie.
const (
	lengths        = 0
	offsets        = lengths + 256*4
	masks          = offsets + 256*4
	literalLengths = masks + 256*4
	literalMasks   = literalLengths + (register+1)*4
	patterns       = literalMasks + (register+1)*register
)

// Where the two results of the survey lie, for each byte of the window.
const (
	skips = 0 // the bytes that a short literal and its tag take, or 0
	steps = window
)

func at(base reg.Register, i int) operand.Mem { return operand.Mem{Base: base, Disp: i} }

func jump(how func(operand.Op), label string) { how(operand.LabelRef(label)) }

func bytesOf(b uint32) reg.VecVirtual {
	value, x := build.GP32(), build.YMM()
	build.MOVL(operand.U32(b), value)
	build.VMOVD(value, x.AsX())
	build.VPBROADCASTB(x.AsX(), x)
	return x
}

// survey fills skips and steps for the bytes from in up to end. Their addresses are the byte's plus results.
func survey(in, end, results, tables reg.Register) {
	zero, one, three, lengthBits, tooLong := kit.Zero(), bytesOf(1), bytesOf(3), bytesOf(0x3f), bytesOf(register+1)
	lanes, p := build.YMM(), build.GP64()
	build.VBROADCASTI128(at(tables, patterns+register*maxLength), lanes)
	build.MOVQ(in, p)
	build.Label("survey")
	kinds, laterKinds, skip, is, tagAt := build.YMM(), build.YMM(), build.YMM(), build.YMM(), build.YMM()
	build.VMOVDQU(at(p, 0), skip)
	build.VPAND(skip, three, kinds)
	build.VPAND(at(p, register), three, laterKinds)
	build.VPSRLW(operand.U8(2), skip, skip)
	build.VPAND(lengthBits, skip, skip)
	build.VPADDB(one, skip, skip)
	build.VPADDB(one, skip, skip)
	build.VPCMPGTB(skip, tooLong, is)
	build.VPAND(is, skip, skip)
	build.VPCMPEQB(kinds, zero, is)
	build.VPAND(is, skip, skip)
	build.VMOVDQU(skip, kit.At(p, results, skips, 1))
	build.VPADDB(lanes, skip, tagAt)
	build.VPSHUFB(tagAt, kinds, kinds)
	build.VPSHUFB(tagAt, laterKinds, laterKinds)
	build.VPSLLW(operand.U8(3), tagAt, is)
	build.VPBLENDVB(is, laterKinds, kinds, kinds)
	build.VPADDB(one, skip, skip)
	build.VPADDB(kinds, skip, skip) // a copy's kind is also the size of its offset, but 3 stands for 4
	build.VPCMPEQB(kinds, three, is)
	build.VPSUBB(is, skip, skip)
	build.VMOVDQU(skip, kit.At(p, results, steps, 1))
	build.ADDQ(operand.U8(2*register), p)
	build.CMPQ(p, end)
	jump(build.JCS, "survey")
}

func main() {
	build.TEXT("snappyAVX2", 0, "func(dst, src *byte, d, s, dLimit, sLimit int, tables *uint32) (written, read int)")
	build.Pragma("noescape")
	scratch := build.AllocLocal(2 * window)
	dst, in, out, tables := kit.Arg("dst"), kit.Arg("src"), kit.Arg("d"), kit.Arg("tables")
	outLimit, inLimit := kit.Arg("dLimit"), kit.Arg("sLimit")
	build.ADDQ(dst, out)
	build.ADDQ(dst, outLimit)
	build.ADDQ(in, inLimit)
	build.ADDQ(kit.Arg("s"), in)

	end, results := build.GP64(), build.GP64()
	build.Label("window")
	build.CMPQ(in, inLimit)
	jump(build.JCC, "done")
	build.LEAQ(at(in, window), end)
	build.CMPQ(end, inLimit)
	build.CMOVQHI(inLimit, end)
	build.LEAQ(scratch, results)
	build.SUBQ(in, results)
	survey(in, end, results, tables)

	skip, tag, length, offset, from, x, mask := build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.XMM(), build.XMM()
	table := func(start int, index reg.Register, scale uint8) operand.Mem {
		return operand.Mem{Base: tables, Index: index, Scale: scale, Disp: start}
	}
	next := func() {
		build.ADDQ(length, out)
		build.CMPQ(out, outLimit)
		jump(build.JCC, "done")
		build.CMPQ(in, end)
		jump(build.JCS, "step")
		jump(build.JMP, "window")
	}
	afterCopy := func() {
		build.MOVBLZX(kit.At(in, results, steps, 1), skip.As32())
		build.ADDQ(skip, in)
		next()
	}
	move := func(first int) {
		for i := first; i < maxLength; i += register {
			build.VMOVDQU(at(from, i), x)
			build.VMOVDQU(x, at(out, i))
		}
	}

	build.Label("step")
	build.MOVBLZX(kit.At(in, results, skips, 1), skip.As32())
	build.MOVBLZX(kit.At(in, skip, 0, 1), tag.As32())
	build.MOVL(kit.At(in, skip, 1, 1), offset.As32())
	build.ANDL(table(masks, tag, 4), offset.As32())
	build.ADDL(table(offsets, tag, 4), offset.As32())
	build.MOVL(table(lengths, tag, 4), length.As32())
	build.ADDL(skip.As32(), skip.As32())
	build.ADDL(table(literalLengths, skip, 2), length.As32())
	build.MOVQ(out, from)
	build.SUBQ(offset, from)
	build.CMPQ(from, dst)
	jump(build.JLT, "literal")
	build.VMOVDQU(table(literalMasks, skip, 8), mask)
	build.VMOVDQU(at(from, 0), x)
	build.VPBLENDVB(mask, at(in, 1), x, x)
	build.VMOVDQU(x, at(out, 0))
	build.CMPL(offset.As32(), length.As32())
	jump(build.JCS, "overlap")
	build.CMPL(length.As32(), operand.U8(register))
	jump(build.JHI, "long")
	afterCopy()

	// A copy that reads its own output repeats a pattern. Literals that no copy follows come here too.
	build.Label("overlap")
	build.CMPL(offset.As32(), operand.U8(register))
	jump(build.JHI, "long")
	build.CMPL(length.As32(), operand.U8(maxLength))
	jump(build.JHI, "literal")
	build.CMPL(offset.As32(), table(literalLengths, skip, 2))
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
	next()

	build.Label("done")
	build.SUBQ(dst, out)
	build.SUBQ(kit.Arg("src"), in)
	build.Store(out, build.ReturnIndex(0))
	build.Store(in, build.ReturnIndex(1))
	kit.Return()
	build.Generate()
}
