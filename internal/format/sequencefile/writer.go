package sequencefile

import (
	"cmp"
	"io"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/codec"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/vector"
)

// Hadoop's defaults for how far apart the places are where a split can start.
const (
	sectionSize = 100 << 10
	blockSize   = 1_000_000
)

// emptyKey is the BytesWritable that Hive gives every record.
const emptyKey = "\x00\x00\x00\x00"

type writer struct {
	out     io.Writer
	header  container.Header
	encoder *serde.Encoder
	blocks  codec.Blocks

	pending          []byte // the current section
	block            [blockParts][]byte
	count            int64 // of the block's records
	text, compressed []byte
}

func (sequenceFormat) Create(spec *format.Spec, out io.Writer) (format.Writer, error) {
	w := &writer{out: out, header: container.Header{KeyClass: bytesClass, ValueClass: textClass}}
	err := fault.Catch(func() {
		const key = "mapreduce.output.fileoutputformat.compress.type"
		p := spec.Properties
		w.encoder, w.header.Codec = serde.NewEncoder(spec, ""), fault.Must(codec.ForOutput(p))
		switch kind := cmp.Or(p[key], p["mapred.output.compression.type"], "BLOCK"); strings.ToUpper(kind) {
		case "NONE":
			w.header.Codec = nil
		case "BLOCK":
			w.header.InBlocks = w.header.Codec != nil
		case "RECORD":
		default:
			fault.Raisef("%s is %q, but must be BLOCK, RECORD or NONE", key, kind)
		}
		w.blocks.Codec, w.pending = w.header.Codec, w.header.Append(nil)
	})
	if err != nil {
		return nil, err
	}
	return w, nil
}

func (w *writer) Write(b *vector.Batch) error {
	w.text = w.encoder.Append(w.text[:0], b)
	start := 0
	for _, end := range w.encoder.Ends() {
		if w.header.InBlocks {
			w.addToBlock(w.text[start:end])
		} else {
			w.addRecord(w.text[start:end])
		}
		start = end
	}
	return nil
}

func (w *writer) addRecord(text []byte) {
	if len(w.pending) >= sectionSize {
		w.flush()
		w.pending = append(w.pending, w.header.Mark...)
	}
	value := container.AppendText(w.block[valueBytes][:0], text)
	if w.block[valueBytes] = value; w.header.Codec != nil {
		value = w.compress(value)
	}
	w.pending = container.AppendFixed(w.pending, int64(len(emptyKey)+len(value)), 4)
	w.pending = container.AppendFixed(w.pending, int64(len(emptyKey)), 4)
	w.pending = append(append(w.pending, emptyKey...), value...)
}

func (w *writer) addToBlock(text []byte) {
	b := &w.block
	before := len(b[valueBytes])
	b[keyLengths], b[keyBytes] = append(b[keyLengths], byte(len(emptyKey))), append(b[keyBytes], emptyKey...)
	b[valueBytes] = container.AppendText(b[valueBytes], text)
	b[valueLengths] = container.AppendVarint(b[valueLengths], int64(len(b[valueBytes])-before))
	if w.count++; len(b[keyBytes])+len(b[valueBytes]) >= blockSize {
		w.flush()
	}
}

func (w *writer) compress(plain []byte) []byte {
	w.compressed = fault.Must(w.blocks.Compress(w.compressed[:0], plain))
	return w.compressed
}

func (w *writer) flush() {
	if w.count > 0 {
		w.pending = container.AppendVarint(append(w.pending, w.header.Mark...), w.count)
		for i, part := range w.block {
			w.pending, w.block[i] = container.AppendText(w.pending, w.compress(part)), part[:0]
		}
	}
	fault.Must(w.out.Write(w.pending))
	w.pending, w.count = w.pending[:0], 0
}

func (w *writer) Close() error { return fault.Catch(w.flush) }
