package datetime

import (
	"math"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/function/numeric"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func floorFunctions() []function.Function {
	return []function.Function{
		{Name: "trunc", Usage: "trunc(date, unit), trunc(x[, places])", Scalar: bindTrunc,
			Help: "The first day, as text, of the date's 'YEAR' ('YYYY', 'YY'), 'QUARTER' ('Q') or 'MONTH' ('MON', 'MM'). " +
				"Or a number with its further decimal places cut off."},
		floor("year", startOfYear, calendar.Day),
		floor("quarter", startOfQuarter, calendar.Day),
		floor("month", startOfMonth, calendar.Day),
		floor("week", startOfWeek, calendar.Day),
		floor("day", nil, calendar.Day),
		floor("hour", nil, calendar.Hour),
		floor("minute", nil, calendar.Minute),
		floor("second", nil, calendar.Second),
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

// safeNanos keeps a timestamp over a year away from the ends of a word.
const safeNanos = math.MaxInt64 - 400*calendar.Day

func scale(words []int64, unit int64) {
	for row := range words {
		words[row] *= unit
	}
}

// floor defines the function that takes a timestamp back to a starting date, unless start is nil, and its time of day to a multiple of step.
func floor(unit string, start func(days int64) int64, step int64) function.Function {
	starts := &dayTable{compute: start}
	general := function.Rows(function.Timestamp, func(args []*vector.Vector, row int) (int128.Int, bool) {
		days, nanos := calendar.Split(args[0].Wide(row))
		if start != nil {
			days = start(days)
		}
		return calendar.Join(days, nanos-nanos%step), true
	})
	return function.Function{
		Name: "floor_" + unit, Usage: "floor_" + unit + "(timestamp)", Help: "The start of the timestamp's " + unit + ".",
		Scalar: function.Fixed(types.Timestamp, func(args []*vector.Vector, out *vector.Vector) {
			in, words := args[0], out.Ints()
			switch {
			case in.IsWide() || simd.Magnitude(in.Ints()) >= safeNanos:
				general(args, out)
			case start == nil:
				decimal.DivideWords(words, in.Ints(), step, decimal.Floor)
				scale(words, step)
			default:
				starts.apply(in, words)
				scale(words, calendar.Day)
			}
		}, types.Timestamp),
	}
}

func bindTrunc(c *function.Call) (*function.Scalar, error) {
	if len(c.Args) < 2 || c.Args[0].Type.IsNumeric() || c.Args[1].Type.IsNumeric() {
		return numeric.Trunc(c)
	}
	return function.Tabulated(function.Lift2(function.Date, function.String, dateText, truncate))(c)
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
