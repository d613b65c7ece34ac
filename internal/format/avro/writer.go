package avro

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/hamba/avro/v2"
	"github.com/hamba/avro/v2/ocf"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// blockBytes is the size of a block before compression: enough for a batch of short rows.
const blockBytes = 256 << 10

type writer struct {
	encoder *ocf.Encoder
	fields  []*node
	columns []*vector.Vector
	row     []byte
}

func newWriter(spec *format.Spec, w io.Writer) *writer {
	text, record := tableSchema(spec)
	row := types.Struct(spec.Columns...)
	if record == nil {
		text = string(fault.Must(json.Marshal(new(deriver).record("baseRecord", row))))
		if err := fault.Catch(func() { record = parseRecord(text, nil) }); err != nil {
			fault.Raisef("the columns make no valid Avro schema: %w", err)
		}
	}
	if !holds(record.typ, row) {
		fault.Raisef("%s describes %s, but the columns are %s", SchemaProperty, record.typ, row)
	}
	// The library would add to an *os.File that is not empty, so it gets only Write.
	encoder := fault.Must(ocf.NewEncoderWithSchema(parse(text), struct{ io.Writer }{w},
		ocf.WithSchemaMarshaler(func(avro.Schema) ([]byte, error) { return []byte(text), nil }),
		ocf.WithMetadataKeyVal(hivebinary.ZoneKey, []byte("UTC")),
		ocf.WithCodec(outputCodec(spec.Properties)), ocf.WithBlockLength(0), ocf.WithBlockSize(blockBytes)))
	return &writer{encoder: encoder, fields: record.children, columns: make([]*vector.Vector, len(record.children))}
}

// outputCodec differs from Hive's choice in that to name a codec is enough to turn compression on.
func outputCodec(properties map[string]string) ocf.CodecName {
	usual := ocf.Null
	if strings.EqualFold(properties["hive.exec.compress.output"], "true") {
		usual = ocf.Deflate
	}
	codec := cmp.Or(ocf.CodecName(strings.ToLower(properties["avro.output.codec"])), usual)
	if codec != ocf.Null && codec != ocf.Deflate && codec != ocf.Snappy && codec != ocf.ZStandard {
		fault.Raisef("avro.output.codec is %q, which cannot be written; use snappy, deflate, zstandard or null", codec)
	}
	return codec
}

// holds reports whether values of t can be written as those of a schema's type.
func holds(schema, t *types.Type) bool {
	switch {
	case t.Kind == types.KindVoid:
		return true
	case t.IsInteger():
		return schema.IsInteger() && t.Kind <= schema.Kind
	case t.IsText():
		return schema.IsText()
	case t.IsNested():
		return schema.Kind == t.Kind && slices.EqualFunc(schema.Fields, t.Fields, func(a, b types.Field) bool { return holds(a.Type, b.Type) })
	}
	return schema.Equal(t)
}

func (w *writer) Write(batch *vector.Batch) error {
	return fault.Catch(func() {
		for i := range w.columns {
			w.columns[i] = batch.Column(i)
		}
		for row := range batch.Len() {
			out := w.row[:0]
			for i, field := range w.fields {
				out = field.appendValue(out, w.columns[i], row, field.name)
			}
			if w.row = out; len(out) > maxBlock-blockBytes {
				fault.Raisef("a row is over the limit of 1 GiB")
			}
			fault.Must(w.encoder.Write(out))
		}
	})
}

func (w *writer) Close() error { return w.encoder.Close() }

// definition is the JSON of a type or a field.
type definition struct {
	Name        string          `json:"name,omitempty"`
	Type        any             `json:"type"`
	LogicalType string          `json:"logicalType,omitempty"`
	Precision   int             `json:"precision,omitempty"`
	Scale       *int            `json:"scale,omitempty"`
	MaxLength   int             `json:"maxLength,omitempty"`
	Items       []any           `json:"items,omitempty"`
	Values      []any           `json:"values,omitempty"`
	Fields      []definition    `json:"fields,omitzero"`
	Default     json.RawMessage `json:"default,omitempty"`
}

// deriver makes the schema that Hive does for a table without one.
type deriver struct{ records int }

func (d *deriver) record(name string, t *types.Type) definition {
	record := definition{Name: name, Type: "record", Fields: []definition{}}
	for _, f := range t.Fields {
		record.Fields = append(record.Fields, definition{Name: f.Name, Type: d.nullable(f.Type), Default: json.RawMessage("null")})
	}
	return record
}

func (d *deriver) nullable(t *types.Type) []any {
	switch t.Kind {
	case types.KindVoid:
		return []any{"null"}
	case types.KindUnion:
		branches := []any{"null"}
		for _, f := range t.Fields {
			branches = append(branches, d.value(f.Type))
		}
		return branches
	}
	return []any{"null", d.value(t)}
}

func (d *deriver) value(t *types.Type) any {
	switch t.Kind {
	case types.KindBoolean, types.KindFloat, types.KindDouble, types.KindString:
		return t.String()
	case types.KindTinyInt, types.KindSmallInt, types.KindInt:
		return "int"
	case types.KindBigInt:
		return "long"
	case types.KindBinary:
		return "bytes"
	case types.KindDecimal:
		return definition{Type: "bytes", LogicalType: "decimal", Precision: t.Precision, Scale: &t.Scale}
	case types.KindChar, types.KindVarchar:
		return definition{Type: "string", LogicalType: t.Kind.String(), MaxLength: t.Length}
	case types.KindDate:
		return definition{Type: "int", LogicalType: "date"}
	case types.KindTimestamp:
		return definition{Type: "long", LogicalType: "timestamp-millis"}
	case types.KindArray:
		return definition{Type: "array", Items: d.nullable(t.Element())}
	case types.KindStruct:
		d.records++
		return d.record(fmt.Sprint("record_", d.records-1), t)
	case types.KindMap:
		if t.Key().IsText() {
			return definition{Type: "map", Values: d.nullable(t.Element())}
		}
	}
	fault.Raisef("Avro cannot hold %s; cast it, or store the table in another format", t)
	return nil
}
