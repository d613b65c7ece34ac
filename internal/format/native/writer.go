package native

import (
	"bufio"
	"encoding/binary"
	"io"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// writer gathers a page of rows, encodes it while it is still in the processor's cache, and holds
// only encoded pages until their row group is full. All its memory grows with the rows it gets.
type writer struct {
	out     *bufio.Writer
	offset  int64
	footer  footer
	columns []columnWriter

	rows      int   // not yet in a page
	pages     []int // the rows of each that is not yet in a row group
	groupSize struct{ rows, bytes int }
}

type columnWriter struct {
	pending vector.Vector
	encoder *encoder
	summary summary
	chunk   []byte
}

func newWriter(fields []types.Field, out io.Writer) *writer {
	w := &writer{out: bufio.NewWriter(out), footer: footer{fields: fields}, columns: make([]columnWriter, len(fields))}
	for i, field := range fields {
		w.columns[i].pending.Reset(field.Type, 0)
		w.columns[i].encoder = newEncoder(field.Type, w)
	}
	w.store(appendMark(nil))
	return w
}

func appendMark(dst []byte) []byte { return append(append(dst, magic...), version) }

func (w *writer) Write(b *vector.Batch) error {
	return fault.Catch(func() {
		for start := 0; start < b.Len(); {
			end, size := min(b.Len(), start+pageRows-w.rows), 0
			for i := range w.columns {
				pending := &w.columns[i].pending
				pending.AppendRange(b.Encoded(i), start, end)
				size += pending.Size() - 8*pending.Len()
			}
			w.rows, start = w.rows+end-start, end
			if w.rows == pageRows || size >= pageBytes {
				w.endPage()
			}
		}
	})
}

func (w *writer) endPage() {
	w.groupSize.bytes = 0
	for i := range w.columns {
		c := &w.columns[i]
		c.chunk = c.encoder.append(c.chunk, &c.pending, &c.summary)
		c.pending.Reset(c.pending.Type, 0)
		w.groupSize.bytes += len(c.chunk)
	}
	w.pages, w.groupSize.rows, w.rows = append(w.pages, w.rows), w.groupSize.rows+w.rows, 0
	if w.groupSize.rows >= groupRows || w.groupSize.bytes >= groupBytes {
		w.endGroup()
	}
}

func (w *writer) endGroup() {
	g := group{offset: w.offset, pages: w.pages}
	for i := range w.columns {
		c := &w.columns[i]
		g.chunks, c.chunk = append(g.chunks, w.store(c.chunk)), c.chunk[:0]
	}
	w.footer.groups, w.pages, w.groupSize.rows = append(w.footer.groups, g), nil, 0
}

func (w *writer) store(data []byte) extent {
	e := extent{w.offset, int64(fault.Must(w.out.Write(data))), checksum(data)}
	w.offset += e.size
	return e
}

func (w *writer) reserveDictionary() (id int) {
	w.footer.dictionaries = append(w.footer.dictionaries, extent{})
	return len(w.footer.dictionaries) - 1
}

func (w *writer) storeDictionary(id int, data []byte) { w.footer.dictionaries[id] = w.store(data) }

func (w *writer) Close() error {
	return fault.Catch(func() {
		if w.rows > 0 {
			w.endPage()
		}
		if len(w.pages) > 0 {
			w.endGroup()
		}
		f := &w.footer
		for i := range w.columns {
			c := &w.columns[i]
			c.encoder.storeDictionaries()
			f.zones = append(f.zones, c.summary.zones)
			f.statistics.Columns = append(f.statistics.Columns, format.ColumnStatistics{Distinct: c.summary.distinct()})
		}
		w.columns = nil
		w.store(appendTrailer(nil, w.store(f.append(nil))))
		fault.Check(w.out.Flush())
	})
}

func appendTrailer(dst []byte, footer extent) []byte {
	dst = binary.LittleEndian.AppendUint64(dst, uint64(footer.size))
	return appendMark(binary.LittleEndian.AppendUint32(dst, footer.checksum))
}
