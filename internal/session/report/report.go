// Package report answers SHOW and DESCRIBE, laid out as Hive does. Its functions raise their errors.
package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

// Report is rows of text.
type Report struct {
	Columns []string
	Rows    [][]string
}

// Lines returns a report of one column.
func Lines(column string, lines []string) Report {
	r := Report{Columns: []string{column}}
	for _, line := range lines {
		r.add(line)
	}
	return r
}

func (r *Report) add(cells ...string) { r.Rows = append(r.Rows, cells) }

// Of answers a SHOW or DESCRIBE statement.
func Of(s *warehouse.Scope, statement ast.Statement) Report {
	switch statement := statement.(type) {
	case *ast.Describe:
		return describeTable(s, statement)
	case *ast.DescribeDatabase:
		return describeDatabase(s, statement)
	case *ast.DescribeFunction:
		return Lines("tab_name", describeFunction(s, statement))
	case *ast.DescribeQuery:
		if statement.File != nil {
			return describeFile(s, statement.File)
		}
		d := newDescription()
		for _, f := range s.Queries.Columns(statement.Query) {
			d.padded(f.Name, f.Type.String(), "")
		}
		return d.Report
	}
	return show(s, statement.(*ast.Show))
}

// pad fills one of Hive's columns.
func pad(text string) string { return fmt.Sprintf("%-20s", text) }

// matching returns the names that fit a pattern of SHOW: * stands for any text, and | parts alternatives.
// As in Hive, the rest is a regular expression; SQL's % is taken for *.
func matching(at ast.Node, names []string, pattern string) []string {
	return matchingRegexp(at, names, strings.NewReplacer(".*", ".*", "*", ".*", "%", ".*").Replace(strings.TrimSpace(pattern)))
}

func matchingRegexp(at ast.Node, names []string, pattern string) []string {
	fits, err := regexp.Compile("(?i)^(?:" + pattern + ")$")
	if err != nil {
		warehouse.Fail(at, "bad pattern: %v", err)
	}
	return slices.DeleteFunc(names, func(name string) bool { return !fits.MatchString(name) })
}

// eachSorted maps the entries of properties, in the order of their keys.
func eachSorted(properties map[string]string, format func(key, value string) string) (entries []string) {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		entries = append(entries, format(key, properties[key]))
	}
	return entries
}

// javaList and javaMap print as Java's collections do.
func javaList(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

func javaMap(properties map[string]string) string {
	return "{" + strings.Join(eachSorted(properties, func(key, value string) string { return key + "=" + value }), ", ") + "}"
}

// escape keeps text on one line, spelt as within the quotes of a string.
func escape(text string) string {
	var b strings.Builder
	for _, c := range []byte(text) {
		if i := strings.IndexByte("\t\n\r\\", c); i >= 0 {
			b.WriteString(`\` + `tnr\`[i:i+1])
		} else if c < ' ' {
			fmt.Fprintf(&b, `\u%04X`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
