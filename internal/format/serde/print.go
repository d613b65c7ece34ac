package serde

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"math/bits"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// printed is a column as text.
type printed struct {
	data  []byte
	spans []vector.Span
	size  int

	ownData  []byte
	ownSpans []vector.Span
}

// columnPrinter fills out with the text of each row of v.
type columnPrinter func(out *printed, v *vector.Vector)

func (p *printed) measure() (size int) {
	for _, s := range p.spans {
		size += s.Len()
	}
	return size
}

// reset gives p its own spans for some rows, and returns its own buffer with size arbitrary bytes.
func (p *printed) reset(rows, size int) []byte {
	p.ownSpans = vector.Resize(p.ownSpans, rows)
	p.spans = p.ownSpans
	return vector.Resize(p.ownData, size)
}

// finish takes back the buffer, and points the NULL rows at their marker.
func (p *printed) finish(buffer []byte, nulls []bool, null string) {
	marker := vector.NewSpan(len(buffer), len(null))
	for row, isNull := range nulls {
		if isNull {
			p.spans[row] = marker
		}
	}
	p.ownData = vector.Extend(append(buffer, null...), Slack)
	p.data = p.ownData
}

// eachValue prints a column one value at a time.
func eachValue(printValue literal.Printer, null string) columnPrinter {
	return func(out *printed, v *vector.Vector) {
		buffer := out.reset(v.Len(), 0)
		for row := range out.spans {
			if start := len(buffer); !v.IsNull(row) {
				buffer = printValue(buffer, v, row)
				out.spans[row] = between(start, len(buffer))
			}
		}
		out.finish(buffer, v.Nulls(), null)
	}
}

// printer returns the printer of values of t. Nested values are JSON.
func (s spelling) printer(t *types.Type) literal.Printer {
	switch {
	case t.IsNested():
		return jsonPrinter(t, nil)
	case t.Kind == types.KindBinary && s.base64():
		return func(dst []byte, v *vector.Vector, row int) []byte {
			return base64.StdEncoding.AppendEncode(dst, v.String(row))
		}
	}
	return literal.Appender(t)
}

// plainColumn prints a column with no quotes or escapes, in a loop of its own for the common types.
func (s spelling) plainColumn(column types.Field, null string) columnPrinter {
	printValue, usual := s.columnPrinter(column)
	t, general := column.Type, eachValue(printValue, null)
	var slots func(buffer []byte, spans []vector.Span, words []int64) bool
	switch {
	case !usual:
		return general
	case t.Kind == types.KindString || t.Kind == types.KindVarchar:
		return func(out *printed, v *vector.Vector) {
			if out.data, out.spans = v.Bytes(), v.Spans(); v.Nulls() != nil {
				general(out, v)
			}
		}
	case t.IsExact() && t.Scale < wordDigits:
		slots = func(buffer []byte, spans []vector.Span, words []int64) bool {
			printNumbers(buffer, spans, words, t.Scale)
			return true
		}
	case t.Kind == types.KindDate:
		slots = printDates
	default:
		return general
	}
	return func(out *printed, v *vector.Vector) {
		if buffer := out.reset(v.Len(), slotSize*v.Len()); !v.IsWide() && slots(buffer, out.spans, v.Ints()) {
			out.finish(buffer, v.Nulls(), null)
		} else {
			general(out, v)
		}
	}
}

const (
	// slotSize holds a sign, a point and three words of digits.
	slotSize   = 26
	wordDigits = 8
	zeros      = 0x3030303030303030
)

// eightDigits returns a digit in each byte, the first in the lowest.
func eightDigits(x uint64) uint64 {
	fours := x / 1e4
	fours |= (x - fours*1e4) << 32
	pairs := fours * 10486 >> 20 & 0x0000007f0000007f
	pairs |= (fours - pairs*100) << 16
	tens := pairs * 103 >> 10 & 0x000f000f000f000f
	return tens | (pairs-tens*10)<<8
}

// printNumbers puts each number at the end of its slot. scale is below wordDigits.
func printNumbers(buffer []byte, spans []vector.Span, words []int64, scale int) {
	const last = slotSize - wordDigits
	// The word's last digit before the point is printed even if it is zero.
	unitsDigit, fractionMask := uint64(1)<<(8*(wordDigits-1-scale)), ^uint64(0)<<(8*(wordDigits-scale))
	point, pointAt := int(vector.Bit(scale > 0)), slotSize-1-scale
	for i, word := range words {
		slot := (*[slotSize]byte)(buffer[i*slotSize:])
		magnitude := uint64(max(word, -word))
		var low uint64
		var start int
		if magnitude < 1e8 {
			low = eightDigits(magnitude)
			start = last - point + bits.TrailingZeros64(low|unitsDigit)/8
		} else {
			low, start = eightDigits(magnitude%1e8), last-point
			for magnitude /= 1e8; magnitude > 0; magnitude /= 1e8 {
				digits := eightDigits(magnitude % 1e8)
				start -= wordDigits
				if binary.LittleEndian.PutUint64(slot[start:], digits|zeros); magnitude < 1e8 {
					start += bits.TrailingZeros64(digits) / 8
				}
			}
		}
		if low |= zeros; scale > 0 {
			slot[last-1] = byte(low)
			binary.LittleEndian.PutUint64(slot[last:], low&fractionMask|low&^fractionMask>>8)
			slot[pointAt] = '.'
		} else {
			binary.LittleEndian.PutUint64(slot[last:], low)
		}
		slot[start-1] = '-'
		start += int(word >> 63)
		spans[i] = vector.NewSpan(i*slotSize+start, slotSize-start)
	}
}

// printDates reports whether every year had four digits.
func printDates(buffer []byte, spans []vector.Span, words []int64) bool {
	const first, last = -719162, 2932896 // 0001-01-01 and 9999-12-31
	for i, days := range words {
		if days < first || days > last {
			return false
		}
		year, month, day := calendar.Date(days)
		digits, slot := eightDigits(uint64(year*1e4+month*100+day))|zeros, buffer[i*slotSize:][:slotSize]
		binary.LittleEndian.PutUint64(slot, digits&0xffffffff|'-'<<32|digits>>32&0xffff<<40|'-'<<56)
		binary.LittleEndian.PutUint16(slot[8:], uint16(digits>>48))
		spans[i] = vector.NewSpan(i*slotSize, len("yyyy-mm-dd"))
	}
	return true
}

// columnPrinter is printer for a column, which may have a spelling of its own; usual is whether it has not.
func (s spelling) columnPrinter(column types.Field) (_ literal.Printer, usual bool) {
	t := column.Type
	printValue := s.printer(t)
	if !t.IsFloating() && t.Scale == 0 || s.numbers().point == '.' {
		return printValue, true
	}
	return func(dst []byte, v *vector.Vector, row int) []byte {
		start := len(dst)
		dst = printValue(dst, v, row)
		if i := bytes.IndexByte(dst[start:], '.'); i >= 0 {
			dst[start+i] = ','
		}
		return dst
	}, false
}
