package parquet

import (
	"strings"

	"github.com/apache/arrow-go/v18/parquet"
	"github.com/apache/arrow-go/v18/parquet/schema"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
)

var (
	required = parquet.Repetitions.Required
	optional = parquet.Repetitions.Optional
	repeated = parquet.Repetitions.Repeated
)

// noFieldID is Arrow's mark for a field that is known by its name alone.
const noFieldID = -1

func groupNode(name string, repetition parquet.Repetition, logical schema.LogicalType, fields ...schema.Node) *schema.GroupNode {
	return fault.Must(schema.NewGroupNodeLogical(name, repetition, fields, logical, noFieldID))
}

// levels says which entries of the primitives below a node stand for the node's values.
type levels struct {
	present    int32 // the least definition level of a value, NULL or not
	defined    int32 // the least definition level of one that is not NULL
	repetition int32 // the greatest repetition level of an entry that starts a value
}

// element returns the levels of the elements of a list.
func (l levels) element() levels { return levels{l.defined + 1, l.defined + 1, l.repetition + 1} }

// node is a column of a file, or a part of one, as a Hive type.
type node struct {
	levels
	typ      *types.Type
	children []*node // one for each of typ.Fields

	// A node without children is a primitive.
	primitive
	path  string
	chunk int
}

// columnsOf returns the file's columns. wanted has the type that each is to have, or nil.
// It settles what the file leaves open, and the column may still need converting.
func columnsOf(f *footer, wanted []*types.Type) ([]types.Field, []*node) {
	m := mapper{zone: f.zone}
	root := m.structOf(f.root, levels{}, func(i int, _ string) *types.Type { return wanted[i] })
	return root.typ.Fields, root.children
}

// mapper turns Parquet's schema into nodes, by the format's rules for old lists and maps too.
type mapper struct {
	zone   string
	chunks int
}

// field maps n together with its repetition.
func (m *mapper) field(n schema.Node, at levels, want *types.Type) *node {
	switch n.RepetitionType() {
	case repeated:
		return listOf(at, m.value(n, at.element(), partOf(want, types.KindArray, 0)))
	case optional:
		at.defined++
	}
	return m.value(n, at, want)
}

// value maps n, whose repetition is already counted.
func (m *mapper) value(n schema.Node, at levels, want *types.Type) *node {
	group, ok := n.(*schema.GroupNode)
	if !ok {
		m.chunks++
		t, p := primitiveOf(n.(*schema.PrimitiveNode), want, m.zone)
		return &node{levels: at, typ: t, primitive: p, path: n.Path(), chunk: m.chunks - 1}
	}
	if group.NumFields() == 1 && group.Field(0).RepetitionType() == repeated {
		entry, isGroup := group.Field(0).(*schema.GroupNode)
		switch kind := collectionKind(group, want); {
		case kind == types.KindMap && isGroup && entry.NumFields() == 2:
			key := m.field(entry.Field(0), at.element(), partOf(want, kind, 0))
			value := m.field(entry.Field(1), at.element(), partOf(want, kind, 1))
			return mapOf(at, key, value)
		case kind == types.KindArray && isGroup && partOf(want, types.KindMap, 0) != nil && pairIn(entry) != nil:
			// As in Hive, a list of structs can be read as a map from their first field to their second.
			pair, inside := pairIn(entry), at.element()
			if pair != entry && pair.RepetitionType() == optional {
				inside.defined++
			}
			parts := m.structOf(pair, inside, func(i int, _ string) *types.Type { return partOf(want, types.KindMap, i) }).children
			return mapOf(at, parts[0], parts[1])
		case kind == types.KindStruct:
		case isGroup && wrapsElement(entry, group.Name(), partOf(want, types.KindArray, 0)):
			return listOf(at, m.field(entry.Field(0), at.element(), partOf(want, types.KindArray, 0)))
		default:
			return m.field(group.Field(0), at, want)
		}
	}
	return m.structOf(group, at, func(_ int, name string) *types.Type { return fieldOf(want, name) })
}

// collectionKind says what a group of one repeated field is. Hive goes by the table where there is no annotation.
func collectionKind(group *schema.GroupNode, want *types.Type) types.Kind {
	switch group.ConvertedType() {
	case schema.ConvertedTypes.List:
		return types.KindArray
	case schema.ConvertedTypes.Map, schema.ConvertedTypes.MapKeyValue:
		return types.KindMap
	}
	if want != nil && want.IsList() {
		return want.Kind
	}
	return types.KindStruct
}

// wrapsElement reports whether a list's repeated group holds the element, or is the element itself.
func wrapsElement(entry *schema.GroupNode, list string, want *types.Type) bool {
	switch {
	case entry.NumFields() != 1 || entry.Field(0).RepetitionType() == repeated:
		return false
	case entry.Name() == "list" || entry.Name() == "bag":
		return true
	case want != nil && !want.IsNested():
		return true
	}
	return entry.Name() != "array" && entry.Name() != list+"_tuple" && fieldOf(want, entry.Field(0).Name()) == nil
}

func (m *mapper) structOf(group *schema.GroupNode, at levels, wanted func(i int, name string) *types.Type) *node {
	n := &node{levels: at, typ: types.Struct()}
	for i := range group.NumFields() {
		name := group.Field(i).Name()
		child := m.field(group.Field(i), at, wanted(i, name))
		n.children = append(n.children, child)
		n.typ.Fields = append(n.typ.Fields, types.Field{Name: name, Type: child.typ})
	}
	return n
}

func listOf(at levels, element *node) *node {
	return &node{levels: at, typ: types.Array(element.typ), children: []*node{element}}
}

func mapOf(at levels, key, value *node) *node {
	return &node{levels: at, typ: types.Map(key.typ, value.typ), children: []*node{key, value}}
}

// pairIn returns the struct of two or more fields that a list's repeated group is or holds, or nil.
func pairIn(entry *schema.GroupNode) *schema.GroupNode {
	if entry.NumFields() == 1 && entry.Field(0).RepetitionType() != repeated {
		entry, _ = entry.Field(0).(*schema.GroupNode)
	}
	if entry == nil || entry.NumFields() < 2 {
		return nil
	}
	return entry
}

// partOf returns the i-th part of t if t is of the given kind, and otherwise nil.
func partOf(t *types.Type, kind types.Kind, i int) *types.Type {
	if t == nil || t.Kind != kind || i >= len(t.Fields) {
		return nil
	}
	return t.Fields[i].Type
}

// fieldOf returns the type of a struct's field, or nil.
func fieldOf(t *types.Type, name string) *types.Type {
	if t != nil && t.Kind == types.KindStruct {
		for _, f := range t.Fields {
			if strings.EqualFold(f.Name, name) {
				return f.Type
			}
		}
	}
	return nil
}
