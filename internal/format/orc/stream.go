package orc

import (
	"fmt"
	"sync"

	"github.com/skepdb/skep/internal/vector"
)

const (
	// readSize makes reads few, while the bytes are still in the processor's cache when they are decoded.
	readSize = 128 << 10
	// slack is how far past its data a window can be read, so that loops need no last, careful step.
	slack = 32
	// blockHeaderSize holds a block's stored size, and in its low bit whether it is left uncompressed.
	blockHeaderSize = 3
)

// window is the bytes of a stream that are in memory. Those before at have been used.
type window struct {
	data []byte
	at   int
}

func (w *window) unread() int { return len(w.data) - w.at }

// room drops the used bytes, and returns space for n more.
func (w *window) room(n int) []byte {
	if w.at > 0 {
		w.data, w.at = w.data[:copy(w.data, w.data[w.at:])], 0
	}
	size := len(w.data)
	w.data = vector.Extend(w.data, n+slack)[:size]
	return w.data[size : size+n]
}

func (w *window) grow(n int) { w.data = w.data[:len(w.data)+n] }

func (w *window) clear() { w.data, w.at = w.data[:0], 0 }

// stream reads and decompresses a part of a file, as far as it is asked to. So its memory grows
// with the bytes that are really there, and never with a length that the file claims.
type stream struct {
	window
	stored window // compressed blocks
	file   *file
	extent extent
	next   int64 // the first byte of the extent that is not in memory

	// The last block starts at blockOffset in the extent, and expanded to the last blockSize bytes put in the window.
	blockOffset int64
	blockSize   int
}

// Streams are pooled for their buffers, which are as large as blocks whether or not those are full.
var streams = sync.Pool{New: func() any { return new(stream) }}

func (f *file) stream(e extent) *stream {
	s := streams.Get().(*stream)
	s.file, s.extent = f, e
	s.restart(0)
	return s
}

func (s *stream) close() {
	s.file = nil
	streams.Put(s)
}

func (s *stream) restart(offset int64) {
	s.clear()
	s.stored.clear()
	s.next, s.blockOffset, s.blockSize = offset, offset, 0
}

func (s *stream) place() place { return s.file.at(s.extent.offset + s.blockOffset) }

func (s *stream) require(ok bool, problem string) {
	if !ok {
		s.fail(problem)
	}
}

func (s *stream) fail(problem string) { s.place().fail(problem) }

// peek returns the unread bytes, of which there are at least n unless the stream ends first.
// They last until the next call.
func (s *stream) peek(n int) []byte {
	if s.unread() < n {
		s.fill(n)
	}
	return s.data[s.at:]
}

// take is peek for exactly n bytes, which it then counts as used.
func (s *stream) take(n int) []byte {
	if len(s.data)-s.at < n {
		s.need(n)
	}
	s.at += n
	return s.data[s.at-n : s.at]
}

func (s *stream) need(n int) {
	s.fill(n)
	s.require(s.unread() >= n, "a stream ends early")
}

func (s *stream) fill(n int) {
	for s.unread() < n && (s.next < s.extent.size || s.stored.unread() > 0) {
		if s.file.codec.expand != nil {
			s.expandBlock()
		} else {
			s.blockOffset = s.next
			s.blockSize = s.read(&s.window, 0)
		}
	}
}

// read adds at least n bytes to w, if the extent has them, and returns how many.
func (s *stream) read(w *window, n int) int {
	n = int(min(int64(max(n, readSize)), s.extent.size-s.next))
	s.file.readAt(w.room(n), s.extent.offset+s.next)
	w.grow(n)
	s.next += int64(n)
	return n
}

func (s *stream) takeStored(n int) []byte {
	w := &s.stored
	if w.unread() < n {
		s.read(w, n-w.unread()+blockHeaderSize)
		s.require(w.unread() >= n, "a compressed block is cut short")
	}
	w.at += n
	return w.data[w.at-n : w.at]
}

// expansions is where blocks are expanded when a stream is too short to deserve a whole block's room.
var expansions = sync.Pool{New: func() any { return new([]byte) }}

// shortStream is how many times smaller than a block such a stream is.
const shortStream = 16

func (s *stream) expandBlock() {
	s.blockOffset = s.next - int64(s.stored.unread())
	h := s.takeStored(blockHeaderSize)
	header := int(h[0]) | int(h[1])<<8 | int(h[2])<<16
	switch block := s.takeStored(header >> 1); {
	case header&1 != 0:
		s.blockSize = copy(s.room(len(block)), block)
	case s.extent.size < int64(s.file.blockSize/shortStream):
		out := expansions.Get().(*[]byte)
		defer expansions.Put(out)
		*out = vector.Resize(*out, s.file.blockSize)
		size := s.expand(*out, block)
		s.blockSize = copy(s.room(size), *out)
	default:
		s.blockSize = s.expand(s.room(s.file.blockSize), block)
	}
	s.grow(s.blockSize)
}

func (s *stream) expand(out, block []byte) int {
	size, err := s.file.codec.expand(out, block)
	if err != nil {
		s.fail(fmt.Sprintf("cannot decompress a %s block: %v", s.file.codec.name, err))
	}
	return size
}

// seeker can go to a position that an index gives as some numbers.
type seeker interface {
	positionSize() int
	seek(position []uint64)
}

func (s *stream) positionSize() int {
	if s.file.codec.expand == nil {
		return 1
	}
	return 2
}

func (s *stream) seek(position []uint64) {
	s.require(position[0] <= uint64(s.extent.size), "the index points past a stream")
	offset, within := int64(position[0]), 0
	if s.file.codec.expand != nil {
		s.require(position[1] <= uint64(s.file.blockSize), "the index points past a block")
		within = int(position[1])
	} else if offset >= s.blockOffset && offset < s.next {
		offset, within = s.blockOffset, int(offset-s.blockOffset)
	}
	if start := len(s.data) - s.blockSize + within; offset == s.blockOffset && start >= 0 && within < s.blockSize {
		s.at = start
		return
	}
	// The compressed block may have been read along with an earlier one.
	if ahead := s.next - offset; ahead > 0 && ahead <= int64(s.stored.unread()) {
		s.clear()
		s.stored.at, s.blockSize = len(s.stored.data)-int(ahead), 0
	} else {
		s.restart(offset)
	}
	s.take(within)
}
