package simd

//go:generate go run ./asm/bits -out bits_avx2_amd64.s -stubs bits_avx2_amd64.go -pkg simd

const (
	// maxFastWidth is the widest value that lies within four bytes wherever it starts.
	maxFastWidth = 25
	// unpackReach is the most bytes that the kernel loads for eight values.
	unpackReach = 32
)

func unpackFast(values []int32, packed []byte, width uint) (done int, greatest uint32) {
	if width == 0 || width > maxFastWidth {
		return 0, 0
	}
	done = fastWords(len(values))
	if room := len(packed) - unpackReach; done/8*int(width) > room {
		done = max(room, 0) / int(width) * 8
	}
	if done == 0 {
		return 0, 0
	}
	return done, unpackAVX2(&values[0], &packed[0], done, int(width), 1<<width-1)
}

func extendFast(words []int64, narrow []int32) (done int) {
	if done = fastWords(len(narrow)); done > 0 {
		extendAVX2(&words[0], &narrow[0], done)
	}
	return done
}

func rankFast(missing []bool, positions, levels []int32, level int32) (done, count int) {
	if done = fastWords(len(levels)); done == 0 {
		return 0, 0
	}
	return done, rankAVX2(&missing[0], &positions[0], &levels[0], done, int64(level))
}

func lookupFast(words, table []int64, codes []int32) (done int) {
	if done = fastWords(len(codes)); done > 0 {
		lookupAVX2(&words[0], &table[0], &codes[0], done)
	}
	return done
}
