package simd

import (
	"encoding/binary"
	"math"
)

// TextSlack is how many bytes must be readable after the end of each field that is parsed.
const TextSlack = 32

// Fields is some pieces of text to parse. The parsers take only the plainest spellings: each stores
// the values that it can in words, and returns the positions of the rest in Rest's memory.
type Fields struct {
	Data  []byte
	Spans []int64 // as in package vector
	Rest  []int32 // as long as Spans
}

const spanLengthBits = 30

// maxDigits is the most decimal digits that always fit in a word.
const maxDigits = 18

var powersOfTen = [maxDigits + 1]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

type parseKernel int

const (
	integerKernel parseKernel = iota
	decimalKernel
	doubleKernel
	dateKernel
)

// finish runs the portable parser on the given rows, and returns those on which it fails.
func (f Fields) finish(words []int64, rows []int32, parse func([]byte) (int64, bool)) []int32 {
	failed := rows[:0]
	for _, row := range rows {
		span := uint64(f.Spans[row])
		start, length, ok := span>>spanLengthBits, span&(1<<spanLengthBits-1), false
		if length-1 < TextSlack {
			words[row], ok = parse(f.Data[start : start+length])
		}
		if !ok {
			failed = append(failed, row)
		}
	}
	return failed
}

// ParseDecimals reads numbers such as -12.5 as multiples of 10^-scale, no greater in magnitude than limit.
func (f Fields) ParseDecimals(words []int64, scale int, limit int64) []int32 {
	kernel := decimalKernel
	if scale == 0 {
		kernel = integerKernel
	}
	return f.finish(words, f.parseFast(kernel, words, scale, limit), func(text []byte) (int64, bool) {
		return parseDecimal(text, scale, limit)
	})
}

// ParseDoubles reads numbers such as -12.5 as the bits of the nearest float64.
func (f Fields) ParseDoubles(words []int64) []int32 {
	return f.finish(words, f.parseFast(doubleKernel, words, 0, 0), parseDouble)
}

// ParseDates reads YYYY-MM-DD as days since 1970.
func (f Fields) ParseDates(words []int64) []int32 {
	return f.finish(words, f.parseFast(dateKernel, words, 0, 0), parseDate)
}

// ParseTimestamps reads YYYY-MM-DD hh:mm:ss.f, with or without the fraction, as nanoseconds since 1970.
func (f Fields) ParseTimestamps(words []int64) []int32 {
	return f.finish(words, f.rowsFrom(0, 0), parseTimestamp)
}

// rowsFrom adds the rows from start on to the first n of Rest.
func (f Fields) rowsFrom(start, n int) []int32 {
	rows := f.Rest[:n]
	for row := start; row < len(f.Spans); row++ {
		rows = append(rows, int32(row))
	}
	return rows
}

// readDigits appends the digits at the start of text to value, and returns the text after them.
func readDigits(text []byte, value int64) (int64, []byte) {
	for len(text) >= 8 {
		x := binary.LittleEndian.Uint64(text) ^ 0x3030303030303030
		if (x|(x+0x7676767676767676))&0x8080808080808080 != 0 {
			break
		}
		x = (x*10 + x>>8) & 0x00ff00ff00ff00ff
		x = (x*100 + x>>16) & 0x0000ffff0000ffff
		value, text = value*1e8+int64(uint32(x*10000+x>>32)), text[8:]
	}
	for len(text) > 0 && text[0]-'0' <= 9 {
		value, text = value*10+int64(text[0]-'0'), text[1:]
	}
	return value, text
}

func readNumber(text []byte) (magnitude, sign int64, fractionDigits int, ok bool) {
	sign = 1
	if text[0] == '-' {
		sign, text = -1, text[1:]
	}
	magnitude, rest := readDigits(text, 0)
	digits := len(text)
	if len(rest) > 0 && rest[0] == '.' {
		digits, fractionDigits = digits-1, len(rest)-1
		magnitude, rest = readDigits(rest[1:], magnitude)
	}
	return magnitude, sign, fractionDigits, len(rest) == 0 && digits > 0 && digits <= maxDigits
}

func parseDecimal(text []byte, scale int, limit int64) (int64, bool) {
	magnitude, sign, fractionDigits, ok := readNumber(text)
	exponent := scale - fractionDigits
	if !ok || exponent < 0 || exponent > maxDigits || magnitude >= powersOfTen[maxDigits-exponent] {
		return 0, false
	}
	magnitude *= powersOfTen[exponent]
	return sign * magnitude, magnitude <= limit
}

// parseDouble divides two numbers that a float64 holds exactly, so the result is rounded just once.
func parseDouble(text []byte) (int64, bool) {
	magnitude, sign, fractionDigits, ok := readNumber(text)
	if !ok || magnitude > 1<<53 {
		return 0, false
	}
	return int64(math.Float64bits(float64(magnitude)/float64(powersOfTen[fractionDigits]))) | sign&math.MinInt64, true
}

// twoDigits returns a negative number unless text starts with two digits.
func twoDigits(text []byte) int64 {
	tens, ones := int64(text[0]-'0'), int64(text[1]-'0')
	return (10*tens + ones) | (9-tens)>>8 | (9-ones)>>8
}

var monthLengths = [13]int64{0, 31, 29, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

func parseDate(text []byte) (int64, bool) {
	if len(text) != len("YYYY-MM-DD") || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	high, low, month, day := twoDigits(text), twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:])
	year := 100*high + low
	if high|low|month < 0 || year == 0 || month > 12 || day < 1 || day > monthLengths[month] ||
		month == 2 && day == 29 && (year%4 != 0 || low == 0 && high%4 != 0) {
		return 0, false
	}
	// Years count from March, which puts the leap day last.
	y, m := uint64(year)-uint64(14-month)/12, uint64(month+9)%12
	const epoch = 719468 // days from 0000-03-01 to 1970-01-01
	return int64(1461*y/4-y/100+y/400+(153*m+2)/5) + day - 1 - epoch, true
}

func parseTimestamp(text []byte) (int64, bool) {
	const whole, dayNanos = len("YYYY-MM-DD hh:mm:ss"), 86400e9
	if len(text) < whole || text[10] != ' ' || text[13] != ':' || text[16] != ':' {
		return 0, false
	}
	days, ok := parseDate(text[:10])
	hour, minute, second := twoDigits(text[11:]), twoDigits(text[14:]), twoDigits(text[17:])
	if !ok || max(days, -days) >= math.MaxInt64/int64(dayNanos) || uint64(hour) > 23 || uint64(minute) > 59 || uint64(second) > 59 {
		return 0, false
	}
	nanos := days*dayNanos + (hour*3600+minute*60+second)*1e9
	if len(text) == whole {
		return nanos, true
	}
	fraction, rest := readDigits(text[whole+1:], 0)
	digits := len(text) - whole - 1
	if text[whole] != '.' || len(rest) > 0 || digits == 0 || digits > 9 {
		return 0, false
	}
	return nanos + fraction*powersOfTen[9-digits], true
}
