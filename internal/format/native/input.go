package native

import (
	"encoding/binary"
	"math"

	"github.com/skepdb/skep/internal/fault"
)

// slack is how many bytes can be read past the end of a buffer, so that loops need no last, careful step.
const slack = 32

// input is the bytes of one part of a file. Its methods raise an error rather than go past their end.
type input struct {
	path string
	rest []byte // with slack
	end  int64  // in the file
}

func raiseCorrupt(path string, position int64, problem string) {
	fault.Raisef("%s: corrupt native file at byte %d: %s", path, position, problem)
}

func (in *input) require(ok bool, problem string) {
	if !ok {
		raiseCorrupt(in.path, in.end-int64(len(in.rest)), problem)
	}
}

func (in *input) bytes(n int) []byte {
	in.require(n <= len(in.rest), "the data ends early")
	taken := in.rest[:n]
	in.rest = in.rest[n:]
	return taken
}

func (in *input) signed() int64 {
	x, n := binary.Varint(in.rest)
	in.require(n > 0, "a number is cut short")
	in.rest = in.rest[n:]
	return x
}

// number reads a number from 0 to most.
func (in *input) number(most int) int {
	x := in.signed()
	in.require(x >= 0 && x <= int64(most), "a number is out of range")
	return int(x)
}

// count reads the number of some things that follow, each at least a byte long.
func (in *input) count() int { return in.number(len(in.rest)) }

func (in *input) string() []byte { return in.bytes(in.count()) }

func (in *input) checksum() uint32 { return uint32(in.number(math.MaxUint32)) }

func appendNumbers[T int | int64](dst []byte, numbers ...T) []byte {
	for _, x := range numbers {
		dst = binary.AppendVarint(dst, int64(x))
	}
	return dst
}

func appendString[T string | []byte](dst []byte, s T) []byte {
	return append(appendNumbers(dst, len(s)), s...)
}
