// Words generates the AVX2 kernels over 64-bit words. Each takes a positive multiple of eight of them.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

var halves = []int{0, 4}

func main() {
	minMax()
	magnitude()
	selectRange()
	selectCompare()
	selectNegative()
	selectFlags()
	selectMembers()
	widen(1, build.VPMOVZXBQ)
	widen(2, build.VPMOVZXWQ)
	widen(4, build.VPMOVZXDQ)
	pack()
	build.Generate()
}

func minMax() {
	kit.Function("minMaxAVX2", "func(words *int64, n int, lanes *[16]int64)")
	words, n, lanes := kit.Arg("words"), kit.Arg("n"), kit.Arg("lanes")
	bounds := []reg.VecVirtual{build.YMM(), build.YMM(), build.YMM(), build.YMM()}
	for _, bound := range bounds {
		build.VMOVDQU(operand.Mem{Base: words}, bound)
	}
	kit.Loop(n, 8, func(i reg.Register) {
		for h, offset := range halves {
			least, greatest, x, mask := bounds[2*h], bounds[2*h+1], build.YMM(), build.YMM()
			build.VMOVDQU(kit.At(words, i, offset, 8), x)
			build.VPCMPGTQ(x, least, mask)
			build.VBLENDVPD(mask, x, least, least)
			build.VPCMPGTQ(greatest, x, mask)
			build.VBLENDVPD(mask, x, greatest, greatest)
		}
	})
	for b, bound := range bounds {
		build.VMOVDQU(bound, operand.Mem{Base: lanes, Disp: 32 * b})
	}
	kit.Return()
}

func magnitude() {
	kit.Function("magnitudeAVX2", "func(words *int64, n int) int64")
	words, n, zero, all := kit.Arg("words"), kit.Arg("n"), kit.Zero(), kit.Zero()
	kit.Loop(n, 8, func(i reg.Register) {
		for _, offset := range halves {
			x, sign := build.YMM(), build.YMM()
			build.VMOVDQU(kit.At(words, i, offset, 8), x)
			build.VPCMPGTQ(x, zero, sign)
			build.VPXOR(sign, x, x)
			build.VPOR(x, all, all)
		}
	})
	kit.ReturnOr(all)
}

func selectRange() {
	kit.Function("selectRangeAVX2", "func(rows *int32, words *int64, n int, base, limit int64, flip int, setBits *[256][8]uint8) int")
	words, base, limit := kit.Arg("words"), kit.Broadcast(kit.Arg("base")), kit.Broadcast(kit.Arg("limit"))
	selectWhere(func(i reg.Register, offset int) reg.VecVirtual {
		x := build.YMM()
		build.VMOVDQU(kit.At(words, i, offset, 8), x)
		build.VPSUBQ(base, x, x)
		build.VPCMPGTQ(limit, x, x)
		return x
	})
}

func selectCompare() {
	kit.Function("selectCompareAVX2", "func(rows *int32, a, b *int64, n int, less, greater int64, flip int, setBits *[256][8]uint8) int")
	a, b, less, greater := kit.Arg("a"), kit.Arg("b"), kit.Broadcast(kit.Arg("less")), kit.Broadcast(kit.Arg("greater"))
	selectWhere(func(i reg.Register, offset int) reg.VecVirtual {
		x, y, below := build.YMM(), build.YMM(), build.YMM()
		build.VMOVDQU(kit.At(a, i, offset, 8), x)
		build.VMOVDQU(kit.At(b, i, offset, 8), y)
		build.VPCMPGTQ(x, y, below)
		build.VPCMPGTQ(y, x, x)
		build.VPAND(less, below, below)
		build.VPAND(greater, x, x)
		build.VPOR(below, x, x)
		return x
	})
}

func selectNegative() {
	kit.Function("selectNegativeAVX2", "func(rows, values *int32, n, flip int, setBits *[256][8]uint8) int")
	values := kit.Arg("values")
	selectByMask(func(i reg.Register) reg.GPVirtual {
		x, mask := build.YMM(), build.GP64()
		build.VMOVDQU(kit.At(values, i, 0, 4), x)
		build.VMOVMSKPS(x, mask.As32())
		return mask
	})
}

func selectFlags() {
	kit.Function("selectFlagsAVX2", "func(rows *int32, flags *bool, n, flip int, setBits *[256][8]uint8) int")
	flags := kit.Arg("flags")
	selectByMask(func(i reg.Register) reg.GPVirtual {
		x, mask := build.XMM(), build.GP64()
		build.VMOVQ(kit.At(flags, i, 0, 1), x)
		build.VPSLLQ(operand.U8(7), x, x)
		build.VPMOVMSKB(x, mask.As32())
		return mask
	})
}

func selectMembers() {
	kit.Function("selectMembersAVX2", "func(rows *int32, words *int64, n int, base int64, set *uint64, last, flip int, setBits *[256][8]uint8) int")
	words, set, base := kit.Arg("words"), kit.Arg("set"), kit.Broadcast(kit.Arg("base"))
	last, zero := build.YMM(), kit.Zero()
	build.VPBROADCASTD(kit.Broadcast(kit.Arg("last")).AsX(), last)
	selectByMask(func(i reg.Register) reg.GPVirtual {
		a, b, offsets, high, index, found, mask := build.YMM(), build.YMM(), build.YMM(), build.YMM(), build.YMM(), build.YMM(), build.GP64()
		build.VMOVDQU(kit.At(words, i, 0, 8), a)
		build.VMOVDQU(kit.At(words, i, 4, 8), b)
		build.VPSUBQ(base, a, a)
		build.VPSUBQ(base, b, b)
		// The low and the high halves of the eight offsets, with the middle two pairs swapped.
		build.VSHUFPS(operand.U8(0x88), b, a, offsets)
		build.VSHUFPS(operand.U8(0xdd), b, a, high)
		build.VPCMPEQD(zero, high, high)
		build.VPSRLD(operand.U8(5), offsets, index)
		build.VPMINUD(last, index, index)
		build.VPXOR(found, found, found)
		build.VPGATHERDD(high, operand.Mem{Base: set, Index: index, Scale: 8}, found)
		build.VPSLLD(operand.U8(27), offsets, offsets)
		build.VPSRLD(operand.U8(27), offsets, offsets)
		build.VPSRLVD(offsets, found, found)
		build.VPSLLD(operand.U8(31), found, found)
		build.VPERMQ(operand.U8(0xd8), found, found)
		build.VMOVMSKPS(found, mask.As32())
		return mask
	})
}

// selectWhere is selectByMask for a test of four words at a time.
func selectWhere(test func(i reg.Register, offset int) reg.VecVirtual) {
	selectByMask(func(i reg.Register) reg.GPVirtual {
		masks := []reg.GPVirtual{build.GP64(), build.GP64()}
		for h, offset := range halves {
			build.VMOVMSKPD(test(i, offset), masks[h].As32())
		}
		build.SHLQ(operand.U8(4), masks[1])
		build.ORQ(masks[1], masks[0])
		return masks[0]
	})
}

// selectByMask writes to rows the positions whose bit is set, or if flip is 0xff the others, and returns their count.
func selectByMask(eight func(i reg.Register) reg.GPVirtual) {
	rows, n, flip, setBits := kit.Arg("rows"), kit.Arg("n"), kit.Arg("flip"), kit.Arg("setBits")
	count, eights, first := build.GP64(), build.GP64(), kit.Zero()
	build.XORQ(count, count)
	build.MOVQ(operand.U64(8<<32|8), eights)
	step := kit.Broadcast(eights)
	kit.Loop(n, 8, func(i reg.Register) {
		kept, positions := eight(i), build.YMM()
		build.XORQ(flip, kept)
		build.VPMOVZXBD(kit.At(setBits, kept, 0, 8), positions)
		build.VPADDD(first, positions, positions)
		build.VMOVDQU(positions, kit.At(rows, count, 0, 4))
		build.VPADDD(step, first, first)
		build.POPCNTQ(kept, kept)
		build.ADDQ(kept, count)
	})
	build.Store(count, build.ReturnIndex(0))
	kit.Return()
}

func widen(size int, extend func(...operand.Op)) {
	kit.Function(fmt.Sprintf("widen%dAVX2", size), "func(words *int64, narrow *byte, n int, base int64)")
	words, narrow, n, base := kit.Arg("words"), kit.Arg("narrow"), kit.Arg("n"), kit.Broadcast(kit.Arg("base"))
	kit.Loop(n, 8, func(i reg.Register) {
		for _, offset := range halves {
			x := build.YMM()
			extend(kit.At(narrow, i, offset, size), x)
			build.VPADDQ(base, x, x)
			build.VMOVDQU(x, kit.At(words, i, offset, 8))
		}
	})
	kit.Return()
}

func pack() {
	kit.Function("packAVX2", "func(packed, words *int64, n int, base int64, shift uint64) uint64")
	packed, words, n := kit.Arg("packed"), kit.Arg("words"), kit.Arg("n")
	base, shift, all := kit.Broadcast(kit.Arg("base")), kit.Broadcast(kit.Arg("shift")), kit.Zero()
	kit.Loop(n, 8, func(i reg.Register) {
		for _, offset := range halves {
			x := build.YMM()
			build.VMOVDQU(kit.At(words, i, offset, 8), x)
			build.VPSUBQ(base, x, x)
			build.VPOR(x, all, all)
			build.VPSLLVQ(shift, x, x)
			build.VPADDQ(kit.At(packed, i, offset, 8), x, x)
			build.VMOVDQU(x, kit.At(packed, i, offset, 8))
		}
	})
	kit.ReturnOr(all)
}
