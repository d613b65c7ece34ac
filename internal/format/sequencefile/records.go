package sequencefile

import (
	"errors"
	"fmt"

	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
)

// The four parts of a compressed block.
const (
	keyLengths = iota
	keyBytes
	valueLengths
	valueBytes
	blockParts
)

// records walks through the pairs of a file. Its methods raise their errors.
type records struct {
	*container.Input
	key, value []byte // serialised; valid until next

	left    int64 // of the block
	buffers [blockParts][]byte
	block   [blockParts]container.Cursor
	cursor  container.Cursor
}

func openRecords(file format.File) *records {
	r := &records{Input: container.Open(file, "a sequence file")}
	if r.KeyClass == "" {
		r.Fail(errors.New("this is an RC file; declare the table STORED AS RCFILE"))
	}
	return r
}

func (r *records) next() bool {
	for r.left == 0 {
		more, marked := r.NextRecord()
		if !more {
			return false
		}
		if !r.InBlocks {
			r.readRecord()
			return true
		}
		r.Require(marked, "a block has no sync mark")
		r.readBlock()
	}
	b := &r.block
	r.key, r.value = b[keyBytes].Take(b[keyLengths].Varint()), b[valueBytes].Take(b[valueLengths].Varint())
	r.left--
	for i := range b {
		r.Require(!b[i].Broken && (r.left > 0 || b[i].Done()), "a block does not have the records that it counts")
	}
	return true
}

func (r *records) readRecord() {
	length, keyLength := r.Fixed(4), r.Fixed(4)
	r.buffers[keyBytes] = append(r.buffers[keyBytes][:0], r.Take(keyLength)...)
	r.buffers[valueBytes] = r.Inflate(r.buffers[valueBytes][:0], length-keyLength)
	r.key, r.value = r.buffers[keyBytes], r.buffers[valueBytes]
}

func (r *records) readBlock() {
	r.left = r.Varint()
	for i := range r.buffers {
		r.buffers[i] = r.Inflate(r.buffers[i][:0], r.Varint())
		r.block[i] = container.Cursor{Rest: r.buffers[i]}
	}
	r.Require(r.left > 0 || r.left == 0 && r.block[valueLengths].Done(), "a block's count of records is wrong")
}

// writable returns the writable of a class, which must be known.
func (r *records) writable(class string, asText bool) writable {
	w := writableOf(class, asText)
	if w == nil {
		r.Fail(fmt.Errorf("the class %q cannot be read without Java; only Text, BytesWritable and the primitive Writables can", class))
	}
	return w
}

// appendText appends the text of the current key or value.
func (r *records) appendText(dst []byte, w writable, serialised []byte) []byte {
	r.cursor = container.Cursor{Rest: serialised}
	dst = w(dst, &r.cursor)
	r.Require(r.cursor.Done(), "a key or value has the wrong length for its class")
	return dst
}
