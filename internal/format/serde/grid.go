package serde

import (
	"sort"
	"sync"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// maxIndexed bounds the memory of an index. Only a buffer that holds a very long line is larger.
const maxIndexed = 1 << 19

var markPool = sync.Pool{New: func() any { return new([]uint32) }}

// contents says what the current records may hold, so that a column is spared looking for the rest.
type contents struct {
	nulls   bool // the NULL marker, or missing fields
	escapes bool // escape characters, or doubled quotes
	quotes  bool
}

var anything = contents{true, true, true}

// grid is the fast path: lines that all have the same number of fields, so that the index of
// their delimiters is itself the table of cells.
type grid struct {
	pooled *[]uint32
	// marks[line*stride+field] is the position before a field, and the next mark the position after it.
	marks     []uint32
	stride    int
	takesRest int  // the column that runs to the end of the line, or -1
	returns   bool // whether lines end with CRLF

	lines       int
	first, rows int // the current batch
}

// syntax returns what to look for in lines, if they can be indexed.
func (d *Decoder) syntax() (syntax simd.Syntax, ok bool) {
	switch dialect := d.dialect.(type) {
	case *delimitedDialect:
		return dialect.syntax()
	case *csvDialect:
		return dialect.syntax()
	case savedDialect:
		return dialect.syntax()
	}
	return simd.Syntax{}, false
}

// SetLines is a faster SetRecords for the whole lines in data[:size] that start before limit, less
// the last few, which are held back. It returns the length of those that it took: none unless
// the lines are regular.
func (d *Decoder) SetLines(data []byte, size, limit, heldBack int) (taken int) {
	g := &d.grid
	g.clear()
	syntax, ok := d.syntax()
	if !ok || size > maxIndexed {
		return 0
	}
	census, ok := g.index(data[:size], syntax)
	if !ok || !d.dialect.(indexable).admit(data, g.marks[1:], census) || !d.shape.admitsGrid(g, census.Lines) {
		return 0
	}
	if saved, ok := d.dialect.(savedDialect); ok && saved.hasNoRow(data, g, census.Lines) {
		return 0
	}
	d.data, d.records, g.takesRest = data, nil, -1
	d.contents.nulls = d.contents.nulls || g.stride < len(d.columns)
	if d.shape.takesRest {
		g.takesRest = len(d.columns) - 1
	}
	g.lines = sort.Search(max(0, census.Lines-heldBack), func(line int) bool { return g.lineStart(line) >= limit })
	return g.lineStart(g.lines)
}

// indexable is a dialect whose lines can make a grid.
type indexable interface {
	// admit reports whether the marks are just the ends of the fields, and if so notes the contents.
	admit(data []byte, marks []uint32, census simd.Census) bool
}

// index reports whether all the whole lines have the same number of fields and the same ending.
func (g *grid) index(data []byte, syntax simd.Syntax) (simd.Census, bool) {
	if g.pooled == nil {
		g.pooled = markPool.Get().(*[]uint32)
	}
	if need := 1 + len(data) + simd.MarkSlack; len(*g.pooled) < need {
		*g.pooled = make([]uint32, need+need/8)
	}
	marks, census := simd.IndexFields((*g.pooled)[1:], data, syntax)
	if census.Lines == 0 {
		return census, false
	}
	g.marks, g.returns = (*g.pooled)[:1+len(marks)], census.Returns > 0
	g.marks[0] = ^uint32(0)
	for g.stride = 1; data[g.marks[g.stride]] != '\n'; {
		g.stride++
	}
	last := g.stride * census.Lines
	if last > len(marks) {
		return census, false
	}
	for i := g.stride - 1; i < last; i += g.stride {
		if data[marks[i]] != '\n' {
			return census, false
		}
	}
	return census, !g.returns || g.endsAllWithReturn(data, census)
}

// endsAllWithReturn reports whether the carriage returns are just those of each line's CRLF.
func (g *grid) endsAllWithReturn(data []byte, census simd.Census) bool {
	for line := 1; line <= census.Lines; line++ {
		if end := g.marks[line*g.stride]; end == 0 || data[end-1] != '\r' {
			return false
		}
	}
	return census.Returns == census.Lines || census.Returns == census.Lines+1 && data[len(data)-1] == '\r'
}

func (g *grid) lineStart(line int) int { return int(g.marks[line*g.stride] + 1) }

// hasLines reports whether the lines are just the given records.
func (g *grid) hasLines(records []vector.Span) bool {
	for line := 0; line < g.lines && line < len(records); line++ {
		if g.lineStart(line) != records[line].Start() {
			return false
		}
	}
	return g.lines == len(records) && !g.returns
}

func (g *grid) endsAllWithEmptyField(lines int) bool {
	gap := 1 + uint32(vector.Bit(g.returns))
	for line := 1; line <= lines; line++ {
		if g.marks[line*g.stride]-g.marks[line*g.stride-1] != gap {
			return false
		}
	}
	return true
}

func (g *grid) clear() { g.lines, g.first, g.rows = 0, 0, 0 }

// advance starts the next batch, and returns its length. It avoids leaving a short batch for last.
func (g *grid) advance() int {
	g.first += g.rows
	if g.rows = g.lines - g.first; g.rows > vector.BatchRows*3/2 {
		g.rows = vector.BatchRows
	}
	return g.rows
}

// gather stores the cells of some rows of a column.
func (g *grid) gather(cells []vector.Span, column int, rows []int32) {
	if column >= g.stride {
		vector.Fill(cells, missing)
		return
	}
	stride, fields, gap := g.stride, 1, uint32(1)
	if column == g.takesRest {
		fields = stride - column
	}
	if g.returns && column+fields == stride {
		gap++
	}
	before := g.marks[g.first*stride+column:]
	after := before[fields:]
	before = before[:len(after)]
	if rows == nil {
		for i, at := 0, 0; i < len(cells); i, at = i+1, at+stride {
			cells[i] = vector.NewSpan(int(before[at]+1), int(after[at]-before[at]-gap))
		}
		return
	}
	for i, row := range rows {
		at := int(row) * stride
		cells[i] = vector.NewSpan(int(before[at]+1), int(after[at]-before[at]-gap))
	}
}

func (g *grid) release() {
	if g.pooled != nil {
		markPool.Put(g.pooled)
	}
	*g = grid{}
}
