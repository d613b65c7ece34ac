package arrowbatch

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Record returns t as a record batch of a schema from Schema. It may share t's memory, and need not be released.
func Record(schema *arrow.Schema, t *vector.Table) arrow.RecordBatch {
	columns := make([]arrow.Array, len(t.Columns))
	for i, v := range t.Columns {
		columns[i] = array.MakeFromData(export(schema.Field(i).Type, v))
	}
	return array.NewRecordBatch(schema, columns, int64(t.Rows))
}

func export(t arrow.DataType, v *vector.Vector) arrow.ArrayData {
	if t.ID() == arrow.NULL {
		return array.NewData(t, v.Len(), []*memory.Buffer{nil}, nil, v.Len(), 0)
	}
	validity, nulls := exportValidity(v.Nulls())
	buffers := []*memory.Buffer{validity}
	var children []arrow.ArrayData
	switch t := t.(type) {
	case *arrow.LargeStringType, *arrow.LargeBinaryType:
		v = packed(v)
		buffers = append(buffers, offsets(v), memory.NewBufferBytes(v.Bytes()))
	case *arrow.LargeListType:
		v = packed(v)
		buffers = append(buffers, offsets(v))
		if v.Type.Kind == types.KindArray {
			children = append(children, export(t.Elem(), v.Child(0)))
		} else {
			entries := exportChildren(t.Elem().(*arrow.StructType), v)
			children = append(children, array.NewData(t.Elem(), v.Child(0).Len(), []*memory.Buffer{nil}, entries, 0, 0))
		}
	case *arrow.StructType:
		if children = exportChildren(t, v); v.Type.Kind == types.KindUnion {
			children = append(children, export(arrow.PrimitiveTypes.Int64, vector.OfInts(types.BigInt, v.Ints()...)))
		}
	default:
		buffers = append(buffers, memory.NewBufferBytes(exportWords(t, v)))
	}
	return array.NewData(t, v.Len(), buffers, children, nulls, 0)
}

func exportChildren(t *arrow.StructType, v *vector.Vector) (children []arrow.ArrayData) {
	for i := range v.Type.Fields {
		children = append(children, export(t.Field(i).Type, v.Child(i)))
	}
	return children
}

func exportValidity(nulls []bool) (bitmap *memory.Buffer, count int) {
	if !vector.Any(nulls) {
		return nil, 0
	}
	bits := make([]byte, (len(nulls)+7)/8)
	for i, null := range nulls {
		bits[i/8] |= byte(vector.Bit(!null)) << (i % 8)
		count += int(vector.Bit(null))
	}
	return memory.NewBufferBytes(bits), count
}

// packed returns v, or a copy, with its strings or elements in row order and nothing between or around them.
func packed(v *vector.Vector) *vector.Vector {
	if v.Dictionary() != nil {
		return v.Clone()
	}
	end, total := 0, len(v.Bytes())
	if v.Type.IsList() {
		total = v.Child(0).Len()
	}
	for _, span := range v.Spans() {
		if span.Start() != end && span.Len() > 0 {
			return v.Clone()
		}
		end += span.Len()
	}
	if end != total {
		return v.Clone()
	}
	return v
}

func offsets(v *vector.Vector) *memory.Buffer {
	ends, end := make([]int64, v.Len()+1), int64(0)
	for i, span := range v.Spans() {
		end += int64(span.Len())
		ends[i+1] = end
	}
	return memory.NewBufferBytes(arrow.GetBytes(ends))
}

func exportWords(t arrow.DataType, v *vector.Vector) []byte {
	words := v.Ints()
	switch t.ID() {
	case arrow.BOOL:
		bits := make([]byte, (len(words)+7)/8)
		for i, w := range words {
			bits[i/8] |= byte(w&1) << (i % 8)
		}
		return bits
	case arrow.INT8:
		return narrow[int8](words)
	case arrow.INT16:
		return narrow[int16](words)
	case arrow.INT32, arrow.DATE32, arrow.INTERVAL_MONTHS:
		return narrow[int32](words)
	case arrow.FLOAT32:
		return narrow[float32](v.Floats())
	case arrow.DECIMAL128:
		pairs := make([]int64, 2*len(words))
		for i := range words {
			pairs[2*i], pairs[2*i+1] = words[i], v.Wide(i).Hi
		}
		return arrow.GetBytes(pairs)
	}
	for i := range v.High() {
		if !v.IsNull(i) && !v.Wide(i).IsInt64() {
			fault.Raisef("a %s is beyond the range of Arrow's %s; cast it to STRING", v.Type, t)
		}
	}
	return arrow.GetBytes(words)
}

type number interface {
	int8 | int16 | int32 | int64 | float32 | float64
}

func narrow[To, From number](values []From) []byte {
	result := make([]To, len(values))
	convert(result, values)
	return arrow.GetBytes(result)
}

func convert[To, From number](into []To, values []From) {
	for i, x := range values[:len(into)] {
		into[i] = To(x)
	}
}
