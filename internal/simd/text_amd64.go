package simd

import "golang.org/x/sys/cpu"

//go:generate go run ./asm/text -out text_avx2_amd64.s -stubs text_avx2_amd64.go -pkg simd

func indexFast(marks []uint32, data []byte, syntax *Syntax, state *indexState) (done int) {
	if done = len(data) &^ 63; done == 0 || !hasAVX2 || !cpu.X86.HasPCLMULQDQ {
		return 0
	}
	if syntax.Quoted {
		indexQuotedAVX2(&marks[0], &data[0], done, &syntax.Delimiter, &state.marks, &setBits)
	} else {
		indexPlainAVX2(&marks[0], &data[0], done, &syntax.Delimiter, &state.marks, &setBits)
	}
	return done
}

var parseKernels = [...]func(*int64, *int32, *byte, *int64, int, int64, int64, *[256][8]uint8) int{
	integerKernel: parseIntegersAVX2,
	decimalKernel: parseDecimalsAVX2,
	doubleKernel:  parseDoublesAVX2,
	dateKernel:    parseDatesAVX2,
}

// parseFast returns the rows that it leaves to the portable code: among them, numbers of over eight characters.
func (f Fields) parseFast(kernel parseKernel, words []int64, scale int, limit int64) []int32 {
	done := fastWords(len(f.Spans))
	if done == 0 {
		return f.rowsFrom(0, 0)
	}
	_, _, _ = words[done-1], f.Rest[done-1], f.Data[TextSlack-1]
	return f.rowsFrom(done, parseKernels[kernel](&words[0], &f.Rest[0], &f.Data[0], &f.Spans[0], done, int64(scale), limit, &setBits))
}

// printFast fills the zeros of pattern with digits, and adds more in front as needed. It returns how many words it took.
func printFast(text []byte, spans, words []int64, pattern string) (done int) {
	const slot, greatest = 16, 1e14 - 1 // what fits with a sign and a point
	if done = fastWords(len(words)); done == 0 || Magnitude(words) >= greatest {
		return 0
	}
	var layout [2 * slot]byte // which digit each byte shows, then what is added to it
	for at, digit := slot-1, byte(slot-1); at >= 0; at-- {
		if i := at - slot + len(pattern); i >= 0 && pattern[i] != '0' {
			layout[at], layout[slot+at] = 0x80, pattern[i]
		} else {
			layout[at], layout[slot+at], digit = digit, '0', digit-1
		}
	}
	_, _ = text[done*slot-1], spans[done-1]
	printNumbersAVX2(&text[0], &spans[0], &words[0], done, &layout, 1<<(slot-len(pattern)))
	return done
}

func interleaveFast(out []byte, at int, lanes []Lane, ends []int) bool {
	if hasAVX2 {
		interleaveAVX2(&out[0], at, &lanes[0].data, len(lanes), &ends[0], len(ends))
	}
	return hasAVX2
}
