package evolve

import (
	"fmt"
	"slices"
	"sync"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Projection turns a file's columns into the batches that a scan asks for. It serves one reader.
type Projection struct {
	// Ranges is those of the scan's ranges that the file's statistics can answer.
	Ranges []Range
	// Empty means that no row is wanted, because a range is on a column that the file lacks.
	Empty bool

	path    string
	columns []column
	batch   *vector.Batch
	source  vector.Loader
	offset  int64
	// firstRow is the number in the file of the batch's first row, or -1 if the rows are known by offset alone.
	firstRow int64
}

type column struct {
	types.Field
	stored    int // in the file, or Missing
	rowOffset bool
	converter *converter // nil if the file has the spec's type
}

// batches lets a short scan reuse the vectors of an earlier one.
var batches = sync.Pool{New: func() any { return new(vector.Batch) }}

// Project plans a scan of the file at path, whose columns are stored.
func Project(spec *format.Spec, scan format.Scan, path string, stored []types.Field, by Matching) (*Projection, error) {
	positions := Match(spec.Columns, stored, by)
	p := &Projection{path: path, columns: make([]column, len(scan.Columns))}
	for i, wanted := range scan.Columns {
		c := &p.columns[i]
		if wanted == format.RowOffset {
			c.stored, c.rowOffset = Missing, true
			continue
		}
		c.Field, c.stored = spec.Columns[wanted], positions[wanted]
		if c.stored == Missing || stored[c.stored].Type.Equal(c.Type) {
			continue
		}
		from := stored[c.stored].Type
		if c.converter = newConverter(from, c.Type, by, rules{spec.Format, scan.Lenient}); c.converter == nil {
			return nil, fmt.Errorf("%s: column %s is %s in the file, which cannot be read as %s; change the column's type",
				path, c.Name, from, c.Type)
		}
	}
	for _, r := range scan.Ranges {
		if at := positions[r.Column]; at == Missing {
			p.Empty = true
		} else if keepsValues(stored[at].Type, spec.Columns[r.Column].Type) {
			p.Ranges = append(p.Ranges, Range{at, r.Least, r.Greatest})
		}
	}
	p.batch = batches.Get().(*vector.Batch)
	return p, nil
}

// Columns returns the file's columns that the scan may load, each once and in the file's order.
func (p *Projection) Columns() []int {
	var stored []int
	for _, c := range p.columns {
		if c.stored != Missing {
			stored = append(stored, c.stored)
		}
	}
	slices.Sort(stored)
	return slices.Compact(stored)
}

// Batch returns the scan's next batch. source loads the file's columns, numbered and typed as in
// the file, and may be asked for one more than once. offset is the rows' format.RowOffset.
func (p *Projection) Batch(rows int, offset int64, source vector.Loader) *vector.Batch {
	p.source, p.offset, p.firstRow = source, offset, -1
	p.batch.Reset(rows, len(p.columns), p)
	return p.batch
}

// NumberedBatch is Batch for a file whose format.RowOffset is each row's number.
func (p *Projection) NumberedBatch(rows int, offset, firstRow int64, source vector.Loader) *vector.Batch {
	batch := p.Batch(rows, offset, source)
	p.firstRow = firstRow
	return batch
}

// Load implements vector.Loader for the batch.
func (p *Projection) Load(i int, rows []int32, into *vector.Vector) {
	n := len(rows)
	if rows == nil {
		n = p.batch.Len()
	}
	switch c := &p.columns[i]; {
	case c.rowOffset && p.firstRow >= 0:
		into.Reset(types.BigInt, n)
		for at := range n {
			row := at
			if rows != nil {
				row = int(rows[at])
			}
			into.Ints()[at] = p.firstRow + int64(row)
		}
	case c.rowOffset:
		into.Reset(types.BigInt, n)
		vector.Fill(into.Ints(), p.offset)
	case c.stored == Missing:
		into.Reset(c.Type, n)
		clear(into.Ints())
		into.SetAllNull()
	case c.converter == nil:
		p.source.Load(c.stored, rows, into)
	default:
		loaded := c.converter.buffersFor(into)
		p.source.Load(c.stored, rows, &loaded.stored)
		if err := fault.Catch(func() { c.converter.convert(loaded, into) }); err != nil {
			fault.Raisef("%s, in the block at byte %d, column %s: %w", p.path, p.offset, c.Name, err)
		}
	}
}

// Close gives up the last batch's memory.
func (p *Projection) Close() {
	if p.batch != nil {
		p.batch.Reset(0, 0, nil)
		batches.Put(p.batch)
		p.batch = nil
	}
}
