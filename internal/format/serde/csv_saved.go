package serde

import (
	"bytes"
	"errors"
	"strings"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

var errRunawayQuote = errors.New("a quote opens a field, and the next one is within a later line; if quotes are ordinary characters in this file, add OPTIONS ('quote'='')")

// savedDialect reads CSV as people save it. A row without values is no row, an empty field is NULL,
// and the spaces around an unquoted value are not part of it.
type savedDialect struct {
	*csvDialect
	trims  bool
	header string // see HeaderLine
}

func isPadding(b byte) bool { return b == ' ' || b == '\t' }

func (q Quoting) isFiller(b byte) bool { return b == q.Separator || b == q.Quote || isSpace(b) }

// IsBlank reports whether no field of a record has a value.
func (q Quoting) IsBlank(record []byte) bool {
	for _, b := range record {
		if !q.isFiller(b) {
			return false
		}
	}
	for field := range bytes.SplitSeq(record, []byte{q.Separator}) {
		if field = bytes.TrimSpace(field); len(field) != 0 && (len(field) != 2 || field[0] != q.Quote) {
			return false
		}
	}
	return true
}

// IsSound reports whether a field that starts with a quote also ends with one.
func (q Quoting) IsSound(field []byte) bool {
	open := q.opening(field, 0)
	return open < 0 || q.closing(field, open+1) == len(bytes.TrimRight(field, " \t\r"))-1
}

// Unquote returns the value of a field, without its padding.
func (q Quoting) Unquote(field []byte) []byte {
	return savedDialect{csvDialect: &csvDialect{Quoting: q, shape: new(shape)}, trims: true}.unescape(nil, field)
}

func (d savedDialect) admit(data []byte, marks []uint32, census simd.Census) bool {
	if !d.csvDialect.admit(data, marks, census) {
		return false
	}
	if census.Quotes && bytes.Count(data[:marks[len(marks)-1]], []byte("\n")) > census.Lines-int(vector.Bit(data[marks[len(marks)-1]] == '\n')) {
		start := uint32(0)
		for _, end := range marks {
			if data[start] == d.Quote && d.runsAway(data[start:end]) {
				return false
			}
			start = end + 1
		}
	}
	return true
}

// runsAway reports whether a field is really several lines, joined by two quotes that have nothing to do with each other.
func (d savedDialect) runsAway(field []byte) bool {
	field = bytes.TrimRight(field, " \t\r")
	return len(field) > 0 && field[len(field)-1] != d.Quote && d.opening(field, 0) >= 0 && bytes.ContainsAny(field, "\r\n")
}

const byteOrderMark = "\ufeff"

// isNoRow reports whether a line is blank, or repeats the header.
func (d savedDialect) isNoRow(line []byte) bool {
	rest, likeHeader := strings.CutPrefix(strings.TrimPrefix(asString(line), byteOrderMark), d.header)
	return likeHeader && d.header != "" && strings.Trim(rest, "\r\n") == "" || d.IsBlank(line)
}

// hasNoRow tells the lines that a grid cannot hold.
func (d savedDialect) hasNoRow(data []byte, g *grid, lines int) bool {
	headerStart := (d.header + " ")[0]
	for line := range lines {
		start := g.lineStart(line)
		if first := data[start]; (d.isFiller(first) || first == headerStart || first == byteOrderMark[0]) && d.isNoRow(data[start:g.lineStart(line+1)]) {
			return true
		}
	}
	return false
}

func (d savedDialect) split(data []byte, record vector.Span, cells []vector.Span) error {
	err := d.csvDialect.split(data, record, cells)
	if line := bytesOf(data, record); bytes.IndexByte(line, d.Quote) >= 0 {
		for _, cell := range cells {
			if cell != missing && d.runsAway(bytesOf(data, cell)) {
				return errRunawayQuote
			}
		}
	}
	return err
}

func (d savedDialect) strip(data []byte, text *vector.Vector, _ int) bool {
	spans, plain, marker, quote := text.Spans(), true, (d.null + " ")[0], d.Quote
	for i, cell := range spans {
		if cell != missing && cell.Len() > 0 {
			first, last := data[cell.Start()], data[cell.End()-1]
			if first > ' ' && last > ' ' && first != quote && first != marker {
				continue
			}
			if d.trims {
				cell = trimmed(data, cell)
			}
			if cell.Len() >= 2 && data[cell.Start()] == quote {
				plain = plain && data[cell.End()-1] == quote
				cell = vector.NewSpan(cell.Start()+1, cell.Len()-2)
			}
			if spans[i] = cell; cell.Len() > 0 && string(bytesOf(data, cell)) != d.null {
				continue
			}
		}
		text.SetNull(i)
		spans[i] = 0
	}
	return plain && (!d.contents.escapes || !anyHolds(data, spans, d.Quote) && !anyHolds(data, spans, d.escape))
}

func trimmed(data []byte, cell vector.Span) vector.Span {
	start, end := cell.Start(), cell.End()
	for start < end && isPadding(data[start]) {
		start++
	}
	for start < end && isPadding(data[end-1]) {
		end--
	}
	return between(start, end)
}

func (d savedDialect) unescape(dst, raw []byte) []byte {
	if d.trims {
		raw = bytesOf(raw, trimmed(raw, between(0, len(raw))))
	}
	if d.opening(raw, 0) >= 0 && !bytes.HasSuffix(bytes.TrimRight(raw, " "), []byte{d.Quote}) {
		return append(dst, raw...) // the quotes are part of the value, as in "Heroes" by Bowie
	}
	return d.csvDialect.unescape(dst, raw)
}
