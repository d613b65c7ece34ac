package serde

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/vector"
)

// CheckHeader refuses a header line that has the table's column names in another order: fields are
// read by position, so values would change columns. Any other header says nothing that is certain.
func (d *Decoder) CheckHeader(data []byte, record vector.Span) {
	if _, hasFields := d.syntax(); !hasFields || d.scan.Lenient || d.spelling.properties.Flag(Inferred) {
		return
	}
	cells := slices.Repeat([]vector.Span{missing}, len(d.columns))
	if d.contents = anything; d.dialect.split(data, record, cells) != nil || slices.Contains(cells, missing) {
		return
	}
	written, declared := make([]string, len(cells)), make([]string, len(cells))
	for i, cell := range cells {
		written[i] = strings.ToLower(strings.Trim(string(d.dialect.unescape(nil, bytesOf(data, cell))), " \""))
		declared[i] = strings.ToLower(d.columns[i].Name)
	}
	if !slices.Equal(written, declared) && slices.Equal(slices.Sorted(slices.Values(written)), slices.Sorted(slices.Values(declared))) {
		place, _ := d.origin.Locate(record.Start())
		fault.Raisef("%s: the header %s has the table's columns in another order, and a table reads fields by position; "+
			"declare them in the file's order, match them by name with SELECT ... FROM 'path', or SET skep.lenient=true to read by position anyway",
			place, excerpt(bytesOf(data, record)))
	}
}
