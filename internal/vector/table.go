package vector

import (
	"golang.org/x/sync/errgroup"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
)

// Table is rows that outlive the batches they came in. Once filled, any goroutine may read it.
type Table struct {
	Rows    int
	Columns []*Vector // may be encoded
}

// NewTable returns an empty table.
func NewTable(columns []*types.Type) *Table {
	t := &Table{Columns: make([]*Vector, len(columns))}
	for i, typ := range columns {
		t.Columns[i] = New(typ, 0)
	}
	return t
}

// Successor returns an empty table of the same columns, with room for n rows like t's.
func (t *Table) Successor(n int) *Table {
	next := &Table{Columns: make([]*Vector, len(t.Columns))}
	for i, c := range t.Columns {
		v := New(c.Type, 0)
		v.Reserve(n)
		if perRow := float64(len(c.bytes)) / float64(t.Rows); perRow > 0 {
			v.bytes = make([]byte, 0, int(1.1*perRow*float64(n))+shortCopy)
		}
		next.Columns[i] = v
	}
	return next
}

// Append adds copies of the given rows of b; nil means all.
func (t *Table) Append(b *Batch, rows []int32) {
	for i, c := range t.Columns {
		c.Append(b.Encoded(i), rows)
	}
	if rows == nil {
		t.Rows += b.Len()
	} else {
		t.Rows += len(rows)
	}
}

// Size returns roughly how many bytes the table occupies.
func (t *Table) Size() int {
	size := 0
	for _, c := range t.Columns {
		size += c.Size()
	}
	return size
}

// Load implements Loader.
func (t *Table) Load(column int, rows []int32, into *Vector) { into.Select(t.Columns[column], rows) }

// Batches yields the rows in order.
func (t *Table) Batches(yield func(*Batch) bool) {
	var cursor Cursor
	for start := 0; start < t.Rows; start += BatchRows {
		if !yield(cursor.At(t, start, min(start+BatchRows, t.Rows))) {
			return
		}
	}
}

// Cursor presents ranges of a table's rows as batches, without copying. The zero Cursor is ready.
type Cursor struct {
	table      *Table
	start, end int
	batch      Batch
	shifted    []int32
}

// At returns the rows of t from start up to end.
func (c *Cursor) At(t *Table, start, end int) *Batch {
	c.table, c.start, c.end = t, start, end
	c.batch.Reset(end-start, len(t.Columns), c)
	return &c.batch
}

// Load implements Loader.
func (c *Cursor) Load(column int, rows []int32, into *Vector) {
	if rows == nil {
		into.Slice(c.table.Columns[column], c.start, c.end)
		return
	}
	c.shifted = resize(c.shifted, len(rows))
	for i, row := range rows {
		c.shifted[i] = row + int32(c.start)
	}
	Take(into, c.table.Columns[column], c.shifted)
}

// Concat returns the rows of all the tables, which have the given columns, as one. It may return one of them.
func Concat(columns []*types.Type, tables []*Table) *Table {
	if len(tables) == 1 {
		return tables[0]
	}
	whole := NewTable(columns)
	for _, t := range tables {
		whole.Rows += t.Rows
	}
	// Whoever else needs the table is waiting for it, so its columns can have their processors.
	var group errgroup.Group
	for c, into := range whole.Columns {
		concat := func() {
			parts := make([]*Vector, len(tables))
			for i, t := range tables {
				parts[i] = t.Columns[c]
			}
			into.concat(parts, whole.Rows)
		}
		if whole.Rows < parallelRows {
			concat()
		} else {
			group.Go(func() error { return fault.Catch(concat) })
		}
	}
	fault.Check(group.Wait())
	return whole
}

// parallelRows is the length of column that is worth a goroutine.
const parallelRows = 1 << 15

func (v *Vector) concat(parts []*Vector, rows int) {
	if v.Reserve(rows); v.concatEncoded(parts, rows) {
		return
	}
	size := 0
	for _, part := range parts {
		size += len(part.bytes)
	}
	if size > 0 {
		v.bytes = make([]byte, 0, size+shortCopy)
	}
	for _, part := range parts {
		v.Append(part, nil)
	}
}

// concatEncoded keeps the parts encoded, over their dictionaries laid end to end, if that is the smaller.
func (v *Vector) concatEncoded(parts []*Vector, rows int) bool {
	if len(parts) == 0 || parts[0].dictionary == nil {
		return false
	}
	offsets, entries := map[*Vector]int64{}, 0
	var dictionaries []*Vector
	for _, part := range parts {
		if part.dictionary == nil {
			return false
		}
		if _, seen := offsets[part.dictionary]; !seen {
			offsets[part.dictionary] = int64(entries)
			entries += part.dictionary.Len()
			dictionaries = append(dictionaries, part.dictionary)
		}
	}
	if len(dictionaries) == 1 || entries > rows/2 {
		return false
	}
	merged := New(v.Type, 0)
	for _, dictionary := range dictionaries {
		merged.Append(dictionary, nil)
	}
	for _, part := range parts {
		start, offset := v.growWords(part.Len()), offsets[part.dictionary]
		for i, code := range part.words {
			v.words[start+i] = code + offset
		}
		if part.nulls != nil {
			copy(v.EditNulls()[start:], part.nulls)
		}
	}
	v.dictionary = merged
	return true
}

// Slice returns the rows of t from start up to end, without copying.
func (t *Table) Slice(start, end int) *Table {
	if end-start == t.Rows {
		return t
	}
	part := &Table{Rows: end - start, Columns: make([]*Vector, len(t.Columns))}
	for i, c := range t.Columns {
		part.Columns[i] = new(Vector)
		part.Columns[i].Slice(c, start, end)
	}
	return part
}
