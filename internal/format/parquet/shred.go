package parquet

import (
	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// nodeOf returns the schema of a type, in the forms that every Hive from 2.3 on reads.
func nodeOf(name string, t *types.Type, repetition parquet.Repetition) schema.Node {
	var logical schema.LogicalType
	physical, length := parquet.Types.Int32, -1
	switch t.Kind {
	case types.KindVoid, types.KindInt:
	case types.KindBoolean:
		physical = parquet.Types.Boolean
	case types.KindTinyInt:
		logical = schema.NewIntLogicalType(8, true)
	case types.KindSmallInt:
		logical = schema.NewIntLogicalType(16, true)
	case types.KindDate:
		logical = schema.DateLogicalType{}
	case types.KindBigInt:
		physical = parquet.Types.Int64
	case types.KindFloat:
		physical = parquet.Types.Float
	case types.KindDouble:
		physical = parquet.Types.Double
	case types.KindTimestamp:
		physical = parquet.Types.Int96
	case types.KindDecimal:
		physical, length = parquet.Types.FixedLenByteArray, hivebinary.DecimalSize(decimal.Pow10(t.Precision))
		logical = schema.NewDecimalLogicalType(int32(t.Precision), int32(t.Scale))
	case types.KindString, types.KindVarchar, types.KindChar:
		physical, logical = parquet.Types.ByteArray, schema.StringLogicalType{}
	case types.KindBinary:
		physical = parquet.Types.ByteArray
	case types.KindArray:
		return groupNode(name, repetition, schema.NewListLogicalType(),
			groupNode("list", repeated, nil, nodeOf("element", t.Element(), optional)))
	case types.KindMap:
		return groupNode(name, repetition, schema.MapLogicalType{},
			groupNode("key_value", repeated, nil, nodeOf("key", t.Key(), required), nodeOf("value", t.Element(), optional)))
	default:
		if t.Kind != types.KindStruct || len(t.Fields) == 0 {
			fault.Raisef("Parquet cannot hold %s, the type of %s; cast it, or store the table in another format", t, name)
		}
		var fields []schema.Node
		for _, f := range t.Fields {
			fields = append(fields, nodeOf(f.Name, f.Type, optional))
		}
		return groupNode(name, repetition, nil, fields...)
	}
	return fault.Must(schema.NewPrimitiveNodeLogical(name, repetition, logical, physical, length, noFieldID))
}

// chunkBuffer holds one primitive of the row group that is being written.
type chunkBuffer struct {
	*node
	values                   vector.Vector // without NULLs
	definitions, repetitions []int16
}

func (c *chunkBuffer) size() int { return c.values.Size() + 2*(len(c.definitions)+len(c.repetitions)) }

func (c *chunkBuffer) reset() {
	c.values.Reset(c.typ, 0)
	c.definitions, c.repetitions = c.definitions[:0], c.repetitions[:0]
}

// entry is a place in a node: a row of its vector, or a NULL or empty list further up.
type entry struct {
	row                    int32
	definition, repetition int16
}

// absent is the row of an entry that has no value.
const absent = -1

// shredder cuts the values of a node into those of its primitives, and their levels.
type shredder struct {
	*node
	children []*shredder
	chunk    *chunkBuffer

	top, entries []entry
	rows         []int32
}

// newShredder adds the primitives of n to chunks.
func newShredder(n *node, chunks *[]*chunkBuffer) *shredder {
	s := &shredder{node: n}
	for _, child := range n.children {
		s.children = append(s.children, newShredder(child, chunks))
	}
	if len(n.children) == 0 {
		s.chunk = &chunkBuffer{node: n}
		s.chunk.reset()
		*chunks = append(*chunks, s.chunk)
	}
	return s
}

// addRows adds a batch of a whole column.
func (s *shredder) addRows(v *vector.Vector) {
	if c := s.chunk; c != nil && v.Nulls() == nil {
		c.values.Append(v, nil)
		c.definitions = vector.Extend(c.definitions, v.Len())
		vector.Fill(c.definitions[len(c.definitions)-v.Len():], 1)
		return
	}
	s.top = vector.Resize(s.top, v.Len())
	for i := range s.top {
		s.top[i] = entry{row: int32(i)}
	}
	s.add(v, s.top, false)
}

func (s *shredder) add(v *vector.Vector, places []entry, isKey bool) {
	s.entries = s.entries[:0]
	for _, e := range places {
		switch {
		case e.row == absent:
		case !v.IsNull(int(e.row)):
			if e.definition = int16(s.defined); s.typ.IsList() {
				s.addElements(e, v.Spans()[e.row])
				continue
			}
		case isKey:
			fault.Raisef("Parquet cannot hold a map with a NULL key, as in %s; leave it out, or replace it with coalesce", s.path)
		default:
			e.row = absent
		}
		s.entries = append(s.entries, e)
	}
	for i, child := range s.children {
		child.add(v.Child(i), s.entries, i == 0 && s.typ.Kind == types.KindMap)
	}
	if s.chunk != nil {
		s.addPrimitives(v)
	}
}

func (s *shredder) addElements(list entry, elements vector.Span) {
	if elements.Len() == 0 {
		s.entries = append(s.entries, entry{absent, list.definition, list.repetition})
	}
	e, at := list, s.element()
	for row := elements.Start(); row < elements.End(); row, e.repetition = row+1, int16(at.repetition) {
		s.entries = append(s.entries, entry{int32(row), int16(at.present), e.repetition})
	}
}

func (s *shredder) addPrimitives(v *vector.Vector) {
	c := s.chunk
	s.rows = vector.Resize(s.rows, 0)
	for _, e := range s.entries {
		c.definitions = append(c.definitions, e.definition)
		if s.repetition > 0 {
			c.repetitions = append(c.repetitions, e.repetition)
		}
		if e.row != absent {
			s.rows = append(s.rows, e.row)
		}
	}
	c.values.Append(v, s.rows)
}
