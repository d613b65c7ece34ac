package orc

import (
	"slices"

	"github.com/skepdb/skep/internal/vector"
)

// stripe is the stripe being read. It opens streams and indexes as they are needed.
type stripe struct {
	*file
	info      *stripeInfo
	number    int
	lenient   bool
	footer    message
	extents   [][streamKinds]extent // by node
	encodings []message
	indexes   map[int][]message
	opened    []*stream
	// dictionaries holds the latest of each node, so that an equal one in a later stripe keeps its address.
	dictionaries map[int]*vector.Vector
}

// start turns to a stripe, and reads nothing yet.
func (s *stripe) start(number int) {
	s.close()
	s.info, s.number, s.extents = &s.stripes[number], number, nil
	clear(s.indexes)
}

func (s *stripe) close() {
	for _, stream := range s.opened {
		stream.close()
	}
	s.opened = s.opened[:0]
}

func (s *stripe) readFooter() {
	if s.extents != nil {
		return
	}
	s.footer = s.message(s.info.footer)
	s.encodings = slices.Collect(s.footer.all(stripeFooterEncodings))
	s.footer.require(len(s.encodings) >= s.nodes, "a column has no encoding")
	extents, rest := make([][streamKinds]extent, s.nodes), s.info.body
	for m := range s.footer.all(stripeFooterStreams) {
		size, column := m.upTo(streamLength, rest.size), m.upTo(streamColumn, int64(s.nodes-1))
		if kind := m.get(streamKind).number; kind < streamKinds {
			extents[column][kind] = extent{rest.offset, size}
		}
		rest = extent{rest.offset + size, rest.size - size}
	}
	s.extents = extents
}

func (s *stripe) has(n *node, kind int) bool {
	s.readFooter()
	return s.extents[n.id][kind].size > 0
}

// open returns an empty stream if the stripe has no such one.
func (s *stripe) open(n *node, kind int) *stream {
	e := extent{offset: s.info.footer.offset}
	if s.has(n, kind) {
		e = s.extents[n.id][kind]
	}
	opened := s.stream(e)
	s.opened = append(s.opened, opened)
	return opened
}

func (s *stripe) encoding(n *node) int64 {
	s.readFooter()
	return s.encodings[n.id].upTo(encodingKind, dictionaryEncoding|secondEncoding)
}

// index returns a node's entry for each row group, or nil if it does not have those.
func (s *stripe) index(n *node) []message {
	entries, known := s.indexes[n.id]
	if !known && s.stride > 0 && s.has(n, indexStream) {
		entries = slices.Collect(s.message(s.extents[n.id][indexStream]).all(indexEntries))
		if int64(len(entries)) != s.groups() {
			entries = nil
		}
		s.indexes[n.id] = entries
	}
	return entries
}

func (s *stripe) groups() int64 { return (s.info.rows + s.stride - 1) / s.stride }

// pieceSize is the least that is worth a task of its own, which must read the dictionaries and some blocks again.
const pieceSize = 16 << 20

// rowsFrom returns the stripe's first row that belongs at or after an offset of the file. A large
// stripe with an index counts as several even pieces, so that many workers can share it.
func (s *stripe) rowsFrom(offset int64) int64 {
	body := s.info.body
	if offset <= body.offset {
		return 0
	}
	pieces := body.size / pieceSize
	if pieces < 2 || s.stride == 0 || s.info.indexSize == 0 {
		return s.info.rows
	}
	piece := min((offset-body.offset-1)/(body.size/pieces)+1, pieces)
	return min(piece*((s.groups()+pieces-1)/pieces)*s.stride, s.info.rows)
}
