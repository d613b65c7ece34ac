// Package kit holds the instruction sequences that the kernel generators share.
package kit

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Function starts a kernel that keeps none of its pointers.
func Function(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

// Arg loads a 64-bit parameter.
func Arg(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// Broadcast returns a register with the 64-bit value in each lane.
func Broadcast(value reg.Register) reg.VecVirtual {
	lanes := build.YMM()
	build.VMOVQ(value, lanes.AsX())
	build.VPBROADCASTQ(lanes.AsX(), lanes)
	return lanes
}

// Zero returns a cleared vector register.
func Zero() reg.VecVirtual {
	lanes := build.YMM()
	build.VPXOR(lanes, lanes, lanes)
	return lanes
}

// Loop runs body for i = 0, step, ... while i is below n, which is positive.
func Loop(n reg.Register, step int, body func(i reg.Register)) {
	i := build.GP64()
	build.XORQ(i, i)
	build.Label("loop")
	body(i)
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("loop"))
}

// At addresses element i+offset of an array of elements of the given size.
func At(array, i reg.Register, offset, size int) operand.Mem {
	return operand.Mem{Base: array, Index: i, Scale: uint8(size), Disp: offset * size}
}

// ReturnOr returns the four lanes ORed together.
func ReturnOr(lanes reg.VecVirtual) {
	other, result := build.XMM(), build.GP64()
	build.VEXTRACTI128(operand.U8(1), lanes, other)
	build.VPOR(other, lanes.AsX(), lanes.AsX())
	build.VPSHUFD(operand.U8(0x4e), lanes.AsX(), other)
	build.VPOR(other, lanes.AsX(), lanes.AsX())
	build.VMOVQ(lanes.AsX(), result)
	build.Store(result, build.ReturnIndex(0))
	Return()
}

// Return ends a kernel.
func Return() {
	build.VZEROUPPER()
	build.RET()
}
