package parquet

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"sync"

	"github.com/apache/arrow-go/v18/parquet/compress"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/simd"
)

const (
	// maxBlockRatio is more than Snappy or LZ4 can expand a byte to.
	maxBlockRatio = 256
	// trustedSize is the largest page that is given its memory on its header's word alone.
	trustedSize = 16 << 20
)

// zstdDecoder, unlike Arrow's, does not allocate whatever a frame asks for.
var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	return fault.Must(zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true), zstd.WithDecoderConcurrency(0)))
})

var errPageSize = errors.New("its size is not what its header says")

// compressPage returns data compressed, in buffer's memory if it fits.
func compressPage(codec compress.Compression, buffer, data []byte) []byte {
	library := fault.Must(compress.GetCodec(codec))
	buffer = roomy(buffer, int(library.CompressBound(int64(len(data)))))
	if codec == compress.Codecs.Snappy { // Arrow's takes much longer, to save little
		return s2.EncodeSnappy(buffer, data)
	}
	return library.Encode(buffer, data)
}

// decompress returns the size bytes that data expands to, in buffer's memory if they fit.
func decompress(codec compress.Compression, buffer, data []byte, size int) []byte {
	err := errPageSize
	if size >= 0 && (size <= max(trustedSize, maxBlockRatio*len(data)) || expandsTo(codec, data, size)) {
		buffer = roomy(buffer, size)
		err = expand(codec, buffer, data)
	}
	if err != nil {
		fault.Raisef("cannot decompress the %s page: %w", codec, err)
	}
	return buffer
}

// expandsTo tries out a page that claims to be very well compressed.
func expandsTo(codec compress.Compression, data []byte, size int) bool {
	var stream io.ReadCloser
	switch codec {
	case compress.Codecs.Gzip:
		gz, err := gzip.NewReader(bytes.NewReader(data))
		if err != nil {
			return false
		}
		stream = gz
	case compress.Codecs.Zstd, compress.Codecs.Brotli:
		stream = fault.Must(compress.GetCodec(codec)).(compress.StreamingCodec).NewReader(bytes.NewReader(data))
	default:
		return false
	}
	defer stream.Close()
	_, err := io.CopyN(io.Discard, stream, int64(size))
	return err == nil
}

// expand fills out from data.
func expand(codec compress.Compression, out, data []byte) (err error) {
	var got []byte
	switch codec {
	case compress.Codecs.Lz4:
		if expandHadoopLZ4(out, data) {
			return nil
		}
		return expand(compress.Codecs.Lz4Raw, out, data)
	case compress.Codecs.Zstd:
		got, err = zstdDecoder().DecodeAll(data, out[:0])
	case compress.Codecs.Snappy:
		if !simd.Unsnappy(out, data) {
			return errors.New("it is corrupt")
		}
		return nil
	default:
		library, unknown := compress.GetCodec(codec)
		if unknown != nil {
			return errors.New("the codec is not supported; write the file again with Snappy, gzip or zstd")
		}
		got, err = compress.Decode(library, out, data)
	}
	if err == nil && len(got) != len(out) {
		return errPageSize
	}
	return err
}

// expandHadoopLZ4 reads blocks that each start with their two sizes. Some writers give the same codec a bare block.
func expandHadoopLZ4(out, data []byte) bool {
	for len(data) >= 8 {
		size, stored := int(binary.BigEndian.Uint32(data)), int(binary.BigEndian.Uint32(data[4:]))
		if data = data[8:]; size > len(out) || stored > len(data) || expand(compress.Codecs.Lz4Raw, out[:size], data[:stored]) != nil {
			return false
		}
		out, data = out[size:], data[stored:]
	}
	return len(data) == 0 && len(out) == 0
}
