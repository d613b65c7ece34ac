package native

import (
	"encoding/binary"
	"hash/crc32"
	"sync"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	markSize = len(magic) + 1
	// trailerSize is for the footer's size and checksum, and the mark.
	trailerSize = 8 + 4 + markSize
)

// file fetches the parts of an open file, through the cache. Its methods raise their errors.
type file struct {
	format.File
	*footer
	loaded map[int]*vector.Vector // dictionaries keep their addresses even if the cache drops them
}

func open(opened format.File) (*file, error) {
	f := &file{File: opened}
	err := fault.Catch(func() { f.footer = cached(cacheKey{f.Identity, footerPart, 0}, f.readFooter) })
	return f, err
}

func (f *file) readFooter() (parsed *footer, size int) {
	if f.Size < int64(markSize+trailerSize) {
		raiseCorrupt(f.Path, f.Size, "the file is cut short")
	}
	var trailer [trailerSize]byte
	end := f.Size - int64(trailerSize)
	f.readAt(trailer[:], end)
	if string(trailer[trailerSize-markSize:trailerSize-1]) != magic {
		raiseCorrupt(f.Path, f.Size, "the file is cut short, or is not a native one")
	}
	if found := trailer[trailerSize-1]; found != version {
		fault.Raisef("%s: native format version %d at byte %d is not supported; upgrade skep", f.Path, found, f.Size-1)
	}
	stored := binary.LittleEndian.Uint64(trailer[:])
	if stored > uint64(end-int64(markSize)) {
		raiseCorrupt(f.Path, end, "the footer is longer than the file")
	}
	where := extent{end - int64(stored), int64(stored), binary.LittleEndian.Uint32(trailer[8:])}
	f.read(where, func(in input) { parsed = in.footer(int(where.offset)) })
	const expansion = 6 // from variable-length numbers to words
	return parsed, expansion * int(stored)
}

func (f *file) readAt(buffer []byte, offset int64) {
	if n, err := f.ReadAt(buffer, offset); n < len(buffer) {
		fault.Raisef("%s: reading at byte %d: %w", f.Path, offset+int64(n), err)
	}
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

var readBuffers = sync.Pool{New: func() any { return new([]byte) }}

// read lends use the bytes of an extent.
func (f *file) read(e extent, use func(input)) {
	buffer := readBuffers.Get().(*[]byte)
	defer readBuffers.Put(buffer)
	*buffer = vector.Extend((*buffer)[:0], int(e.size)+slack)
	data := (*buffer)[:e.size]
	f.readAt(data, e.offset)
	if checksum(data) != e.checksum {
		raiseCorrupt(f.Path, e.offset, "the checksum does not match")
	}
	use(input{f.Path, data, e.offset + e.size})
}

// chunk returns the pages of a column in a row group.
func (f *file) chunk(group, column int) []page {
	return cached(cacheKey{f.Identity, column, group}, func() (pages []page, size int) {
		g := &f.groups[group]
		f.read(g.chunks[column], func(in input) {
			d := decoder{in, f}
			pages = make([]page, len(g.pages))
			for i, rows := range g.pages {
				pages[i] = d.page(f.fields[column].Type, rows)
				size += pages[i].size()
			}
			d.require(len(d.rest) == 0, "a chunk is too long")
		})
		return pages, size
	})
}

// sharedBytes is the largest stored dictionary that is compared with other files'. Larger ones are rarely equal.
const sharedBytes = 64 << 10

func (f *file) dictionary(t *types.Type, id int) *vector.Vector {
	if entries := f.loaded[id]; entries != nil {
		return entries
	}
	entries := cached(cacheKey{f.Identity, dictionaryPart, id}, func() (entries *vector.Vector, size int) {
		f.read(f.dictionaries[id], func(in input) {
			contents := cacheKey{part: contentsPart}
			if len(in.rest) <= sharedBytes {
				contents.identity = t.String() + " " + string(in.rest)
			}
			entries = cached(contents, func() (*vector.Vector, int) {
				d, v := decoder{input: in}, new(vector.Vector)
				d.vector(t, d.number(mostEntries), v)
				return v, v.Size()
			})
		})
		return entries, entries.Size()
	})
	if f.loaded == nil {
		f.loaded = map[int]*vector.Vector{}
	}
	f.loaded[id] = entries
	return entries
}
