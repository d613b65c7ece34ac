package vector

import "github.com/skepdb/skep/internal/fault"

// Span is a range of a vector's bytes, or of its children's rows. Spans may overlap, and stand in any order.
type Span uint64

const lengthBits = 30

// MaxLength is the most bytes in one string, and the most elements in one list.
const MaxLength = 1<<lengthBits - 1

// maxStart is where a vector's bytes end: 16 GiB.
const maxStart = 1<<(64-lengthBits) - 1

// NewSpan returns the span of length units from start. The caller keeps length within MaxLength.
func NewSpan(start, length int) Span { return Span(start)<<lengthBits | Span(length) }

func checkedSpan(start, end int) Span {
	if end-start > MaxLength || end > maxStart {
		raiseTooLong(end - start)
	}
	return NewSpan(start, end-start)
}

func raiseTooLong(length int) {
	fault.Raisef("a value of length %d is over the limit: 1 GiB for one value, 16 GiB for one column in memory", length)
}

// Start returns the first position.
func (s Span) Start() int { return int(s >> lengthBits) }

// Len returns the length.
func (s Span) Len() int { return int(s & MaxLength) }

// End returns the position after the last.
func (s Span) End() int { return s.Start() + s.Len() }

// Bytes returns the buffer that the spans of a text or BINARY vector point into.
// To build a value in place, append to it and pass the result to EndString.
func (v *Vector) Bytes() []byte { return v.bytes }

// String returns the bytes of row i, which the caller must not change.
func (v *Vector) String(i int) []byte {
	s := Span(v.words[i])
	return v.bytes[s.Start():s.End()]
}

// SetString copies s into row i.
func (v *Vector) SetString(i int, s []byte) { v.EndString(i, append(v.bytes, s...)) }

// EndString sets row i to what the caller appended to Bytes, giving extended.
func (v *Vector) EndString(i int, extended []byte) {
	v.words[i] = int64(checkedSpan(len(v.bytes), len(extended)))
	v.bytes = extended
}

// Borrow points the spans at someone else's buffer until the next Reset, so that values need no copy.
// SetString, EndString and the Append methods must not be used in that time.
func (v *Vector) Borrow(buffer []byte) {
	if !v.borrowedBytes {
		v.own.bytes = v.bytes
	}
	v.bytes, v.borrowedBytes = buffer, true
}

// EndList sets row i of an ARRAY or MAP to its children's rows from start to their end.
func (v *Vector) EndList(i, start int) { v.words[i] = int64(checkedSpan(start, v.children[0].Len())) }
