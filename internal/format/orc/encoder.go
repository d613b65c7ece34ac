package orc

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// encoder builds a node's streams for one stripe after another, a row group at a time.
type encoder struct {
	typ   *types.Type
	parts []*encoder
	// extra holds lengths, scales or nanoseconds, and entries a dictionary's bytes.
	present, data, extra, entries output
	dictionary                    dictionary

	groups       []statistics
	stripe, file statistics

	shown, flat, padded, part vector.Vector
	rows                      []int32
	words                     []int64
	bytes                     []byte
}

// outputs returns the streams of the stripe so far, with those that the index points into in its order.
func (e *encoder) outputs() (all []*output) {
	add := func(o *output, kind int, layout layout) {
		o.kind, o.layout, all = kind, layout, append(all, o)
	}
	if e.stripe.hasNull {
		add(&e.present, presentStream, bitLayout)
	}
	switch t := e.typ; {
	case t.IsList():
		add(&e.extra, lengthStream, runLayout)
	case t.Kind == types.KindStruct:
	case e.dictionary.table != nil:
		add(&e.data, dataStream, runLayout)
		add(&e.extra, lengthStream, unindexed)
		add(&e.entries, dictionaryStream, unindexed)
	case t.IsBytes():
		add(&e.data, dataStream, plainLayout)
		add(&e.extra, lengthStream, runLayout)
	case t.IsFloating():
		add(&e.data, dataStream, plainLayout)
	case t.Kind == types.KindBoolean:
		add(&e.data, dataStream, bitLayout)
	case t.Kind == types.KindDecimal:
		add(&e.data, dataStream, plainLayout)
		add(&e.extra, secondaryStream, runLayout)
	case t.Kind == types.KindTimestamp:
		add(&e.data, dataStream, runLayout)
		add(&e.extra, secondaryStream, runLayout)
	default:
		add(&e.data, dataStream, runLayout)
	}
	return all
}

func (e *encoder) encodingMessage() builder {
	switch t := e.typ; {
	case e.dictionary.table != nil:
		return builder{}.number(encodingKind, dictionaryEncoding|secondEncoding).number(encodingDictionarySize, e.dictionary.table.Len())
	case t.IsFloating() || slices.Contains([]types.Kind{types.KindBoolean, types.KindTinyInt, types.KindStruct, types.KindUnion}, t.Kind):
		return builder{}.number(encodingKind, 0)
	}
	return builder{}.number(encodingKind, secondEncoding)
}

func (e *encoder) size() int {
	return len(e.present.data) + len(e.data.data) + len(e.extra.data) + e.dictionary.size()
}

// writeGroup adds a row group's values. zone is the hours that the stripe's clock is behind UTC.
func (e *encoder) writeGroup(v *vector.Vector, zone int) {
	e.present.mark()
	e.data.mark()
	e.extra.mark()
	nulls := v.Nulls()
	s := statistics{hasNull: countSet(nulls) > 0}
	if s.hasNull {
		e.bytes = e.present.bits(e.bytes, v.Len(), func(row int) bool { return !nulls[row] })
		e.rows = shownRows(e.rows, nulls)
		vector.Take(&e.shown, v, e.rows)
		v = &e.shown
	} else {
		e.bytes = e.present.ones(e.bytes, v.Len())
	}
	s.values, e.words = v.Len(), vector.Resize(e.words, v.Len())
	switch t := e.typ; {
	case t.IsNested():
		e.writeNested(v, zone)
	case t.IsBytes():
		e.writeStrings(v, &s)
	default:
		e.writeWords(v, zone)
		s.describe(v)
	}
	e.groups = append(e.groups, s)
	e.stripe.merge(&s)
}

func (e *encoder) writeNested(v *vector.Vector, zone int) {
	t := e.typ
	if t.IsList() {
		e.rows = e.rows[:0]
		for i, span := range v.Spans() {
			e.words[i] = int64(span.Len())
			for element := span.Start(); element < span.End(); element++ {
				e.rows = append(e.rows, int32(element))
			}
		}
		e.extra.integers(e.words, false)
	} else if t.Kind == types.KindUnion {
		e.writeBytes(v.Ints())
	}
	for i, part := range e.parts {
		if t.Kind == types.KindUnion {
			e.rows = e.rows[:0]
			for row, tag := range v.Ints() {
				if tag == int64(i) {
					e.rows = append(e.rows, int32(row))
				}
			}
		}
		child := v.Child(i)
		if t.Kind != types.KindStruct {
			vector.Take(&e.part, child, e.rows)
			child = &e.part
		}
		part.writeGroup(child, zone)
	}
}

func (e *encoder) writeBytes(words []int64) {
	e.bytes = vector.Resize(e.bytes, len(words))
	for i, word := range words {
		e.bytes[i] = byte(word)
	}
	e.data.bytes(e.bytes)
}

func (e *encoder) writeWords(v *vector.Vector, zone int) {
	switch words := v.Ints(); e.typ.Kind {
	case types.KindBoolean:
		e.bytes = e.data.bits(e.bytes, len(words), func(row int) bool { return words[row] != 0 })
	case types.KindTinyInt:
		e.writeBytes(words)
	case types.KindFloat:
		for _, x := range v.Floats() {
			e.data.data = binary.LittleEndian.AppendUint32(e.data.data, math.Float32bits(float32(x)))
		}
	case types.KindDouble:
		e.data.data = append(e.data.data, wordBytes(words)...)
	case types.KindDecimal:
		e.data.data = appendUnscaled(e.data.data, v)
		vector.Fill(e.words, int64(e.typ.Scale))
		e.extra.integers(e.words, true)
	case types.KindTimestamp:
		e.writeTimestamps(v, zone)
	default:
		e.data.integers(words, true)
	}
}

func appendUnscaled(dst []byte, v *vector.Vector) []byte {
	for row, word := range v.Ints() {
		if v.IsWide() {
			dst = appendWideVarint(dst, v.Wide(row))
		} else {
			dst = binary.AppendVarint(dst, word)
		}
	}
	return dst
}

func appendWideVarint(dst []byte, x int128.Int) []byte {
	sign := uint64(x.Hi >> 63)
	low, high := x.Lo<<1^sign, (uint64(x.Hi)<<1|x.Lo>>63)^sign
	for ; high != 0; low, high = low>>7|high<<57, high>>7 {
		dst = append(dst, byte(low)|0x80)
	}
	return binary.AppendUvarint(dst, low)
}

func (e *encoder) writeStrings(v *vector.Vector, s *statistics) {
	flat := v.Flat(&e.flat)
	if e.typ.Kind == types.KindChar {
		e.padded.Reset(e.typ, v.Len())
		for row := range v.Len() {
			e.padded.EndString(row, literal.AppendChar(e.padded.Bytes(), flat.String(row), e.typ.Length))
		}
		v, flat = &e.padded, &e.padded
	}
	for i, span := range flat.Spans() {
		e.words[i] = int64(span.Len())
		s.total += span.Len()
	}
	if e.typ.IsText() && e.dictionary.add(v, len(e.groups) == 0) {
		s.describe(e.dictionary.lastValues())
		return
	}
	if e.typ.IsText() {
		s.describe(flat)
	}
	e.data.data = appendStrings(e.data.data, flat, s.total)
	e.extra.integers(e.words, false)
}

// appendStrings appends the rows of v, which have size bytes in all.
func appendStrings(dst []byte, v *vector.Vector, size int) []byte {
	at := len(dst)
	dst = vector.Extend(dst, size)
	for row := range v.Len() {
		at += copy(dst[at:], v.String(row))
	}
	return dst
}

// endStripe completes the streams.
func (e *encoder) endStripe() {
	e.present.endBits()
	e.data.endBits()
	if e.dictionary.table != nil {
		e.dictionary.write(&e.data, &e.extra, &e.entries)
	}
	e.file.merge(&e.stripe)
}

func (e *encoder) startStripe() {
	for _, o := range []*output{&e.present, &e.data, &e.extra, &e.entries} {
		o.data, o.marks = o.data[:0], o.marks[:0]
	}
	e.groups, e.stripe, e.dictionary.table = e.groups[:0], statistics{}, nil
}
