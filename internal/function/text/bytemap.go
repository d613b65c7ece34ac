package text

import (
	"encoding/binary"
	"slices"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// maxExpansion is the longest text that a byteMap gives for one byte. The eighth byte of a word holds its length.
	maxExpansion = 7
	// maxMapped is the longest value for which room for the longest possible result is no waste.
	maxMapped = 1 << 16
)

// byteMap rewrites ASCII text a byte at a time, without a branch. What a byte becomes may depend on whether
// the byte before it is marked.
type byteMap struct {
	words [2 * 256]uint64 // the second half is for after a marked byte
	marks [256]uint16     // where the next byte's half starts
}

// newByteMap tabulates two functions of an ASCII character. It returns nil if some text is too long.
func newByteMap(isMarked func(c byte) bool, text func(dst []byte, c byte, afterMarked bool) []byte) *byteMap {
	m, buffer := new(byteMap), make([]byte, 8)
	for c := range byte(utf8.RuneSelf) {
		m.marks[c] = 256 * uint16(vector.Bit(isMarked != nil && isMarked(c)))
		for half := range 2 {
			n := len(text(buffer[:0], c, half == 1))
			if n > maxExpansion {
				return nil
			}
			buffer[maxExpansion] = byte(n)
			m.words[256*half+int(c)] = binary.LittleEndian.Uint64(buffer)
		}
	}
	return m
}

// apply appends the rewritten s. It refuses if s is very long or not ASCII, or the map is nil.
func (m *byteMap) apply(dst, s []byte) (extended []byte, ok bool) {
	if m == nil || len(s) > maxMapped || asciiPrefix(s) < len(s) {
		return dst, false
	}
	n, half := uint(len(dst)), uint(0)
	dst = vector.Extend(dst, maxExpansion*len(s)+1)
	for _, c := range s {
		word := m.words[(half+uint(c))%uint(len(m.words))]
		binary.LittleEndian.PutUint64(dst[n:n+8:n+8], word)
		n, half = n+uint(word>>(8*maxExpansion)), uint(m.marks[c])
	}
	return dst[:n], true
}

// rowsBeforeMapping is how many rows it takes to repay making a byteMap.
const rowsBeforeMapping = 64

// orByteMap is Appends for a function whose arguments after the first may be constants. If they are, it
// tries the map that build makes from a row of them.
func orByteMap(c *function.Call, build func(args []*vector.Vector, row int) *byteMap, general appender) function.Kernel {
	if len(c.Args) == 0 || slices.ContainsFunc(c.Args[1:], func(arg function.Arg) bool { return arg.Value == nil }) {
		return function.Appends(general)
	}
	var m *byteMap
	rows := 0
	return function.Appends(func(dst []byte, args []*vector.Vector, row int) ([]byte, bool) {
		if rows++; rows == rowsBeforeMapping {
			m = build(args, row)
		}
		if mapped, ok := m.apply(dst, args[0].String(row)); ok {
			return mapped, true
		}
		return general(dst, args, row)
	})
}

type appender = func(dst []byte, args []*vector.Vector, row int) ([]byte, bool)
