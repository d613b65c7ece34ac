package rcfile

import (
	"fmt"
	"io"
	"slices"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

type reader struct {
	groups  *groups // nil for an empty file
	columns []types.Field
	// Text cells go through decoder, and binary ones through projection.
	decoder    *serde.Decoder
	projection *evolve.Projection

	data  []byte          // the group's columns that are read
	next  []int           // by column: where its next cell is in data
	cells [][]vector.Span // by column: those of the batch, or nil if it is not read
	left  int64           // the group's rows after the batch
	rows  int             // in the batch
}

func (rcFormat) Open(spec *format.Spec, file format.File, scan format.Scan) (format.Reader, error) {
	r := &reader{next: make([]int, len(spec.Columns)), cells: make([][]vector.Span, len(spec.Columns))}
	err := fault.Catch(func() {
		if spec.SerDe == serde.Columnar {
			r.decoder = serde.NewDecoder(spec, scan, r)
		}
		if file.Size == 0 {
			return
		}
		r.groups = openGroups(file)
		r.groups.Restrict(scan)
		if r.decoder == nil {
			r.columns = r.groups.fields(spec.Columns)
			r.projection = fault.Must(evolve.Project(spec, scan, file.Path, r.columns, evolve.ByPosition))
		}
		for column := range min(len(r.cells), r.groups.width) {
			if slices.Contains(scan.Columns, column) || r.decoder != nil && r.decoder.Needs(column) {
				r.cells[column] = []vector.Span{}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *reader) Next() (batch *vector.Batch, err error) {
	err = fault.Catch(func() {
		for batch == nil && r.groups != nil && (r.left > 0 || r.readGroup()) {
			r.rows = int(min(r.left, vector.BatchRows))
			if r.cut(r.rows); r.decoder != nil {
				batch = r.decoder.DecodeCells(r.data, r.rows, r.cells)
			} else {
				batch = r.projection.Batch(r.rows, r.groups.Record, r)
			}
		}
	})
	if batch == nil && err == nil {
		return nil, io.EOF
	}
	return batch, err
}

func (r *reader) readGroup() bool {
	for ; r.left == 0; r.left = r.groups.rows {
		if !r.groups.next() {
			return false
		}
	}
	r.data = r.data[:0]
	for column, cells := range r.cells {
		if cells != nil {
			r.next[column] = len(r.data)
			r.data = r.groups.appendColumn(r.data, column)
		}
	}
	r.data = vector.Extend(r.data, serde.Slack)
	return true
}

// cut finds the cells of the next rows.
func (r *reader) cut(rows int) {
	r.left -= int64(rows)
	for column, cells := range r.cells {
		if cells == nil {
			continue
		}
		cells = vector.Resize(cells, rows)
		l, at := &r.groups.columns[column].lengths, r.next[column]
		for i := range cells {
			for l.repeats == 0 {
				l.nextRun()
			}
			l.repeats--
			cells[i], at = vector.NewSpan(at, int(l.length)), at+int(l.length)
		}
		r.cells[column], r.next[column] = cells, at
	}
}

// Load implements vector.Loader for binary cells.
func (r *reader) Load(column int, rows []int32, into *vector.Vector) {
	n := len(rows)
	if rows == nil {
		n = r.rows
	}
	field, cells := r.columns[column], r.cells[column]
	into.Reset(field.Type, n)
	for row := range n {
		source := row
		if rows != nil {
			source = int(rows[row])
		}
		cell := cells[source]
		if c := (container.Cursor{Rest: r.data[cell.Start():cell.End()]}); !decodeCell(&c, into, row) {
			r.groups.Fail(fmt.Errorf("column %s does not hold a binary %s; the file is corrupt, has other columns, "+
				"or needs ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.columnar.ColumnarSerDe'", field.Name, field.Type))
		}
	}
}

// Offset implements serde.Origin.
func (r *reader) Offset(int) int64 { return r.groups.Record }

// Locate implements serde.Origin.
func (r *reader) Locate(int) (string, bool) { return r.groups.Place(r.groups.Record), false }

func (r *reader) Close() error {
	if r.projection != nil {
		r.projection.Close()
	}
	return nil
}
