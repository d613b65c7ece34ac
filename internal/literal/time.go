package literal

import (
	"strconv"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/int128"
)

// maxYearDigits keeps a date's days within 32 bits, as Hive stores them.
const maxYearDigits = 6

// moment is a date and time as written, which may not exist.
type moment struct {
	year, month, day           int
	hour, minute, second, nano int
	offset                     int // minutes east of UTC
}

func (m *moment) exists() bool {
	return calendar.IsValid(m.year, m.month, m.day) && m.hour < 24 && m.minute < 60 && m.second < 60
}

func (m *moment) days() int64 { return calendar.Days(m.year, m.month, m.day) }

// wallClock is the timestamp without its offset.
func (m *moment) wallClock() int128.Int {
	return calendar.Join(m.days(), int64((m.hour*60+m.minute)*60+m.second)*calendar.Second+int64(m.nano))
}

// ParseDate reads yyyy-[m]m-[d]d, which may be padded or followed by a time. A date that does not exist
// is refused, unless lenient: then it runs over into the next month, as in Hive.
func ParseDate(s []byte, lenient bool) (days int64, ok bool) {
	var m moment
	in := scanner{Trim(s)}
	ok = in.date(&m) && (in.done() || in.skip(' ') || in.skip('T')) && (lenient || m.exists())
	return m.days(), ok
}

// ParseTimestamp reads a date as ParseDate does, then an optional time after a space or T.
// A time zone may follow, which Hive ignores.
func ParseTimestamp(s []byte, lenient bool) (int128.Int, bool) {
	return parseTimestamp(s, lenient, true)
}

func parseTimestamp(s []byte, lenient, zoned bool) (int128.Int, bool) {
	var m moment
	in := scanner{Trim(s)}
	ok := in.date(&m)
	if ok && !in.done() {
		ok = (in.skip(' ') || in.skip('T')) && in.clock(&m) && (in.done() || zoned && (in.zone(&m) || in.region()))
	}
	return m.wallClock(), ok && in.done() && (lenient || m.exists())
}

func (s *scanner) date(m *moment) bool {
	negative := s.sign()
	ok := s.number(&m.year, 1, maxYearDigits) && s.skip('-') && s.number(&m.month, 1, 2) && s.skip('-') && s.number(&m.day, 1, 2)
	if negative {
		m.year = -m.year
	}
	return ok
}

// clock reads h:m[:s[.fraction]].
func (s *scanner) clock(m *moment) bool {
	return s.number(&m.hour, 1, 2) && s.skip(':') && s.number(&m.minute, 1, 2) &&
		(!s.skip(':') || s.number(&m.second, 1, 2) && (!s.skip('.') || s.fraction(&m.nano)))
}

// zone reads the rest of the text if it is Z, UTC or GMT, an offset such as +05:30, or both.
func (s *scanner) zone(m *moment) bool {
	in := *s
	in.skipAny(" ")
	if !isAnyWord(in.letters(), "", "z", "utc", "gmt") {
		return false
	}
	if negative := in.skip('-'); negative || in.skip('+') {
		var hours, minutes int
		if !in.number(&hours, 1, 2) || (in.skip(':') || !in.done()) && !in.number(&minutes, 2, 2) || hours > 18 || minutes > 59 {
			return false
		}
		if m.offset = 60*hours + minutes; negative {
			m.offset = -m.offset
		}
	}
	if in.done() {
		*s = in
	}
	return in.done()
}

// region reads the name of a zone such as Europe/Paris.
func (s *scanner) region() bool {
	ok := s.skip(' ') && len(s.letters()) > 0 && s.skip('/')
	for ok && len(s.letters()) > 0 {
		s.skipAny("/_-")
	}
	return ok
}

// AppendDate prints yyyy-mm-dd.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := calendar.Date(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	}
	if year > 9999 {
		dst = strconv.AppendInt(dst, int64(year/10000), 10)
	}
	dst = appendPair(appendPair(dst, year/100%100), year%100)
	return appendPair(append(appendPair(append(dst, '-'), month), '-'), day)
}

// AppendTimestamp prints yyyy-mm-dd hh:mm:ss, and as many decimal places as are needed.
func AppendTimestamp(dst []byte, timestamp int128.Int) []byte {
	days, nanos := calendar.Split(timestamp)
	dst = appendClock(append(AppendDate(dst, days), ' '), nanos)
	if nanos%calendar.Second != 0 {
		for dst = appendNanos(dst, nanos); dst[len(dst)-1] == '0'; {
			dst = dst[:len(dst)-1]
		}
	}
	return dst
}

func appendClock(dst []byte, nanos int64) []byte {
	hour, minute, second, _ := calendar.Clock(nanos)
	return appendPair(append(appendPair(append(appendPair(dst, hour), ':'), minute), ':'), second)
}

// appendNanos prints a point and nine decimal places of a second.
func appendNanos(dst []byte, nanos int64) []byte {
	point := len(dst)
	dst = strconv.AppendInt(dst, calendar.Second+nanos%calendar.Second, 10)
	dst[point] = '.'
	return dst
}

func appendPair(dst []byte, n int) []byte { return append(dst, '0'+byte(n)/10, '0'+byte(n)%10) }
