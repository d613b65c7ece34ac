package vector

import "github.com/skepdb/skep/internal/types"

// Loader produces columns on demand, so that no work is spent on rows that a filter or join drops.
type Loader interface {
	// Load resets into to the given rows of a column, and may leave it encoded. nil means every row;
	// otherwise there is at least one, and they may repeat and come in any order.
	Load(column int, rows []int32, into *Vector)
}

// Batch is at least one row of some columns. It belongs to one goroutine, and its vectors are
// valid until its producer makes the next batch. The zero Batch is ready for Reset.
type Batch struct {
	rows    int
	loader  Loader
	columns []column
}

type column struct {
	encoded, flat *Vector
	buffers       *[2]Vector
}

// NewBatch returns a batch of the given vectors.
func NewBatch(rows int, vectors ...*Vector) *Batch {
	b := new(Batch)
	b.Fill(rows, vectors)
	return b
}

// Reset starts a batch whose columns come from loader, except those that are Set.
func (b *Batch) Reset(rows, width int, loader Loader) {
	b.rows, b.loader, b.columns = rows, loader, resize(b.columns, width)
	for i := range b.columns {
		b.columns[i].encoded, b.columns[i].flat = nil, nil
	}
}

// Fill starts a batch of the given vectors.
func (b *Batch) Fill(rows int, vectors []*Vector) {
	b.Reset(rows, len(vectors), nil)
	for i, v := range vectors {
		b.Set(i, v)
	}
}

// Set supplies column i.
func (b *Batch) Set(i int, v *Vector) { b.columns[i].encoded = v }

// Len returns the number of rows.
func (b *Batch) Len() int { return b.rows }

// Width returns the number of columns.
func (b *Batch) Width() int { return len(b.columns) }

// Types returns the columns' types, for which it loads them all.
func (b *Batch) Types() []*types.Type {
	ts := make([]*types.Type, b.Width())
	for i := range ts {
		ts[i] = b.Encoded(i).Type
	}
	return ts
}

// Column returns column i, flat.
func (b *Batch) Column(i int) *Vector {
	c := &b.columns[i]
	if c.flat == nil {
		if c.flat = b.Encoded(i); c.flat.dictionary != nil {
			c.flat = c.flat.Flat(c.buffer(1))
		}
	}
	return c.flat
}

// Encoded returns column i, with its dictionary if it has one.
func (b *Batch) Encoded(i int) *Vector {
	c := &b.columns[i]
	if c.encoded == nil {
		b.loader.Load(i, nil, c.buffer(0))
		c.encoded = c.buffer(0)
	}
	return c.encoded
}

func (c *column) buffer(i int) *Vector {
	if c.buffers == nil {
		c.buffers = new([2]Vector)
	}
	return &c.buffers[i]
}

// Load makes a batch the Loader of other batches.
func (b *Batch) Load(i int, rows []int32, into *Vector) {
	if v := b.columns[i].encoded; v != nil {
		into.Select(v, rows)
	} else {
		b.loader.Load(i, rows, into)
	}
}

// Selection is a Loader of some rows of another.
type Selection struct {
	Source   Loader
	Rows     []int32 // nil means all
	composed []int32
}

// Load implements Loader.
func (s *Selection) Load(column int, rows []int32, into *Vector) {
	s.Source.Load(column, s.Resolve(rows), into)
}

// Resolve returns the source's rows for the given rows of the selection. They are valid until the next call.
func (s *Selection) Resolve(rows []int32) []int32 {
	switch {
	case rows == nil:
		return s.Rows
	case s.Rows == nil:
		return rows
	}
	s.composed = resize(s.composed, len(rows))
	Gather(s.composed, s.Rows, rows)
	return s.composed
}

// View presents some rows of a batch as a batch, without copying. The zero View is ready.
type View struct {
	selection Selection
	batch     Batch
}

// Of returns the given rows of source, of which there is at least one; nil means all.
func (v *View) Of(source *Batch, rows []int32) *Batch {
	if rows == nil {
		return source
	}
	v.selection.Source, v.selection.Rows = source, rows
	v.batch.Reset(len(rows), source.Width(), &v.selection)
	return &v.batch
}
