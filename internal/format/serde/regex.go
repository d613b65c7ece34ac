package serde

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/javaregex"
	"github.com/skepdb/skep/internal/vector"
)

var errNoMatch = errors.New("the line does not match the whole of the property 'input.regex'")

// regexDialect reads RegexSerDe: each group of a pattern is a column.
type regexDialect struct {
	pattern *javaregex.Pattern
	lenient bool
}

func newRegexDialect(p Properties, shape *shape) *regexDialect {
	const key = "input.regex"
	if p[key] == "" {
		p.refuse(key, "a pattern with a group for each column")
	}
	flags := "(?s)"
	if p.Flag("input.regex.case.insensitive") {
		flags = "(?is)"
	}
	pattern, err := javaregex.CompileWhole(flags + p[key])
	if err != nil {
		fault.Raisef("the property '%s': %w", key, err)
	}
	if pattern.Groups() < shape.least || pattern.Groups() > shape.width {
		fault.Raisef("the property '%s' has %s, but the table has %s; write (?:...) for a group that is no column",
			key, plural(pattern.Groups(), "group"), plural(shape.width, "column"))
	}
	return &regexDialect{pattern, shape.lenient}
}

func (d *regexDialect) split(data []byte, record vector.Span, cells []vector.Span) error {
	if !d.pattern.Find(bytesOf(data, record)) {
		if d.lenient {
			return nil
		}
		return errNoMatch
	}
	for i := range d.pattern.Groups() {
		if start, end := d.pattern.Group(i + 1); start >= 0 {
			cells[i] = between(record.Start()+start, record.Start()+end)
		}
	}
	return nil
}

func (*regexDialect) strip(_ []byte, text *vector.Vector, _ int) bool {
	markMissing(text)
	return true
}

func (*regexDialect) unescape(dst, raw []byte) []byte { return append(dst, raw...) }

// regexStyle fills in a template, as the RegexSerDe of Hive's contrib does.
func regexStyle(spec *format.Spec, terminator string) (s style) {
	const key = "output.format.string"
	spelling := spellingOf(spec)
	template, done, inOrder := spelling.properties[key], 0, true
	for i, place := range regexp.MustCompile(`%(\d+\$)?s`).FindAllStringIndex(template, -1) {
		specifier := template[place[0]:place[1]]
		inOrder = inOrder && (specifier == "%s" || specifier == "%"+strconv.Itoa(i+1)+"$s")
		s.glue, done = append(s.glue, strings.ReplaceAll(template[done:place[0]], "%%", "%")), place[1]
	}
	if !inOrder || len(s.glue) != len(spec.Columns) {
		spelling.properties.refuse(key, "a line with each column once and in order, such as '%1$s %2$s', for RegexSerDe to write")
	}
	s.glue = append(s.glue, strings.ReplaceAll(template[done:], "%%", "%"))
	for _, column := range spec.Columns {
		p := delimitedPrinter{spelling: spelling, column: column.Name}
		s.careful = append(s.careful, eachValue(p.guard(spelling.printer(column.Type), recordEnds(terminator)), "null"))
	}
	return s
}
