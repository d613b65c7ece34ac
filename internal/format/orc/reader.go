package orc

import (
	"io"
	"slices"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// reader walks the rows of a split. A column is decoded only for the batches that load it.
type reader struct {
	stripe     stripe
	projection *evolve.Projection
	from, to   int64     // the split, in the file
	statistics []message // of each stripe, if there are ranges to test
	nextStripe int

	row, end int64 // the batch's first row, and the split's end, in the stripe
	rows     int   // in the batch
	columns  []*cursor
}

// cursor is a column's progress through a stripe.
type cursor struct {
	column  *column // nil until the stripe needs it
	wrapped bool    // the column is the only field of the rows' struct, which has NULLs of its own
	row     int64   // the next to decode
	values  vector.Vector
}

func newReader(f *file, projection *evolve.Projection, scan format.Scan) *reader {
	r := &reader{
		stripe:     stripe{file: f, lenient: scan.Lenient, indexes: map[int][]message{}, dictionaries: map[int]*vector.Vector{}},
		projection: projection, from: scan.Offset, to: scan.Offset + min(scan.Length, f.Size),
		columns: make([]*cursor, len(f.columns)),
	}
	if len(projection.Ranges) > 0 {
		r.statistics = slices.Collect(f.message(f.metadata).all(metadataStripes))
	}
	return r
}

func (r *reader) Next() (b *vector.Batch, err error) {
	if err = fault.Catch(r.advance); err != nil {
		return nil, err
	}
	if r.rows == 0 {
		return nil, io.EOF
	}
	return r.projection.Batch(r.rows, r.stripe.info.body.offset, r), nil
}

// advance finds the next batch, or leaves it without rows.
func (r *reader) advance() {
	r.row, r.rows = r.row+int64(r.rows), 0
	for r.row < r.end || r.startStripe() {
		end := r.end
		if stride := r.stripe.stride; stride > 0 && len(r.projection.Ranges) > 0 {
			end = min(end, (r.row/stride+1)*stride)
			if r.row%stride == 0 && r.excludesGroup(r.row/stride) {
				r.row = end
				continue
			}
		}
		r.rows = int(min(end-r.row, vector.BatchRows))
		return
	}
}

func (r *reader) startStripe() bool {
	s := &r.stripe
	for r.nextStripe < len(s.stripes) && !r.projection.Empty {
		s.start(r.nextStripe)
		r.nextStripe++
		if row, end := s.rowsFrom(r.from), s.rowsFrom(r.to); row < end && !r.excludesStripe() {
			r.row, r.end = row, end
			for _, c := range r.columns {
				if c != nil {
					c.column = nil
				}
			}
			return true
		}
	}
	return false
}

func (r *reader) excludesStripe() bool {
	s := &r.stripe
	if len(r.statistics) != len(s.stripes) {
		return false
	}
	nodes := slices.Collect(r.statistics[s.number].all(stripeStatisticsColumns))
	return len(nodes) == s.nodes && slices.ContainsFunc(r.projection.Ranges, func(wanted evolve.Range) bool {
		return s.excludes(wanted, nodes[s.columns[wanted.Column].id])
	})
}

func (r *reader) excludesGroup(group int64) bool {
	s := &r.stripe
	return slices.ContainsFunc(r.projection.Ranges, func(wanted evolve.Range) bool {
		entries := s.index(s.columns[wanted.Column])
		return entries != nil && s.excludes(wanted, entries[group].get(entryStatistics))
	})
}

// Load implements vector.Loader for the file's columns.
func (r *reader) Load(i int, rows []int32, into *vector.Vector) {
	if r.columns[i] == nil {
		r.columns[i] = new(cursor)
	}
	c := r.columns[i]
	if c.column == nil {
		c.start(&r.stripe, r.stripe.columns[i])
	}
	if c.row <= r.row {
		c.skipTo(&r.stripe, r.row)
		c.decode(r.rows)
	}
	if c.wrapped {
		into.Select(c.values.Child(0), rows)
	} else {
		into.Select(&c.values, rows)
	}
}

func (c *cursor) start(s *stripe, n *node) {
	if c.wrapped = n != s.root && s.has(s.root, presentStream); c.wrapped {
		n = &node{typ: types.Struct(types.Field{Type: n.typ}), children: []*node{n}}
	}
	c.column, c.row = newColumn(s, n, true), 0
}

func (c *cursor) decode(rows int) {
	c.values.Reset(c.column.typ, rows)
	c.column.read(&c.values, nil)
	c.row += int64(rows)
}

func (c *cursor) skipTo(s *stripe, row int64) {
	if s.stride > 0 && row/s.stride*s.stride > c.row && c.column.canSeek(s, row/s.stride) {
		c.column.seek()
		c.row = row / s.stride * s.stride
	}
	for c.row < row {
		c.decode(int(min(row-c.row, vector.BatchRows)))
	}
}

func (r *reader) Close() error {
	r.stripe.close()
	r.projection.Close()
	return nil
}
