package parquet

import (
	"encoding/binary"
	"io"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/arrow-go/v18/parquet/schema"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// groupRows keeps row groups small enough to spread over many workers, and to be skipped.
	groupRows = 1 << 17
	// groupBytes bounds the memory of a row group of long rows, unless parquet.block.size is lower.
	groupBytes = 64 << 20
	// createdBy has the form without which parquet-mr ignores the bounds of text.
	createdBy = "skep version 1.0.0 (build none)"
)

// writer keeps a row group's values by primitive, and encodes each when the group is full.
type writer struct {
	root    *schema.GroupNode
	columns []*shredder
	chunks  []*chunkBuffer
	encoder chunkEncoder

	rows, groupBytes int64
	groups           []rowGroup
}

func newWriter(spec *format.Spec, w io.Writer) *writer {
	out := &writer{groupBytes: groupBytes}
	var fields []schema.Node
	for _, c := range spec.Columns {
		fields = append(fields, nodeOf(c.Name, c.Type, optional))
	}
	out.root = groupNode("hive_schema", repeated, nil, fields...)
	_, nodes := columnsOf(&footer{root: out.root}, make([]*types.Type, len(fields)))
	for _, n := range nodes {
		out.columns = append(out.columns, newShredder(n, &out.chunks))
	}
	if size, ok := spec.Properties["parquet.block.size"]; ok {
		n, err := strconv.ParseInt(size, 10, 64)
		if err != nil || n <= 0 {
			fault.Raisef("parquet.block.size is %q; it must be a number of bytes", size)
		}
		out.groupBytes = min(n, groupBytes)
	}
	out.encoder.start(w, codecOf(spec.Properties["parquet.compression"]))
	return out
}

func codecOf(name string) compress.Compression {
	switch strings.ToUpper(name) {
	case "", "SNAPPY":
		return compress.Codecs.Snappy
	case "UNCOMPRESSED", "NONE":
		return compress.Codecs.Uncompressed
	case "GZIP":
		return compress.Codecs.Gzip
	case "ZSTD":
		return compress.Codecs.Zstd
	case "BROTLI":
		return compress.Codecs.Brotli
	case "LZ4", "LZ4_RAW":
		return compress.Codecs.Lz4Raw
	}
	fault.Raisef("parquet.compression is %q; use SNAPPY, ZSTD, GZIP, LZ4_RAW, BROTLI or UNCOMPRESSED", name)
	return 0
}

func (w *writer) Write(batch *vector.Batch) error {
	return fault.Catch(func() {
		for i, c := range w.columns {
			c.addRows(batch.Encoded(i))
		}
		size := 0
		for _, c := range w.chunks {
			size += c.size()
		}
		if w.rows += int64(batch.Len()); w.rows >= groupRows || int64(size) >= w.groupBytes {
			w.flush()
		}
	})
}

func (w *writer) flush() {
	if w.rows == 0 {
		return
	}
	group := rowGroup{rows: w.rows}
	for _, c := range w.chunks {
		group.chunks = append(group.chunks, w.encoder.encode(c))
		c.reset()
	}
	w.groups, w.rows = append(w.groups, group), 0
}

func (w *writer) Close() error {
	return fault.Catch(func() {
		w.flush()
		m := newMessage(nil)
		m.writeStruct(func() { w.writeFooter(m) })
		data := m.buffer.Bytes()
		w.encoder.write(append(binary.LittleEndian.AppendUint32(data, uint32(len(data))), magic...))
		fault.Check(w.encoder.out.Flush())
	})
}

// writeFooter and its parts use the field ids of parquet.thrift.
func (w *writer) writeFooter(m message) {
	m.writeInteger(1, thrift.I32, 1)
	elements := schema.ToThrift(w.root)
	m.beginList(2, thrift.STRUCT, len(elements))
	for _, e := range elements {
		fault.Check(e.Write(background, m.protocol))
	}
	var rows int64
	for _, g := range w.groups {
		rows += g.rows
	}
	m.writeInteger(3, thrift.I64, rows)
	columns := schema.NewSchema(w.root)
	m.beginList(4, thrift.STRUCT, len(w.groups))
	for _, g := range w.groups {
		m.writeStruct(func() { g.write(m, columns) })
	}
	m.beginList(5, thrift.STRUCT, 1)
	m.writeStruct(func() {
		m.writeBytes(1, []byte(hivebinary.ZoneKey))
		m.writeBytes(2, []byte("UTC"))
	})
	m.writeBytes(6, []byte(createdBy))
	m.beginList(7, thrift.STRUCT, len(w.chunks))
	for range w.chunks { // bounds are in each type's own order
		m.writeStruct(func() { m.writeStructField(1, func() {}) })
	}
}

func (g *rowGroup) write(m message, columns *schema.Schema) {
	var size, compressedSize int64
	m.beginList(1, thrift.STRUCT, len(g.chunks))
	for i, c := range g.chunks {
		size, compressedSize = size+c.size, compressedSize+c.compressedSize
		m.writeStruct(func() {
			m.writeInteger(2, thrift.I64, c.offset())
			m.writeStructField(3, func() { c.write(m, columns.Column(i)) })
		})
	}
	m.writeInteger(2, thrift.I64, size)
	m.writeInteger(3, thrift.I64, g.rows)
	m.writeInteger(5, thrift.I64, g.chunks[0].offset())
	m.writeInteger(6, thrift.I64, compressedSize)
}

func (c *chunk) write(m message, column *schema.Column) {
	m.writeInteger(1, thrift.I32, int64(column.PhysicalType()))
	encodings := []int32{encodingRLE, encodingPlain}
	if c.dictionaryOffset > 0 {
		encodings[1] = encodingPlainDictionary
	}
	m.beginList(2, thrift.I32, len(encodings))
	for _, e := range encodings {
		fault.Check(m.protocol.WriteI32(background, e))
	}
	path := column.ColumnPath()
	m.beginList(3, thrift.STRING, len(path))
	for _, name := range path {
		fault.Check(m.protocol.WriteString(background, name))
	}
	m.writeInteger(4, thrift.I32, c.codec)
	m.writeInteger(5, thrift.I64, c.entries)
	m.writeInteger(6, thrift.I64, c.size)
	m.writeInteger(7, thrift.I64, c.compressedSize)
	m.writeInteger(9, thrift.I64, c.dataOffset)
	if c.dictionaryOffset > 0 {
		m.writeInteger(11, thrift.I64, c.dictionaryOffset)
	}
	// Old parquet-mr takes statistics without bounds to mean that every value is NULL.
	if c.least != nil || c.nulls == c.entries {
		m.writeStructField(12, func() { c.writeStatistics(m) })
	}
}

func (c *chunk) writeStatistics(m message) {
	if c.signedLeast != nil {
		m.writeBytes(1, c.signedGreatest)
		m.writeBytes(2, c.signedLeast)
	}
	m.writeInteger(3, thrift.I64, c.nulls)
	if c.distinct > 0 {
		m.writeInteger(4, thrift.I64, c.distinct)
	}
	if c.least != nil {
		m.writeBytes(5, c.greatest)
		m.writeBytes(6, c.least)
	}
}
