package orc

import (
	"bufio"
	"cmp"
	"io"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// defaultCodec expands several times faster than ZLIB, Hive's default, and every ORC reader has it.
	defaultCodec = "SNAPPY"
	// defaultStripeSize is before compression. It is less than Hive's, to give each worker several stripes.
	defaultStripeSize = 16 << 20
	defaultStride     = 10_000
	// leastStride is the least that Hive allows.
	leastStride = 1000
	// writtenBlockSize is a quarter of Hive's, so that a seek expands less and blocks stay in the processor's cache.
	writtenBlockSize = 64 << 10
	// leastBlockSize leaves other readers room for a whole number.
	leastBlockSize = 1 << 10
)

// writer gathers a row group's rows, encodes them, and holds the streams until the stripe is full.
type writer struct {
	out    *bufio.Writer
	offset int

	codec, blockSize   int
	stripeSize, stride int

	columns  []vector.Vector // the rows of the row group so far
	rows     int
	encoders []*encoder // in ORC's order
	zone     int

	stripeRows, fileRows int
	footer, metadata     builder
	buffer               []byte
}

func newWriter(spec *format.Spec, out io.Writer) *writer {
	name := strings.TrimSpace(cmp.Or(spec.Properties["orc.compress"], spec.Properties["hive.exec.orc.default.compress"], defaultCodec))
	w := &writer{
		out:        bufio.NewWriter(out),
		codec:      slices.IndexFunc(codecs[:], func(c codec) bool { return strings.EqualFold(c.name, name) }),
		blockSize:  min(max(size(spec, "orc.compress.size", writtenBlockSize), leastBlockSize), largestBlock),
		stripeSize: size(spec, "orc.stripe.size", defaultStripeSize),
		stride:     max(cmp.Or(size(spec, "orc.row.index.stride", 0), defaultStride), leastStride),
		columns:    make([]vector.Vector, len(spec.Columns)),
	}
	if w.codec < 0 || w.codec > 0 && codecs[w.codec].compress == nil {
		fault.Raisef("orc.compress is %q, and must be NONE, ZLIB, SNAPPY, LZO, LZ4 or ZSTD", name)
	}
	var schema []builder
	w.addEncoder(types.Struct(spec.Columns...), &schema)
	for _, m := range schema {
		w.footer = w.footer.bytes(footerTypes, m)
	}
	for i, column := range spec.Columns {
		w.columns[i].Reset(column.Type, 0)
	}
	w.store([]byte(magic))
	return w
}

func size(spec *format.Spec, key string, otherwise int) int {
	text, set := spec.Properties[key]
	if !set {
		return otherwise
	}
	n, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil {
		fault.Raisef("%s is %q, and must be a whole number below 2147483648", key, text)
	}
	return int(n)
}

func (w *writer) addEncoder(t *types.Type, schema *[]builder) *encoder {
	e, id := &encoder{typ: t}, len(w.encoders)
	w.encoders, *schema = append(w.encoders, e), append(*schema, nil)
	var parts []int
	for _, field := range t.Fields {
		parts = append(parts, len(w.encoders))
		e.parts = append(e.parts, w.addEncoder(field.Type, schema))
	}
	(*schema)[id] = typeMessage(t, parts)
	return e
}

func (w *writer) Write(b *vector.Batch) error {
	return fault.Catch(func() {
		for start := 0; start < b.Len(); {
			end, size := min(b.Len(), start+w.stride-w.rows), 0
			for i := range w.columns {
				w.columns[i].AppendRange(b.Encoded(i), start, end)
				size += w.columns[i].Size() - 8*w.columns[i].Len()
			}
			w.rows, start = w.rows+end-start, end
			if w.rows == w.stride || size > max(w.stripeSize, defaultStripeSize) {
				w.endGroup()
			}
		}
	})
}

func (w *writer) endGroup() {
	root := w.encoders[0]
	var unfit uint
	for i := range w.columns {
		unfit |= unfitZones(&w.columns[i])
	}
	if unfit>>w.zone&1 != 0 {
		w.endStripe()
		if w.zone = bits.TrailingZeros(^unfit); w.zone == zones {
			fault.Raisef("ORC cannot store fractions of the last second of each hour of 1969-12-31 together; use Parquet")
		}
	}
	root.groups = append(root.groups, statistics{values: w.rows})
	root.stripe.values += w.rows
	for i, e := range root.parts {
		e.writeGroup(&w.columns[i], w.zone)
		w.columns[i].Reset(e.typ, 0)
	}
	size, short := 0, w.rows < w.stride
	for _, e := range w.encoders {
		size += e.size()
	}
	w.stripeRows, w.rows = w.stripeRows+w.rows, 0
	// Only a stripe's last row group may be short.
	if size >= w.stripeSize || short {
		w.endStripe()
	}
}

func (w *writer) store(data []byte) int {
	w.offset += fault.Must(w.out.Write(data))
	return len(data)
}

// compress returns data as blocks, and where each starts. Their end comes last, as if another started there.
func (w *writer) compress(data []byte) (stored []byte, starts []int) {
	compress := codecs[w.codec].compress
	if compress == nil {
		return data, nil
	}
	for block := range slices.Chunk(data, w.blockSize) {
		header := 2*len(block) + 1
		// Compression must save a sixteenth to be worth undoing.
		if w.buffer = compress(w.buffer, block); len(w.buffer) < len(block)-len(block)/16 {
			block, header = w.buffer, 2*len(w.buffer)
		}
		starts = append(starts, len(stored))
		stored = append(append(stored, byte(header), byte(header>>8), byte(header>>16)), block...)
	}
	return stored, append(starts, len(stored))
}

func (w *writer) storeMessage(m builder) int {
	stored, _ := w.compress(m)
	return w.store(stored)
}

func (w *writer) endStripe() {
	if w.stripeRows == 0 {
		return
	}
	var indexes, streams, rest, statistics builder
	var body [][]byte
	start := w.offset
	for id, e := range w.encoders {
		e.endStripe()
		positions := make([][]int, len(e.groups))
		for _, o := range e.outputs() {
			stored, starts := w.compress(o.data)
			body, streams = append(body, stored), streams.bytes(stripeFooterStreams, streamMessage(o.kind, id, len(stored)))
			w.addPositions(positions, o, starts)
		}
		indexes = indexes.bytes(stripeFooterStreams, streamMessage(indexStream, id, w.storeMessage(e.indexMessage(positions))))
		rest = rest.bytes(stripeFooterEncodings, e.encodingMessage())
		statistics = statistics.bytes(stripeStatisticsColumns, e.stripe.message(e.typ))
	}
	dataStart := w.offset
	for _, stored := range body {
		w.store(stored)
	}
	info := builder{}.number(stripeOffset, start).number(stripeIndexLength, dataStart-start).number(stripeDataLength, w.offset-dataStart)
	footerSize := w.storeMessage(slices.Concat(indexes, streams, rest.bytes(stripeFooterTimeZone, []byte(zoneName(w.zone)))))
	w.footer = w.footer.bytes(footerStripes, info.number(stripeFooterLength, footerSize).number(stripeRows, w.stripeRows))
	w.metadata = w.metadata.bytes(metadataStripes, statistics)
	w.fileRows, w.stripeRows, w.zone = w.fileRows+w.stripeRows, 0, 0
	for _, e := range w.encoders {
		e.startStripe()
	}
}

func streamMessage(kind, column, size int) builder {
	return builder{}.number(streamKind, kind).number(streamColumn, column).number(streamLength, size)
}

// addPositions adds to each row group's positions those in o, whose blocks have the given starts.
func (w *writer) addPositions(positions [][]int, o *output, starts []int) {
	if o.layout == unindexed {
		return
	}
	for group, m := range o.marks {
		position := []int{m.offset}
		if starts != nil {
			position = []int{starts[m.offset/w.blockSize], m.offset % w.blockSize}
		}
		positions[group] = slices.Concat(positions[group], position, []int{0, m.bits}[:o.layout-plainLayout])
	}
}

func (e *encoder) indexMessage(positions [][]int) (index builder) {
	for group, s := range e.groups {
		entry := builder{}.numbers(entryPositions, positions[group]...).bytes(entryStatistics, s.message(e.typ))
		index = index.bytes(indexEntries, entry)
	}
	return index
}

func (w *writer) Close() error {
	return fault.Catch(func() {
		if w.rows > 0 {
			w.endGroup()
		}
		w.endStripe()
		footer := w.footer.number(footerHeaderLength, len(magic)).number(footerContentLength, w.offset).number(footerRows, w.fileRows)
		for _, e := range w.encoders {
			footer = footer.bytes(footerStatistics, e.file.message(e.typ))
		}
		footer = footer.number(footerStride, w.stride).number(footerCalendar, prolepticCalendar).bytes(footerSoftware, []byte("skep"))
		metadataSize := w.storeMessage(w.metadata)
		script := builder{}.number(postScriptFooterLength, w.storeMessage(footer)).number(postScriptCompression, w.codec).
			number(postScriptBlockSize, w.blockSize).numbers(postScriptVersion, 0, 12).number(postScriptMetadataLength, metadataSize).
			number(postScriptWriterVersion, fixedDecimals).bytes(postScriptMagic, []byte(magic))
		w.store(append(script, byte(len(script))))
		fault.Check(w.out.Flush())
	})
}
