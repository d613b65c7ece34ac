package serde

import (
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// The properties of files that are read with no table. Package infer sets them.
const (
	// Inferred reads CSV as people save it: see savedDialect. Such files are never read leniently.
	Inferred = "skep.inferred"
	// KeepPadding keeps the spaces around the unquoted values of an Inferred file.
	KeepPadding = "skep.keep.padding"
	// FieldColumns lists the column of each of a record's fields, or -1, separated by commas. Other columns are NULL.
	FieldColumns = "skep.field.columns"
	// DecimalOf, followed by a column's name, is its decimal separator. Its numbers are as for literal.RespellNumber.
	DecimalOf = "skep.decimal.of."
	// DateOrderOf, followed by a column's name, is dmy or mdy. Its dates are as for literal.RespellDate.
	DateOrderOf = "skep.date.order.of."
	// DoubtOf, followed by a column's name, is the error of a scan that reads it.
	DoubtOf = "skep.doubt.of."
	// HeaderLine is the text of the header. Lines that repeat it, as in files joined by cat, are no rows.
	HeaderLine = "skep.header.line"
	// WholeObject makes each JSON record, unchecked, the first column.
	WholeObject = "skep.json.whole"
)

// Width returns how many fields the spec's records have.
func Width(spec *format.Spec) int {
	if list := spec.Properties[FieldColumns]; list != "" {
		return strings.Count(list, ",") + 1
	}
	return len(spec.Columns)
}

// inFileOrder applies FieldColumns. The columns that the records lack come after those that they have.
func inFileOrder(spec *format.Spec, scan format.Scan) ([]types.Field, format.Scan) {
	p := Properties(spec.Properties)
	if p[FieldColumns] == "" {
		return spec.Columns, scan
	}
	var fields []types.Field
	fieldOf := map[int]int{}
	for text := range strings.SplitSeq(p[FieldColumns], ",") {
		field := types.Field{Type: types.String}
		if column, err := strconv.Atoi(text); err != nil || column >= len(spec.Columns) {
			p.refuse(FieldColumns, "a list of column numbers")
		} else if column >= 0 {
			field, fieldOf[column] = spec.Columns[column], len(fields)
		}
		fields = append(fields, field)
	}
	wanted := scan.Columns
	scan.Columns = make([]int, len(wanted))
	for i, column := range wanted {
		if field, ok := fieldOf[column]; ok {
			column = field
		} else if column != format.RowOffset {
			fields, column = append(fields, spec.Columns[column]), len(fields)
		}
		scan.Columns[i] = column
	}
	return fields, scan
}

// refuseDoubts applies DoubtOf.
func refuseDoubts(spec *format.Spec, scan format.Scan) {
	for _, column := range scan.Columns {
		if column == format.RowOffset {
			continue
		}
		if doubt := spec.Properties[DoubtOf+spec.Columns[column].Name]; doubt != "" {
			fault.Raisef("%s", doubt)
		}
	}
}

// orMissing also takes n/a and its like, as NULL.
func orMissing(parse literal.Parser) literal.Parser {
	return func(text []byte, out *vector.Vector, row int) bool {
		return parse(text, out, row) || literal.IsMissing(literal.Trim(text))
	}
}

// respelled returns the parser of a column that has DecimalOf or DateOrderOf, or else nil.
func (s spelling) respelled(column types.Field, usual literal.Parser) literal.Parser {
	var plain []byte
	if point := s.properties[DecimalOf+column.Name]; point != "" && column.Type.IsNumeric() {
		return func(text []byte, out *vector.Vector, row int) (ok bool) {
			if plain, _, ok = literal.RespellNumber(plain[:0], literal.Trim(text), point[0]); ok {
				return usual(plain, out, row)
			}
			// NULL and NaN keep their meaning, but no number with the other separator does.
			if strings.ContainsAny(asString(text), ".,") {
				out.SetNull(row)
				return false
			}
			return usual(text, out, row)
		}
	}
	if order := s.properties[DateOrderOf+column.Name]; order != "" && column.Type.IsTemporal() {
		return func(text []byte, out *vector.Vector, row int) (ok bool) {
			if plain, ok = literal.RespellDate(plain[:0], literal.Trim(text), order == "dmy"); ok {
				text = plain
			}
			return usual(text, out, row)
		}
	}
	return nil
}

// JSONMembers walks through the text of an object or an array.
type JSONMembers struct{ members }

// NewJSONMembers starts a walk through a value that begins with a bracket.
func NewJSONMembers(value []byte) JSONMembers {
	const toCloser = '}' - '{' // and from [ to ]
	return JSONMembers{membersOf(value, between(0, len(value)), value[0], value[0]+toCloser)}
}

// Next moves to the next member, and reports whether there is one.
func (m *JSONMembers) Next() bool { return m.next() }

// Member returns the text of the member's key, if it has one, and of its value. Strings have their quotes.
func (m *JSONMembers) Member() (key, value []byte) {
	return bytesOf(m.data, m.key), bytesOf(m.data, m.value)
}

// WellFormed reports whether the walk has reached a proper end.
func (m *JSONMembers) WellFormed() bool { return m.ok }

// AppendJSONText appends the text of a JSON string, or any other value as it is.
func AppendJSONText(dst, value []byte) []byte { return appendUnquoted(dst, value) }
