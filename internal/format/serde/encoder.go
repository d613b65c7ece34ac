package serde

import (
	"bytes"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// style is one SerDe's way to write rows.
type style struct {
	// glue is the text before each column, and then that after the last.
	glue []string
	// quick prints each column without looking at what its values hold. If the result has any of the
	// reserved bytes outside the glue, careful prints the columns again. quick is nil if that will not do.
	quick, careful []columnPrinter
	reserved       string
}

// Encoder makes records of batches. Its methods raise their errors.
type Encoder struct {
	style
	columns []printed
	lanes   []simd.Lane
	laneOf  []int // by column
	ends    []int
}

// NewEncoder returns an encoder of the spec's SerDe that ends each record with terminator,
// which is empty if the file keeps records apart in another way.
func NewEncoder(spec *format.Spec, terminator string) *Encoder {
	e := &Encoder{columns: make([]printed, len(spec.Columns))}
	switch spec.SerDe {
	case Delimited, MultiDelimit, DelimitedJSON, Columnar:
		e.style = delimitedStyle(spec, terminator)
	case CSV:
		e.style = csvStyle(spec, terminator)
	case JSON:
		e.style = jsonStyle(spec, terminator)
	case Regex:
		e.style = regexStyle(spec, terminator)
	default:
		fault.Raisef("text records cannot be written with the SerDe %q", spec.SerDe)
	}
	e.glue[len(spec.Columns)] += terminator
	for i, glue := range e.glue {
		if i > 0 {
			e.laneOf, e.lanes = append(e.laneOf, len(e.lanes)), append(e.lanes, simd.Lane{})
		}
		if i > 0 && len(glue) <= simd.MaxGlue {
			e.lanes[len(e.lanes)-1].SetGlue(glue)
		} else if glue != "" {
			var own simd.Lane
			own.SetTexts(append([]byte(glue), make([]byte, Slack)...), wordsOf([]vector.Span{between(0, len(glue))}))
			e.lanes = append(e.lanes, own)
		}
	}
	return e
}

// separated returns the glue of columns that have only a separator between them.
func separated(columns int, separator string) []string {
	glue := make([]string, columns+1)
	for i := 1; i < columns; i++ {
		glue[i] = separator
	}
	return glue
}

// Append adds a record for each row to dst.
func (e *Encoder) Append(dst []byte, b *vector.Batch) []byte {
	if e.quick != nil {
		if out := e.appendRows(dst, b, e.quick); e.hasOnlyGlue(out[len(dst):], b.Len()) {
			return out
		}
		e.quick = nil // more such values are likely to follow
	}
	return e.appendRows(dst, b, e.careful)
}

// Cells returns the text of each value of a column, for a file that keeps them apart.
func (e *Encoder) Cells(column int, v *vector.Vector) ([]byte, []vector.Span) {
	out := &e.columns[column]
	e.careful[column](out, v)
	return out.data, out.spans
}

// Ends returns where in the result of the last Append each record ends.
func (e *Encoder) Ends() []int { return e.ends }

func (e *Encoder) hasOnlyGlue(records []byte, rows int) bool {
	for i := range len(e.reserved) {
		reserved, expected := []byte{e.reserved[i]}, 0
		for _, glue := range e.glue {
			expected += rows * strings.Count(glue, e.reserved[i:i+1])
		}
		if bytes.Count(records, reserved) != expected {
			return false
		}
	}
	return true
}

func (e *Encoder) appendRows(dst []byte, b *vector.Batch, printers []columnPrinter) []byte {
	rows := b.Len()
	size := rows * len(e.glue[len(printers)])
	for i, printColumn := range printers {
		c := &e.columns[i]
		printColumn(c, b.Column(i))
		e.lanes[e.laneOf[i]].SetTexts(c.data, wordsOf(c.spans[:rows]))
		size += c.size + rows*len(e.glue[i])
	}
	e.ends = vector.Resize(e.ends, rows)
	out := vector.Extend(dst, size+Slack)
	simd.Interleave(out, len(dst), e.lanes, e.ends)
	return out[:e.ends[rows-1]]
}

// Header returns a record of the column names, or an empty one if the SerDe has no such thing.
func Header(spec *format.Spec, terminator string) []byte {
	if spec.SerDe == JSON || spec.SerDe == Regex {
		return []byte(terminator)
	}
	header := *spec
	header.Columns = nil
	var names []*vector.Vector
	for _, c := range spec.Columns {
		header.Columns = append(header.Columns, types.Field{Name: c.Name, Type: types.String})
		names = append(names, vector.OfStrings(types.String, c.Name))
	}
	return NewEncoder(&header, terminator).Append(nil, vector.NewBatch(1, names...))
}
