package serde

import (
	"bytes"
	"unsafe"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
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
	glue    []printed // each is one value
	ends    []int
}

// NewEncoder returns an encoder of the spec's SerDe that ends each record with terminator,
// which is empty if the file keeps records apart in another way.
func NewEncoder(spec *format.Spec, terminator string) *Encoder {
	e := &Encoder{columns: make([]printed, len(spec.Columns))}
	switch spec.SerDe {
	case Delimited, MultiDelimit, DelimitedJSON:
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
	e.style.glue[len(spec.Columns)] += terminator
	for _, text := range e.style.glue {
		e.glue = append(e.glue, printed{data: append([]byte(text), make([]byte, Slack)...), size: len(text)})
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

// Ends returns where in the result of the last Append each record ends.
func (e *Encoder) Ends() []int { return e.ends }

func (e *Encoder) hasOnlyGlue(records []byte, rows int) bool {
	for i := range len(e.reserved) {
		reserved, expected := []byte{e.reserved[i]}, 0
		for _, glue := range e.glue {
			expected += rows * bytes.Count(glue.data[:glue.size], reserved)
		}
		if bytes.Count(records, reserved) != expected {
			return false
		}
	}
	return true
}

func (e *Encoder) appendRows(dst []byte, b *vector.Batch, printers []columnPrinter) []byte {
	size := b.Len() * e.glue[len(printers)].size
	for i, printColumn := range printers {
		printColumn(&e.columns[i], b.Column(i))
		size += e.columns[i].measure() + b.Len()*e.glue[i].size
	}
	e.ends = vector.Resize(e.ends, b.Len())
	out := vector.Extend(dst, size+Slack)
	interleave(out, len(dst), e.columns, e.glue, e.ends)
	return out[:len(dst)+size]
}

// interleave copies the columns' values row by row into out, which has Slack. A short value is moved
// as Slack bytes, without a call; what follows it overwrites the excess.
func interleave(out []byte, at int, columns, glue []printed, ends []int) {
	type short = *[Slack]byte
	to, before, after := unsafe.Pointer(unsafe.SliceData(out)), glue[0].data[:glue[0].size], glue[1:][:len(columns)]
	for row := range ends {
		if len(before) > 0 {
			at += copy(out[at:], before)
		}
		for i := range columns {
			c, g := &columns[i], &after[i]
			s := c.spans[row]
			if s.Len() <= Slack && s.Start()+Slack <= len(c.data) {
				*short(unsafe.Add(to, at)) = *short(unsafe.Add(unsafe.Pointer(unsafe.SliceData(c.data)), s.Start()))
			} else {
				copy(out[at:], c.data[s.Start():s.End()])
			}
			if at += s.Len(); g.size == 1 {
				out[at] = g.data[0]
			} else {
				copy(out[at:], g.data[:g.size])
			}
			at += g.size
		}
		ends[row] = at
	}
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
