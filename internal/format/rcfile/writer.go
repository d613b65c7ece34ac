package rcfile

import (
	"io"
	"strconv"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/codec"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// groupSize is Hive's default for the bytes of a group.
const groupSize = 4 << 20

type writer struct {
	out     io.Writer
	header  container.Header
	fields  []types.Field
	encoder *serde.Encoder // of text cells, or nil
	blocks  codec.Blocks
	lenient bool

	columns           []columnBuffer
	rows, size        int
	start, key, value []byte // what precedes the group, its directory and its columns
}

// columnBuffer is one column of the current group.
type columnBuffer struct {
	data, lengths   []byte
	length, repeats int
}

// endCell notes the length of the cell that data gained.
func (c *columnBuffer) endCell(data []byte) {
	length := len(data) - len(c.data)
	if c.data = data; length == c.length && len(c.lengths) > 0 {
		c.repeats++
		return
	}
	c.endRun()
	c.length, c.lengths = length, container.AppendVarint(c.lengths, int64(length))
}

func (c *columnBuffer) endRun() {
	if c.repeats > 0 {
		c.lengths, c.repeats = container.AppendVarint(c.lengths, int64(^c.repeats)), 0
	}
}

func (rcFormat) Create(spec *format.Spec, out io.Writer) (format.Writer, error) {
	p := serde.Properties(spec.Properties)
	w := &writer{out: out, fields: spec.Columns, columns: make([]columnBuffer, len(spec.Columns)), lenient: p.Flag("skep.lenient")}
	err := fault.Catch(func() {
		if spec.SerDe == serde.Columnar {
			w.encoder = serde.NewEncoder(spec, "")
		}
		w.blocks.Codec = fault.Must(codec.ForOutput(p))
		w.header = container.Header{Codec: w.blocks.Codec, Metadata: map[string]string{widthKey: strconv.Itoa(len(spec.Columns))}}
		for i := 0; i < len(spec.Columns) && w.encoder == nil; i++ {
			w.header.Metadata[typeKey+strconv.Itoa(i)] = typeName(spec.Columns[i].Type)
		}
		fault.Must(out.Write(w.header.Append(nil)))
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (w *writer) Write(b *vector.Batch) error {
	for i := range w.columns {
		c, v := &w.columns[i], b.Column(i)
		w.size -= len(c.data)
		if w.encoder != nil {
			text, cells := w.encoder.Cells(i, v)
			for _, cell := range cells {
				c.endCell(append(c.data, text[cell.Start():cell.End()]...))
			}
		} else {
			for row := range v.Len() {
				c.endCell(w.encodeCell(c.data, i, v, row))
			}
		}
		w.size += len(c.data) + v.Len()
	}
	if w.rows += b.Len(); w.size >= groupSize {
		w.flush()
	}
	return nil
}

func (w *writer) encodeCell(dst []byte, column int, v *vector.Vector, row int) []byte {
	if v.IsNull(row) {
		return dst
	}
	cell := encodeBody(dst, v, row)
	if len(cell) == len(dst) && v.Type.Kind == types.KindString {
		return append(dst, emptyString...)
	}
	if len(cell) == len(dst) && v.Type.IsBytes() && !w.lenient {
		fault.Raisef("column %s: an RC file cannot tell an empty %s from NULL; use STRING or another format, or SET skep.lenient=true to store NULL",
			w.fields[column].Name, v.Type)
	}
	return cell
}

func (w *writer) deflate(dst, plain []byte) []byte {
	if w.blocks.Codec == nil {
		return append(dst, plain...)
	}
	return fault.Must(w.blocks.Compress(dst, plain))
}

func (w *writer) flush() {
	if w.rows == 0 {
		return
	}
	w.key, w.value = container.AppendVarint(w.key[:0], int64(w.rows)), w.value[:0]
	for i := range w.columns {
		c, before := &w.columns[i], len(w.value)
		c.endRun()
		w.value = w.deflate(w.value, c.data)
		w.key = container.AppendVarint(container.AppendVarint(w.key, int64(len(w.value)-before)), int64(len(c.data)))
		w.key = container.AppendText(w.key, c.lengths)
		c.data, c.lengths = c.data[:0], c.lengths[:0]
	}
	storedKey := w.deflate(nil, w.key)
	for _, length := range []int{len(w.key) + len(w.value), len(w.key), len(storedKey)} {
		w.start = container.AppendFixed(w.start, int64(length), 4)
	}
	fault.Must(w.out.Write(append(w.start, storedKey...)))
	fault.Must(w.out.Write(w.value))
	w.start, w.rows, w.size = append(w.start[:0], w.header.Mark...), 0, 0
}

func (w *writer) Close() error { return fault.Catch(w.flush) }
