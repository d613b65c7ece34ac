package dfs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"sync"

	"github.com/skepdb/skep/dfs/disk"
)

// A replica is one file: the block's bytes, then a trailer of one CRC32C for each chunk, the magic, the
// format version, and a CRC32C of the block's ID and the trailer so far. The bytes come first so that
// they lie on page boundaries.
const (
	chunkSize    = 64 << 10
	replicaMagic = "SKB"
	footerSize   = len(replicaMagic) + 1 + crc32.Size
)

// ErrCorrupt is the error of a replica that does not match its checksums.
var ErrCorrupt = errors.New("corrupt replica")

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// Checksum returns the CRC32C of the parts, one after another.
func Checksum(parts ...[]byte) uint32 {
	var sum uint32
	for _, part := range parts {
		sum = crc32.Update(sum, castagnoli(), part)
	}
	return sum
}

// chunkSums accumulates a block's checksums as its bytes go by.
type chunkSums struct {
	sums []uint32
	size int64
}

func (c *chunkSums) add(data []byte) {
	for len(data) > 0 {
		used := int(c.size % chunkSize)
		if used == 0 {
			c.sums = append(c.sums, 0)
		}
		n := min(len(data), chunkSize-used)
		last := &c.sums[len(c.sums)-1]
		*last = crc32.Update(*last, castagnoli(), data[:n])
		data, c.size = data[n:], c.size+int64(n)
	}
}

func (c *chunkSums) trailer(id BlockID) []byte {
	trailer := make([]byte, 0, crc32.Size*len(c.sums)+footerSize)
	for _, sum := range c.sums {
		trailer = binary.LittleEndian.AppendUint32(trailer, sum)
	}
	trailer = append(append(trailer, replicaMagic...), FormatVersion)
	return binary.LittleEndian.AppendUint32(trailer, Checksum([]byte(id), trailer))
}

// replica is an open replica whose trailer is sound.
type replica struct {
	disk.File
	size    int64
	trailer []byte
}

func (s *Store) openReplica(n *node, b Block) (*replica, error) {
	f, err := s.disk.OpenFile(n.blockPath(b.ID), os.O_RDONLY)
	if err != nil {
		return nil, err
	}
	chunks := int((b.Size + chunkSize - 1) / chunkSize)
	r := &replica{f, b.Size, make([]byte, crc32.Size*chunks+footerSize)}
	if err := r.readTrailer(b.ID); err != nil {
		f.Close()
		return nil, err
	}
	return r, nil
}

func (r *replica) readTrailer(id BlockID) error {
	if err := r.readRaw(r.trailer, r.size); err != nil {
		return err
	}
	end := len(r.trailer) - crc32.Size
	if Checksum([]byte(id), r.trailer[:end]) != binary.LittleEndian.Uint32(r.trailer[end:]) {
		return fmt.Errorf("%w: bad trailer", ErrCorrupt)
	}
	return CheckVersion("block "+string(id), int(r.trailer[end-1]))
}

func (r *replica) readRaw(p []byte, offset int64) error {
	_, err := r.ReadAt(p, offset)
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: too short", ErrCorrupt)
	}
	return err
}

var chunkBuffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// read fills p from within the block. Whole chunks go straight into p; a chunk that p covers only in
// part is verified in a scratch buffer.
func (r *replica) read(p []byte, offset int64) error {
	for len(p) > 0 {
		skip := int(offset % chunkSize)
		n := len(p)
		if offset+int64(n) < r.size {
			n -= n % chunkSize
		}
		var err error
		if skip == 0 && n > 0 {
			n = min(n, verifyStride)
			err = r.readChunks(p[:n], offset)
		} else {
			scratch := chunkBuffers.Get().(*[chunkSize]byte)
			start := offset - int64(skip)
			chunk := scratch[:min(chunkSize, r.size-start)]
			err = r.readChunks(chunk, start)
			n = copy(p, chunk[skip:])
			chunkBuffers.Put(scratch)
		}
		if err != nil {
			return err
		}
		p, offset = p[n:], offset+int64(n)
	}
	return nil
}

// verifyStride is how much is read before it is verified: little enough to be still in the CPU's cache.
const verifyStride = 4 * chunkSize

func (r *replica) readChunks(p []byte, offset int64) error {
	if err := r.readRaw(p, offset); err != nil {
		return err
	}
	for ; len(p) > 0; offset += chunkSize {
		n := min(len(p), chunkSize)
		if crc32.Checksum(p[:n], castagnoli()) != binary.LittleEndian.Uint32(r.trailer[offset/chunkSize*crc32.Size:]) {
			return fmt.Errorf("%w: bad checksum at byte %d", ErrCorrupt, offset)
		}
		p = p[n:]
	}
	return nil
}
