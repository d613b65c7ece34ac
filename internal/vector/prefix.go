package vector

import (
	"encoding/binary"
	"math"
)

// Prefix returns the first eight bytes of a span of text, padded with zeros, as a number. Strings whose
// prefixes differ are in the order of their prefixes.
func Prefix(text []byte, span Span) uint64 {
	text = text[span.Start():]
	if len(text) < 8 {
		var padded [8]byte
		copy(padded[:], text)
		text = padded[:]
	}
	return binary.BigEndian.Uint64(text) &^ (math.MaxUint64 >> uint(8*span.Len()))
}
