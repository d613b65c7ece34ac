// Text generates the AVX2 kernels that find, parse and print the fields of delimited text.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	index("indexPlainAVX2", false)
	index("indexQuotedAVX2", true)
	parse("parseIntegersAVX2", integers)
	parse("parseDecimalsAVX2", decimals)
	parse("parseDoublesAVX2", doubles)
	parse("parseDatesAVX2", dates)
	printNumbers()
	interleave()
	build.Generate()
}

var constants = map[string]operand.Mem{}

// constant returns 32 bytes of memory that repeat the given words.
func constant(words ...uint64) operand.Mem {
	name := "text"
	for _, w := range words {
		name += fmt.Sprintf("_%x", w)
	}
	if _, ok := constants[name]; !ok {
		constants[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for i := range 4 {
			build.DATA(8*i, operand.U64(words[i%len(words)]))
		}
	}
	return constants[name]
}

func everyByte(b byte) operand.Mem { return constant(0x0101010101010101 * uint64(b)) }

func load(from operand.Mem) reg.VecVirtual {
	lanes := build.YMM()
	build.VMOVDQU(from, lanes)
	return lanes
}

// apply returns a new register with the result of an instruction. In Go's order, b comes before a in "a op b".
func apply(instruction any, b, a operand.Op) reg.VecVirtual {
	result := build.YMM()
	switch emit := instruction.(type) {
	case func(...operand.Op):
		emit(b, a, result)
	case func(x, y, z operand.Op):
		emit(b, a, result)
	}
	return result
}
