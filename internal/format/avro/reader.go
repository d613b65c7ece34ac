package avro

import (
	"fmt"
	"io"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/vector"
)

// sampledBlocks is how many blocks' row counts stand for those of a whole file.
const sampledBlocks = 64

// reader reads the blocks whose sync marks start in a scan's range.
type reader struct {
	*container
	expander   expander
	projection *evolve.Projection
	columns    []*vector.Vector // by field of the record; nil if not wanted

	sync, nextSync, end int64
	in                  input
	left                int64 // rows of the block
}

func (avroFormat) Open(spec *format.Spec, file format.File, scan format.Scan) (format.Reader, error) {
	c, err := openContainer(file)
	if err != nil {
		return nil, err
	}
	r := &reader{container: c, end: scan.Offset + min(scan.Length, file.Size)}
	if err := fault.Catch(func() {
		if _, table := tableSchema(spec); table != nil {
			c.record.resolve(table)
		}
		c.record.keepNumbers(spec.Columns)
		r.nextSync = c.findSync(scan.Offset, r.end)
	}); err != nil {
		return nil, fmt.Errorf("%s: %w", file.Path, err)
	}
	if r.projection, err = evolve.Project(spec, scan, file.Path, c.record.typ.Fields, evolve.ByName); err != nil {
		return nil, err
	}
	r.columns = make([]*vector.Vector, len(c.record.children))
	for _, i := range r.projection.Columns() {
		r.columns[i] = new(vector.Vector)
	}
	return r, nil
}

func (r *reader) Next() (*vector.Batch, error) {
	rows := 0
	if err := r.locate(&r.sync, func() {
		for r.left == 0 && r.nextSync < r.end && r.hasBlockAfter(r.nextSync) && !r.projection.Empty {
			r.nextBlock()
		}
		rows = int(min(r.left, vector.BatchRows))
		r.decodeRows(rows)
	}); err != nil {
		return nil, err
	}
	if rows == 0 {
		return nil, io.EOF
	}
	return r.projection.Batch(rows, r.sync+syncSize, r), nil
}

func (r *reader) nextBlock() {
	r.sync = r.nextSync
	b := r.blockAfter(r.sync)
	r.in, r.left, r.nextSync = newInput(r.expander.expand(r.codec, r.contents(b))), b.rows, b.end()
	r.in.spend(b.rows)
	r.checkEnd()
}

func (r *reader) decodeRows(rows int) {
	fields := r.record.children
	for i, v := range r.columns {
		if v != nil {
			v.Reset(fields[i].typ, 0)
			v.Grow(rows)
		}
	}
	for row := range rows {
		for i, v := range r.columns {
			if v != nil {
				r.in.decode(fields[i], v, row)
			} else {
				r.in.skip(fields[i])
			}
		}
	}
	r.left -= int64(rows)
	r.checkEnd()
}

func (r *reader) checkEnd() {
	if spare := len(r.in.data) - r.in.at; r.left == 0 && spare > 0 {
		fault.Raisef("%d bytes are left after its last row", spare)
	}
}

// Load implements vector.Loader for the file's columns.
func (r *reader) Load(column int, rows []int32, into *vector.Vector) {
	into.Select(r.columns[column], rows)
}

func (r *reader) Close() error {
	r.projection.Close()
	return nil
}

func (avroFormat) Describe(_ *format.Spec, file format.File) (format.Statistics, error) {
	c, err := openContainer(file)
	if err != nil {
		return format.Statistics{}, err
	}
	var s format.Statistics
	sync := c.firstSync
	err = c.locate(&sync, func() {
		for blocks := 0; blocks < sampledBlocks && c.hasBlockAfter(sync); blocks++ {
			b := c.blockAfter(sync)
			s.Rows, sync = s.Rows+min(b.rows, maxBlock), b.end()
		}
	})
	if err == nil && c.hasBlockAfter(sync) {
		s.Rows = int64(float64(s.Rows) * float64(file.Size-c.firstSync) / float64(sync-c.firstSync))
	}
	return s, err
}
