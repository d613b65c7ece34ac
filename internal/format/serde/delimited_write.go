package serde

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// delimitedPrinter makes the printers of one column of delimited text.
type delimitedPrinter struct {
	delimiters
	spelling spelling
	column   string
	// outer is what ends the column: line breaks and the field delimiter.
	outer []string
}

func spellingOf(spec *format.Spec) spelling {
	p := Properties(spec.Properties)
	return spelling{p, p.Flag("skep.lenient")}
}

// isUsual reports whether a terminator is not one of the table's own.
func isUsual(terminator string) bool { return terminator == "" || terminator == "\n" }

// recordEnds returns the texts that a reader would take for the end of a record.
func recordEnds(terminator string) []string {
	switch terminator {
	case "":
		return nil
	case "\n":
		return []string{"\n", "\r"}
	}
	return []string{terminator}
}

func delimitedStyle(spec *format.Spec, terminator string) style {
	d, spelling := delimitersOf(spec), spellingOf(spec)
	separator := string(d.separators[0])
	s := style{glue: separated(len(spec.Columns), separator)}
	for i, column := range spec.Columns {
		p := delimitedPrinter{d, spelling, column.Name, recordEnds(terminator)}
		if spec.SerDe != Columnar && (!d.takesRest || i < len(spec.Columns)-1) {
			p.outer = append(p.outer, separator)
		}
		careful := eachValue(p.printer(column, 1, p.outer), d.null)
		quick := spelling.plainColumn(column, d.null)
		switch t := column.Type; {
		case t.IsNested() && spec.SerDe == DelimitedJSON:
			careful = eachValue(p.guard(literal.AppendJSON, p.outer), d.null)
			quick = careful
		case t.IsNested(), d.escaped && (t.IsBytes() || isPrintedInValues(d.escape)):
			quick = careful
		case !d.escaped && (spelling.lenient || !t.IsBytes() && !isPrintedInValues(separator[0]) && isUsual(terminator)):
			careful = quick
		}
		s.quick, s.careful = append(s.quick, quick), append(s.careful, careful)
	}
	for _, end := range append(recordEnds(terminator), separator) {
		if s.reserved += end[:1]; strings.Contains(d.null, end) {
			spelling.properties.refuse("serialization.null.format", "free of the table's delimiters")
		}
	}
	return s
}

// isPrintedInValues reports whether b may be in the text of a number, date or boolean.
func isPrintedInValues(b byte) bool {
	return b-'0' <= 9 || b|0x20-'a' < 26 || strings.IndexByte("-+.,: ", b) >= 0
}

// printer returns the printer of values that are not NULL, within the given separators.
func (p delimitedPrinter) printer(field types.Field, level int, within []string) literal.Printer {
	t := field.Type
	if !t.IsNested() {
		printValue, _ := p.spelling.columnPrinter(field)
		return p.guard(printValue, within)
	}
	separate := p.separator(level, within)
	within = append(slices.Clip(within), string(p.separators[level]))
	beforeValue := separate
	if t.Kind == types.KindMap {
		level++
		beforeValue, within = p.separator(level, within), append(within, string(p.separators[level]))
	}
	parts := make([]literal.Printer, len(t.Fields))
	for i, part := range t.Fields {
		printPart := p.printer(types.Field{Name: field.Name, Type: part.Type}, level+1, within)
		parts[i] = func(dst []byte, v *vector.Vector, row int) []byte {
			if v.Child(i).IsNull(row) {
				return append(dst, p.null...)
			}
			return printPart(dst, v.Child(i), row)
		}
	}
	entry := func(dst []byte, v *vector.Vector, row int) []byte {
		for i, part := range parts {
			if i > 0 {
				dst = beforeValue(dst)
			}
			dst = part(dst, v, row)
		}
		return dst
	}
	switch t.Kind {
	case types.KindStruct:
		return entry
	case types.KindUnion:
		return func(dst []byte, v *vector.Vector, row int) []byte {
			tag := v.Ints()[row]
			return parts[tag](separate(strconv.AppendInt(dst, tag, 10)), v, row)
		}
	}
	return func(dst []byte, v *vector.Vector, row int) []byte {
		for entries, i := v.Spans()[row], 0; i < entries.Len(); i++ {
			if i > 0 {
				dst = separate(dst)
			}
			dst = entry(dst, v, entries.Start()+i)
		}
		return dst
	}
}

// separator returns the function that appends the separator of a level.
func (p delimitedPrinter) separator(level int, within []string) func([]byte) []byte {
	separator := p.separators[level]
	clashes := slices.Contains(within, string(separator)) && !p.spelling.lenient
	return func(dst []byte) []byte {
		if clashes {
			fault.Raisef("column %s: %q separates two levels of nesting, so the value could not be read back; "+
				"give FIELDS, COLLECTION ITEMS and MAP KEYS different delimiters", p.column, separator)
		}
		return append(dst, separator...)
	}
}

// guard makes a printer escape the reserved texts, or refuse them.
func (p delimitedPrinter) guard(printValue literal.Printer, reserved []string) literal.Printer {
	if !p.escaped && p.spelling.lenient {
		return printValue
	}
	var starts [256]bool
	for _, text := range reserved {
		starts[text[0]] = true
	}
	starts[p.escape] = starts[p.escape] || p.escaped
	var rest []byte
	return func(dst []byte, v *vector.Vector, row int) []byte {
		start := len(dst)
		dst = printValue(dst, v, row)
		for i, b := range dst[start:] {
			if starts[b] {
				rest = append(rest[:0], dst[start+i:]...)
				if p.escaped {
					dst = p.appendEscaped(dst[:start+i], rest, &starts)
				}
				p.check(dst[start:], reserved)
				break
			}
		}
		return dst
	}
}

func (p delimitedPrinter) appendEscaped(dst, text []byte, reserved *[256]bool) []byte {
	for _, b := range text {
		switch {
		case !reserved[b]:
			dst = append(dst, b)
		case b == '\n':
			dst = append(dst, p.escape, 'n')
		case b == '\r':
			dst = append(dst, p.escape, 'r')
		default:
			dst = append(dst, p.escape, b)
		}
	}
	return dst
}

// check refuses a value within which a reader would see one of the reserved texts.
func (p delimitedPrinter) check(value []byte, reserved []string) {
	for _, text := range reserved {
		// No escape character hides a record's end, and none makes an n or r stand for itself.
		if p.escaped && text != "n" && text != "r" && text != p.spelling.properties[RecordDelimiter] {
			continue
		}
		if overlaps(value, text) {
			fault.Raisef("column %s: the value %s holds %q, which would be read back as a delimiter or line end; "+
				`declare ESCAPED BY '\\' in the ROW FORMAT, choose another delimiter or file format, or SET skep.lenient=true to write it as it is`,
				p.column, excerpt(value), text)
		}
	}
}

// overlaps reports whether the first delimiter in value+delimiter starts too soon.
func overlaps(value []byte, delimiter string) bool {
	if bytes.Contains(value, []byte(delimiter)) {
		return true
	}
	for n := 1; n < len(delimiter); n++ {
		if bytes.HasSuffix(value, []byte(delimiter[:n])) && strings.HasPrefix(delimiter, delimiter[n:]) {
			return true
		}
	}
	return false
}
