package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/pierrec/lz4/v4"

	"github.com/skepdb/skep/internal/simd"
)

// Hadoop's snappy and lz4 streams are a run of blocks. A block is its plain length, then chunks until
// that length is reached. A chunk is its compressed length, then its bytes.

// chunkSize fits in the 256 KiB buffer of Hadoop's decompressors, even if the data does not shrink.
const chunkSize = 128 << 10

// maxExpansion is more than either algorithm can achieve, so a longer result is corrupt.
const maxExpansion = 256

var errCorrupt = errors.New("it is corrupt, or is not in Hadoop's block format")

type chunks interface {
	compress(dst, src []byte) []byte
	// decompress stores no more than limit bytes in buffer's memory.
	decompress(buffer, src []byte, limit int) ([]byte, error)
}

type snappyChunks struct{}

func (c snappyChunks) reopen(earlier, src io.Reader) (io.Reader, error) {
	return reopenBlocks(c, earlier, src), nil
}

func (snappyChunks) compress(dst, src []byte) []byte {
	dst = slices.Grow(dst, s2.MaxEncodedLen(len(src)))
	return append(dst, s2.EncodeSnappy(dst[len(dst):cap(dst)], src)...)
}

func (snappyChunks) decompress(buffer, src []byte, limit int) ([]byte, error) {
	n, err := s2.DecodedLen(src)
	if err != nil || n > limit {
		return nil, errCorrupt
	}
	if buffer = slices.Grow(buffer[:0], n)[:n]; !simd.Unsnappy(buffer, src) {
		return nil, errCorrupt
	}
	return buffer, nil
}

type lz4Chunks struct{ compressor *lz4.Compressor }

func (c *lz4Chunks) reopen(earlier, src io.Reader) (io.Reader, error) {
	return reopenBlocks(c, earlier, src), nil
}

func (c *lz4Chunks) compress(dst, src []byte) []byte {
	if c.compressor == nil {
		c.compressor = new(lz4.Compressor)
	}
	dst = slices.Grow(dst, lz4.CompressBlockBound(len(src)))
	n, _ := c.compressor.CompressBlock(src, dst[len(dst):cap(dst)]) // it cannot fail with that much room
	return dst[:len(dst)+n]
}

func (*lz4Chunks) decompress(buffer, src []byte, limit int) ([]byte, error) {
	buffer = slices.Grow(buffer[:0], limit)[:limit]
	n, err := lz4.UncompressBlock(src, buffer)
	if err != nil {
		return nil, errCorrupt
	}
	return buffer[:n], nil
}

type blockReader struct {
	chunks     chunks
	src        io.Reader
	left       int // of the block
	length     [4]byte
	compressed bytes.Buffer
	plain      []byte
	unread     []byte
}

func reopenBlocks(c chunks, earlier, src io.Reader) *blockReader {
	r, ok := earlier.(*blockReader)
	if !ok {
		r = &blockReader{chunks: c}
	}
	r.src, r.left, r.unread = src, 0, nil
	return r
}

func (r *blockReader) Read(p []byte) (n int, err error) {
	for len(r.unread) == 0 && err == nil {
		if r.left == 0 {
			r.left, err = r.readLength()
		} else if err = r.readChunk(); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	n = copy(p, r.unread)
	r.unread = r.unread[n:]
	return n, err
}

func (r *blockReader) readLength() (int, error) {
	if _, err := io.ReadFull(r.src, r.length[:]); err != nil {
		return 0, err
	}
	return int(binary.BigEndian.Uint32(r.length[:])), nil
}

func (r *blockReader) readChunk() error {
	n, err := r.readLength()
	if err != nil {
		return err
	}
	r.compressed.Reset()
	if _, err = io.CopyN(&r.compressed, r.src, int64(n)); err != nil {
		return err
	}
	r.plain, err = r.chunks.decompress(r.plain, r.compressed.Bytes(), min(r.left, n*maxExpansion))
	r.unread, r.left = r.plain, r.left-len(r.plain)
	return err
}

type blockWriter struct {
	chunks       chunks
	w            io.Writer
	plain, block []byte
	started      bool
}

func (w *blockWriter) Reset(to io.Writer) { w.w, w.plain, w.started = to, w.plain[:0], false }

func (w *blockWriter) Write(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		take := min(len(p)-n, chunkSize-len(w.plain))
		if w.plain, n = append(w.plain, p[n:n+take]...), n+take; len(w.plain) == chunkSize {
			err = w.flush()
		}
	}
	return n, err
}

func (w *blockWriter) flush() error {
	w.block = binary.BigEndian.AppendUint32(w.block[:0], uint32(len(w.plain)))
	if len(w.plain) > 0 {
		w.block = w.chunks.compress(append(w.block, 0, 0, 0, 0), w.plain)
		binary.BigEndian.PutUint32(w.block[4:], uint32(len(w.block)-8))
	}
	w.plain, w.started = w.plain[:0], true
	_, err := w.w.Write(w.block)
	return err
}

// Close writes an empty block only for an empty stream: Hadoop takes one as the end.
func (w *blockWriter) Close() error {
	if w.started && len(w.plain) == 0 {
		return nil
	}
	return w.flush()
}
