package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

// The words of an indexState.
const (
	stateMarks = iota
	stateLines
	stateReturns
	stateWatched
	stateQuotes
	stateDoubled
	stateStray
	stateInside
	stateLastMarks
	stateLastQuotes
)

// sparseMarks is the most marks in a block for which finding each is cheaper than looking up every byte of the mask.
const sparseMarks = 4

// index takes blocks of 64 bytes.
func index(name string, quoted bool) {
	kit.Function(name, "func(marks *uint32, data *byte, n int, syntax *byte, state *int, setBits *[256][8]uint8)")
	out, data, n, syntax := kit.Arg("marks"), kit.Arg("data"), kit.Arg("n"), kit.Arg("syntax")
	state, setBits := kit.Arg("state"), kit.Arg("setBits")
	field := func(i int) operand.Mem { return operand.Mem{Base: state, Disp: 8 * i} }
	delimiter, watch, quote := build.YMM(), build.YMM(), build.YMM()
	for i, lanes := range []reg.VecVirtual{delimiter, watch, quote} {
		build.VPBROADCASTB(operand.Mem{Base: syntax, Disp: i}, lanes)
	}
	lineFeed, carriageReturn, eight := load(everyByte('\n')), load(everyByte('\r')), load(constant(8<<32|8))
	watched := kit.Zero()

	kit.Loop(n, 64, func(i reg.Register) {
		low, high := load(kit.At(data, i, 0, 1)), load(kit.At(data, i, 32, 1))
		equal := func(lanes reg.VecVirtual) reg.GPVirtual {
			mask, upper := build.GP64(), build.GP64()
			build.VPMOVMSKB(apply(build.VPCMPEQB, lanes, low), mask.As32())
			build.VPMOVMSKB(apply(build.VPCMPEQB, lanes, high), upper.As32())
			build.SHLQ(operand.U8(32), upper)
			build.ORQ(upper, mask)
			return mask
		}
		build.VPOR(apply(build.VPCMPEQB, watch, low), watched, watched)
		build.VPOR(apply(build.VPCMPEQB, watch, high), watched, watched)

		var quotes, inside reg.GPVirtual
		if quoted {
			quotes = equal(quote)
			inside = prefixXor(quotes)
			build.XORQ(field(stateInside), inside)
			build.MOVQ(inside, field(stateInside))
			build.SARQ(operand.U8(63), field(stateInside))
		}
		unquoted := func(lanes reg.VecVirtual) reg.GPVirtual {
			mask := equal(lanes)
			if quoted {
				build.ANDNQ(mask, inside, mask)
			}
			return mask
		}
		count := func(mask reg.GPVirtual, word int) reg.GPVirtual {
			bits := build.GP64()
			build.POPCNTQ(mask, bits)
			build.ADDQ(bits, field(word))
			return bits
		}
		count(unquoted(carriageReturn), stateReturns)
		marks := unquoted(lineFeed)
		count(marks, stateLines)
		build.ORQ(unquoted(delimiter), marks)
		if quoted {
			build.ORQ(quotes, field(stateQuotes))
			opening := inside
			build.ANDQ(quotes, opening)
			build.ANDNQ(opening, following(marks, field(stateLastMarks)), opening)
			build.ORQ(opening, field(stateDoubled))
			build.ANDNQ(opening, following(quotes, field(stateLastQuotes)), opening)
			build.ORQ(opening, field(stateStray))
		}
		flatten(out, marks, count(marks, stateMarks), i, setBits, eight)
	})
	mask := build.GP64()
	build.VPMOVMSKB(watched, mask.As32())
	build.MOVQ(mask, field(stateWatched))
	kit.Return()
}

// prefixXor sets the bits from each odd set bit of mask up to the next.
func prefixXor(mask reg.GPVirtual) reg.GPVirtual {
	lanes, result := build.XMM(), build.GP64()
	build.VMOVQ(mask, lanes)
	build.VPCLMULQDQ(operand.U8(0), everyByte(0xff), lanes, lanes)
	build.VMOVQ(lanes, result)
	return result
}

// following returns the bytes that come just after those of mask. last carries a bit from block to block.
func following(mask reg.GPVirtual, last operand.Mem) reg.GPVirtual {
	result, top := build.GP64(), build.GP64()
	build.MOVQ(last, result)
	build.LEAQ(operand.Mem{Base: result, Index: mask, Scale: 2}, result)
	build.MOVQ(mask, top)
	build.SHRQ(operand.U8(63), top)
	build.MOVQ(top, last)
	return result
}

// flatten stores base plus the position of each set bit, and advances out. It may write eight entries more.
func flatten(out reg.Register, mask, count reg.GPVirtual, base, setBits reg.Register, eight reg.VecVirtual) {
	build.CMPQ(count, operand.U8(sparseMarks))
	build.JGT(operand.LabelRef("dense"))
	for k := range sparseMarks {
		position := build.GP64()
		build.TZCNTQ(mask, position)
		build.ADDQ(base, position)
		build.MOVL(position.As32(), operand.Mem{Base: out, Disp: 4 * k})
		build.BLSRQ(mask, mask)
	}
	build.LEAQ(kit.At(out, count, 0, 4), out)
	build.JMP(operand.LabelRef("flattened"))

	build.Label("dense")
	first := build.YMM()
	build.VMOVQ(base, first.AsX())
	build.VPBROADCASTD(first.AsX(), first)
	for range 8 {
		bits, positions := build.GP64(), build.YMM()
		build.MOVBLZX(mask.As8(), bits.As32())
		build.SHRQ(operand.U8(8), mask)
		build.VPMOVZXBD(kit.At(setBits, bits, 0, 8), positions)
		build.VPADDD(first, positions, positions)
		build.VMOVDQU(positions, operand.Mem{Base: out})
		build.VPADDD(eight, first, first)
		build.POPCNTQ(bits, bits)
		build.LEAQ(kit.At(out, bits, 0, 4), out)
	}
	build.Label("flattened")
}
