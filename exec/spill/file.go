package spill

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/arrowbatch"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// File is a stream of record batches. The chunks that Write returns are its index. One goroutine
// writes it, and any may load its chunks. It takes no room on the disk until it is written to.
type File struct {
	folder *Folder
	out    *os.File
	path   string
	size   int64

	columns []*types.Type
	schema  *arrow.Schema
	header  []byte // the schema's message
}

// LostError says that a file is missing or damaged.
type LostError struct {
	File  *File
	Cause error
}

func (e *LostError) Error() string {
	return fmt.Sprintf("the spill file %s was lost: %v", e.File.path, e.Cause)
}

var (
	errChecksum = errors.New("it does not match its checksum")
	buffers     = sync.Pool{New: func() any { return new(bytes.Buffer) }}
)

// NewFile returns a file for tables that all have the same columns.
func (f *Folder) NewFile() *File { return &File{folder: f} }

// Write adds a table that has rows.
func (f *File) Write(t *vector.Table) Chunk {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	if f.path == "" {
		f.start(t, buffer)
	}
	offset := f.size
	data := f.append(fault.Must(ipc.GetRecordBatchPayload(arrowbatch.Record(f.schema, t))), buffer)
	return Chunk{Rows: t.Rows, Size: sizeOf(t.DecodedSize(), t.Rows), file: f, offset: offset, length: len(data), sum: dfs.Checksum(data)}
}

func (f *File) start(t *vector.Table, buffer *bytes.Buffer) {
	out, err := f.folder.create()
	f.check(err)
	f.out, f.path = out, out.Name()
	var fields []types.Field
	for _, v := range t.Columns {
		f.columns, fields = append(f.columns, v.Type), append(fields, types.Field{Type: v.Type})
	}
	f.schema = arrowbatch.Schema(fields, arrowbatch.DecimalSeconds)
	f.header = bytes.Clone(f.append(ipc.GetSchemaPayload(f.schema, memory.DefaultAllocator), buffer))
}

func (f *File) append(message ipc.Payload, buffer *bytes.Buffer) []byte {
	defer message.Release()
	buffer.Reset()
	fault.Must(message.WritePayload(buffer))
	n, err := f.out.Write(buffer.Bytes())
	f.check(err)
	f.size += int64(n)
	f.folder.written.Add(int64(n))
	return buffer.Bytes()
}

func (f *File) check(err error) {
	if err != nil {
		fault.Raisef("the rows do not fit in skep.memory, and could not be spilled; make room in %s or raise skep.memory: %w", f.folder.parent, err)
	}
}

// Close ends the writing. A write that fails this late is caught by the checksums.
func (f *File) Close() { _ = f.out.Close() }

// Remove closes the file and deletes it.
func (f *File) Remove() {
	if f.path != "" {
		f.Close()
		_ = os.Remove(f.path) // or else it goes with its folder
	}
}

// read opens the file each time, so that a job with many files holds no descriptors.
func (f *File) read(c Chunk) *vector.Table {
	buffer := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(buffer)
	buffer.Reset()
	buffer.Grow(c.length)
	data := buffer.AvailableBuffer()[:c.length]
	in, err := os.Open(f.path)
	if err == nil {
		defer in.Close()
		if _, err = in.ReadAt(data, c.offset); err == nil && dfs.Checksum(data) != c.sum {
			err = errChecksum
		}
	}
	if err != nil {
		fault.Raise(&LostError{f, err})
	}
	reader := fault.Must(ipc.NewReaderFromMessageReader(&messages{f.header, data}))
	defer reader.Release()
	return arrowbatch.Table(f.columns, fault.Must(reader.Read()))
}

// messages is an ipc.MessageReader that copies nothing.
type messages [][]byte

// A message starts with a marker and the length of its metadata, four bytes each.
const messagePrefix = 8

func (m *messages) Message() (*ipc.Message, error) {
	if len(*m) == 0 {
		return nil, io.EOF
	}
	data := (*m)[0]
	*m = (*m)[1:]
	body := messagePrefix + binary.LittleEndian.Uint32(data[messagePrefix/2:])
	return ipc.NewMessage(memory.NewBufferBytes(data[messagePrefix:body]), memory.NewBufferBytes(data[body:])), nil
}

func (*messages) Retain()  {}
func (*messages) Release() {}
