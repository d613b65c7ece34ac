package serde

import (
	"bytes"
	"strings"
	"time"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// patternParser tries each pattern, and then the usual spellings.
func patternParser(sources []string, t *types.Type, usual literal.Parser) literal.Parser {
	var patterns []func([]byte) (int128.Int, bool)
	for _, source := range sources {
		switch strings.ToLower(source) {
		case "millis":
			patterns = append(patterns, parseMillis)
		case "iso8601": // one of the usual spellings
		default:
			patterns = append(patterns, compileDatePattern(source).parse)
		}
	}
	return func(text []byte, out *vector.Vector, row int) bool {
		for _, parse := range patterns {
			if x, ok := parse(literal.Trim(text)); ok {
				if t.Kind == types.KindDate {
					days, _ := calendar.Split(x)
					x = int128.From(days)
				}
				out.SetWide(row, x)
				return true
			}
		}
		return usual(text, out, row)
	}
}

func parseMillis(text []byte) (int128.Int, bool) {
	const first, last = -62135596800000, 253402300799999 // the years 1 to 9999
	millis, ok := literal.ParseInt(text)
	return int128.Product(millis, calendar.Millisecond), ok && millis >= first && millis <= last
}

// datePattern is a pattern in the letters of Joda-Time. Unlike the SimpleDateFormat of the
// date functions, it takes only a whole text and a date that exists, to the nanosecond.
type datePattern []datePart

// datePart is a run of one letter, or if width is 0 a character that stands for itself.
type datePart struct {
	letter byte
	width  int
}

const patternLetters = "yYuMdHhmsSaEZXz"

func compileDatePattern(source string) (p datePattern) {
	quoted := false
	for i := 0; i < len(source); i++ {
		switch b := source[i]; {
		case strings.HasPrefix(source[i:], "''"):
			p, i = append(p, datePart{b, 0}), i+1
		case b == '\'':
			quoted = !quoted
		case quoted || b|0x20-'a' >= 26:
			p = append(p, datePart{b, 0})
		case strings.IndexByte(patternLetters, b) < 0:
			fault.Raisef("the date pattern %q has the letter %c; use only %s, and put other text in single quotes", source, b, patternLetters)
		default:
			width := len(source[i:]) - len(strings.TrimLeft(source[i:], source[i:i+1]))
			p, i = append(p, datePart{b, width}), i+width-1
		}
	}
	return p
}

func (p datePart) isNumber() bool {
	return p.width > 0 && strings.IndexByte("aEZXz", p.letter) < 0 && (p.letter != 'M' || p.width < len("MMM"))
}

// dateReader is the text that is left, and the values read so far.
type dateReader struct {
	text                                   []byte
	year, month, day, hour, minute, second int
	nano, zoneMinutes, halfDay             int
}

func (p datePattern) parse(text []byte) (int128.Int, bool) {
	r := dateReader{text: text, year: 1970, month: 1, day: 1}
	for i, part := range p {
		most := len("nnnnnnnnn")
		if i+1 < len(p) && p[i+1].isNumber() {
			most = min(most, part.width)
		}
		if !r.read(part, most) {
			return int128.Int{}, false
		}
	}
	if r.hour < 12 {
		r.hour += 12 * r.halfDay
	}
	if len(r.text) > 0 || r.year > 9999 || !calendar.IsValid(r.year, r.month, r.day) || r.hour > 23 || r.minute > 59 || r.second > 59 {
		return int128.Int{}, false
	}
	seconds := calendar.Days(r.year, r.month, r.day)*86400 + int64(r.hour*3600+(r.minute-r.zoneMinutes)*60+r.second)
	return calendar.JoinSeconds(seconds, int64(r.nano)), true
}

// centuryPivot is the first year of two digits that is in the 1900s, as in POSIX.
const centuryPivot = 69

func (r *dateReader) read(part datePart, most int) (ok bool) {
	if !part.isNumber() {
		return r.readWord(part)
	}
	n, digits := r.number(most)
	switch part.letter {
	case 'M':
		r.month = n
	case 'd':
		r.day = n
	case 'H':
		r.hour = n
	case 'h':
		r.hour = n % 12
		return n >= 1 && n <= 12
	case 'm':
		r.minute = n
	case 's':
		r.second = n
	case 'S':
		r.nano = n * int(decimal.Pow10(9-digits).Int64())
	default:
		if r.year = n; part.width <= 2 && digits == 2 {
			r.year = 1900 + centuryPivot + (n+100-centuryPivot)%100
			return true
		}
		return digits == 4
	}
	return digits > 0
}

func (r *dateReader) readWord(part datePart) (ok bool) {
	switch {
	case part.width == 0:
		if ok = len(r.text) > 0 && r.text[0] == part.letter; ok {
			r.text = r.text[1:]
		}
	case part.letter == 'M':
		r.month, ok = r.name(12, func(i int) string { return time.Month(i + 1).String() })
		r.month++
	case part.letter == 'E':
		_, ok = r.name(7, func(i int) string { return time.Weekday(i).String() })
	case part.letter == 'a':
		r.halfDay, ok = r.name(2, func(i int) string { return "AMPM"[2*i:][:2] })
	default:
		ok = r.zone()
	}
	return ok
}

func (r *dateReader) number(most int) (n, digits int) {
	for ; digits < min(most, len(r.text)) && r.text[digits]-'0' <= 9; digits++ {
		n = 10*n + int(r.text[digits]-'0')
	}
	r.text = r.text[digits:]
	return n, digits
}

// word skips s, in any case.
func (r *dateReader) word(s string) bool {
	found := len(r.text) >= len(s) && bytes.EqualFold(r.text[:len(s)], []byte(s))
	if found {
		r.text = r.text[len(s):]
	}
	return found
}

// name reads one of some names, in full or as three letters.
func (r *dateReader) name(count int, nameOf func(int) string) (int, bool) {
	for i := range count {
		if name := nameOf(i); r.word(name) || r.word(name[:min(3, len(name))]) {
			return i, true
		}
	}
	return 0, false
}

func (r *dateReader) zone() bool {
	named, sign := r.word("Z") || r.word("UTC") || r.word("GMT"), 1
	if r.word("-") {
		sign = -1
	} else if !r.word("+") {
		return named
	}
	hours, digits := r.number(2)
	r.word(":")
	minutes, _ := r.number(2)
	r.zoneMinutes = sign * (60*hours + minutes)
	return digits == 2 && hours < 24 && minutes < 60
}
