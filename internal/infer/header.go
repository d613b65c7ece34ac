package infer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
)

// layout is where the table is in a file of delimited text.
type layout struct {
	delimiter    string
	skip, header int // rows above the header, and in it
	// named is how many fields there are up to the last with a name, and headed how many the header has.
	named, headed int
	notices       []string
	labelsTotals  bool // whether a word such as Total is an ordinary value
}

// maxTitleRows is the most rows that are taken for a title, and minRecords how many show a table below that.
const (
	maxTitleRows = 20
	minRecords   = maxTitleRows + 5
)

// filled returns how many fields have a value.
func (r row) filled() int { return r.count(func(value string) bool { return value != "" }) }

func (r row) count(test func(string) bool) (n int) {
	for _, value := range r {
		if test(value) {
			n++
		}
	}
	return n
}

// span returns how many fields there are up to the last with a value.
func (r row) span() int {
	n := len(r)
	for n > 0 && r[n-1] == "" {
		n--
	}
	return n
}

func (r row) at(i int) string {
	if i < len(r) {
		return r[i]
	}
	return ""
}

func isData(value string) bool { return classOf(value)&^word != 0 }

func (r row) isWords() bool { return r.filled() > 0 && !slices.ContainsFunc(r, isData) }

func (r row) hasData() bool { return slices.ContainsFunc(r, isData) }

// arrange finds the title, the header and the columns.
func (s *source) arrange(r reading, o options) {
	s.kind, s.delimiter, s.found["delimiter"] = delimited, r.delimiter, r.delimiter
	s.spec.Properties["serialization.null.format"] = cmp.Or(o["null"], `\N`)
	rows := r.rows
	for _, row := range rows {
		for i, value := range row {
			if value == s.spec.Properties["serialization.null.format"] {
				row[i] = ""
			}
		}
	}
	if s.skip = slices.IndexFunc(rows, func(r row) bool { return r.filled() > 0 }); s.skip < 0 {
		s.kind = empty
		return
	}
	if width, _ := r.width(); o["skip"] == "" {
		s.skip += titleRows(rows[s.skip:], width)
		if title := slices.IndexFunc(rows[:s.skip], func(r row) bool { return r.filled() > 0 && !isSepLine(r) }); title >= 0 {
			s.notices = append(s.notices, fmt.Sprintf("the rows above line %d are taken for a title (the option 'skip' says otherwise)", s.skip+1))
		}
	}
	first, body := rows[s.skip], slices.DeleteFunc(slices.Clone(rows[s.skip+1:]), func(r row) bool { return r.filled() == 0 })
	if s.header = o.count("header"); s.header < 0 {
		if s.header = 0; r.delimiter != hiveDelimiter && isHeader(first, body) {
			s.header = 1
			s.refuseUnits(rows[s.skip+1:], body)
			if !slices.ContainsFunc(body, row.hasData) {
				s.notices = append(s.notices, "every row is text, and the first is taken for the header (the option 'header'='false' makes it data)")
			}
		} else if r.delimiter != hiveDelimiter && o["columns"] == "" {
			s.notices = append(s.notices, "the first row is taken for data, so the columns are _c0, _c1... (the options 'header' and 'columns' say otherwise)")
		}
	}
	s.name(first, body, o)
	s.labelsTotals = len(slices.DeleteFunc(body, func(r row) bool { return !slices.ContainsFunc(r, isTotalLabel) })) > 1
}

func isSepLine(r row) bool {
	return strings.HasPrefix(strings.ToLower(r[0]), "sep=") && len(r[0]) <= len("sep=;")
}

// titleRows returns how many rows stand above a table of the given width: those with few values, and comments.
func titleRows(rows []row, width int) int {
	if isSepLine(rows[0]) && len(rows) > 1 {
		return 1 + titleRows(rows[1:], width)
	}
	fullest := 0
	for _, r := range rows {
		fullest = min(width, max(fullest, r.filled()))
	}
	n := slices.IndexFunc(rows, func(r row) bool {
		isComment := strings.HasPrefix(r[0], "#") && len(r) != width
		return !isComment && r.filled() > 0 && (r.filled() >= fullest || r.filled() > max(2, fullest/2))
	})
	if n < 0 || n > maxTitleRows {
		return 0
	}
	if rows[n].isWords() && slices.ContainsFunc(rows[n+1:], row.hasData) {
		return n // words above numbers are the header
	}
	// Otherwise a sparse row as wide as the table is data, or a header that lacks names.
	for ; n > 0; n-- {
		above := rows[n-1]
		isTitle := above.isWords() && above.span() == 1 && rows[n].isWords()
		if above.filled() == 0 || isTitle || len(above) < fullest && (len(above) == 1 || !above.isWords()) {
			break
		}
		if above.isWords() && rows[n].hasData() {
			return n - 1
		}
	}
	return n
}

// columnClass returns the classes of a column's values.
func columnClass(rows []row, i int) (c class) {
	for _, r := range rows {
		c |= classOf(r.at(i))
	}
	return c
}

// isHeader weighs the fields of the first row that differ in kind from those below against those that do not.
func isHeader(first row, body []row) bool {
	if first.isWords() {
		if slices.ContainsFunc(body, row.hasData) {
			return true
		}
		// Among words, a name does not recur in its own column.
		for _, r := range body {
			for i, value := range first {
				if value != "" && value == r.at(i) && !slices.Equal(first, r) {
					return false
				}
			}
		}
		return true
	}
	votes, years := 0, 0
	for i, value := range first {
		switch own, below := classOf(value), columnClass(body, i); {
		case isYear(value) && !slices.ContainsFunc(body, func(r row) bool { return isYear(r.at(i)) }):
			years++
		case own != 0 && below != 0 && own&below == 0:
			votes++
		case isData(value):
			votes--
		}
	}
	return len(body) > 0 && (votes > 0 || votes == 0 && years > 1)
}

func isYear(value string) bool {
	return len(value) == 4 && value >= "1900" && value <= "2100" && isCount(value)
}

// refuseUnits stops at a row of units below the header, which would count as a row and turn numbers into text.
func (s *source) refuseUnits(below, body []row) {
	if len(body) < 3 || !below[0].isWords() || !slices.ContainsFunc(below[0], func(value string) bool { return classOf(value) == word }) {
		return
	}
	for i, value := range below[0] {
		if class := columnClass(body[1:], i); classOf(value) == word && (class&word != 0 || class == 0) && !strings.ContainsAny(value[:1], "([-") {
			return
		}
	}
	fault.Raisef("%s, line %d: %q may be a row of units, not of data; add OPTIONS ('header'='2') to leave it out, or ('header'='1') to keep it",
		s, s.skip+2, strings.Join(below[0], s.delimiter))
}

// name gives each field a name.
func (s *source) name(first row, body []row, o options) {
	width := len(first)
	for _, r := range body {
		if r.span() <= len(first) { // trailing delimiters
			width = max(width, len(r))
		}
	}
	names := make([]string, width)
	if s.named, s.headed = len(first), len(first); s.header > 0 {
		copy(names, first)
		s.named = first.span()
	} else if s.spec.Format == "text" {
		s.named = slices.MaxFunc(append(body, first), func(a, b row) int { return a.span() - b.span() }).span()
		s.named = min(s.named, len(first))
	}
	if list := o["columns"]; list != "" {
		given := strings.Split(list, ",")
		if len(given) < s.named || len(given) > width {
			fault.Raisef("the option 'columns' has %d names, but %s has %d columns", len(given), s, s.named)
		}
		s.named, s.headed = copy(names, given), max(s.headed, len(given))
	}
	for _, name := range columnNames(names) {
		s.fields = append(s.fields, types.Field{Name: name, Type: types.String})
	}
	s.spec.Properties["skep.min.columns"] = strconv.Itoa(s.named)
}

func plainName(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), " ")) }

// columnNames returns distinct names in lower case. A missing one is as Hive's, and a repeat gets a number.
func columnNames(written []string) []string {
	names, taken := make([]string, len(written)), map[string]bool{}
	for i, name := range written {
		names[i] = cmp.Or(plainName(name), "_c"+strconv.Itoa(i))
		taken[names[i]] = true
	}
	repeats := map[string]int{}
	for i, name := range names {
		for repeats[name]++; repeats[name] > 1; repeats[name]++ {
			if names[i] = name + "_" + strconv.Itoa(repeats[name]); !taken[names[i]] {
				break
			}
		}
		taken[names[i]] = true
	}
	return names
}

func indexOf(columns []types.Field, name string) int {
	return slices.IndexFunc(columns, func(f types.Field) bool { return f.Name == name })
}

func namesOf(columns []types.Field) (names []string) {
	for _, f := range columns {
		names = append(names, f.Name)
	}
	return names
}
