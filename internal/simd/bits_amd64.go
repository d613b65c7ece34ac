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
