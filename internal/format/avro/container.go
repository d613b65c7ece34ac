package avro

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/hivebinary"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	magic    = "Obj\x01"
	syncSize = 16
	// blockHeaderSize holds a block's count and size.
	blockHeaderSize = 2 * binary.MaxVarintLen64
	// readSize is how much is read at once in search of a sync mark or the header's end: about one block.
	readSize = 64 << 10
	// The limits on a header, and on a block before and after decompression.
	maxHeader = 64 << 20
	maxBlock  = 1 << 30
)

// container is a file of blocks, each after a sync mark.
type container struct {
	file      format.File
	record    *node
	codec     string
	sync      [syncSize]byte
	firstSync int64
	buffer    []byte
}

// block is where some rows are stored.
type block struct{ rows, offset, size int64 }

// end returns the position of the sync mark that follows.
func (b block) end() int64 { return b.offset + b.size }

func openContainer(file format.File) (*container, error) {
	c := &container{file: file, record: &node{kind: kindRecord, typ: types.Struct()}}
	if file.Size == 0 { // Hive leaves empty files for empty buckets
		return c, nil
	}
	for size := int64(readSize); ; size *= 4 {
		err := fault.Catch(func() { c.parseHeader(newInput(c.read(0, size))) })
		if err == nil {
			return c, nil
		}
		if !errors.Is(err, errShort) || size >= min(file.Size, maxHeader) {
			return nil, fmt.Errorf("%s: Avro header at byte 0: %w", file.Path, err)
		}
	}
}

func (c *container) parseHeader(in input) {
	if !bytes.HasPrefix(in.data, []byte(magic)) {
		fault.Raisef("the file is not an Avro container, which starts with %q", magic)
	}
	in.fixed(int64(len(magic)))
	properties := map[string]string{}
	for count := in.count(); count > 0; count = in.count() {
		for range count {
			key := string(in.bytes())
			properties[key] = string(in.bytes())
		}
	}
	c.firstSync, c.codec = int64(in.at), properties["avro.codec"]
	copy(c.sync[:], in.fixed(syncSize))
	c.record = parseRecord(properties["avro.schema"], hivebinary.WriterZone(properties[hivebinary.ZoneKey]))
}

// read returns n bytes from offset on, or as many as there are. They are valid until the next call.
func (c *container) read(offset, n int64) []byte {
	c.buffer = vector.Resize(c.buffer, int(max(min(n, c.file.Size-offset), 0)))
	hivebinary.ReadAt(c.file, c.buffer, offset)
	return c.buffer
}

// locate runs f, and adds to its error the place of the block that follows the given sync mark.
func (c *container) locate(sync *int64, f func()) error {
	if err := fault.Catch(f); err != nil {
		return fmt.Errorf("%s: Avro block at byte %d: %w", c.file.Path, *sync+syncSize, err)
	}
	return nil
}

// findSync returns the position of the first sync mark from start on, or a position from end on if none is before that.
func (c *container) findSync(start, end int64) int64 {
	if start <= c.firstSync {
		return c.firstSync
	}
	for ; start < end; start += readSize {
		if i := bytes.Index(c.read(start, readSize+syncSize), c.sync[:]); i >= 0 {
			return start + int64(i)
		}
	}
	return start
}

func (c *container) hasBlockAfter(sync int64) bool { return sync+syncSize < c.file.Size }

func (c *container) blockAfter(sync int64) block {
	in := newInput(c.read(sync+syncSize, blockHeaderSize))
	b := block{rows: in.long(), size: in.long()}
	switch b.offset = sync + syncSize + int64(in.at); {
	case b.rows < 0 || b.size < 0:
		fault.Raisef("it cannot have %d rows in %d bytes", b.rows, b.size)
	case b.size > c.file.Size-b.offset-syncSize:
		fault.Raisef("its %d bytes run past the end of the file, which may be cut short", b.size)
	case b.size > maxBlock:
		fault.Raise(errTooLong)
	}
	return b
}

// contents returns a block as it is stored.
func (c *container) contents(b block) []byte {
	data, ok := bytes.CutSuffix(c.read(b.offset, b.size+syncSize), c.sync[:])
	if !ok {
		fault.Raisef("it does not end in the file's sync mark")
	}
	return data
}
