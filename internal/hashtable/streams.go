package hashtable

import (
	"math"
	"slices"
	"unsafe"

	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// A key column becomes three streams of words. A nil stream is all zeros, as the last two nearly always are.
const (
	valueStream = iota
	highStream  // how a wide value's high word differs from the sign of its low one
	nullStream
	streamsPerColumn
)

// coding is how one key column becomes words. It is shared by all who use a table.
type coding struct {
	typ     *types.Type
	strings *Strings       // for text, and for nested values as bytes
	nested  *vector.Vector // the nested value with each id
	// While all of a text column's values come from one dictionary, source is that and codes has each id's
	// place in it, or -1 for NULL. Keys then leave as they came, and later steps' caches still apply.
	source *vector.Vector
	codes  []int64
	// filler is the value word of every NULL: any value that the column has, so as not to stretch its range.
	filler    int64
	hasFiller bool
}

func newCodings(ts []*types.Type) []*coding {
	codings := make([]*coding, len(ts))
	for i, t := range ts {
		codings[i] = &coding{typ: t}
		if t.IsBytes() {
			codings[i].strings = NewStrings(t)
		} else if t.IsNested() {
			codings[i].strings, codings[i].nested = NewStrings(types.Binary), vector.New(t, 0)
		}
	}
	return codings
}

// splitter turns key columns into streams, for one goroutine.
type splitter struct {
	codings []*coding
	finders []*StringFinder
	inserts bool
	// skipsNulls marks the columns whose NULL rows the caller drops, so that their words do not matter.
	skipsNulls []bool

	streams, buffers [][]int64
	ids              []int32
	numbered         []vector.Vector
	serialized       vector.Vector
}

func newSplitter(codings []*coding, inserts bool) *splitter {
	s := &splitter{
		numbered: make([]vector.Vector, len(codings)),
		codings:  codings, inserts: inserts, finders: make([]*StringFinder, len(codings)), skipsNulls: make([]bool, len(codings)),
		streams: make([][]int64, streamsPerColumn*len(codings)), buffers: make([][]int64, streamsPerColumn*len(codings)),
	}
	for i, c := range codings {
		if c.strings != nil {
			s.finders[i] = &StringFinder{table: c.strings, inserts: inserts}
		}
	}
	return s
}

func (s *splitter) split(columns []*vector.Vector) [][]int64 {
	clear(s.streams)
	for i, v := range columns {
		if s.codings[i].strings != nil {
			s.streams[i*streamsPerColumn] = s.asIDs(i, v).Ints()
		} else {
			s.splitWords(i, v)
		}
	}
	return s.streams
}

// asIDs returns the ids of a column of strings or nested values.
func (s *splitter) asIDs(column int, v *vector.Vector) *vector.Vector {
	s.ids = vector.Resize(s.ids, v.Len())
	s.number(column, v, s.ids)
	if s.inserts {
		s.codings[column].noteCodes(v, s.ids)
	}
	words := &s.numbered[column]
	words.Reset(types.BigInt, v.Len())
	simd.Widen(words.Ints(), unsafe.Slice((*uint32)(unsafe.Pointer(&s.ids[0])), len(s.ids)), 0)
	return words
}

// noteCodes keeps source and codes up to date with a batch that has just been numbered.
func (c *coding) noteCodes(v *vector.Vector, ids []int32) {
	if len(c.codes) == c.strings.Len() || c.codes != nil && c.source == nil {
		return
	}
	if c.codes == nil {
		c.source, c.codes = v.Dictionary(), []int64{}
	}
	for row, id := range ids {
		switch {
		case int(id) != len(c.codes):
		case v.IsNull(row):
			c.codes = append(c.codes, -1)
		case v.Dictionary() == c.source && c.source != nil:
			c.codes = append(c.codes, v.Ints()[row])
		default:
			c.source = nil
			return
		}
	}
}

// buffer makes one of a column's streams n words of the splitter's own memory.
func (s *splitter) buffer(column, stream, n int) []int64 {
	at := column*streamsPerColumn + stream
	s.buffers[at] = vector.Resize(s.buffers[at], n)
	s.streams[at] = s.buffers[at]
	return s.streams[at]
}

// number sets the ids of a column of strings or nested values.
func (s *splitter) number(column int, v *vector.Vector, ids []int32) {
	nested := s.codings[column].nested
	if nested == nil {
		s.finders[column].Find(v, ids)
		return
	}
	s.finders[column].Find(serialize(&s.serialized, v), ids)
	for row, id := range ids[:v.Len()] {
		if int(id) == nested.Len() {
			nested.AppendRow(v, row)
		}
	}
}

func serialize(into, v *vector.Vector) *vector.Vector {
	into.Reset(types.Binary, v.Len())
	for row := range v.Len() {
		into.EndString(row, vector.AppendKey(into.Bytes(), v, row))
	}
	return into
}

func (s *splitter) splitWords(column int, v *vector.Vector) {
	words, nulls := v.Ints(), v.Nulls()
	s.streams[column*streamsPerColumn] = words
	if v.Type.IsFloating() {
		ordered := s.buffer(column, valueStream, len(words))
		for i, w := range words {
			ordered[i] = vector.FloatOrder(w)
		}
		words = ordered
	}
	if high := v.High(); high != nil {
		excess := s.buffer(column, highStream, len(words))
		for i, w := range words {
			excess[i] = (high[i] - w>>63) * vector.Bit(!v.IsNull(i))
		}
	}
	if nulls == nil || s.skipsNulls[column] || !vector.Any(nulls) {
		return
	}
	c := s.codings[column]
	if !c.hasFiller && s.inserts {
		c.hasFiller = true
		if i := slices.Index(nulls, false); i >= 0 {
			c.filler = words[i]
		}
	}
	filler, filled := c.filler, s.buffer(column, valueStream, len(words))
	for i, w := range words {
		if nulls[i] {
			w = filler
		}
		filled[i] = w
	}
	simd.Widen(s.buffer(column, nullStream, len(words)), unsafe.Slice((*uint8)(unsafe.Pointer(&nulls[0])), len(nulls)), 0)
}

// encodedStrings is the most distinct strings that leave a table as a dictionary. Beyond it, whoever
// gets a share of the rows would pay for the whole dictionary.
const encodedStrings = 1 << 12

// restore is the inverse of split, for one column.
func (c *coding) restore(streams [][]int64, out *vector.Vector) {
	values := streams[valueStream]
	switch {
	case c.nested != nil:
		vector.Take(out, c.nested, values)
		return
	case c.source != nil:
		out.Reset(c.typ, len(values))
		for i, id := range values {
			if out.Ints()[i] = max(c.codes[id], 0); c.codes[id] < 0 {
				out.SetNull(i)
			}
		}
		out.Encode(c.source)
		return
	case c.strings != nil && c.strings.Len() > encodedStrings:
		vector.Take(out, c.strings.Values(), values)
		return
	}
	out.Reset(c.typ, len(values))
	copy(out.Ints(), values)
	if c.strings != nil {
		out.Encode(c.strings.Values())
	}
	if c.typ.IsFloating() {
		for i, w := range values {
			if w < 0 {
				out.Ints()[i] = -w | math.MinInt64
			}
		}
	}
	for i, excess := range streams[highStream] {
		out.SetWide(i, int128.Int{Lo: uint64(values[i]), Hi: excess + values[i]>>63})
	}
	for i, null := range streams[nullStream] {
		if null != 0 {
			out.SetNull(i)
		}
	}
}
