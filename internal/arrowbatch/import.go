package arrowbatch

import (
	"bytes"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/bitutil"

	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Table returns a copy of a record batch that Record made from the given columns, and that has not been sliced.
func Table(columns []*types.Type, record arrow.RecordBatch) *vector.Table {
	t := &vector.Table{Rows: int(record.NumRows()), Columns: make([]*vector.Vector, len(columns))}
	for i, c := range columns {
		t.Columns[i] = new(vector.Vector)
		load(t.Columns[i], c, record.Column(i).Data())
	}
	return t
}

func load(v *vector.Vector, t *types.Type, data arrow.ArrayData) {
	v.Reset(t, data.Len())
	if t.Kind == types.KindVoid {
		v.SetAllNull()
		return
	}
	if data.Len() == 0 {
		return
	}
	children := data.Children()
	switch {
	case t.IsBytes():
		loadSpans(v, data)
		if text := data.Buffers()[2]; text != nil {
			v.Borrow(bytes.Clone(text.Bytes()))
		}
	case t.IsList():
		if loadSpans(v, data); t.Kind == types.KindMap {
			children = children[0].Children()
		}
	case t.Kind == types.KindUnion:
		copy(v.Ints(), values[int64](children[len(t.Fields)]))
	case t.Kind != types.KindStruct:
		loadWords(v, data)
	}
	for i, f := range t.Fields {
		load(v.Child(i), f.Type, children[i])
	}
	if data.NullN() > 0 {
		nulls, bitmap := v.EditNulls(), data.Buffers()[0].Bytes()
		for i := range nulls {
			nulls[i] = bitutil.BitIsNotSet(bitmap, i)
		}
	}
}

func values[T number](data arrow.ArrayData) []T { return arrow.GetData[T](data.Buffers()[1].Bytes()) }

func loadSpans(v *vector.Vector, data arrow.ArrayData) {
	offsets, spans := values[int64](data), v.Spans()
	for i := range spans {
		spans[i] = vector.NewSpan(int(offsets[i]), int(offsets[i+1]-offsets[i]))
	}
}

func loadWords(v *vector.Vector, data arrow.ArrayData) {
	words := v.Ints()
	switch data.DataType().ID() {
	case arrow.BOOL:
		bits := data.Buffers()[1].Bytes()
		for i := range words {
			words[i] = vector.Bit(bitutil.BitIsSet(bits, i))
		}
	case arrow.INT8:
		convert(words, values[int8](data))
	case arrow.INT16:
		convert(words, values[int16](data))
	case arrow.INT32, arrow.DATE32, arrow.INTERVAL_MONTHS:
		convert(words, values[int32](data))
	case arrow.FLOAT32:
		convert(v.Floats(), values[float32](data))
	case arrow.DECIMAL128:
		pairs := values[int64](data)
		for i := range words {
			v.SetWide(i, int128.Int{Lo: uint64(pairs[2*i]), Hi: pairs[2*i+1]})
		}
	default:
		copy(words, values[int64](data))
	}
}
