package parquet

import (
	"errors"
	"hash/crc32"
	"io"
	"math"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/apache/thrift/lib/go/thrift"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/vector"
)

// The kinds of page.
const (
	dataPage       = 0
	dictionaryPage = 2
	dataPageV2     = 3
)

const (
	// readAhead is the least that is read of a chunk at once: about one page of most writers.
	readAhead = 1 << 20
	// usualHeader holds any page header but one with long statistics, and maxHeader those too.
	usualHeader = 256
	maxHeader   = 16 << 20
	noChecksum  = math.MinInt64
)

// pageHeader holds the fields of every kind of page.
type pageHeader struct {
	kind, size, compressedSize, checksum int64
	entries, encoding                    int64
	// Levels are described by their encodings in version 1, and by their sizes in version 2.
	definitionEncoding, repetitionEncoding int64
	definitionSize, repetitionSize         int64
	raw                                    bool // not compressed, whatever the chunk's codec
}

func (h *pageHeader) parse(m message) {
	*h = pageHeader{size: -1, compressedSize: -1, checksum: noChecksum}
	m.readStruct(func(id int16, kind thrift.TType) bool {
		var fields integers
		switch {
		case kind != thrift.STRUCT:
			return integers{1: &h.kind, 2: &h.size, 3: &h.compressedSize, 4: &h.checksum}.read(m, id, kind)
		case id == 5 || id == 7:
			fields = integers{1: &h.entries, 2: &h.encoding, 3: &h.definitionEncoding, 4: &h.repetitionEncoding}
		case id == 8:
			fields = integers{1: &h.entries, 4: &h.encoding, 5: &h.definitionSize, 6: &h.repetitionSize}
		}
		m.readStruct(func(field int16, kind thrift.TType) bool {
			if id == 8 && field == 7 && kind == thrift.BOOL {
				h.raw = !fault.Must(m.protocol.ReadBool(background))
				return true
			}
			return fields.read(m, field, kind)
		})
		return true
	})
	for _, n := range [...]int64{h.size, h.compressedSize, h.entries, h.definitionSize, h.repetitionSize} {
		if n < 0 || n > math.MaxInt32 {
			fault.Raisef("a size is missing or impossible: %d", n)
		}
	}
}

func (h *pageHeader) write(m message) {
	m.writeStruct(func() {
		m.writeInteger(1, thrift.I32, h.kind)
		m.writeInteger(2, thrift.I32, h.size)
		m.writeInteger(3, thrift.I32, h.compressedSize)
		m.writeInteger(4, thrift.I32, h.checksum)
		id, fields := int16(5), []int64{h.entries, h.encoding, h.definitionEncoding, h.repetitionEncoding}
		if h.kind == dictionaryPage {
			id, fields = 7, fields[:2]
		}
		m.writeStructField(id, func() {
			for i, x := range fields {
				m.writeInteger(int16(i+1), thrift.I32, x)
			}
		})
	})
}

func checksum(page []byte) int64 { return int64(int32(crc32.ChecksumIEEE(page))) }

// pages walks the pages of a chunk. A page's body is only read when it is asked for.
type pages struct {
	file  format.File
	codec compress.Compression
	end   int64 // of the chunk; old writers leave out a header, so the last page may run past it

	header             pageHeader
	offset, body, next int64 // of the current page, its body, and the following page

	window       []byte // of the file
	windowOffset int64
	plain        []byte
}

func (p *pages) start(file format.File, c *chunk) {
	p.file, p.codec, p.window = file, compress.Compression(c.codec), p.window[:0]
	p.offset, p.next, p.end = c.offset(), c.offset(), min(c.offset()+c.compressedSize, file.Size)
}

// fetch returns at least n bytes of the file from offset on.
func (p *pages) fetch(offset, n int64) []byte {
	if offset < int64(len(magic)) || n > p.file.Size-offset {
		fault.Raisef("the page lies outside the file")
	}
	var known []byte
	if skip := offset - p.windowOffset; skip >= 0 && skip <= int64(len(p.window)) {
		known = p.window[skip:]
	}
	if int64(len(known)) >= n {
		return known
	}
	size := max(n, min(max(n+usualHeader, readAhead), max(p.end, offset)-offset))
	p.window, p.windowOffset = roomy(p.window, int(size)), offset
	kept := copy(p.window, known)
	hivebinary.ReadAt(p.file, p.window[kept:], offset+int64(kept))
	return p.window
}

// roomy is vector.Resize with room for the next page to be a little longer.
func roomy(buffer []byte, n int) []byte {
	if n > cap(buffer) {
		return make([]byte, n, n+n/8)
	}
	return vector.Resize(buffer, n)
}

// advance reads the next page's header.
func (p *pages) advance() {
	if p.offset = p.next; p.offset >= p.end {
		fault.Raisef("the column's pages end before its values do")
	}
	available := p.file.Size - p.offset
	for n := min(usualHeader, p.end-p.offset); ; {
		data := p.fetch(p.offset, n)
		m := newMessage(data)
		err := fault.Catch(func() { p.header.parse(m) })
		if err == nil {
			p.body = p.offset + int64(len(data)-m.buffer.Len())
			p.next = p.body + p.header.compressedSize
			return
		}
		if n = min(2*int64(len(data))+usualHeader, available); n <= int64(len(data)) || n > maxHeader {
			if errors.Is(err, io.EOF) {
				err = io.ErrUnexpectedEOF
			}
			fault.Raisef("invalid page header: %w", err)
		}
	}
}

// read returns the current page's levels, if it has them apart, and the rest of it.
// They are valid until the next call of any method.
func (p *pages) read() (levels, data []byte) {
	h := &p.header
	data = p.fetch(p.body, h.compressedSize)[:h.compressedSize]
	if h.checksum != noChecksum && h.checksum != checksum(data) {
		fault.Raisef("the page does not match its checksum")
	}
	levels = cut(&data, int(h.repetitionSize+h.definitionSize))
	size := int(h.size) - len(levels)
	if h.raw || p.codec == compress.Codecs.Uncompressed || len(data) == 0 {
		return levels, data
	}
	p.plain = decompress(p.codec, p.plain, data, size)
	return levels, p.plain
}
