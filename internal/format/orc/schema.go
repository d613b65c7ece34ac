package orc

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
)

// kinds lists skep's kind for each of ORC's. The last is ORC's TIMESTAMP WITH LOCAL TIME ZONE, which is read in UTC.
var kinds = [...]types.Kind{
	types.KindBoolean, types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt, types.KindFloat,
	types.KindDouble, types.KindString, types.KindBinary, types.KindTimestamp, types.KindArray, types.KindMap,
	types.KindStruct, types.KindUnion, types.KindDecimal, types.KindDate, types.KindVarchar, types.KindChar,
	types.KindTimestamp,
}

// clock is how a timestamp is stored.
type clock uint8

const (
	writersClock clock = iota
	utcClock
	microsecondClock // Spark's TIMESTAMP_NTZ, in an integer column
)

// node is a column, or a part of one. ORC numbers them all in preorder.
type node struct {
	id       int
	typ      *types.Type
	clock    clock
	children []*node
}

const (
	// deepestType is far beyond any real type, and well within the stack.
	deepestType = 1000
	// mostAlternatives is what a union's one-byte tag can name.
	mostAlternatives = 256
)

// schemaReader builds the tree of nodes from the footer's list.
type schemaReader struct {
	stored []message
	next   int
}

func (s *schemaReader) node(depth int) *node {
	m, n := s.stored[s.next], &node{id: s.next}
	s.next++
	kind := m.get(typeKind).number
	if kind >= uint64(len(kinds)) {
		fault.Raisef("%s: ORC type %d, in the footer at byte %d, is not supported", m.path, kind, m.offset)
	}
	m.require(depth <= deepestType, "a type is nested too deeply")
	t := &types.Type{Kind: kinds[kind]}
	names := slices.Collect(m.all(typeFieldNames))
	for i, id := range m.numbers(nil, typeSubtypes) {
		m.require(id == uint64(s.next) && s.next < len(s.stored), "the types are not a tree")
		child := s.node(depth + 1)
		n.children, t.Fields = append(n.children, child), append(t.Fields, types.Field{Type: child.typ})
		if t.Kind == types.KindStruct {
			m.require(i < len(names), "a field has no name")
			t.Fields[i].Name = string(names[i].bytes)
		}
	}
	m.require(hasRightParts(t), "a type has the wrong number of parts")
	if n.typ = withParameters(t, m); kind == uint64(len(kinds)-1) {
		n.clock = utcClock
	}
	for attribute := range m.all(typeAttributes) {
		if t.Kind == types.KindBigInt && string(attribute.get(attributeValue).bytes) == "timestamp_ntz" {
			n.typ, n.clock = types.Timestamp, microsecondClock
		}
	}
	return n
}

func hasRightParts(t *types.Type) bool {
	switch t.Kind {
	case types.KindArray:
		return len(t.Fields) == 1
	case types.KindMap:
		return len(t.Fields) == 2
	case types.KindUnion:
		return len(t.Fields) > 0 && len(t.Fields) <= mostAlternatives
	}
	return t.Kind == types.KindStruct || len(t.Fields) == 0
}

func withParameters(t *types.Type, m message) *types.Type {
	switch t.Kind {
	case types.KindDecimal:
		precision := m.upTo(typePrecision, types.MaxPrecision)
		if precision == 0 { // Hive 0.11's decimals had none
			return types.Decimal(types.MaxPrecision, 18)
		}
		return types.Decimal(int(precision), int(m.upTo(typeScale, precision)))
	case types.KindChar:
		t.Length = int(cmp.Or(min(m.get(typeLength).number, math.MaxInt32), types.MaxCharLength))
		if t.Length > types.MaxCharLength {
			return types.String
		}
	case types.KindVarchar:
		if length := m.get(typeLength).number; length > 0 && length <= types.MaxVarcharLength {
			return types.Varchar(int(length))
		}
		return types.String
	}
	return t
}

func isTransactional(fields []types.Field) bool {
	names := []string{"operation", "originalTransaction", "bucket", "rowId", "currentTransaction", "row"}
	return slices.EqualFunc(fields, names, func(field types.Field, name string) bool { return strings.EqualFold(field.Name, name) })
}

// typeMessage describes a type whose parts have the given ids.
func typeMessage(t *types.Type, parts []int) builder {
	kind := slices.Index(kinds[:], t.Kind)
	if kind < 0 || !hasRightParts(t) {
		fault.Raisef("ORC cannot store the type %s; cast it to another", t)
	}
	b := builder{}.number(typeKind, kind).numbers(typeSubtypes, parts...)
	switch {
	case t.Kind == types.KindStruct:
		for _, field := range t.Fields {
			b = b.bytes(typeFieldNames, []byte(field.Name))
		}
	case t.Kind == types.KindDecimal:
		b = b.number(typePrecision, t.Precision).number(typeScale, t.Scale)
	case t.Length > 0:
		b = b.number(typeLength, t.Length)
	}
	return b
}
