package serde

import (
	"slices"
	"unsafe"

	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// notation is how a dialect writes one value. level is the depth of nesting: 1 for a column.
type notation interface {
	// strip marks the NULLs among text's spans of data and empties them, and takes the quotes off
	// the others. It returns false if some value needs unescape instead.
	strip(data []byte, text *vector.Vector, level int) bool
	// unescape appends the value that raw stands for.
	unescape(dst, raw []byte) []byte
}

// rejection is a field that is not a value of its type.
type rejection struct {
	row  int
	text []byte
	t    *types.Type
}

// valueReader parses the cells of one column, or of one part of a nested column.
type valueReader struct {
	t        *types.Type
	notation notation
	level    int

	fast func(simd.Fields, []int64) []int32 // nil if there is none
	// bare is whether fast is tried on the cells as they stand, as most have no quotes and are not NULL.
	bare   bool
	others []vector.Span // the cells that it leaves
	parse  literal.Parser
	text   vector.Vector
	rest   []int32

	nested *nestedReader
}

func newValueReader(field types.Field, n notation, level int, s spelling) *valueReader {
	r := &valueReader{t: field.Type, notation: n, level: level}
	if r.t.IsNested() {
		r.nested = newNestedReader(field, n, level, s)
		return r
	}
	var plain bool
	if r.parse, plain = s.parser(field); plain {
		r.fast = fastParser(r.t)
		r.bare = r.fast != nil && !s.marksWithDigits()
	}
	if s.properties.Flag(Inferred) {
		r.parse = orMissing(r.parse)
	}
	return r
}

// read resets into to the values of the cells. A value that it rejects is NULL.
func (r *valueReader) read(data []byte, cells []vector.Span, into *vector.Vector) []rejection {
	switch {
	case r.t.IsText():
		r.unwrap(data, cells, r.t, into)
		fit(into)
		return nil
	case r.nested != nil && r.nested.inText:
		r.unwrap(data, cells, types.String, &r.text)
		return r.nested.readText(&r.text, into)
	case r.nested != nil:
		return r.nested.read(data, cells, into)
	}
	into.Reset(r.t, len(cells))
	if r.rest = vector.Resize(r.rest, len(cells)); r.bare {
		rest := r.fast(simd.Fields{Data: data, Spans: wordsOf(cells), Rest: r.rest}, into.Ints())
		if r.bare = len(rest) <= max(len(cells)/2, fewRows); r.bare {
			r.others = vector.Resize(r.others, len(rest))
			vector.Gather(r.others, cells, rest)
			r.unwrap(data, r.others, types.String, &r.text)
			return r.parseRest(rest, nil, into)
		}
	}
	r.unwrap(data, cells, types.String, &r.text)
	if r.fast == nil {
		return r.parseRest(vector.Sequence(r.rest, 0, len(cells)), nil, into)
	}
	// A NULL's text is empty, so it is among the rest.
	rest := r.fast(simd.Fields{Data: r.text.Bytes(), Spans: r.text.Ints(), Rest: r.rest}, into.Ints())
	return r.parseRest(rest, rest, into)
}

// fewRows is too few to tell what most of a column is like.
const fewRows = 64

func wordsOf(cells []vector.Span) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(cells))), len(cells))
}

// unwrap resets text to the strings that the cells stand for, with Slack after them.
func (r *valueReader) unwrap(data []byte, cells []vector.Span, t *types.Type, text *vector.Vector) {
	text.Reset(t, len(cells))
	spans := text.Spans()
	copy(spans, cells)
	if len(cells) == 0 || r.notation.strip(data, text, r.level) {
		text.Borrow(data)
		return
	}
	buffer := text.Bytes()
	for i, cell := range cells {
		if start := len(buffer); !text.IsNull(i) {
			buffer = r.notation.unescape(buffer, bytesOf(data, cell))
			spans[i] = between(start, len(buffer))
		}
	}
	first := spans[0]
	text.EndString(0, vector.Extend(buffer, Slack))
	spans[0] = first
}

// fit cuts CHAR and VARCHAR values to their length.
func fit(text *vector.Vector) {
	if text.Type.Kind == types.KindString {
		return
	}
	spans := text.Spans()
	for i, s := range spans {
		if s.Len() > text.Type.Length || text.Type.Kind == types.KindChar {
			kept, _ := literal.Fit(text.String(i), text.Type)
			spans[i] = vector.NewSpan(s.Start(), len(kept))
		}
	}
}

// parseRest parses the given rows of r.text, where nil means all, as the given rows of into.
func (r *valueReader) parseRest(rows, textRows []int32, into *vector.Vector) (rejected []rejection) {
	for i, row := range rows {
		row, textRow := int(row), rowAt(textRows, i)
		if r.text.IsNull(textRow) {
			into.SetNull(row)
		} else if text := r.text.String(textRow); !r.parse(text, into, row) {
			rejected = append(rejected, rejection{row, text, r.t})
		}
		if into.IsNull(row) {
			into.SetWide(row, int128.Int{}) // any word would do, but a large one would spoil the column's range
		}
	}
	return rejected
}

// fastParser returns the loop that takes the usual spelling of t.
func fastParser(t *types.Type) func(simd.Fields, []int64) []int32 {
	if t.Kind == types.KindFloat {
		return parseFloats
	}
	return literal.BatchParser(t)
}

// parseFloats rounds twice, which can go wrong only for a double halfway between two floats.
func parseFloats(f simd.Fields, words []int64) []int32 {
	const droppedBits = 52 - 23
	rest := f.ParseDoubles(words)
	failed := len(rest)
	floats := unsafe.Slice((*float64)(unsafe.Pointer(unsafe.SliceData(words))), len(words))
	for i, word := range words {
		if word&(1<<droppedBits-1) == 1<<(droppedBits-1) {
			rest = append(rest, int32(i))
		}
		floats[i] = float64(float32(floats[i]))
	}
	if len(rest) > failed {
		slices.Sort(rest)
	}
	return slices.Compact(rest)
}
