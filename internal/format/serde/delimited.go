package serde

import (
	"bytes"
	"cmp"
	"strconv"
	"unicode/utf8"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// controlSeparators are Hive's separators by level of nesting. After them come the bytes from 0x80 up.
const controlSeparators = "\x01\x02\x03\x04\x05\x06\x07\x08\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1c\x1d\x1e\x1f"

// delimiters is the syntax of LazySimpleSerDe.
type delimiters struct {
	separators [][]byte // by level: 0 is between columns
	null       string
	escape     byte
	escaped    bool
	takesRest  bool
}

func delimitersOf(spec *format.Spec) delimiters {
	p := Properties(spec.Properties)
	d := delimiters{null: p.Or("serialization.null.format", `\N`), takesRest: p.Flag("serialization.last.column.takes.rest")}
	if escape, ok := p["escape.delim"]; ok {
		d.escape, d.escaped = delimiterOf(cmp.Or(escape, `\`))[0], true
	}
	// Hive before version 3 misspelt the second.
	declared := []string{p.Or("field.delim", p["serialization.format"]), p.Or("collection.delim", p["colelction.delim"]), p["mapkey.delim"]}
	for level := range levels(types.Struct(spec.Columns...)) {
		switch beyond := level - len(controlSeparators); {
		case level == 0 && spec.SerDe == MultiDelimit && p["field.delim"] != "":
			d.separators = append(d.separators, []byte(declared[0]))
		case level < len(declared) && declared[level] != "":
			d.separators = append(d.separators, delimiterOf(declared[level]))
		case beyond < 0:
			d.separators = append(d.separators, []byte{controlSeparators[level]})
		case beyond < 0x80:
			d.separators = append(d.separators, []byte{byte(0x80 + beyond)})
		default:
			fault.Raisef("a column is nested more than %d levels deep, which delimited text cannot hold; use STORED AS PARQUET", level)
		}
	}
	return d
}

// delimiterOf reads a delimiter as Hive does: it is a byte's number, or else the first character.
func delimiterOf(property string) []byte {
	if n, err := strconv.ParseInt(property, 10, 8); err == nil {
		return []byte{byte(n)}
	}
	_, size := utf8.DecodeRuneInString(property)
	return []byte(property[:size])
}

// levels returns how many separators a value of t needs.
func levels(t *types.Type) (n int) {
	for _, f := range t.Fields {
		n = max(n, levels(f.Type))
	}
	return n + int(vector.Bit(t.IsNested())+vector.Bit(t.Kind == types.KindMap))
}

// delimitedDialect reads LazySimpleSerDe and MultiDelimitSerDe.
type delimitedDialect struct {
	delimiters
	shape    *shape
	contents *contents
}

func (d *delimitedDialect) syntax() (simd.Syntax, bool) {
	s := simd.Syntax{Delimiter: d.separators[0][0], Watch: d.escape}
	if !d.escaped && d.null != "" {
		s.Watch = d.null[0]
	}
	if d.takesRest && d.shape.width == 1 {
		s.Delimiter = '\n'
	}
	return s, len(d.separators[0]) == 1 && s.Delimiter != '\r'
}

func (d *delimitedDialect) admit(data []byte, marks []uint32, census simd.Census) bool {
	syntax, _ := d.syntax()
	*d.contents = contents{
		nulls:   census.Watched || d.null == "" || d.null[0] != syntax.Watch,
		escapes: census.Watched && d.escaped,
	}
	if d.contents.escapes {
		for _, mark := range marks {
			if mark > 0 && data[mark-1] == d.escape {
				return false
			}
		}
	}
	return true
}

// next cuts the first part off a cell at the separator of the given level. rest is missing after the last.
func (d *delimitedDialect) next(data []byte, cell vector.Span, level int) (part, rest vector.Span) {
	separator, end := d.separators[level], cell.End()
	escapes := d.escaped && d.contents.escapes
	for i := cell.Start(); i < end; i++ {
		if !escapes {
			skip := bytes.IndexByte(data[i:end], separator[0])
			if skip < 0 {
				break
			}
			i += skip
		}
		if data[i] == separator[0] && (len(separator) == 1 || bytes.HasPrefix(data[i:end], separator)) {
			return between(cell.Start(), i), between(i+len(separator), end)
		}
		if escapes && data[i] == d.escape {
			i++
		}
	}
	return cell, missing
}

// cutFields stores as many fields of a row or struct as cells holds, and counts them all.
func (d *delimitedDialect) cutFields(data []byte, rest vector.Span, level int, cells []vector.Span) (fields int, last vector.Span) {
	for ; rest != missing; fields++ {
		if d.takesRest && fields == len(cells)-1 {
			last, rest = rest, missing
		} else {
			last, rest = d.next(data, rest, level)
		}
		if fields < len(cells) {
			cells[fields] = last
		}
	}
	return fields, last
}

func (d *delimitedDialect) split(data []byte, record vector.Span, cells []vector.Span) error {
	fields, last := d.cutFields(data, record, 0, cells)
	return d.shape.check(fields, last.Len() == 0)
}

func (d *delimitedDialect) isNull(data []byte, cell vector.Span) bool {
	return cell == missing || cell.Len() == len(d.null) && string(bytesOf(data, cell)) == d.null
}

func (d *delimitedDialect) strip(data []byte, text *vector.Vector, level int) bool {
	spans := text.Spans()
	if d.contents.nulls || level > 1 {
		markNulls(data, text, d.null)
	}
	return !d.escaped || !d.contents.escapes || !anyHolds(data, spans, d.escape)
}

// markNulls marks and empties the cells that are missing, or hold just the marker.
func markNulls(data []byte, text *vector.Vector, marker string) {
	spans, first := text.Spans(), (marker + " ")[0]
	for i, cell := range spans {
		// The first byte rules out nearly all, where the length would be hard to predict.
		if (data[cell.Start()] == first || marker == "") && cell.Len() == len(marker) && string(bytesOf(data, cell)) == marker || cell == missing {
			text.SetNull(i)
			spans[i] = 0
		}
	}
}

// markMissing is markNulls where there is no marker.
func markMissing(text *vector.Vector) {
	for i, cell := range text.Spans() {
		if cell == missing {
			text.SetNull(i)
			text.Spans()[i] = 0
		}
	}
}

func anyHolds(data []byte, spans []vector.Span, b byte) bool {
	for _, s := range spans {
		if bytes.IndexByte(bytesOf(data, s), b) >= 0 {
			return true
		}
	}
	return false
}

func (d *delimitedDialect) unescape(dst, raw []byte) []byte {
	for {
		i := bytes.IndexByte(raw, d.escape)
		if i < 0 || i == len(raw)-1 {
			return append(dst, raw...)
		}
		b := raw[i+1]
		switch b {
		case 'n':
			b = '\n'
		case 'r':
			b = '\r'
		}
		dst, raw = append(append(dst, raw[:i]...), b), raw[i+2:]
	}
}

func (d *delimitedDialect) cut(r *nestedReader, data []byte, cell vector.Span) (tag int, ok bool) {
	switch r.t.Kind {
	case types.KindStruct:
		fields, _ := d.cutFields(data, cell, r.level, r.row)
		for i, field := range r.row[:min(fields, len(r.row))] {
			r.setPart(i, field)
		}
	case types.KindUnion:
		number, value := d.next(data, cell, r.level)
		if tag, ok = tagOf(bytesOf(data, number), r.t); ok {
			r.setPart(tag, value)
		}
		return tag, ok
	default:
		for rest := cell; rest != missing && cell.Len() > 0; {
			var element vector.Span
			if element, rest = d.next(data, rest, r.level); r.t.Kind == types.KindMap {
				var value vector.Span
				element, value = d.next(data, element, r.level+1)
				r.parts[1] = append(r.parts[1], value)
			}
			r.parts[0] = append(r.parts[0], element)
		}
	}
	return 0, true
}

func tagOf(text []byte, union *types.Type) (int, bool) {
	tag, err := strconv.Atoi(asString(text))
	if err != nil || tag < 0 || tag >= len(union.Fields) {
		return 0, false
	}
	return tag, true
}
