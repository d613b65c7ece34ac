package avro

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hamba/avro/v2"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
)

// maxNodes bounds a schema once its named types are spelt out, which can multiply its size many times.
const maxNodes = 1 << 18

// kind is how a value is stored.
type kind uint8

const (
	kindNull kind = iota
	kindBoolean
	kindInt
	kindLong
	kindFloat
	kindDouble
	kindBytes // and strings
	kindFixed
	kindEnum
	kindArray
	kindMap
	kindRecord
	kindUnion
	kindConstant // not stored: a field's default
)

// node is a part of a schema, with its Hive type.
type node struct {
	kind kind
	typ  *types.Type
	// children holds one node for each of typ.Fields, but for a union its branches, and for a constant its type.
	children []*node

	size     int            // of a fixed
	symbols  []string       // of an enum
	unit     int64          // the nanoseconds in one step of a timestamp
	zone     *time.Location // that a timestamp is shown in, or nil
	tags     []int          // of a union's branches in its UNIONTYPE; nil if it is just a type that may be NULL
	constant []byte

	// What a record says of this node as its field.
	name        string
	aliases     []string
	defaultJSON string
}

// defaultKey keeps a default from the library, which refuses many that Hive's Avro lets pass, and rounds long numbers.
const defaultKey = "skep.default"

func hideDefaults(schema any, isField bool) {
	switch s := schema.(type) {
	case []any:
		for _, part := range s {
			hideDefaults(part, isField)
		}
	case map[string]any:
		if value, ok := s["default"]; ok && isField {
			s[defaultKey] = string(fault.Must(json.Marshal(value)))
			delete(s, "default")
		}
		for key, part := range s {
			hideDefaults(part, key == "fields")
		}
	}
}

func parseJSON(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	fault.Check(decoder.Decode(&value))
	return value
}

func parse(text string) avro.Schema {
	tree := parseJSON(text)
	hideDefaults(tree, false)
	plain := fault.Must(json.Marshal(tree))
	return fault.Contain(func() (avro.Schema, error) { return avro.ParseBytesWithCache(plain, "", new(avro.SchemaCache)) })
}

// parseRecord returns the schema of a table's rows. zone is the one that its timestamps were moved from, or nil.
func parseRecord(text string, zone *time.Location) *node {
	b := builder{zone: zone}
	n := b.build(parse(text))
	if n.kind != kindRecord {
		fault.Raisef("the schema must be a record, whose fields are the columns")
	}
	return n
}

type builder struct {
	zone  *time.Location
	open  []string // the records around the next node
	nodes int
}

func (b *builder) build(schema avro.Schema) *node {
	if b.nodes++; b.nodes > maxNodes {
		fault.Raisef("the schema has more than %d parts", maxNodes)
	}
	n := new(node)
	switch s := schema.(type) {
	case *avro.RefSchema:
		return b.build(s.Schema())
	case *avro.PrimitiveSchema:
		n.setPrimitive(s.Type())
		b.annotate(n, s.Logical(), s)
	case *avro.FixedSchema:
		n.kind, n.typ, n.size = kindFixed, types.Binary, s.Size()
		b.annotate(n, s.Logical(), s)
	case *avro.EnumSchema:
		n.kind, n.typ, n.symbols = kindEnum, types.String, s.Symbols()
	case *avro.ArraySchema:
		n.kind, n.children = kindArray, []*node{b.build(s.Items())}
	case *avro.MapSchema:
		n.kind, n.children = kindMap, []*node{{kind: kindBytes, typ: types.String}, b.build(s.Values())}
	case *avro.UnionSchema:
		n.kind = kindUnion
		for _, branch := range s.Types() {
			n.children = append(n.children, b.build(branch))
		}
	case *avro.RecordSchema:
		n.kind, n.children = kindRecord, b.fields(s)
	default:
		n.typ = types.Void
	}
	n.setNestedType()
	return n
}

func (b *builder) fields(record *avro.RecordSchema) (fields []*node) {
	if slices.Contains(b.open, record.FullName()) {
		fault.Raisef("the record %s contains itself, which no Hive type can", record.FullName())
	}
	b.open = append(b.open, record.FullName())
	for _, f := range record.Fields() {
		n := b.build(f.Type())
		n.name, n.aliases = f.Name(), f.Aliases()
		n.defaultJSON, _ = f.Prop(defaultKey).(string)
		fields = append(fields, n)
	}
	b.open = b.open[:len(b.open)-1]
	return fields
}

func (n *node) setPrimitive(t avro.Type) {
	switch t {
	case avro.Boolean:
		n.kind, n.typ = kindBoolean, types.Boolean
	case avro.Int:
		n.kind, n.typ = kindInt, types.Int
	case avro.Long:
		n.kind, n.typ = kindLong, types.BigInt
	case avro.Float:
		n.kind, n.typ = kindFloat, types.Float
	case avro.Double:
		n.kind, n.typ = kindDouble, types.Double
	case avro.Bytes:
		n.kind, n.typ = kindBytes, types.Binary
	default:
		n.kind, n.typ = kindBytes, types.String
	}
}

var timestampUnits = map[string]time.Duration{"millis": time.Millisecond, "micros": time.Microsecond, "nanos": time.Nanosecond}

// annotate applies a logical type: one that the library knows, or else one of the properties.
func (b *builder) annotate(n *node, logical avro.LogicalSchema, properties avro.PropertySchema) {
	name, _ := properties.Prop("logicalType").(string)
	if logical != nil {
		name = string(logical.Type())
	}
	length, _ := strconv.Atoi(fmt.Sprint(properties.Prop("maxLength")))
	prefix, unit, isTimestamp := strings.Cut(name, "timestamp-")
	switch d, isDecimal := logical.(*avro.DecimalLogicalSchema); {
	case isDecimal && d.Precision() <= types.MaxPrecision:
		n.typ = types.Decimal(d.Precision(), d.Scale())
	case name == "date" && n.kind == kindInt:
		n.typ = types.Date
	case name == "char" && n.typ == types.String && length > 0 && length <= types.MaxCharLength:
		n.typ = types.Char(length)
	case name == "varchar" && n.typ == types.String && length > 0 && length <= types.MaxVarcharLength:
		n.typ = types.Varchar(length)
	case isTimestamp && n.kind == kindLong && timestampUnits[unit] > 0:
		if n.typ, n.unit = types.Timestamp, int64(timestampUnits[unit]); prefix != "local-" {
			n.zone = b.zone
		}
	}
}

// setNestedType makes n's type from those of its children.
func (n *node) setNestedType() {
	switch n.kind {
	case kindArray:
		n.typ = types.Array(n.children[0].typ)
	case kindMap:
		n.typ = types.Map(types.String, n.children[1].typ)
	case kindRecord:
		n.typ = types.Struct()
		for _, f := range n.children {
			n.typ.Fields = append(n.typ.Fields, types.Field{Name: f.name, Type: f.typ})
		}
	case kindUnion:
		n.typ, n.tags = types.Union(), nil
		for _, branch := range n.children {
			if n.tags = append(n.tags, len(n.typ.Fields)); branch.kind != kindNull {
				n.typ.Fields = append(n.typ.Fields, types.Field{Type: branch.typ})
			}
		}
		switch alternatives := n.typ.Fields; {
		case len(alternatives) == 0:
			n.typ, n.tags = types.Void, nil
		case len(alternatives) == 1 && len(n.children) > 1:
			n.typ, n.tags = alternatives[0].Type, nil
		}
	}
}

// parts returns the nodes of typ.Fields.
func (n *node) parts() []*node {
	n = n.notNull()
	if n.kind == kindUnion {
		return slices.DeleteFunc(slices.Clone(n.children), isNull)
	}
	return n.children
}

func isNull(n *node) bool { return n.kind == kindNull }

// notNull returns the type that a union of it and null stands for, or else n.
func (n *node) notNull() *node {
	if n.kind == kindUnion && n.tags == nil {
		for _, branch := range n.children {
			if !isNull(branch) {
				return branch
			}
		}
	}
	return n
}
