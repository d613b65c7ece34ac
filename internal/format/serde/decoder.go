package serde

import (
	"errors"
	"io"
	"slices"
	"unsafe"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Slack is how many bytes a buffer of records must have after the last of them.
const Slack = simd.TextSlack

// MaxRecord is the longest record that any reader takes.
const MaxRecord = 256 << 20

// ErrTooLong refuses a record over MaxRecord.
var ErrTooLong = errors.New("the record is longer than the limit of 256 MiB")

// maxCells bounds the memory of a batch of a very wide table.
const maxCells = 1 << 18

// missing is the cell of a field that the record does not have.
const missing = vector.Span(vector.MaxLength)

// Origin tells where the record that starts at a position of a Decoder's buffer came from.
type Origin interface {
	// Offset is the value of format.RowOffset.
	Offset(position int) int64
	// Locate names the file and line for an error message, and reports whether it is the file's first.
	Locate(position int) (place string, first bool)
}

// dialect is one SerDe's way to write a row.
type dialect interface {
	// split stores where a record's fields are in cells, which start out missing.
	split(data []byte, record vector.Span, cells []vector.Span) error
	notation
}

// Decoder makes batches of records. Its methods raise their errors.
type Decoder struct {
	columns  []types.Field
	stored   int // how many of the columns the records can have
	scan     format.Scan
	origin   Origin
	dialect  dialect
	shape    shape
	policy   policy
	spelling spelling
	contents contents
	keyed    bool

	data          []byte
	records, keys []vector.Span // not yet in a batch
	grid          grid          // or, in their place, indexed lines

	// The rows of the current batch are either those of the grid or these:
	starts   []int
	cells    []vector.Span   // row by row
	byColumn [][]vector.Span // in place of cells

	readers []*valueReader
	raw     []vector.Span
	batch   vector.Batch
	cleaner cleaner
}

// NewDecoder returns a decoder of the spec's SerDe, for the scan's columns.
func NewDecoder(spec *format.Spec, scan format.Scan, origin Origin) *Decoder {
	p, width := Properties(spec.Properties), Width(spec)
	if width == 0 {
		fault.Raisef("a table of text needs at least one column")
	}
	refuseDoubts(spec, scan)
	columns, scan := inFileOrder(spec, scan)
	scan.Lenient = scan.Lenient && !p.Flag(Inferred)
	d := &Decoder{columns: columns, stored: width, scan: scan, origin: origin, readers: make([]*valueReader, len(columns))}
	d.policy, d.spelling = policyOf(p), spelling{p, scan.Lenient}
	d.shape = shape{width: width, least: max(1, min(p.Count("skep.min.columns", width), width)), most: p.Count("skep.max.columns", 0), lenient: scan.Lenient}
	switch spec.SerDe {
	case Delimited, MultiDelimit, DelimitedJSON, Columnar:
		syntax := delimitersOf(spec)
		d.shape.takesRest = syntax.takesRest
		d.dialect = &delimitedDialect{syntax, &d.shape, &d.contents}
	case CSV:
		csv := newCSVDialect(p, &d.shape, &d.contents)
		if d.dialect = csv; p.Flag(Inferred) {
			d.dialect = savedDialect{csv, !p.Flag(KeepPadding), p[HeaderLine]}
		}
	case JSON:
		d.dialect = newJSONDialect(spec)
	case Regex:
		d.dialect = newRegexDialect(p, &d.shape)
	default:
		fault.Raisef("text records cannot be read with the SerDe %q", spec.SerDe)
	}
	return d
}

// SetRecords gives the decoder its next records, which stay unchanged until it asks for more.
// keys is nil, or has a span for each record.
func (d *Decoder) SetRecords(data []byte, records, keys []vector.Span) {
	d.data, d.records, d.keys, d.contents = data, records, keys, anything
	d.grid.clear()
}

// SetJoinedRecords is SetRecords for records that lie in order from the start of data, each before a line feed.
func (d *Decoder) SetJoinedRecords(data []byte, records, keys []vector.Span) {
	size := records[len(records)-1].End() + 1
	if d.keyed || d.SetLines(data, size, size, 0) != size || !d.grid.hasLines(records) {
		d.SetRecords(data, records, keys)
	}
}

// DecodeCells returns a batch of rows that are already cut into cells, or nil if none is kept.
// columns is nil for each column that the rows lack, or that is not needed.
func (d *Decoder) DecodeCells(data []byte, rows int, columns [][]vector.Span) *vector.Batch {
	d.data, d.contents, d.byColumn, d.starts = data, anything, columns, vector.Resize(d.starts, rows)
	return d.makeBatch(rows)
}

// Needs reports whether the decoder may read a column.
func (d *Decoder) Needs(column int) bool {
	return slices.Contains(d.scan.Columns, column) || d.policy == skipLine && !d.columns[column].Type.IsBytes()
}

// ConsiderKeys looks at a file's first record, in a format whose records have keys. Hive ignores
// them; here they become the first column if the table has a column too many for the value. It reports whether they do.
func (d *Decoder) ConsiderKeys(data []byte, key, value vector.Span) bool {
	if dialect, ok := d.dialect.(*delimitedDialect); ok && key.Len() > 0 && !d.scan.Lenient {
		d.contents = anything
		fields, _ := dialect.cutFields(data, value, 0, nil)
		if d.keyed = fields < d.shape.least && fields+1 >= d.shape.least; d.keyed {
			d.shape.width--
			d.shape.least--
			dialect.takesRest = dialect.takesRest || d.shape.width == 1
		}
	}
	return d.keyed
}

// next returns the next batch of the records that the decoder was given, or nil after the last.
func (d *Decoder) next() *vector.Batch {
	for {
		rows := d.grid.advance()
		if rows == 0 {
			if len(d.records) == 0 {
				return nil
			}
			if rows = d.splitRecords(); rows == 0 {
				continue
			}
		}
		if batch := d.makeBatch(rows); batch != nil {
			return batch
		}
	}
}

// NextBatch implements format.Reader's Next. supply gives d more records, or returns false at the end.
func NextBatch(d *Decoder, supply func() bool) (batch *vector.Batch, err error) {
	err = fault.Catch(func() {
		for batch = d.next(); batch == nil && supply(); {
			batch = d.next()
		}
	})
	if batch == nil && err == nil {
		return nil, io.EOF
	}
	return batch, err
}

func (d *Decoder) makeBatch(rows int) *vector.Batch {
	if d.batch.Reset(rows, len(d.scan.Columns), d); d.policy == refuse {
		return &d.batch
	}
	return d.clean()
}

// splitRecords fills starts and cells from the next records, and returns how many rows they gave.
func (d *Decoder) splitRecords() int {
	width := len(d.columns)
	n := min(len(d.records), vector.BatchRows, max(1, maxCells/width))
	d.starts, d.cells = d.starts[:0], vector.Resize(d.cells, n*width)
	vector.Fill(d.cells, missing)
	_, isJSON := d.dialect.(*jsonDialect)
	saved, isSaved := d.dialect.(savedDialect)
	for i, record := range d.records[:n] {
		cells := d.cells[len(d.starts)*width:][:width]
		if d.keyed && (d.keys[i].Len() > 0 || record.Len() > 0) {
			cells[0], cells = d.keys[i], cells[1:]
		} else if isSaved && saved.isNoRow(bytesOf(d.data, record)) || (d.keyed || isJSON || d.shape.skipsBlanks()) && d.isBlank(record) {
			continue
		}
		if err := d.dialect.split(d.data, record, cells); err != nil && !d.tolerate(record, err) {
			vector.Fill(cells, missing)
			continue
		}
		d.starts = append(d.starts, record.Start())
	}
	if d.records = d.records[n:]; d.keyed {
		d.keys = d.keys[n:]
	}
	return len(d.starts)
}

// isBlank reports whether a record has nothing but white space that is no delimiter.
func (d *Decoder) isBlank(record vector.Span) bool {
	syntax, _ := d.syntax()
	return !slices.ContainsFunc(bytesOf(d.data, record), func(b byte) bool { return !isSpace(b) || b == syntax.Delimiter })
}

func (d *Decoder) start(row int) int {
	if d.grid.rows > 0 {
		return d.grid.lineStart(d.grid.first + row)
	}
	return d.starts[row]
}

// Load implements vector.Loader.
func (d *Decoder) Load(i int, rows []int32, into *vector.Vector) {
	column := d.scan.Columns[i]
	if column == format.RowOffset {
		into.Reset(types.BigInt, d.count(rows))
		for j := range into.Ints() {
			into.Ints()[j] = d.origin.Offset(d.start(rowAt(rows, j)))
		}
	} else if bad := d.read(column, rows, into); len(bad) > 0 {
		d.refuseField(d.start(rowAt(rows, bad[0].row)), column, bad[0])
	}
}

func (d *Decoder) count(rows []int32) int {
	if rows == nil {
		return d.batch.Len()
	}
	return len(rows)
}

func rowAt(rows []int32, i int) int {
	if rows == nil {
		return i
	}
	return int(rows[i])
}

// read parses one of the table's columns.
func (d *Decoder) read(column int, rows []int32, into *vector.Vector) []rejection {
	d.raw = vector.Resize(d.raw, d.count(rows))
	switch {
	case column >= d.stored:
		d.contents.nulls = true
		vector.Fill(d.raw, missing)
	case d.grid.rows > 0:
		d.grid.gather(d.raw, column, rows)
	case d.byColumn != nil && d.byColumn[column] == nil:
		vector.Fill(d.raw, missing)
	case d.byColumn != nil:
		for i := range d.raw {
			d.raw[i] = d.byColumn[column][rowAt(rows, i)]
		}
	default:
		for i := range d.raw {
			d.raw[i] = d.cells[rowAt(rows, i)*len(d.columns)+column]
		}
	}
	return d.reader(column).read(d.data, d.raw, into)
}

func (d *Decoder) reader(column int) *valueReader {
	if d.readers[column] == nil {
		d.readers[column] = newValueReader(d.columns[column], d.dialect, 1, d.spelling)
	}
	return d.readers[column]
}

// Close gives up the decoder's pooled memory.
func (d *Decoder) Close() { d.grid.release() }

func bytesOf(data []byte, s vector.Span) []byte { return data[s.Start():s.End()] }

// asString views bytes that do not change while the string is in use.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func between(start, end int) vector.Span { return vector.NewSpan(start, end-start) }

func isSpace(b byte) bool { return b <= ' ' && (b == ' ' || b == '\t' || b == '\r' || b == '\n') }
