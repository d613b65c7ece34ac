package serde

import (
	"bytes"
	"errors"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// ErrOpenQuote is the error of a quoted field that never ends.
var ErrOpenQuote = errors.New("a quoted field has no closing quote; if a backslash is no escape character in this file, set the property 'skep.csv.rfc4180'='true'")

// Quoting is the syntax of OpenCSVSerde. A quote opens a field only at its start, or after spaces;
// anywhere else it is an ordinary character.
type Quoting struct {
	Separator, Quote byte
	escape           byte // Quote, if there is none
}

// QuotingOf reads the properties of the csv SerDe.
func QuotingOf(p Properties) Quoting {
	q := Quoting{p.character("separatorChar", ','), p.character("quoteChar", '"'), p.character("escapeChar", '"')}
	if q.escape == '"' {
		q.escape = '\\' // as in Hive
	}
	if p.Flag("skep.csv.rfc4180") {
		q.escape = q.Quote
	}
	if q.Separator == q.Quote || q.Separator == q.escape || isLineEnd(q.Separator) || isLineEnd(q.Quote) || isLineEnd(q.escape) {
		fault.Raisef("separatorChar must differ from quoteChar and escapeChar, and none of them can be a line break")
	}
	return q
}

func isLineEnd(b byte) bool { return b == '\n' || b == '\r' }

// isPair reports whether data[i:] starts with an escaped quote or escape character.
func (q Quoting) isPair(data []byte, i int) bool {
	return i+1 < len(data) && (data[i] == q.escape && data[i+1] == q.escape || (data[i] == q.escape || data[i] == q.Quote) && data[i+1] == q.Quote)
}

// opening returns the position of the quote that opens the field at start, or -1.
func (q Quoting) opening(data []byte, start int) int {
	for start < len(data) && data[start] == ' ' && q.Separator != ' ' {
		start++
	}
	if start < len(data) && data[start] == q.Quote {
		return start
	}
	return -1
}

// closing returns the position of the quote that closes a field that is open at i, or -1.
func (q Quoting) closing(data []byte, i int) int {
	for ; i < len(data); i++ {
		if b := data[i]; b == q.Quote || b == q.escape {
			if q.isPair(data, i) {
				i++
			} else if b == q.Quote {
				return i
			}
		}
	}
	return -1
}

// FieldEnd returns the position of the separator or line break after the field at start, or len(data).
// It returns -1 if a quote is still open there. With inQuotes, start is within a quoted field.
func (q Quoting) FieldEnd(data []byte, start int, inQuotes bool) int {
	i := start
	if quote := q.opening(data, start); quote >= 0 && !inQuotes {
		i, inQuotes = quote+1, true
	}
	if inQuotes {
		if i = q.closing(data, i); i < 0 {
			return -1
		}
	}
	for i < len(data) && data[i] != q.Separator && !isLineEnd(data[i]) {
		i++
	}
	return i
}

// csvDialect reads OpenCSVSerde.
type csvDialect struct {
	Quoting
	null     string
	hasNull  bool
	shape    *shape
	contents *contents
}

func newCSVDialect(p Properties, shape *shape, contents *contents) *csvDialect {
	null, hasNull := p["serialization.null.format"]
	return &csvDialect{QuotingOf(p), null, hasNull, shape, contents}
}

func (d *csvDialect) syntax() (simd.Syntax, bool) {
	return simd.Syntax{Delimiter: d.Separator, Watch: d.escape, Quote: d.Quote, Quoted: true}, true
}

func (d *csvDialect) admit(_ []byte, _ []uint32, census simd.Census) bool {
	*d.contents = contents{escapes: census.Doubled, quotes: census.Quotes}
	return !census.Stray && (!census.Watched || d.escape == d.Quote)
}

func (d *csvDialect) split(data []byte, record vector.Span, cells []vector.Span) error {
	data = data[:record.End()]
	for fields, start := 1, record.Start(); ; fields++ {
		end := d.FieldEnd(data, start, false)
		for end >= 0 && end < len(data) && data[end] != d.Separator {
			end++ // a line break is part of the field where records do not end with one
		}
		if end < 0 {
			return ErrOpenQuote
		}
		if fields <= len(cells) {
			cells[fields-1] = between(start, end)
		}
		if end == len(data) {
			return d.shape.check(fields, start == end)
		}
		start = end + 1
	}
}

func (d *csvDialect) strip(data []byte, text *vector.Vector, _ int) bool {
	spans, plain := text.Spans(), true
	if d.hasNull {
		markNulls(data, text, d.null)
	} else if d.contents.nulls {
		markMissing(text)
	}
	if d.contents.quotes {
		for i, cell := range spans {
			if cell.Len() >= 2 && data[cell.Start()] == d.Quote {
				plain = plain && data[cell.End()-1] == d.Quote
				spans[i] = vector.NewSpan(cell.Start()+1, cell.Len()-2)
			}
		}
	}
	return plain && (!d.contents.escapes || !anyHolds(data, spans, d.Quote) && !anyHolds(data, spans, d.escape))
}

func (d *csvDialect) unescape(dst, raw []byte) []byte {
	open := d.opening(raw, 0)
	if open < 0 {
		return d.appendUnescaped(dst, raw, false)
	}
	raw = raw[open+1:]
	// A field that ends with a quote keeps the quotes within it, even those that are not doubled.
	end := len(bytes.TrimRight(raw, " ")) - 1
	if end >= 0 && raw[end] == d.Quote {
		return d.appendUnescaped(dst, raw[:end], true)
	}
	if end = d.closing(raw, 0); end < 0 {
		return append(dst, raw...)
	}
	return append(d.appendUnescaped(dst, raw[:end], true), raw[end+1:]...)
}

func (d *csvDialect) appendUnescaped(dst, raw []byte, quoted bool) []byte {
	for i := 0; i < len(raw); i++ {
		if b := raw[i]; b == d.Quote && quoted || b == d.escape && b != d.Quote {
			if d.isPair(raw, i) {
				i++
			} else if b != d.Quote && d.shape.lenient {
				continue // Hive drops an escape character that escapes nothing
			}
		}
		dst = append(dst, raw[i])
	}
	return dst
}
