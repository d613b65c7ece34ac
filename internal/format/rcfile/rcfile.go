// Package rcfile reads and writes Hive's RCFile: groups of rows, each stored column by column.
package rcfile

import (
	"errors"
	"slices"
	"strconv"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/sequencefile/container"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser"
)

// Format is STORED AS RCFILE. Its cells are LazyBinaryColumnarSerDe's, or text if the SerDe is serde.Columnar.
var Format format.Format = rcFormat{}

type rcFormat struct{}

const (
	widthKey = "hive.io.rcfile.column.number"
	// typeKey and a column's number is where skep notes the type of binary cells, so that the table's can change.
	typeKey = "skep.column.type."
	// keyClass is in the header of files from before Hive 0.11, which look like sequence files.
	keyClass = "org.apache.hadoop.hive.ql.io.RCFile$KeyBuffer"
)

func (rcFormat) Splittable(spec *format.Spec, _ string) bool {
	return serde.Properties(spec.Properties).Splittable()
}

func (rcFormat) Extension(*format.Spec) string { return "" }

// Describe supposes that the file is like its first group.
func (rcFormat) Describe(_ *format.Spec, file format.File) (s format.Statistics, err error) {
	if file.Size == 0 {
		return s, nil
	}
	err = fault.Catch(func() {
		g := openGroups(file)
		if start := g.Position; g.next() {
			s.Rows = int64(float64(g.rows) * float64(file.Size-start) / float64(g.Position-start))
		}
	})
	return s, err
}

// groups walks through a file's groups of rows. Its methods raise their errors.
type groups struct {
	*container.Input
	width   int
	key     []byte // the group's directory
	rows    int64
	columns []chunk
}

// chunk is one column of a group.
type chunk struct {
	position, stored, size int64
	lengths                lengths
}

// lengths reads the lengths of a column's cells. A negative number -n-1 repeats the last length n times.
type lengths struct {
	container.Cursor
	length, repeats int64
}

// nextRun leaves a run of repeats in l.
func (l *lengths) nextRun() {
	if x := l.Varint(); x >= 0 {
		l.length, l.repeats = x, 1
	} else {
		l.repeats = ^x
	}
}

func openGroups(file format.File) *groups {
	g := &groups{Input: container.Open(file, "an RC file")}
	if g.KeyClass != "" && g.KeyClass != keyClass {
		g.Fail(errors.New("this is a sequence file; declare the table STORED AS SEQUENCEFILE"))
	}
	var err error
	g.width, err = strconv.Atoi(g.Metadata[widthKey])
	g.Require(err == nil && g.width > 0, "the header has no count of columns")
	return g
}

// fields returns those of a table's columns that the file has, with the types that it was written with if it says.
func (g *groups) fields(columns []types.Field) []types.Field {
	stored := slices.Clone(columns[:min(len(columns), g.width)])
	for i, column := range stored {
		if name := g.Metadata[typeKey+strconv.Itoa(i)]; name != "" && name != typeName(column.Type) {
			t, err := parser.ParseType(name)
			g.Require(err == nil, "the header gives a column an unknown type")
			stored[i].Type = t
		}
	}
	return stored
}

// typeName spells t with numbers for the names of struct fields, which cells go without.
func typeName(t *types.Type) string { return anonymous(t).String() }

func anonymous(t *types.Type) *types.Type {
	copied := *t
	copied.Fields = nil
	for i, f := range t.Fields {
		copied.Fields = append(copied.Fields, types.Field{Name: "_col" + strconv.Itoa(i), Type: anonymous(f.Type)})
	}
	return &copied
}

// next reads the directory of the next group, and moves past its columns.
func (g *groups) next() bool {
	if more, _ := g.NextRecord(); !more {
		return false
	}
	g.Skip(4) // the group's length, which the directory gives too
	size := g.Fixed(4)
	g.key = g.Inflate(g.key[:0], g.Fixed(4))
	key := container.Cursor{Rest: g.key}
	g.rows, g.columns = key.Varint(), g.columns[:0]
	for len(g.columns) < g.width && !key.Broken {
		c := chunk{position: g.Position, stored: key.Varint(), size: key.Varint()}
		c.lengths.Rest = key.Take(key.Varint())
		g.Skip(c.stored)
		g.Require(c.adds(g.rows), "the lengths of a column's cells do not add up")
		g.columns = append(g.columns, c)
	}
	g.Require(key.Done() && size == int64(len(g.key)), "a group's directory has the wrong length")
	return true
}

// adds reports whether the chunk has the given number of cells, and they fill it.
func (c chunk) adds(rows int64) bool {
	const most = 1 << 31 // as in Java, and it keeps the sums from overflowing
	l, size := c.lengths, c.size
	for rows >= 0 && rows < most && size >= 0 && len(l.Rest) > 0 && l.length < most && l.repeats < most {
		l.nextRun()
		rows, size = rows-l.repeats, size-l.repeats*l.length
	}
	return rows == 0 && size == 0 && l.Done() && l.length < most
}

// appendColumn appends the cells of a column of the current group.
func (g *groups) appendColumn(dst []byte, column int) []byte {
	c, next, start := g.columns[column], g.Position, len(dst)
	if c.size > 0 {
		g.Position = c.position
		dst = g.Inflate(dst, c.stored)
		g.Position = next
	}
	g.Require(int64(len(dst)-start) == c.size, "a column has the wrong length")
	return dst
}
