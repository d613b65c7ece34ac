package literal

import (
	"math"
	"strconv"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/int128"
)

// int32Digits is the most digits in an interval's years or days.
const int32Digits = 10

// ParseYearMonth reads [-]years-months, as a number of months.
func ParseYearMonth(s []byte) (int64, bool) {
	var years, months int
	in := scanner{Trim(s)}
	negative := in.sign()
	ok := in.number(&years, 1, int32Digits) && in.skip('-') && in.number(&months, 1, int32Digits) && in.done()
	total := int64(12*years + months)
	ok = ok && months < 12 && total <= math.MaxInt32
	if negative {
		total = -total
	}
	return total, ok
}

// ParseDayTime reads [-]days h:m:s[.fraction], as a number of nanoseconds.
func ParseDayTime(s []byte) (int128.Int, bool) {
	var days int
	m := moment{year: 1970, month: 1, day: 1}
	in := scanner{Trim(s)}
	negative := in.sign()
	ok := in.number(&days, 1, int32Digits) && in.skip(' ') && in.clock(&m) && in.done()
	total := calendar.Join(int64(days), m.wallClock().Int64())
	if negative {
		total = total.Neg()
	}
	return total, ok && m.exists() && days <= math.MaxInt32
}

// AppendYearMonth prints [-]years-months.
func AppendYearMonth(dst []byte, months int64) []byte {
	if months < 0 {
		dst, months = append(dst, '-'), -months
	}
	return strconv.AppendInt(append(strconv.AppendInt(dst, months/12, 10), '-'), months%12, 10)
}

// AppendDayTime prints [-]days hh:mm:ss.nnnnnnnnn.
func AppendDayTime(dst []byte, interval int128.Int) []byte {
	if interval.Hi < 0 {
		dst = append(dst, '-')
	}
	days, nanos := calendar.Split(interval.Abs())
	return appendNanos(appendClock(append(strconv.AppendInt(dst, days, 10), ' '), nanos), nanos)
}
