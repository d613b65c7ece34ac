package orc

import (
	"slices"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// column decodes a node's streams in one stripe.
type column struct {
	*node
	stripe  *stripe
	present *bitReader // nil if there are no NULLs
	// values sets the first n rows of v to the next values that are not NULL.
	values func(v *vector.Vector, n int)
	// finish, if not nil, completes v once its values are in their rows.
	finish func(v *vector.Vector)
	parts  []*column

	seekers  []seeker // in the order of an index entry's positions
	position []uint64
}

// newColumn may leave strings encoded only if the column is outermost.
func newColumn(s *stripe, n *node, outermost bool) *column {
	c := &column{node: n, stripe: s}
	if s.has(n, presentStream) {
		c.present = c.bits(presentStream)
	}
	for _, child := range n.children {
		c.parts = append(c.parts, newColumn(s, child, false))
	}
	switch t := n.typ; {
	case t.IsList():
		c.decodeLists()
	case t.Kind == types.KindStruct:
		c.decodeStructs()
	case t.Kind == types.KindUnion:
		c.decodeUnions()
	case t.IsBytes() && s.encoding(n)&dictionaryEncoding != 0:
		c.decodeCodes(outermost)
	case t.IsBytes():
		c.decodeStrings()
	case t.IsFloating():
		c.decodeFloats()
	case t.Kind == types.KindBoolean:
		c.decodeBooleans()
	case t.Kind == types.KindDecimal:
		c.decodeDecimals()
	case t.Kind == types.KindTimestamp:
		c.decodeTimestamps()
	default:
		c.decodeIntegers()
	}
	return c
}

func indexed[T seeker](c *column, s T) T {
	c.seekers = append(c.seekers, s)
	return s
}

func (c *column) bytes(kind int) *stream { return indexed(c, c.stripe.open(c.node, kind)) }

func (c *column) bits(kind int) *bitReader {
	return indexed(c, &bitReader{runs: runReader{stream: c.stripe.open(c.node, kind)}})
}

func (c *column) integers(kind int, signed bool) *runReader {
	return indexed(c, c.unindexedIntegers(kind, signed))
}

func (c *column) unindexedIntegers(kind int, signed bool) *runReader {
	r := &runReader{stream: c.stripe.open(c.node, kind), kind: firstRuns, signed: signed}
	if c.typ.Kind == types.KindTinyInt || c.typ.Kind == types.KindUnion {
		r.kind = byteRuns
	} else if c.stripe.encoding(c.node)&secondEncoding != 0 {
		r.kind = secondRuns
	}
	return r
}

// read fills v, which is Reset. The streams have nothing for the rows flagged in hidden, which may be nil.
func (c *column) read(v *vector.Vector, hidden []bool) {
	n := v.Len() - countSet(hidden)
	if n < v.Len() {
		v.AddNulls(hidden)
	}
	if c.present != nil {
		nulls := c.present.read(n)
		if count := countSet(nulls); count > 0 {
			addNullsAmongShown(v, nulls)
			n -= count
		}
	}
	c.values(v, n)
	if n < v.Len() {
		spread(v.Ints(), n, v.Nulls())
		if v.IsWide() {
			spread(v.High(), n, v.Nulls())
		}
	}
	if c.finish != nil {
		c.finish(v)
	}
}

// addNullsAmongShown takes a flag for each row that is not NULL yet.
func addNullsAmongShown(v *vector.Vector, nulls []bool) {
	if v.Nulls() == nil {
		v.AddNulls(nulls)
		return
	}
	for row, hidden := range v.Nulls() {
		if !hidden {
			v.Nulls()[row], nulls = nulls[0], nulls[1:]
		}
	}
}

// canSeek looks up where a row group starts in each stream, for seek. Some writers leave positions out.
func (c *column) canSeek(s *stripe, group int64) bool {
	size := 0
	for _, seeker := range c.seekers {
		size += seeker.positionSize()
	}
	if c.position = c.position[:0]; size > 0 && s.index(c.node) != nil {
		c.position = s.index(c.node)[group].numbers(c.position, entryPositions)
	}
	return len(c.position) == size && !slices.ContainsFunc(c.parts, func(part *column) bool { return !part.canSeek(s, group) })
}

func (c *column) seek() {
	position := c.position
	for _, seeker := range c.seekers {
		size := seeker.positionSize()
		seeker.seek(position[:size])
		position = position[size:]
	}
	for _, part := range c.parts {
		part.seek()
	}
}

func (c *column) decodeStructs() {
	c.values = func(*vector.Vector, int) {}
	c.finish = func(v *vector.Vector) {
		for i, part := range c.parts {
			part.read(v.Child(i), v.Nulls())
		}
	}
}

func (c *column) decodeUnions() {
	tags := c.integers(dataStream, false)
	c.values = func(v *vector.Vector, n int) {
		tags.read(v.Ints()[:n])
		for i := range n {
			v.Ints()[i] &= 0xff
		}
		tags.require(within(v.Ints()[:n], 0, int64(len(c.parts)-1)), "a union's tag is out of range")
	}
	var hidden []bool
	c.finish = func(v *vector.Vector) {
		hidden = vector.Resize(hidden, v.Len())
		for i, part := range c.parts {
			for row, tag := range v.Ints() {
				hidden[row] = tag != int64(i) || v.IsNull(row)
			}
			part.read(v.Child(i), hidden)
		}
	}
}

// trustedCount is how many values are given memory on the word of a length. More are read in steps
// of that many, so a false length ends in an error as soon as the streams run out.
const trustedCount = 1 << 16

func (c *column) decodeLists() {
	lengths := c.integers(lengthStream, false)
	var step vector.Vector
	c.values = func(v *vector.Vector, n int) {
		total := readSpans(lengths, v.Ints()[:n], 0)
		lengths.require(total <= vector.MaxLength && (total <= trustedCount || c.hasData()), "a list is too long")
		for i, part := range c.parts {
			child := v.Child(i)
			if total <= trustedCount {
				child.Reset(part.typ, total)
				part.read(child, nil)
			}
			for child.Len() < total {
				step.Reset(part.typ, min(total-child.Len(), trustedCount))
				part.read(&step, nil)
				child.Append(&step, nil)
			}
		}
	}
}

// hasData reports whether some part has a stream to run out of, as empty structs do not.
func (c *column) hasData() bool {
	return slices.ContainsFunc(c.parts, func(part *column) bool { return len(part.seekers) > 0 || part.hasData() })
}
