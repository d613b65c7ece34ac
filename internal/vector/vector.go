// Package vector holds the column batches that flow through every job.
//
// A value of any type is one 64-bit word, so selecting, moving and grouping rows is written once:
//
//	BOOLEAN                  0 or 1
//	integers                 the value
//	FLOAT, DOUBLE            float64 bits; a FLOAT is rounded to float32
//	DECIMAL                  the unscaled value
//	DATE                     days since 1970-01-01
//	TIMESTAMP                nanoseconds since 1970-01-01 00:00:00, in no time zone
//	intervals                months, or nanoseconds
//	text, BINARY             a Span of the vector's bytes; CHAR is kept without its padding
//	ARRAY, MAP               a Span of the rows of its children: elements, or keys and values
//	STRUCT                   unused; each child has one row for each of the vector's
//	UNIONTYPE                the tag; children as for STRUCT
//
// A type that MayBeWide gets a second word for its high bits, but only while some value needs it.
// The word of a NULL is arbitrary but safe to follow: its Span or dictionary code is in range.
//
// Whoever fills a vector owns it, and may reuse it for the next batch. Everyone else only reads it,
// and copies what they keep with Append.
package vector

import (
	"slices"
	"unsafe"

	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
)

// BatchRows is the usual length of a batch: a few such columns fit in the first-level cache.
// It is no limit; a vector may have any length.
const BatchRows = 2048

// Vector is a run of values of one type. The zero Vector is ready for Reset.
type Vector struct {
	Type *types.Type

	words      []int64
	high       []int64 // nil while every value fits its word
	nulls      []bool  // nil when there are none
	bytes      []byte
	children   []*Vector
	dictionary *Vector
	constant   bool

	borrowedBytes bool
	own           buffers
}

// buffers is the memory that a vector keeps from one Reset to the next.
type buffers struct {
	words, high []int64
	nulls       []bool
	bytes       []byte
	children    []*Vector
}

// New returns a vector of n zero or empty values.
func New(t *types.Type, n int) *Vector {
	v := new(Vector)
	v.Reset(t, n)
	return v
}

// Reset gives v the type t and n rows, none NULL, in its own memory. Numbers start with arbitrary
// values and spans empty. The children of a STRUCT or UNIONTYPE have n rows, and a list's none.
func (v *Vector) Reset(t *types.Type, n int) {
	v.resetWords(t, n)
	if t.IsBytes() || t.IsNested() {
		clear(v.words)
	}
	if t.IsList() {
		n = 0
	}
	for i, f := range t.Fields {
		v.children[i].Reset(f.Type, n)
	}
}

// resetWords is Reset for a caller that fills every word and child.
func (v *Vector) resetWords(t *types.Type, n int) {
	if !v.borrowedBytes {
		v.own.bytes = v.bytes
	}
	v.own.words = resize(v.own.words, n)
	v.Type, v.words, v.bytes = t, v.own.words, v.own.bytes[:0]
	v.high, v.nulls, v.children, v.dictionary, v.constant, v.borrowedBytes = nil, nil, nil, nil, false, false
	if t.IsNested() {
		for len(v.own.children) < len(t.Fields) {
			v.own.children = append(v.own.children, new(Vector))
		}
		v.children = slices.Clone(v.own.children[:len(t.Fields)])
	}
}

// Alias makes v show the values of src, which may be encoded, without copying them.
// Until its next Reset, v can be given another Type or more NULLs, but no other change.
func (v *Vector) Alias(src *Vector) {
	v.Borrow(src.bytes)
	v.Type, v.words, v.high, v.children, v.dictionary = src.Type, src.words, src.high, src.children, src.dictionary
	v.nulls = nil
	v.AddNulls(src.nulls)
	v.constant = src.constant
}

func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n)
	}
	return s[:n]
}

// Len returns the number of rows.
func (v *Vector) Len() int { return len(v.words) }

// IsConstant is a hint that every row is the same, which lets a kernel read row 0 alone.
func (v *Vector) IsConstant() bool { return v.constant }

// Ints returns every row's word. They are the values only if the vector is not wide.
func (v *Vector) Ints() []int64 { return v.words }

// Floats returns the values of a FLOAT or DOUBLE vector.
func (v *Vector) Floats() []float64 { return wordsAs[float64](v.words) }

// Spans returns where each row lies in Bytes, or in the children of a list.
func (v *Vector) Spans() []Span { return wordsAs[Span](v.words) }

func wordsAs[T float64 | Span](words []int64) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
}

// Child returns the vector of the i-th of Type.Fields. Children are never encoded.
func (v *Vector) Child(i int) *Vector { return v.children[i] }

// SetChild borrows child, in place of v's own, until the next Reset. Rows can no longer be added to v.
func (v *Vector) SetChild(i int, child *Vector) { v.children[i] = child }

// IsWide reports whether the values have high words.
func (v *Vector) IsWide() bool { return v.high != nil }

// High returns the high words, or nil.
func (v *Vector) High() []int64 { return v.high }

// Wide returns row i, whether or not the vector is wide.
func (v *Vector) Wide(i int) int128.Int {
	if v.high == nil {
		return int128.From(v.words[i])
	}
	return int128.Int{Lo: uint64(v.words[i]), Hi: v.high[i]}
}

// SetWide sets row i, and widens the vector if x needs it. After that, a write to Ints alone
// leaves the row's high word stale: set every row this way, or the wide ones last.
func (v *Vector) SetWide(i int, x int128.Int) {
	if v.high == nil && !x.IsInt64() {
		v.Widen()
	}
	v.words[i] = x.Int64()
	if v.high != nil {
		v.high[i] = x.Hi
	}
}

// Widen gives the vector high words, keeping its values.
func (v *Vector) Widen() {
	if v.high != nil {
		return
	}
	v.own.high = resize(v.own.high, max(len(v.words), 1))
	v.high = v.own.high[:len(v.words)]
	for i, w := range v.words {
		v.high[i] = w >> 63
	}
}

// Size returns roughly how many bytes the values occupy. A dictionary is shared, and not counted.
func (v *Vector) Size() int {
	size := 8*len(v.words) + 8*len(v.high) + len(v.nulls) + len(v.bytes)
	for _, child := range v.children {
		size += child.Size()
	}
	return size
}
