package datetime

import (
	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/function/numeric"
	"github.com/skepdb/skep/internal/int128"
)

func floorFunctions() []function.Function {
	sameDay := func(days int64) int64 { return days }
	return []function.Function{
		{Name: "trunc", Usage: "trunc(date, unit), trunc(x[, places])", Scalar: bindTrunc,
			Help: "The first day, as text, of the date's 'YEAR' ('YYYY', 'YY'), 'QUARTER' ('Q') or 'MONTH' ('MON', 'MM'). " +
				"Or a number with its further decimal places cut off."},
		floor("year", startOfYear, calendar.Day),
		floor("quarter", startOfQuarter, calendar.Day),
		floor("month", startOfMonth, calendar.Day),
		floor("week", startOfWeek, calendar.Day),
		floor("day", sameDay, calendar.Day),
		floor("hour", sameDay, calendar.Hour),
		floor("minute", sameDay, calendar.Minute),
		floor("second", sameDay, calendar.Second),
	}
}

func startOfYear(days int64) int64 { return calendar.Days(int(year(days)), 1, 1) }

func startOfQuarter(days int64) int64 {
	y, m, _ := calendar.Date(days)
	return calendar.Days(y, m-(m-1)%3, 1)
}

func startOfMonth(days int64) int64 { return days - dayOfMonth(days) + 1 }

// startOfWeek returns the Monday on or before a date.
func startOfWeek(days int64) int64 { return days - int64(calendar.Weekday(days-1)) }

// floor defines the function that takes a timestamp back to a starting date, and its time of day to a multiple of step.
func floor(unit string, start func(days int64) int64, step int64) function.Function {
	return function.Function{
		Name: "floor_" + unit, Usage: "floor_" + unit + "(timestamp)", Help: "The start of the timestamp's " + unit + ".",
		Scalar: function.Lift1(function.Timestamp, function.Timestamp, func(timestamp int128.Int) (int128.Int, bool) {
			days, nanos := calendar.Split(timestamp)
			return calendar.Join(start(days), nanos-nanos%step), true
		}),
	}
}

func bindTrunc(c *function.Call) (*function.Scalar, error) {
	if len(c.Args) < 2 || c.Args[0].Type.IsNumeric() || c.Args[1].Type.IsNumeric() {
		return numeric.Trunc(c)
	}
	return function.Lift2(function.Date, function.String, dateText, truncate)(c)
}

func truncate(days int64, unit []byte) (int64, bool) {
	switch string(unit) {
	case "MONTH", "MON", "MM":
		return startOfMonth(days), true
	case "QUARTER", "Q":
		return startOfQuarter(days), true
	case "YEAR", "YYYY", "YY":
		return startOfYear(days), true
	}
	return 0, false
}
