package serde

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/vector"
)

// policy is what to do with a bad field or line.
type policy int

const (
	refuse policy = iota
	makeNull
	skipLine
)

func policyOf(p Properties) policy {
	const key = "skep.malformed"
	switch strings.ToLower(p[key]) {
	case "null":
		return makeNull
	case "skip":
		return skipLine
	case "", "error":
	default:
		p.refuse(key, "'error', 'null' or 'skip'")
	}
	if p.Flag("ignore.malformed.json") {
		return makeNull
	}
	return refuse
}

const wayOut = "To read such data anyway, set the table property 'skep.malformed' to 'null' or 'skip'"

// wayOut returns the advice that ends an error about a malformed record.
func (d *Decoder) wayOut() string {
	if d.spelling.properties.Flag(Inferred) {
		return "To read such data anyway, add OPTIONS ('malformed'='null') or ('malformed'='skip')"
	}
	return wayOut
}

// shape is how many fields a line may have.
type shape struct {
	width, least, most int
	takesRest, lenient bool
}

func (s *shape) skipsBlanks() bool { return s.least > 1 && !s.lenient }

// fieldCount is the error of a line with that many fields.
type fieldCount int

func (n fieldCount) Error() string { return "the line has " + plural(int(n), "field") }

func (s *shape) check(fields int, lastIsEmpty bool) error {
	if s.lenient || fields >= s.least && (fields <= max(s.width, s.most) || s.takesRest || fields == s.width+1 && lastIsEmpty) {
		return nil
	}
	return fieldCount(fields)
}

func (s *shape) admitsGrid(g *grid, lines int) bool {
	return s.check(g.stride, g.stride == s.width+1 && g.endsAllWithEmptyField(lines)) == nil
}

// tolerate deals with a record that could not be split, and reports whether it is still a row.
func (d *Decoder) tolerate(record vector.Span, problem error) bool {
	if d.policy != refuse {
		d.noteMalformed(1)
		return d.policy == makeNull
	}
	line := bytesOf(d.data, record)
	place, first := d.origin.Locate(record.Start())
	if fields := fieldCount(0); errors.As(problem, &fields) {
		problem = fmt.Errorf("%w, but the table has %s: %s; %s", problem, plural(d.shape.width, "column"), excerpt(line), d.countCause(line, int(fields), first))
	} else {
		problem = fmt.Errorf("%s: %w", excerpt(line), problem)
	}
	fault.Raisef("%s: %w. %s", place, problem, d.wayOut())
	return false
}

func (d *Decoder) countCause(line []byte, fields int, first bool) string {
	syntax, _ := d.syntax()
	setting := "FIELDS TERMINATED BY"
	if syntax.Quoted {
		setting = "the property 'separatorChar'"
	}
	for _, other := range []byte("\x01\t|;, ") {
		n := bytes.Count(line, []byte{other}) + 1
		if other != syntax.Delimiter && n > 1 && (n == d.shape.width || fields == 1 && other != ' ') {
			return fmt.Sprintf("the file's delimiter may be %q; check %s", other, setting)
		}
	}
	switch {
	case bytes.IndexByte(line, 0) >= 0:
		return "it has zero bytes, so the file may be binary, or UTF-16; check STORED AS and 'serialization.encoding'"
	case !syntax.Quoted && bytes.IndexByte(line, '"') >= 0:
		return "it has quotes; read quoted fields with ROW FORMAT SERDE 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"
	case first:
		return "check the table's columns, or if this is a title, set the table property 'skip.header.line.count'"
	case fields > d.shape.width:
		return "a value may hold the delimiter; quote or escape it (ESCAPED BY)"
	}
	return "a value may hold a line break, or the file may be cut short"
}

func (d *Decoder) refuseField(position, column int, bad rejection) {
	place, first := d.origin.Locate(position)
	name := d.columns[column].Name
	cause := "check the column's type"
	if !bad.t.IsNested() {
		cause = literal.Cause(bad.text, bad.t, name, first)
	}
	fault.Raisef("%s, column %s: %s is not a valid %s; %s. %s", place, name, excerpt(bad.text), bad.t, cause, d.wayOut())
}

func (d *Decoder) noteMalformed(n int) {
	if d.scan.Malformed != nil && n > 0 {
		d.scan.Malformed.Add(int64(n))
	}
}

// cleaner is the memory of clean.
type cleaner struct {
	columns []vector.Vector
	bad     []bool
	kept    []int32
	view    vector.View
}

// clean parses the batch at once, so that each fault is counted once. It returns nil if no row is left.
// A line is skipped for a fault in any column, so that every query sees the same rows.
func (d *Decoder) clean() *vector.Batch {
	c, rows := &d.cleaner, d.batch.Len()
	c.columns, c.bad = vector.Resize(c.columns, len(d.columns)), vector.Resize(c.bad, rows)
	clear(c.bad)
	for column := range d.columns {
		if !d.Needs(column) {
			continue
		}
		rejected := d.read(column, nil, &c.columns[column])
		for _, bad := range rejected {
			c.bad[bad.row] = true
		}
		if d.policy == makeNull {
			d.noteMalformed(len(rejected))
		}
	}
	for i, column := range d.scan.Columns {
		if column != format.RowOffset {
			d.batch.Set(i, &c.columns[column])
		}
	}
	if d.policy == makeNull || !slices.Contains(c.bad, true) {
		return &d.batch
	}
	c.kept = c.kept[:0]
	for row, bad := range c.bad {
		if !bad {
			c.kept = append(c.kept, int32(row))
		}
	}
	if d.noteMalformed(rows - len(c.kept)); len(c.kept) == 0 {
		return nil
	}
	return c.view.Of(&d.batch, c.kept)
}

// excerpt quotes the start of a value for a message.
func excerpt(text []byte) string {
	const most = 100
	if len(text) > most {
		return fmt.Sprintf("%q...", bytes.ToValidUTF8(text[:most], nil))
	}
	return fmt.Sprintf("%q", text)
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
