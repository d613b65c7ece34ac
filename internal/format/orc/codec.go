package orc

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/simd"
)

// codec compresses the blocks of a stream.
type codec struct {
	name string
	// expand fills the start of out, which is as long as a block may be, and returns how much. It is nil for NONE.
	expand func(out, block []byte) (int, error)
	// compress may use buffer's memory. It is nil if skep does not write the codec.
	compress func(buffer, block []byte) []byte
}

// codecs is in the order of the postscript's numbers.
var codecs = [...]codec{
	{name: "NONE"},
	{"ZLIB", inflate, deflate},
	{"SNAPPY", expandSnappy, func(buffer, block []byte) []byte { return s2.EncodeSnappy(buffer[:cap(buffer)], block) }},
	{"LZO", expandLZO, compressLZO},
	{"LZ4", func(out, block []byte) (int, error) { return lz4.UncompressBlock(block, out) }, compressLZ4},
	{"ZSTD", expandZstd, func(buffer, block []byte) []byte { return zstdEncoder().EncodeAll(block, buffer[:0]) }},
	{"BROTLI", func(out, block []byte) (int, error) { return drain(out, brotli.NewReader(bytes.NewReader(block))) }, nil},
}

var errLongBlock = errors.New("it is longer than the file's block size")

// drain reads all of r, which must fit in out.
func drain(out []byte, r io.Reader) (done int, err error) {
	for err == nil && done < len(out) {
		var n int
		n, err = r.Read(out[done:])
		done += n
	}
	if err == nil {
		if _, err = io.ReadFull(r, make([]byte, 1)); err == nil {
			return 0, errLongBlock
		}
	}
	if err == io.EOF {
		return done, nil
	}
	return 0, err
}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func inflate(out, block []byte) (int, error) {
	r := inflaters.Get().(io.Reader)
	defer inflaters.Put(r)
	if err := r.(flate.Resetter).Reset(bytes.NewReader(block), nil); err != nil {
		return 0, err
	}
	return drain(out, r)
}

var deflaters = sync.Pool{New: func() any { return fault.Must(flate.NewWriter(nil, flate.DefaultCompression)) }}

func deflate(buffer, block []byte) []byte {
	w, out := deflaters.Get().(*flate.Writer), bytes.NewBuffer(buffer[:0])
	defer deflaters.Put(w)
	w.Reset(out)
	fault.Must(w.Write(block))
	fault.Check(w.Close())
	return out.Bytes()
}

func expandSnappy(out, block []byte) (int, error) {
	size, err := s2.DecodedLen(block)
	if err == nil && size > len(out) {
		return 0, errLongBlock
	} else if err != nil || !simd.Unsnappy(out[:size], block) {
		return 0, s2.ErrCorrupt
	}
	return size, nil
}

func compressLZ4(buffer, block []byte) []byte {
	buffer = append(buffer[:0], make([]byte, lz4.CompressBlockBound(len(block)))...)
	return buffer[:fault.Must(lz4.CompressBlock(block, buffer, nil))]
}

var (
	zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
		return fault.Must(zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0)))
	})
	zstdEncoder = sync.OnceValue(func() *zstd.Encoder {
		return fault.Must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest)))
	})
)

func expandZstd(out, block []byte) (int, error) {
	expanded, err := zstdDecoder().DecodeAll(block, out[:0:len(out)])
	if len(expanded) > len(out) {
		return 0, errLongBlock
	}
	// The decoder moves to new memory if it wants room to spare.
	return copy(out, expanded), err
}
