package native

import (
	"bytes"
	"slices"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/s2"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// encoder stores the values of a column, or of one part of a nested column.
type encoder struct {
	parts      []*encoder
	dictionary *dictionary // nil unless the values are bytes
}

func newEncoder(t *types.Type, w *writer) *encoder {
	e := new(encoder)
	if t.IsBytes() {
		e.dictionary = &dictionary{writer: w}
	}
	for _, field := range t.Fields {
		e.parts = append(e.parts, newEncoder(field.Type, w))
	}
	return e
}

// scratch is memory for encoding one run of values. Writers share it, since thousands may be open.
type scratch struct {
	words      []int64
	rows       []int32
	text, tiny []byte
	values     vector.Vector
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// append stores v, and may change it. Nothing that a NULL hides reaches the file. summary may be nil.
func (e *encoder) append(dst []byte, v *vector.Vector, summary *summary) []byte {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	s.words = vector.Resize(s.words, v.Len())
	nulls := countNulls(v)
	// Flags below 64 are a number of one byte, twice their value.
	at, flags := len(dst), 0
	dst = append(dst, 0)
	if nulls > 0 {
		dst = appendValidity(dst, v.Nulls())
	}
	summary.startPage(nulls)
	switch t := v.Type; {
	case t.IsBytes():
		dst, flags = e.appendBytes(dst, v, s, summary)
	case t.IsList():
		dst = e.appendList(dst, v, s)
	case t.IsNested():
		dst = e.appendFields(dst, v)
	default:
		dst, flags = appendWords(dst, v, s, summary)
	}
	if nulls > 0 {
		flags |= hasNulls
	}
	dst[at] = byte(2 * flags)
	return dst
}

func countNulls(v *vector.Vector) int {
	nulls := v.Nulls()
	return bytes.Count(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(nulls))), len(nulls)), []byte{1})
}

// coverNulls gives NULLs the word of a row that is not, so that they do not stretch the range.
func coverNulls(words []int64, nulls []bool) {
	var cover int64
	if shown := slices.Index(nulls, false); shown >= 0 {
		cover = words[shown]
	}
	words = words[:len(nulls)]
	for i, null := range nulls {
		words[i] ^= (words[i] ^ cover) & -vector.Bit(null)
	}
}

func appendWords(dst []byte, v *vector.Vector, s *scratch, summary *summary) ([]byte, int) {
	t, words := v.Type, v.Ints()
	coverNulls(words, v.Nulls())
	least, greatest := bounds(words)
	summary.addWords(words, least, greatest)
	if v.IsWide() {
		coverNulls(v.High(), v.Nulls())
		summary.boundValues(v, s.words)
		return appendAnyIntegers(appendIntegers(dst, words, least, greatest), v.High()), isWide
	}
	if t.IsFloating() {
		summary.boundValues(v, s.words)
	} else {
		summary.bound(least, greatest)
	}
	if isScalable(t) && least != greatest {
		if exponent, ok := scale(s.words, words, t); ok {
			return appendNumbers(appendAnyIntegers(dst, s.words), exponent), isScaled
		}
	}
	return appendIntegers(dst, words, least, greatest), 0
}

func (e *encoder) appendBytes(dst []byte, v *vector.Vector, s *scratch, summary *summary) ([]byte, int) {
	s.rows = vector.Resize(s.rows, v.Len())
	if d := e.dictionary; d.encode(v, s.rows, summary) {
		for i, code := range s.rows {
			s.words[i] = int64(code)
		}
		dst = appendNumbers(appendAnyIntegers(dst, s.words), d.id)
		if summary != nil {
			vector.Gather(s.words, d.keys, s.rows)
			summary.bound(bounds(s.words))
		}
		return dst, hasDictionary
	}
	v = v.Flat(&s.values)
	summary.addStrings(v, 0)
	summary.boundValues(v, s.words)
	return appendText(dst, v, s)
}

// Text shorter than leastCompressed gains too little. Text over mostCompressed is rare, and
// leaving it as it is bounds what a reader allocates on the word of a compressed block.
const (
	leastCompressed = 512
	mostCompressed  = 256 << 20
)

func appendText(dst []byte, v *vector.Vector, s *scratch) ([]byte, int) {
	var text []byte
	if total, inOrder := lengths(s.words, v); inOrder {
		text = v.Bytes()[:total]
	} else {
		s.text = s.text[:0]
		for i, length := range s.words {
			s.text = append(s.text, v.String(i)[:length]...)
		}
		text = s.text
	}
	dst = appendAnyIntegers(dst, s.words)
	if len(text) >= leastCompressed && len(text) <= mostCompressed {
		// Compression must save an eighth to be worth undoing.
		if s.tiny = s2.Encode(s.tiny[:cap(s.tiny)], text); len(s.tiny) <= len(text)-len(text)/8 {
			return appendString(dst, s.tiny), isCompressed
		}
	}
	return appendString(dst, text), 0
}

// lengths finds each span's length, 0 for a NULL, and whether they lie end to end from 0.
func lengths(into []int64, v *vector.Vector) (total int, inOrder bool) {
	stray := 0
	for i, span := range v.Spans() {
		length := span.Len()
		if v.IsNull(i) {
			length = 0
		} else {
			stray |= span.Start() ^ total
		}
		into[i] = int64(length)
		total += length
	}
	return total, stray == 0
}

func (e *encoder) appendList(dst []byte, v *vector.Vector, s *scratch) []byte {
	total, inOrder := lengths(s.words, v)
	dst = appendAnyIntegers(dst, s.words)
	if inOrder = inOrder && total == v.Child(0).Len(); !inOrder {
		s.rows = s.rows[:0]
		for i, span := range v.Spans() {
			for k := range int(s.words[i]) {
				s.rows = append(s.rows, int32(span.Start()+k))
			}
		}
	}
	for i, part := range e.parts {
		child := v.Child(i)
		if !inOrder {
			vector.Take(&s.values, child, s.rows)
			child = &s.values
		}
		dst = part.append(dst, child, nil)
	}
	return dst
}

func (e *encoder) appendFields(dst []byte, v *vector.Vector) []byte {
	union := v.Type.Kind == types.KindUnion
	if union {
		coverNulls(v.Ints(), v.Nulls())
	} else {
		clear(v.Ints())
	}
	dst = appendAnyIntegers(dst, v.Ints())
	for i, part := range e.parts {
		child := v.Child(i)
		child.AddNulls(v.Nulls())
		if union {
			for row, tag := range v.Ints() {
				if tag != int64(i) {
					child.SetNull(row)
				}
			}
		}
		dst = part.append(dst, child, nil)
	}
	return dst
}
