package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/skepdb/skep/internal/simd/asm/kit"
)

// lengthBits is the part of a span that holds its length.
const lengthBits = 30

// quad is four fields, one for each 64-bit lane.
type quad struct {
	address               func(k int) operand.Mem
	lengths, scale, limit reg.VecVirtual
}

// parse takes a multiple of four spans. convert returns their values, and lanes that are not zero where it failed.
func parse(name string, convert func(quad) (values, failed reg.VecVirtual)) {
	kit.Function(name, "func(words *int64, rest *int32, data *byte, spans *int64, n int, scale, limit int64, setBits *[256][8]uint8) int")
	words, rest, data, spans, n := kit.Arg("words"), kit.Arg("rest"), kit.Arg("data"), kit.Arg("spans"), kit.Arg("n")
	scale, limit, setBits := kit.Broadcast(kit.Arg("scale")), kit.Broadcast(kit.Arg("limit")), kit.Arg("setBits")
	count, first := build.GP64(), kit.Zero()
	build.XORQ(count, count)
	kit.Loop(n, 4, func(i reg.Register) {
		address := func(k int) operand.Mem {
			start := build.GP64()
			build.MOVQ(kit.At(spans, i, k, 8), start)
			build.SHRQ(operand.U8(lengthBits), start)
			return kit.At(data, start, 0, 1)
		}
		lengths := apply(build.VPAND, constant(1<<lengthBits-1), load(kit.At(spans, i, 0, 8)))
		values, failed := convert(quad{address, lengths, scale, limit})
		build.VMOVDQU(values, kit.At(words, i, 0, 8))

		mask, rows := build.GP64(), build.XMM()
		build.VMOVMSKPD(apply(build.VPCMPEQQ, constant(0), failed), mask.As32())
		build.XORQ(operand.U8(15), mask)
		build.VPMOVZXBD(kit.At(setBits, mask, 0, 8), rows)
		build.VPADDD(first.AsX(), rows, rows)
		build.VMOVDQU(rows, kit.At(rest, count, 0, 4))
		build.VPADDD(constant(4<<32|4), first, first)
		build.POPCNTQ(mask, mask)
		build.ADDQ(mask, count)
	})
	build.Store(count, build.ReturnIndex(0))
	kit.Return()
}

func or(first reg.VecVirtual, others ...reg.VecVirtual) reg.VecVirtual {
	for _, other := range others {
		first = apply(build.VPOR, other, first)
	}
	return first
}

// number is up to eight characters of each field.
type number struct {
	magnitude, negative, fractionDigits, failed reg.VecVirtual
}

func readNumber(q quad, withPoint bool) (n number) {
	x := build.YMM()
	build.VMOVQ(q.address(0), x.AsX())
	for k := 1; k < 4; k++ {
		next := build.YMM()
		build.VPBROADCASTQ(q.address(k), next)
		build.VPBLENDD(operand.U8(3<<(2*k)), next, x, x)
	}
	x = apply(build.VPXOR, everyByte('0'), x)
	first := apply(build.VPAND, constant(0xff), x)
	n.negative = apply(build.VPCMPEQQ, constant('-'^'0'), first)
	x = apply(build.VPXOR, apply(build.VPAND, first, n.negative), x)
	// Shifting the field to the top of its lane drops what follows it, and pads it with zero digits.
	padding := apply(build.VPSUBQ, q.lengths, load(constant(8)))
	x = apply(build.VPSLLVQ, apply(build.VPSLLQ, operand.U8(3), padding), x)
	digits := apply(build.VPADDQ, n.negative, q.lengths)
	n.failed = apply(build.VPSRLQ, operand.U8(63), padding)

	if withPoint {
		point := apply(build.VPCMPEQB, everyByte('.'^'0'), x)
		x = apply(build.VPANDN, x, point)
		pointBit := apply(build.VPAND, everyByte(1), point)
		before := apply(build.VPSUBQ, constant(1), pointBit) // all bytes, if there is no point
		n.failed = or(n.failed, apply(build.VPAND, before, pointBit))
		n.fractionDigits = apply(build.VPSADBW, constant(0), apply(build.VPANDN, everyByte(1), or(before, point)))
		hasPoint := apply(build.VPCMPGTQ, constant(0), pointBit)
		digits = apply(build.VPADDQ, hasPoint, digits)
		whole := apply(build.VPAND, x, apply(build.VPAND, hasPoint, before))
		x = or(apply(build.VPXOR, whole, x), apply(build.VPSLLQ, operand.U8(8), whole))
	}
	n.failed = or(n.failed, apply(build.VPSUBUSB, everyByte(9), x), apply(build.VPCMPGTQ, digits, load(constant(1))))
	fours := apply(build.VPMADDWD, constant(0x0001006400010064), digitPairs(x))
	n.magnitude = apply(build.VPADDQ, apply(build.VPMULUDQ, constant(10000), fours), apply(build.VPSRLQ, operand.U8(32), fours))
	return n
}

func digitPairs(digits reg.VecVirtual) reg.VecVirtual {
	return apply(build.VPMADDUBSW, constant(0x010a010a010a010a), digits)
}

// powerOfTen puts 10^exponent, for an exponent up to 7, in the low half of each lane.
func powerOfTen(exponent reg.VecVirtual) reg.VecVirtual {
	return apply(build.VPERMD, constant(10<<32|1, 1000<<32|100, 100000<<32|10000, 10000000<<32|1000000), exponent)
}

func signed(q quad, n number) (values, failed reg.VecVirtual) {
	values = apply(build.VPSUBQ, n.negative, apply(build.VPXOR, n.negative, n.magnitude))
	return values, or(n.failed, apply(build.VPCMPGTQ, q.limit, n.magnitude))
}

func integers(q quad) (values, failed reg.VecVirtual) { return signed(q, readNumber(q, false)) }

func decimals(q quad) (values, failed reg.VecVirtual) {
	n := readNumber(q, true)
	exponent := apply(build.VPSUBQ, n.fractionDigits, q.scale)
	n.failed = or(n.failed, apply(build.VPSRLQ, operand.U8(3), exponent))
	n.magnitude = apply(build.VPMULUDQ, powerOfTen(exponent), n.magnitude)
	return signed(q, n)
}

// toDouble converts integers below 2^52.
func toDouble(small reg.VecVirtual) reg.VecVirtual {
	bias := constant(math.Float64bits(1 << 52))
	return apply(build.VSUBPD, bias, apply(build.VPOR, bias, small))
}

func doubles(q quad) (values, failed reg.VecVirtual) {
	n := readNumber(q, true)
	divisor := apply(build.VPAND, constant(math.MaxUint32), powerOfTen(n.fractionDigits))
	quotient := apply(build.VDIVPD, toDouble(divisor), toDouble(n.magnitude))
	return or(quotient, apply(build.VPSLLQ, operand.U8(63), n.negative)), n.failed
}

// dates reads YYYY-MM-DD. It leaves 29 February to the portable code.
func dates(q quad) (values, failed reg.VecVirtual) {
	var halves [2]reg.VecVirtual
	for k := range halves {
		x := build.YMM()
		build.VMOVDQU(q.address(k), x.AsX())
		build.VINSERTI128(operand.U8(1), q.address(k+2), x, x)
		x = apply(build.VPXOR, constant(0x2d30302d30303030, 0x3030), x)
		halves[k] = apply(build.VPSHUFB, constant(0x0908060503020100, 0x8080808080800704), x) // the digits, then the dashes
	}
	digits, dashes := apply(build.VPUNPCKLQDQ, halves[1], halves[0]), apply(build.VPUNPCKHQDQ, halves[1], halves[0])
	failed = or(dashes, apply(build.VPSUBUSB, everyByte(9), digits), apply(build.VPXOR, constant(10), q.lengths))

	pairs := digitPairs(digits)
	year := apply(build.VPMADDWD, constant(1<<16|100), pairs)
	month := apply(build.VPAND, constant(0xff), apply(build.VPSRLQ, operand.U8(32), pairs))
	day := apply(build.VPSUBQ, constant(1), apply(build.VPSRLQ, operand.U8(48), pairs))
	byMonth := func(value func(month int) int) reg.VecVirtual {
		var table [2]uint64
		for m := 1; m <= 12; m++ {
			table[m/8] |= uint64(value(m)) << (m % 8 * 8)
		}
		return apply(build.VPSHUFB, month, load(constant(table[:]...)))
	}
	length := byMonth(func(m int) int { return []int{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}[m-1] })
	failed = or(failed, apply(build.VPSRLQ, operand.U8(4), month), apply(build.VPSRLQ, operand.U8(63), day),
		apply(build.VPCMPEQQ, constant(0), apply(build.VPCMPGTQ, day, length)), apply(build.VPCMPEQQ, constant(0), year))

	// Years count from March, which puts the leap day last.
	year = apply(build.VPSUBQ, byMonth(func(m int) int { return (14 - m) / 12 }), year)
	daysBefore := func(m int) int { return (153*((m+9)%12) + 2) / 5 }
	century := apply(build.VPSRLQ, operand.U8(19), apply(build.VPMULUDQ, constant(5243), year))
	values = apply(build.VPSRLQ, operand.U8(2), apply(build.VPMULUDQ, constant(1461), year))
	for _, term := range []reg.VecVirtual{
		day,
		apply(build.VPSRLQ, operand.U8(2), century),
		byMonth(func(m int) int { return daysBefore(m) & 0xff }),
		apply(build.VPSLLQ, operand.U8(8), byMonth(func(m int) int { return daysBefore(m) >> 8 })),
	} {
		values = apply(build.VPADDQ, term, values)
	}
	const epoch = 719468 // days from 0000-03-01 to 1970-01-01
	return apply(build.VPSUBQ, constant(epoch), apply(build.VPSUBQ, century, values)), failed
}
