package datetime

import (
	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func partFunctions() []function.Function {
	return []function.Function{
		{Name: "year", Usage: "year(date)", Help: "The year of a date, or the years of an interval.",
			Scalar: orMonthsPart(datePart(year), func(months int64) int64 { return months / 12 })},
		{Name: "quarter", Usage: "quarter(date)", Help: "The quarter of the year, from 1 to 4.",
			Scalar: datePart(func(days int64) int64 { return (month(days) + 2) / 3 })},
		{Name: "month", Usage: "month(date)", Help: "The month, from 1 to 12, or the months of an interval beyond its years.",
			Scalar: orMonthsPart(datePart(month), func(months int64) int64 { return months % 12 })},
		{Name: "day", Aliases: []string{"dayofmonth"}, Usage: "day(date)", Help: "The day of the month, or the days of an interval.",
			Scalar: orNanosPart(datePart(dayOfMonth), func(days, _ int64) int64 { return days })},
		{Name: "dayofweek", Usage: "dayofweek(date)", Help: "The day of the week, from 1 for Sunday to 7 for Saturday.",
			Scalar: datePart(func(days int64) int64 { return int64(calendar.Weekday(days)) + 1 })},
		{Name: "weekofyear", Usage: "weekofyear(date)", Help: "The ISO week, from 1 to 53. Weeks start on Monday, and week 1 has 4 January.",
			Scalar: datePart(isoWeek)},
		{Name: "hour", Usage: "hour(timestamp)", Help: "The hour, from 0 to 23, of a timestamp or an interval.",
			Scalar: clockPart(calendar.Hour, calendar.Day)},
		{Name: "minute", Usage: "minute(timestamp)", Help: "The minute, from 0 to 59, of a timestamp or an interval.",
			Scalar: clockPart(calendar.Minute, calendar.Hour)},
		{Name: "second", Usage: "second(timestamp)", Help: "The whole second, from 0 to 59, of a timestamp or an interval.",
			Scalar: clockPart(calendar.Second, calendar.Minute)},
	}
}

func year(days int64) int64 {
	y, _, _ := calendar.Date(days)
	return int64(y)
}

func month(days int64) int64 {
	_, m, _ := calendar.Date(days)
	return int64(m)
}

func dayOfMonth(days int64) int64 {
	_, _, d := calendar.Date(days)
	return int64(d)
}

func isoWeek(days int64) int64 {
	thursday := startOfWeek(days) + 3
	return (thursday-startOfYear(thursday))/7 + 1
}

// dayParam returns the type in which daysOf is given argument i.
func dayParam(c *function.Call, i int) *types.Type {
	if kindOf(c, i) == types.KindTimestamp {
		return types.Timestamp
	}
	return types.Date
}

func datePart(part func(days int64) int64) binder {
	table := &dayTable{compute: part}
	return func(c *function.Call) (*function.Scalar, error) {
		return accept(c, types.Int, func(args []*vector.Vector, out *vector.Vector) { table.apply(args[0], out.Ints()) }, 0, dayParam(c, 0))
	}
}

// clockPart binds the function that counts the units since the start of the whole that contains them.
func clockPart(unit, whole int64) binder {
	ofNanos := func(_, nanos int64) int64 { return nanos % whole / unit }
	return orNanosPart(function.Fixed(types.Int, func(args []*vector.Vector, out *vector.Vector) {
		in, parts := args[0], out.Ints()
		if in.IsWide() {
			for row := range parts {
				parts[row] = ofNanos(calendar.Split(in.Wide(row)))
			}
			return
		}
		decimal.Remainders(parts, in.Ints(), whole, decimal.Floor)
		decimal.DivideWords(parts, parts, unit, decimal.Down)
	}, types.Timestamp), ofNanos)
}

// orMonthsPart lets a function take a year-month interval too.
func orMonthsPart(usual binder, part func(months int64) int64) binder {
	return byKind(types.KindYearMonth, usual, function.Fixed(types.Int, function.Rows(function.Int, func(args []*vector.Vector, row int) (int64, bool) {
		return part(args[0].Ints()[row]), true
	}), types.YearMonth))
}

// orNanosPart lets a function take a day-time interval too. Every part of a negative one is negative.
func orNanosPart(usual binder, part func(days, nanos int64) int64) binder {
	return byKind(types.KindDayTime, usual, function.Fixed(types.Int, function.Rows(function.Int, func(args []*vector.Vector, row int) (int64, bool) {
		interval := args[0].Wide(row)
		return int64(interval.Sign()) * part(calendar.Split(interval.Abs())), true
	}), types.DayTime))
}

// byKind chooses the special binder if the first argument is of the given kind.
func byKind(kind types.Kind, usual, special binder) binder {
	return func(c *function.Call) (*function.Scalar, error) {
		if kindOf(c, 0) == kind {
			return special(c)
		}
		return usual(c)
	}
}
