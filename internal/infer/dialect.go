package infer

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/formats"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
)

// delimiters is in the order that settles a tie: a value is likelier to hold the later ones.
var delimiters = []string{hiveDelimiter, "\t", ";", "|", ","}

const hiveDelimiter = "\x01"

// dialect is the options of these names. An empty quote or escape is none.
type dialect struct{ delimiter, quote, escape string }

func (d dialect) properties() serde.Properties {
	// A byte that no text starts a field with stands for no quote.
	return serde.Properties{
		"separatorChar": d.delimiter, "quoteChar": cmp.Or(d.quote, "\x00"),
		"escapeChar": d.escape, "skep.csv.rfc4180": strconv.FormatBool(d.escape == ""),
	}
}

// row is the values of a record, without quotes or padding.
type row []string

// reading is the sample as one dialect cuts it.
type reading struct {
	dialect
	rows    []row
	unsound int // fields with a quote that is not closed at their end
}

func read(sample []byte, whole bool, d dialect) reading {
	q, r := serde.QuotingOf(d.properties()), reading{dialect: d}
	var current row
	for start := 0; (start < len(sample) || current != nil) && len(r.rows) < sampleRecords; {
		end := q.FieldEnd(sample, start, false)
		if end < 0 {
			if whole {
				r.unsound++
			}
			break
		}
		if !q.IsSound(sample[start:end]) {
			r.unsound++
		}
		current = append(current, string(q.Unquote(sample[start:end])))
		if start = end + 1; end == len(sample) || sample[end] != q.Separator {
			if r.rows, current = append(r.rows, current), nil; bytes.HasPrefix(sample[end:], []byte("\r\n")) {
				start++
			}
		}
	}
	return r
}

// readWith finds how fields are quoted: as in RFC 4180, with backslashes, or not at all.
func readWith(sample []byte, whole bool, delimiter string, o options) reading {
	candidates := []dialect{{delimiter, `"`, ""}, {delimiter, `"`, `\`}}
	switch delimiter {
	case hiveDelimiter:
		candidates = []dialect{{delimiter: delimiter}}
	case "\t", "|":
		candidates = append(candidates, dialect{delimiter: delimiter})
	}
	var best reading
	for i, d := range candidates {
		if quote, ok := o["quote"]; ok {
			d.quote = quote
		}
		if escape, ok := o["escape"]; ok {
			d.escape = escape
		}
		if d.escape == d.quote {
			d.escape = ""
		}
		if r := read(sample, whole, d); i == 0 || r.unsound < best.unsound && (r.unsound == 0 || d.quote == "") {
			best = r
		}
		if best.unsound == 0 {
			break
		}
	}
	return best
}

// width returns the commonest number of fields above one, and how many rows have it. It returns 1 and 0
// unless the first row has that many, or most do from there on.
func (r reading) width() (width, support int) {
	rows := slices.DeleteFunc(slices.Clone(r.rows), func(r row) bool { return len(r) == 1 && r[0] == "" })
	counts := map[int]int{}
	for _, row := range rows {
		if counts[len(row)]++; len(row) > 1 && counts[len(row)] > support {
			width, support = len(row), counts[len(row)]
		}
	}
	first := slices.IndexFunc(rows, func(r row) bool { return len(r) > 1 })
	if first != 0 && (support < 2 || 2*counts[1] >= len(rows)+first) {
		return 1, 0
	}
	return width, support
}

// sniff picks the delimiter that gives the most rows of one width.
func sniff(sample []byte, whole bool, formatName string, o options) reading {
	delimiter := o["delimiter"]
	if line, _, _ := bytes.Cut(bytes.ReplaceAll(sample[:min(len(sample), len(`"sep=;" `))], []byte("\r"), []byte("\n")), []byte("\n")); delimiter == "" {
		if line = bytes.Trim(line, `"`); len(line) == len("sep=;") && bytes.EqualFold(line[:4], []byte("sep=")) {
			delimiter = string(line[4:])
		} else if o["format"] == "tsv" {
			delimiter = "\t"
		}
	}
	if delimiter != "" {
		return readWith(sample, whole, delimiter, o)
	}
	var best reading
	most := 0
	for _, delimiter := range delimiters {
		if !bytes.Contains(sample, []byte(delimiter)) {
			continue
		}
		r := readWith(sample, whole, delimiter, o)
		if _, support := r.width(); support > 0 && (best.rows == nil || support-r.unsound > most) {
			best, most = r, support-r.unsound
		}
	}
	if best.rows != nil && best.delimiter != "," {
		return best
	}
	// One column, whose values may hold commas.
	single := readWith(sample, whole, ";", o)
	switch {
	case best.rows != nil && (len(best.rows[0]) > 1 || len(single.rows) == 0 || !isNumberColumn(single.rows[1:])):
		return best
	case formatName == "tsv":
		return readWith(sample, whole, "\t", o)
	}
	for _, delimiter := range []string{",", ";", "\t", "|"} {
		if r := readWith(sample, whole, delimiter, o); !slices.ContainsFunc(r.rows, func(r row) bool { return len(r) > 1 }) {
			return r
		}
	}
	return readWith(sample, whole, hiveDelimiter, o)
}

func isNumberColumn(rows []row) bool {
	return !slices.ContainsFunc(rows, func(r row) bool { return len(r) > 1 || r[0] != "" && classOf(r[0]) != number })
}

func (s *source) recognizeDelimited(sample []byte, whole bool, formatName string, o options) {
	r := sniff(sample, whole, formatName, o)
	// Lines to skip may outnumber the sample's rows.
	skipped := 0
	if skip := o.count("skip"); skip > 0 {
		q := serde.QuotingOf(r.properties())
		for ; skipped < skip && len(sample) > 0; skipped++ {
			sample = afterRecord(q, sample)
		}
		r = sniff(sample, whole, formatName, o)
	}
	s.spec.SerDe = serde.CSV
	maps.Copy(s.spec.Properties, r.properties())
	s.arrange(r, o)
	if s.kind == empty && (!whole || r.unsound > 0) {
		fault.Raisef("%s has no whole row near its start; a quote may be left open, or check the options 'skip' and 'quote'", s)
	}
	if s.header > 0 && s.named > 1 { // a lone name may well be a value too
		s.spec.Properties[serde.HeaderLine] = recordAt(serde.QuotingOf(r.properties()), sample, s.skip)
	}
	s.skip += skipped
	s.spec.Properties["skip.header.line.count"] = strconv.Itoa(s.skip + s.header)
	s.spec.Properties["skip.footer.line.count"] = o["footer"]
	s.spec.Properties[serde.KeepPadding] = strconv.FormatBool(o["trim"] == "false")
	maps.Copy(s.found, map[string]string{"format": "csv", "quote": r.quote, "escape": r.escape, "skip": strconv.Itoa(s.skip), "header": "true"})
	if s.header != 1 {
		s.found["header"] = cmp.Or(o["header"], "false")
	}
}

// recordAt returns the text of the record that comes after n others.
func recordAt(q serde.Quoting, text []byte, n int) string {
	for range n {
		text = afterRecord(q, text)
	}
	return string(bytes.TrimRight(text[:len(text)-len(afterRecord(q, text))], "\r\n"))
}

func afterRecord(q serde.Quoting, text []byte) []byte {
	for end := q.FieldEnd(text, 0, false); end >= 0 && end < len(text); end = q.FieldEnd(text, end+1, false) {
		if bytes.HasPrefix(text[end:], []byte("\r\n")) {
			return text[end+2:]
		} else if text[end] != q.Separator {
			return text[end+1:]
		}
	}
	return nil
}

// recognizeSequence takes a sequence file's values for delimited text. Keys, if it has any, are the first column.
func (s *source) recognizeSequence(file format.File, o options) {
	records := *s.spec
	records.Columns = []types.Field{{Type: types.String}, {Type: types.String}}
	records.Properties = map[string]string{"field.delim": "\x00", "skep.malformed": "null"}
	var sample []byte
	keyed := false
	for batch := range batches(fault.Must(formats.Open(&records, file, format.Scan{Length: min(file.Size, sampleSize), Columns: []int{0, 1}}))) {
		values := batch.Column(0)
		if keyed = !batch.Column(1).IsNull(0); keyed {
			values = batch.Column(1)
		}
		for i := range min(batch.Len(), sampleRecords) {
			sample = append(append(sample, values.String(i)...), '\n')
		}
		break
	}
	o = maps.Clone(o)
	o["quote"], o["header"], o["skip"] = "", "false", "0"
	r := sniff(sample, true, "tsv", o)
	for i := 0; keyed && i < len(r.rows); i++ {
		r.rows[i] = append(row{"key"}, r.rows[i]...)
	}
	s.arrange(r, o)
	s.spec.Properties["field.delim"] = r.delimiter
}
