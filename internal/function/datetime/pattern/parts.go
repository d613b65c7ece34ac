package pattern

import (
	"time"

	"github.com/skepdb/skep/internal/calendar"
)

type part uint8

const (
	era part = iota
	year
	weekYear
	month
	weekOfYear
	weekOfMonth
	dayOfYear
	dayOfMonth
	weekdayInMonth
	weekday // 0 for Sunday
	halfDay
	hourOfDay
	hourOfHalfDay
	minute
	second
	millisecond
	zoneMinutes
	partCount
)

// parts is what has been read. Where they disagree about the day or the hour, the last read wins, as in Java's Calendar.
type parts struct {
	values    [partCount]int32
	order     [partCount]int32 // from 1; 0 if not read
	read      int32
	shortYear bool
}

func (p *parts) set(which part, value int) {
	p.read++
	p.values[which], p.order[which] = int32(value), p.read
}

// numberParts is the part that each letter reads as a number.
var numberParts = [...]part{
	'y': year, 'Y': weekYear, 'M': month, 'L': month, 'w': weekOfYear, 'W': weekOfMonth, 'D': dayOfYear, 'd': dayOfMonth,
	'F': weekdayInMonth, 'u': weekday, 'H': hourOfDay, 'k': hourOfDay, 'K': hourOfHalfDay, 'h': hourOfHalfDay,
	'm': minute, 's': second, 'S': millisecond,
}

func (p *parts) setNumber(letter byte, n int) {
	if letter == 'k' && n == 24 || letter == 'h' && n == 12 || letter == 'u' && n == 7 {
		n = 0
	}
	p.set(numberParts[letter], n)
}

func (p *parts) get(which part, fallback int) int {
	if p.order[which] == 0 {
		return fallback
	}
	return int(p.values[which])
}

// both returns when the later of two parts was read, or 0 unless both were.
func (p *parts) both(a, b part) int32 {
	if p.order[a] == 0 || p.order[b] == 0 {
		return 0
	}
	return max(p.order[a], p.order[b])
}

// inCentury places a year of two digits in the hundred years from start.
func (p *parts) inCentury(start time.Time) int64 {
	move := func(years int) int64 {
		p.values[year] += int32(years)
		p.values[weekYear] += int32(years)
		return p.millis()
	}
	if millis := move(start.Year() / 100 * 100); millis >= start.UnixMilli() {
		return millis
	}
	return move(100)
}

func (p *parts) millis() int64 {
	hour := int64(p.values[hourOfDay])
	if p.order[hourOfDay] == 0 || p.both(hourOfHalfDay, halfDay) > p.order[hourOfDay] {
		hour = 12*int64(p.values[halfDay]) + int64(p.values[hourOfHalfDay])
	}
	minutes := (24*p.days()+hour)*60 + int64(p.values[minute]) - int64(p.values[zoneMinutes])
	return (60*minutes+int64(p.values[second]))*1000 + int64(p.values[millisecond])
}

func (p *parts) days() int64 {
	if p.order[weekYear] > p.order[year] {
		return p.inWeek(calendar.Days(int(p.values[weekYear]), 1, 1), weekOfYear)
	}
	y, m := p.get(year, 1970), p.get(month, 1)
	if p.get(era, 1) == 0 {
		y = 1 - y
	}
	switch p.decidingPart() {
	case dayOfMonth:
		return calendar.Days(y, m, p.get(dayOfMonth, 1))
	case dayOfYear:
		return calendar.Days(y, 1, int(p.values[dayOfYear]))
	case weekOfMonth:
		return p.inWeek(calendar.Days(y, m, 1), weekOfMonth)
	case weekOfYear:
		return p.inWeek(calendar.Days(y, 1, 1), weekOfYear)
	}
	// The weekday falls in the n-th seven days of the month, counting from its end if n is negative.
	n := p.get(weekdayInMonth, 1)
	last := calendar.Days(y, m, 7*n)
	if n < 0 {
		last = calendar.Days(y, m+1, 7*(n+1))
	}
	return sundayOf(last-int64(p.values[weekday])) + int64(p.values[weekday])
}

// inWeek returns the weekday in a numbered week, where week 1 has the day first.
func (p *parts) inWeek(first int64, week part) int64 {
	return sundayOf(first) + 7*int64(p.get(week, 1)-1) + int64(p.values[weekday])
}

// decidingPart returns the part that fixes the day. A week counts only with a weekday, unless there is nothing better.
func (p *parts) decidingPart() part {
	week := weekdayInMonth
	for _, other := range [...]part{weekOfMonth, weekOfYear} {
		if p.order[other] > p.order[week] {
			week = other
		}
	}
	day := dayOfMonth
	if p.order[dayOfYear] > p.order[day] {
		day = dayOfYear
	}
	if p.both(week, weekday) > p.order[day] || p.order[day] == 0 && p.order[week]+p.order[weekday] > 0 {
		return week
	}
	return day
}
