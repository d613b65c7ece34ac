package serde

import (
	"sort"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// nesting is a notation that has nested values.
type nesting interface {
	notation
	isNull(data []byte, cell vector.Span) bool
	// cut adds the parts of a value to r.parts: a list's are appended, and those of a struct or union
	// replace the last ones, which are missing. It returns a union's tag, and whether the value is well formed.
	cut(r *nestedReader, data []byte, cell vector.Span) (tag int, ok bool)
}

// nestedReader cuts values into the cells of their parts, and then reads each part as a column.
type nestedReader struct {
	t        *types.Type
	nesting  nesting
	level    int
	lenient  bool
	inText   bool // the dialect has no nested values of its own, so they are JSON within a string
	children []*valueReader
	parts    [][]vector.Span
	row      []vector.Span // the fields of one struct
	names    *names        // of a struct's fields, in JSON
}

func newNestedReader(field types.Field, n notation, level int, s spelling) *nestedReader {
	t := field.Type
	r := &nestedReader{t: t, level: level, lenient: s.lenient, parts: make([][]vector.Span, len(t.Fields)), row: make([]vector.Span, len(t.Fields))}
	if own, ok := n.(nesting); ok {
		r.nesting = own
	} else {
		r.nesting, r.inText = &jsonDialect{}, true
	}
	if level++; t.Kind == types.KindMap {
		level++
	}
	for _, part := range t.Fields {
		r.children = append(r.children, newValueReader(types.Field{Name: field.Name, Type: part.Type}, r.nesting, level, s))
	}
	return r
}

func (r *nestedReader) readText(text, into *vector.Vector) []rejection {
	cells := text.Spans()
	for i, cell := range cells {
		if cell.Len() == 0 {
			cells[i] = missing
		}
	}
	return r.read(text.Bytes(), cells, into)
}

func (r *nestedReader) read(data []byte, cells []vector.Span, into *vector.Vector) (rejected []rejection) {
	into.Reset(r.t, len(cells))
	r.truncate(0)
	for row, cell := range cells {
		start, tag, ok := len(r.parts[0]), 0, false
		r.addStruct()
		if !r.nesting.isNull(data, cell) {
			if tag, ok = r.nesting.cut(r, data, cell); !ok {
				rejected = append(rejected, rejection{row, bytesOf(data, cell), r.t})
				r.truncate(start)
				r.addStruct()
			}
		}
		if !ok {
			into.SetNull(row)
		}
		if into.Ints()[row] = int64(tag); r.t.IsList() {
			into.Spans()[row] = between(start, len(r.parts[0]))
		}
	}
	if r.lenient {
		rejected = nil
	}
	for i := range r.children {
		rejected = append(rejected, r.readPart(i, data, into)...)
		if i == 0 && r.t.Kind == types.KindMap && r.dropUnreachableEntries(into) {
			r.readPart(i, data, into)
		}
	}
	return rejected
}

func (r *nestedReader) truncate(n int) {
	for i := range r.parts {
		r.parts[i] = r.parts[i][:n]
	}
}

// addStruct gives the parts of a struct or union their next row.
func (r *nestedReader) addStruct() {
	if !r.t.IsList() {
		for i := range r.parts {
			r.parts[i] = append(r.parts[i], missing)
		}
	}
}

// setPart sets a part of the current struct or union.
func (r *nestedReader) setPart(i int, cell vector.Span) { r.parts[i][len(r.parts[i])-1] = cell }

func (r *nestedReader) readPart(i int, data []byte, into *vector.Vector) []rejection {
	rejected := r.children[i].read(data, r.parts[i], into.Child(i))
	if r.t.IsList() {
		for j, bad := range rejected {
			rejected[j].row = sort.Search(into.Len(), func(row int) bool { return into.Spans()[row].End() > bad.row })
		}
	}
	return rejected
}

// smallMap is the most entries for which comparing every pair of keys beats hashing them.
const smallMap = 16

// dropUnreachableEntries removes entries with NULL or repeated keys, as Hive does, and reports whether there were any.
func (r *nestedReader) dropUnreachableEntries(maps *vector.Vector) bool {
	keys, kept := maps.Child(0), 0
	type key struct {
		low, high int64
		text      string
	}
	keyAt := func(i int) key {
		if keys.Type.IsBytes() {
			return key{text: asString(keys.String(i))}
		}
		return key{low: keys.Ints()[i], high: keys.Wide(i).Hi}
	}
	for row, entries := range maps.Spans() {
		var seen map[key]bool
		if entries.Len() > smallMap {
			seen = make(map[key]bool, entries.Len())
		}
		start := kept
		for i := entries.Start(); i < entries.End(); i++ {
			k, drop := keyAt(i), keys.IsNull(i)
			if seen != nil && !drop {
				drop, seen[k] = seen[k], true
			}
			for j := entries.Start(); j < i && seen == nil && !drop; j++ {
				drop = !keys.IsNull(j) && keyAt(j) == k
			}
			if !drop {
				r.parts[0][kept], r.parts[1][kept] = r.parts[0][i], r.parts[1][i]
				kept++
			}
		}
		maps.Spans()[row] = between(start, kept)
	}
	r.truncate(kept)
	return kept < keys.Len()
}
