package pattern

import (
	"strconv"

	"github.com/skepdb/skep/internal/calendar"
)

// Append prints a date and the nanoseconds since its midnight.
func (p *Pattern) Append(dst []byte, days, nanos int64) []byte {
	m := moment{days: days}
	m.year, m.month, m.day = calendar.Date(days)
	m.hour, m.minute, m.second, m.nano = calendar.Clock(nanos)
	if p.layout != nil && m.year >= 1 && m.year <= 9999 {
		return p.layout.append(dst, &m)
	}
	for i := range p.fields {
		f := &p.fields[i]
		dst = m.appendField(dst, f.letter, f.width)
		if len(f.after) == 1 {
			dst = append(dst, f.after[0])
		} else if f.after != "" {
			dst = append(dst, f.after...)
		}
	}
	return dst
}

type moment struct {
	days                       int64
	year, month, day           int
	hour, minute, second, nano int
}

func (m *moment) appendField(dst []byte, letter byte, width int) []byte {
	switch letter {
	case 0:
		return dst
	case 'G':
		return append(dst, eraNames[min(max(m.year, 0), 1)]...)
	case 'y':
		return appendYear(dst, max(m.year, 1-m.year), width)
	case 'Y':
		return appendYear(dst, m.weekYear(), width)
	case 'M', 'L':
		if width >= nameWidth {
			return appendName(dst, monthNames[m.month-1], width)
		}
		return appendNumber(dst, m.month, width)
	case 'E':
		return appendName(dst, weekdayNames[calendar.Weekday(m.days)], width)
	case 'a':
		return append(dst, halfDayNames[m.hour/12]...)
	case 'z':
		if width >= fullWidth {
			return append(dst, "Coordinated Universal Time"...)
		}
		return append(dst, "UTC"...)
	case 'Z':
		return append(dst, "+0000"...)
	case 'X':
		return append(dst, 'Z')
	}
	return appendNumber(dst, m.number(letter), width)
}

func (m *moment) number(letter byte) int {
	switch letter {
	case 'w':
		return m.weekSince(calendar.Days(m.weekYear(), 1, 1))
	case 'W':
		return m.weekSince(m.days - int64(m.day) + 1)
	case 'D':
		return int(m.days-calendar.Days(m.year, 1, 1)) + 1
	case 'd':
		return m.day
	case 'F':
		return (m.day + 6) / 7
	case 'u':
		return calendar.Weekday(m.days-1) + 1
	case 'H':
		return m.hour
	case 'k':
		return (m.hour+23)%24 + 1
	case 'K':
		return m.hour % 12
	case 'h':
		return (m.hour+11)%12 + 1
	case 'm':
		return m.minute
	case 's':
		return m.second
	}
	return m.nano / calendar.Millisecond
}

// weekYear returns the year in which the week ends.
func (m *moment) weekYear() int {
	year, _, _ := calendar.Date(sundayOf(m.days) + 6)
	return year
}

// weekSince numbers the week, counting that of the given day as 1.
func (m *moment) weekSince(days int64) int { return int(m.days-sundayOf(days))/7 + 1 }

func appendYear(dst []byte, year, width int) []byte {
	if width == 2 {
		year %= 100
	}
	return appendNumber(dst, year, width)
}

func appendName(dst []byte, name string, width int) []byte {
	if width < fullWidth {
		name = shortName(name)
	}
	return append(dst, name...)
}

func appendNumber(dst []byte, n, width int) []byte {
	switch u := uint(n); {
	case width == 2 && u < 100:
		return append(dst, byte('0'+u/10), byte('0'+u%10))
	case width == 4 && u < 10000:
		return append(dst, byte('0'+u/1000), byte('0'+u/100%10), byte('0'+u/10%10), byte('0'+u%10))
	case n < 0:
		dst, n = append(dst, '-'), -n
	}
	for rest := n; rest >= 10; rest /= 10 {
		width--
	}
	for ; width > 1; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}
