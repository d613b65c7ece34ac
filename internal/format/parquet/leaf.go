package parquet

import (
	"bytes"
	"math/bits"
	"slices"
	"sync"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// maxEntries is the most elements that the lists of one batch may have in a column: 256 MiB of words.
const maxEntries = 1 << 25

// leaf reads the chunks of one primitive. It only moves forward, and only when it is asked for rows.
type leaf struct {
	column *node
	nested bool // its levels are kept, for the nodes above it

	pages  pages
	row    int64 // of the row group; the next to be read
	unread int64 // entries of the pages after the current one
	left   int   // entries of the current page

	definitionRuns, repetitionRuns hybrid
	upcoming, upcomingBuffer       []int32 // repetition levels that were read to find the end of a row
	values                         values

	dictionary     *vector.Vector
	dictionaryPage []byte // of text
	hasDictionary  bool   // it is this chunk's

	// The batch's rows are a piece of one page, or else are copied into joined.
	definitions, repetitions []int32
	piece                    piece
	joined, part             vector.Vector
	isJoined                 bool
}

// piece places the values that are staged among their NULLs.
type piece struct {
	rows, values int
	nulls        []bool  // only if there are fewer values than rows
	positions    []int32 // of each row's value, or for a NULL of some other
	picks        []int32
}

// leaves keeps page buffers from one split to the next: fresh memory costs as much as decoding into it.
var leaves = sync.Pool{New: func() any { return new(leaf) }}

func newLeaf(column *node, nested bool) *leaf {
	l := leaves.Get().(*leaf)
	l.column, l.nested = column, nested
	return l
}

func (l *leaf) release() {
	l.pages.file, l.dictionary, l.dictionaryPage = format.File{}, nil, nil
	leaves.Put(l)
}

func (l *leaf) start(file format.File, c *chunk) {
	l.pages.start(file, c)
	l.row, l.unread, l.left, l.upcoming, l.hasDictionary = 0, c.entries, 0, nil, false
}

// locate runs f, and adds the place in the file to its error.
func (l *leaf) locate(f func()) {
	if err := fault.Catch(f); err != nil {
		fault.Raisef("%s: column %s, Parquet page at byte %d: %w", l.pages.file.Path, l.column.path, l.pages.offset, err)
	}
}

// read moves on to n rows from the first, unless they were the last to be read.
func (l *leaf) read(first int64, n int) {
	if l.row > first {
		return
	}
	l.locate(func() {
		l.walk(first-l.row, true, l.skip)
		l.definitions, l.repetitions, l.isJoined = l.definitions[:0], l.repetitions[:0], false
		l.walk(int64(n), false, func(entries int) { l.stage(entries, !l.nested && entries == n) })
	})
}

// walk hands the entries of the next rows to visit, a piece of a page at a time.
func (l *leaf) walk(rows int64, skipping bool, visit func(entries int)) {
	l.row += rows
	if l.column.repetition > 0 {
		l.walkRepeated(rows, visit)
		return
	}
	for rows > 0 {
		if l.left == 0 {
			if l.nextPage(); skipping && int64(l.left) <= rows {
				rows, l.left = rows-int64(l.left), 0
				continue
			}
			l.openPage()
		}
		n := int(min(rows, int64(l.left), vector.BatchRows))
		visit(n)
		rows, l.left = rows-int64(n), l.left-n
	}
}

// walkRepeated goes up to the entry that starts the row after the last, or to the chunk's end.
func (l *leaf) walkRepeated(rows int64, visit func(entries int)) {
	for rows > 0 || l.left > 0 || l.unread > 0 {
		if l.left == 0 {
			l.nextPage()
			l.openPage()
		}
		if len(l.upcoming) == 0 {
			l.upcomingBuffer = vector.Resize(l.upcomingBuffer, min(l.left, vector.BatchRows))
			l.upcoming = l.upcomingBuffer
			l.repetitionRuns.read(l.upcoming)
		}
		n := 0
		for ; n < len(l.upcoming) && (rows > 0 || l.upcoming[n] != 0); n++ {
			rows -= vector.Bit(l.upcoming[n] == 0)
		}
		if n == 0 {
			return
		}
		visit(n)
		l.upcoming, l.left = l.upcoming[n:], l.left-n
	}
}

// nextPage moves on to a data page that has entries.
func (l *leaf) nextPage() {
	if l.unread <= 0 {
		fault.Raisef("the column ends before its row group does")
	}
	for h := &l.pages.header; l.left == 0; {
		switch l.pages.advance(); h.kind {
		case dictionaryPage:
			l.readDictionary()
		case dataPage, dataPageV2:
			if l.left, l.unread = int(h.entries), l.unread-h.entries; l.unread < 0 {
				fault.Raisef("the page has more values than its column")
			}
		}
	}
}

func (l *leaf) openPage() {
	h, c := &l.pages.header, l.column
	levels, data := l.pages.read()
	runs := func(greatest int32, encoding, size int64) hybrid {
		r := hybrid{width: uint(bits.Len32(uint32(greatest))), limit: uint32(greatest) + 1}
		switch {
		case h.kind == dataPageV2:
			r.rest = cut(&levels, int(size))
		case greatest > 0 && encoding != encodingRLE:
			fault.Raisef("encoding %d is not supported for levels", encoding)
		case greatest > 0:
			r.rest = cutSized(&data)
		}
		if greatest == 0 {
			r.left = l.left
		}
		return r
	}
	l.repetitionRuns = runs(c.repetition, h.repetitionEncoding, h.repetitionSize)
	l.definitionRuns = runs(c.defined, h.definitionEncoding, h.definitionSize)
	var dictionary *vector.Vector
	if l.hasDictionary {
		dictionary = l.dictionary
	}
	l.values.start(c, h.encoding, data, dictionary)
}

// readDictionary keeps the last chunk's dictionary if this is the same, so that what was cached for it still serves.
func (l *leaf) readDictionary() {
	_, data := l.pages.read()
	n, isBytes := int(l.pages.header.entries), l.column.typ.IsBytes()
	l.hasDictionary = true
	if l.dictionary != nil && l.dictionary.Len() == n && len(data) > 0 && bytes.Equal(data, l.dictionaryPage) {
		return
	}
	if n > 8*len(data) {
		raiseShortPage()
	}
	if isBytes { // others keep it
		l.dictionary, l.dictionaryPage = new(vector.Vector), slices.Clone(data)
		data = l.dictionaryPage
	} else if l.dictionary == nil {
		l.dictionary = new(vector.Vector)
	}
	decodePlain(l.column, data, n, l.dictionary)
}

func (l *leaf) skip(entries int) {
	l.definitions = l.definitions[:0]
	l.place(entries)
	l.values.skip(l.piece.values)
}

// stage reads some entries of the page. Unless they are the whole batch, it copies their values.
func (l *leaf) stage(entries int, whole bool) {
	if len(l.definitions)+entries > maxEntries {
		fault.Raisef("a row is over the limit of %d list elements", maxEntries)
	}
	if l.column.repetition > 0 {
		l.repetitions = append(l.repetitions, l.upcoming[:entries]...)
	}
	l.place(entries)
	l.values.stage(l.piece.values)
	if whole {
		return
	}
	if !l.isJoined {
		l.joined.Reset(l.column.typ, 0)
		l.isJoined = true
	}
	l.loadPiece(nil, &l.part)
	l.joined.Append(&l.part, nil)
}

// place makes the piece from the next definition levels, which it adds to the batch's if they are needed.
func (l *leaf) place(entries int) {
	p, c := &l.piece, l.column
	if !l.nested && l.definitionRuns.skipRepeated(entries, c.defined) {
		p.rows, p.values = entries, entries
		return
	}
	l.definitions = vector.Extend(l.definitions, entries)
	definitions := l.definitions[len(l.definitions)-entries:]
	l.definitionRuns.read(definitions)
	if c.present > 0 { // the others stand for empty or NULL lists
		p.picks = vector.Resize(p.picks, entries)
		var rows int64
		for _, level := range definitions {
			p.picks[rows] = level
			rows += vector.Bit(level >= c.present)
		}
		definitions = p.picks[:rows]
	}
	p.rows = len(definitions)
	p.nulls, p.positions = vector.Resize(p.nulls, p.rows), vector.Resize(p.positions, p.rows)
	p.values = simd.Rank(p.nulls, p.positions, definitions, c.defined)
}

// load resets into to some of the rows that were read; nil means all.
func (l *leaf) load(rows []int32, into *vector.Vector) {
	if l.isJoined {
		into.Select(&l.joined, rows)
	} else {
		l.locate(func() { l.loadPiece(rows, into) })
	}
}

func (l *leaf) loadPiece(rows []int32, into *vector.Vector) {
	switch p := &l.piece; {
	case p.values == 0:
		if rows == nil {
			into.Reset(l.column.typ, p.rows)
		} else {
			into.Reset(l.column.typ, len(rows))
		}
		clear(into.Ints())
		into.SetAllNull()
	case p.values == p.rows:
		l.values.load(rows, into)
	case rows == nil:
		l.values.load(p.positions, into)
		into.AddNulls(p.nulls)
	default:
		p.picks = vector.Resize(p.picks, len(rows))
		vector.Gather(p.picks, p.positions, rows)
		l.values.load(p.picks, into)
		vector.Gather(into.EditNulls(), p.nulls, rows)
	}
}
