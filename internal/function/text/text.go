// Package text holds the functions of strings and binary values. Positions and lengths count Unicode
// characters, and each malformed byte as one.
package text

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Families returns the functions of this package.
func Families() []function.Family {
	return []function.Family{
		{Title: "Strings", Functions: slices.Concat(joinFunctions(), substringFunctions(), editFunctions(), wordFunctions())},
		{Title: "Patterns", Functions: patternFunctions()},
		{Title: "Encodings and digests", Functions: slices.Concat(encodingFunctions(), digestFunctions())},
		{Title: "Masking", Functions: maskFunctions()},
	}
}

type binder = func(*function.Call) (*function.Scalar, error)

// bytesParam returns BINARY if the first argument is, and otherwise STRING.
func bytesParam(c *function.Call) *types.Type {
	if len(c.Args) > 0 && c.Args[0].Type.Kind == types.KindBinary {
		return types.Binary
	}
	return types.String
}

// allStrings returns a STRING parameter for each argument, and for at least the given number.
func allStrings(c *function.Call, least int) []*types.Type {
	return slices.Repeat([]*types.Type{types.String}, max(len(c.Args), least))
}

// mapping binds a function of one value that appends its result to dst.
func mapping(from, to *types.Type, f func(dst, s []byte) ([]byte, bool)) binder {
	return function.Fixed(to, function.Appends(func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		return f(dst, args[0].String(row))
	}), from)
}

// seeingNulls marks a bound function as one that deals with NULL arguments itself.
func seeingNulls(s *function.Scalar, err error) (*function.Scalar, error) {
	s.SeesNulls = true
	return s, err
}

// checkLength refuses a value that is too long before any memory is spent on it.
func checkLength(name string, length int64) {
	if length > vector.MaxLength {
		fault.Raisef("%s would give a value of %d bytes, which is over the limit of 1 GiB", name, length)
	}
}

const highBits = 0x8080808080808080

func wordOf(s []byte) uint64 { return binary.LittleEndian.Uint64(s) }

// asciiPrefix returns how many bytes at the start of s are ASCII.
func asciiPrefix(s []byte) int {
	n := 0
	for rest := s; len(rest) >= 32; n, rest = n+32, rest[32:] {
		if (wordOf(rest)|wordOf(rest[8:])|wordOf(rest[16:])|wordOf(rest[24:]))&highBits != 0 {
			break
		}
	}
	// Reading into spare capacity spares short values a loop over their bytes.
	for room := s[n:cap(s)]; n < len(s) && len(room) >= 8; n, room = n+8, room[8:] {
		if high := wordOf(room) & highBits; high != 0 {
			return min(n+bits.TrailingZeros64(high)/8, len(s))
		}
	}
	for n < len(s) && s[n] < utf8.RuneSelf {
		n++
	}
	return min(n, len(s))
}

func charCount(s []byte) int {
	n := asciiPrefix(s)
	for at := n; at < len(s); n++ {
		_, size := utf8.DecodeRune(s[at:])
		at += size
	}
	return n
}

// charOffset returns the number of bytes in the first n characters of s.
func charOffset(s []byte, n int) int {
	at := asciiPrefix(s[:min(n, len(s))])
	for n -= at; n > 0 && at < len(s); n-- {
		_, size := utf8.DecodeRune(s[at:])
		at += size
	}
	return at
}
