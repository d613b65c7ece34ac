package orc

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
)

const (
	magic = "ORC"
	// longestPostScript is what the file's last byte can say.
	longestPostScript = 255
	// defaultBlockSize is for a postscript that gives none.
	defaultBlockSize = 256 << 10
	// largestBlock is what a block's header can say.
	largestBlock = 1<<23 - 1
	// largestMetadata is the most that a footer or an index may expand to.
	largestMetadata = 1 << 30
)

// extent is a part of a file.
type extent struct{ offset, size int64 }

// file is an open file and what its tail says. Its methods raise their errors.
type file struct {
	format.File
	codec     *codec
	blockSize int
	// writerVersion counts the fixes that the file's writer had, and byJava says whose count it is.
	writerVersion uint64
	byJava        bool
	hybrid        bool // dates before October 1582 are Julian

	footer   message
	metadata extent
	rows     int64
	stride   int64 // rows in a row group, or 0 without an index
	stripes  []stripeInfo

	nodes   int
	root    *node
	columns []*node
	fields  []types.Field
}

type stripeInfo struct {
	body, footer extent
	indexSize    int64
	rows         int64
}

func open(opened format.File, properties map[string]string) *file {
	f := &file{File: opened}
	if f.Size == 0 { // Hive leaves these for empty buckets
		return f
	}
	dataEnd := f.readTail()
	if f.footer.get(footerEncryption).found {
		fault.Raisef("%s: the ORC file has encrypted columns, which skep cannot read", f.Path)
	}
	f.byJava = f.footer.get(footerWriter).number == 0
	calendar := f.footer.get(footerCalendar).number
	f.hybrid = calendar == hybridCalendar || calendar == 0 && strings.EqualFold(properties["orc.proleptic.gregorian.default"], "false")
	f.stride = f.footer.upTo(footerStride, math.MaxInt32)
	f.readSchema()
	f.readStripes(dataEnd)
	return f
}

func (f *file) at(offset int64) place { return place{f.Path, offset} }

func (f *file) readAt(buffer []byte, offset int64) {
	if n, err := f.ReadAt(buffer, offset); n < len(buffer) {
		fault.Raisef("%s: reading at byte %d: %w", f.Path, offset+int64(n), err)
	}
}

// readTail reads the postscript and the footer, and returns where the stripes must end.
func (f *file) readTail() (dataEnd int64) {
	tail := make([]byte, min(f.Size, longestPostScript+1))
	f.readAt(tail, f.Size-int64(len(tail)))
	start := max(len(tail)-1-int(tail[len(tail)-1]), 0)
	script := message{place: f.at(f.Size - int64(len(tail)-start)), bytes: tail[start : len(tail)-1]}
	if !strings.HasSuffix(string(script.bytes), magic) {
		// Hive 0.11 put the magic only at the start.
		head := make([]byte, min(f.Size, int64(len(magic))))
		if f.readAt(head, 0); string(head) != magic {
			fault.Raisef("%s: not an ORC file: it has no ORC mark at byte 0 or at its end", f.Path)
		}
		script.require(fault.Catch(func() { script.get(0) }) == nil && script.get(postScriptFooterLength).found, "the file is cut short")
	}
	if version := script.numbers(nil, postScriptVersion); len(version) > 0 && version[0] > 0 {
		fault.Raisef("%s: ORC version %v, at byte %d, is not supported; write the file as version 0.12", f.Path, version, script.offset)
	}
	f.codec = &codecs[script.upTo(postScriptCompression, int64(len(codecs)-1))]
	f.blockSize = int(min(cmp.Or(script.get(postScriptBlockSize).number, defaultBlockSize), largestBlock))
	f.writerVersion = script.get(postScriptWriterVersion).number
	footerSize := script.upTo(postScriptFooterLength, script.offset)
	footerStart := script.offset - footerSize
	metadataSize := script.upTo(postScriptMetadataLength, footerStart)
	f.footer, f.metadata = f.message(extent{footerStart, footerSize}), extent{footerStart - metadataSize, metadataSize}
	return f.metadata.offset
}

func (f *file) message(e extent) message {
	s := f.stream(e)
	defer s.close()
	data := s.peek(largestMetadata + 1)
	s.require(len(data) <= largestMetadata, "the metadata is too large")
	return message{place: f.at(e.offset), bytes: slices.Clone(data)}
}

func (f *file) readSchema() {
	s := schemaReader{stored: slices.Collect(f.footer.all(footerTypes))}
	f.footer.require(len(s.stored) > 0, "the file has no schema")
	f.root, f.nodes = s.node(0), len(s.stored)
	f.columns, f.fields = f.root.children, f.root.typ.Fields
	if f.root.typ.Kind != types.KindStruct {
		f.columns, f.fields = []*node{f.root}, []types.Field{{Name: "_col0", Type: f.root.typ}}
	}
	if isTransactional(f.fields) {
		fault.Raisef("%s belongs to a transactional (ACID) table, which skep cannot read; "+
			"in Hive, copy the rows to a table that is not transactional", f.Path)
	}
}

func (f *file) readStripes(dataEnd int64) {
	f.rows = f.footer.upTo(footerRows, math.MaxInt64/2)
	left, previous := f.rows, int64(0)
	for m := range f.footer.all(footerStripes) {
		offset := m.upTo(stripeOffset, dataEnd)
		m.require(offset >= previous, "the stripes overlap")
		index := m.upTo(stripeIndexLength, dataEnd-offset)
		body := extent{offset, index + m.upTo(stripeDataLength, dataEnd-offset-index)}
		footer := extent{offset + body.size, m.upTo(stripeFooterLength, dataEnd-offset-body.size)}
		rows := m.upTo(stripeRows, left)
		f.stripes, left, previous = append(f.stripes, stripeInfo{body, footer, index, rows}), left-rows, footer.offset+footer.size
	}
	f.footer.require(left == 0, "the stripes do not hold all the rows")
}
