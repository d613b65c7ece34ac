package avro

import (
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// maxSnappyRatio is more than Snappy can expand a byte to.
	maxSnappyRatio = 32
	// maxZstdWindow is what the strongest level needs.
	maxZstdWindow = 128 << 20
)

var errTooLong = errors.New("it is over the limit of 1 GiB")

// expander decompresses one block after another.
type expander struct {
	source bytes.Reader
	flate  io.ReadCloser
	zstd   *zstd.Decoder
	plain  []byte
}

// expand returns the contents of a block. They are valid until the next call.
func (e *expander) expand(codec string, data []byte) []byte {
	var stream io.Reader
	switch e.source.Reset(data); codec {
	case "", "null":
		return data
	case "snappy":
		return e.unsnappy(data)
	case "deflate":
		if e.flate == nil {
			e.flate = flate.NewReader(&e.source)
		}
		fault.Check(e.flate.(flate.Resetter).Reset(&e.source, nil))
		stream = e.flate
	case "zstandard":
		if e.zstd == nil { // with one decoder it starts no goroutine, and needs no closing
			e.zstd = fault.Must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow)))
		}
		fault.Check(e.zstd.Reset(&e.source))
		stream = e.zstd
	case "bzip2":
		stream = bzip2.NewReader(&e.source)
	case "xz":
		stream = fault.Must(xz.NewReader(&e.source))
	default:
		fault.Raisef("the codec %q is not supported", codec)
	}
	plain := bytes.NewBuffer(e.plain[:0])
	if fault.Must(plain.ReadFrom(io.LimitReader(stream, maxBlock+1))) > maxBlock {
		fault.Raise(errTooLong)
	}
	e.plain = plain.Bytes()
	return e.plain
}

// unsnappy expands a block that ends in the checksum of its contents.
func (e *expander) unsnappy(data []byte) []byte {
	size, _ := binary.Uvarint(data)
	if end := len(data) - crc32.Size; end > 0 && size <= uint64(maxSnappyRatio*end) {
		if size > maxBlock {
			fault.Raise(errTooLong)
		}
		e.plain = vector.Resize(e.plain, int(size))
		if simd.Unsnappy(e.plain, data[:end]) && crc32.ChecksumIEEE(e.plain) == binary.BigEndian.Uint32(data[end:]) {
			return e.plain
		}
	}
	fault.Raisef("its Snappy data is corrupt")
	return nil
}
