package orc

import (
	"bytes"
	"math"
	"slices"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// mostBytes is as far as a vector's spans reach.
const mostBytes = 1<<34 - 1

// readSpans reads lengths, and makes them spans that lie end to end from start. It returns their end.
func readSpans(lengths *runReader, words []int64, start int) (end int) {
	lengths.read(words)
	lengths.require(within(words, 0, vector.MaxLength), "a length is over the limit of 1 GiB")
	for i, length := range words {
		words[i] = int64(vector.NewSpan(start, int(length)))
		start += int(length)
	}
	lengths.require(start <= mostBytes, "the lengths add up to too much")
	return start
}

// takeText returns the next size bytes, and the slack after them, having dropped any CHAR's padding from spans.
func takeText(data *stream, size int, t *types.Type, spans []vector.Span) []byte {
	text := data.take(size)
	if t.Kind == types.KindChar {
		for i, span := range spans {
			spans[i] = vector.NewSpan(span.Start(), len(bytes.TrimRight(text[span.Start():span.End()], " ")))
		}
	}
	return text[:min(size+slack, cap(text))]
}

func (c *column) decodeStrings() {
	data, lengths := c.bytes(dataStream), c.integers(lengthStream, false)
	c.values = func(v *vector.Vector, n int) {
		v.Borrow(takeText(data, readSpans(lengths, v.Ints()[:n], 0), c.typ, v.Spans()[:n]))
	}
}

func (c *column) decodeCodes(keep bool) {
	codes, entries := c.integers(dataStream, false), c.readDictionary()
	c.values = func(v *vector.Vector, n int) {
		words := v.Ints()[:n]
		codes.read(words)
		codes.require(within(words, 0, int64(entries.Len()-1)), "a code is not in its dictionary")
		if keep && entries.Len() > 0 {
			v.Encode(entries)
		} else {
			vector.Gather(words, entries.Ints(), words)
			v.Borrow(entries.Bytes())
		}
	}
}

func (c *column) readDictionary() *vector.Vector {
	s := c.stripe
	count := int(s.encodings[c.id].upTo(encodingDictionarySize, math.MaxInt32))
	data, lengths := s.open(c.node, dictionaryStream), c.unindexedIntegers(lengthStream, false)
	entries, size := vector.New(c.typ, 0), 0
	for entries.Len() < count {
		start := entries.Grow(min(count-entries.Len(), trustedCount))
		size = readSpans(lengths, entries.Ints()[start:], size)
		// Entries differ, so only one can be empty.
		data.require(size >= entries.Len()-1 && len(data.peek(size)) >= size, "a dictionary ends early")
	}
	text := takeText(data, size, c.typ, entries.Spans())[:size]
	if earlier := s.dictionaries[c.id]; earlier != nil &&
		slices.Equal(earlier.Ints(), entries.Ints()) && bytes.HasPrefix(earlier.Bytes(), text) {
		return earlier
	}
	entries.Borrow(append(make([]byte, 0, size+slack), text...)[:size+slack])
	s.dictionaries[c.id] = entries
	return entries
}
