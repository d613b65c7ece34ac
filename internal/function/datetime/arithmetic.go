package datetime

import (
	"bytes"
	"math"
	"time"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func arithmeticFunctions() []function.Function {
	return []function.Function{
		{Name: "to_date", Usage: "to_date(timestamp)", Help: "The date of a timestamp.", Scalar: bindToDate},
		{Name: "datediff", Usage: "datediff(end, start)", Help: "The number of days from start to end. Times of day are ignored.",
			Scalar: bindDateDiff},
		{Name: "date_add", Usage: "date_add(date, days)", Help: "The date that many days later.", Scalar: bindDateAdd(1)},
		{Name: "date_sub", Usage: "date_sub(date, days)", Help: "The date that many days earlier.", Scalar: bindDateAdd(-1)},
		{Name: "add_months", Usage: "add_months(date, months[, pattern])", Scalar: function.Tabulated(bindAddMonths),
			Help: "The date that many months later, as text, in date_format's pattern if given. The last day of a month stays the last."},
		{Name: "months_between", Usage: "months_between(end, start[, round])", Scalar: function.Tabulated(bindMonthsBetween),
			Help: "The months from start to end, with a fraction of a 31-day month unless both have the same or the last day of the month. " +
				"It has eight decimal places unless round is false."},
		{Name: "last_day", Usage: "last_day(date)", Help: "The last day of the month, as text.",
			Scalar: function.Tabulated(function.Lift1(function.Date, dateText, func(days int64) (int64, bool) { return endOfMonth(days), true }))},
		{Name: "next_day", Usage: "next_day(date, weekday)", Scalar: function.Tabulated(function.Lift2(function.Date, function.String, dateText, nextDay)),
			Help: "The first later date that falls on a weekday such as 'MO', 'Tue' or 'friday', as text."},
	}
}

// dateText is the result of the functions that give a date as a STRING.
var dateText = function.Value[int64]{Type: types.String, Set: func(v *vector.Vector, row int, days int64) {
	v.EndString(row, literal.AppendDate(v.Bytes(), days))
}}

func bindToDate(c *function.Call) (*function.Scalar, error) {
	return accept(c, types.Date, func(args []*vector.Vector, out *vector.Vector) {
		copy(out.Ints(), daysOf(args[0], out.Ints()))
	}, 0, dayParam(c, 0))
}

func bindDateDiff(c *function.Call) (*function.Scalar, error) {
	var buffer []int64
	return accept(c, types.Int, func(args []*vector.Vector, out *vector.Vector) {
		buffer = vector.Resize(buffer, out.Len())
		addMultiple(out.Ints(), daysOf(args[0], out.Ints()), -1, daysOf(args[1], buffer))
		checkDays(c, out)
	}, 0, dayParam(c, 0), dayParam(c, 1))
}

func bindDateAdd(sign int64) binder {
	return func(c *function.Call) (*function.Scalar, error) {
		return accept(c, types.Date, func(args []*vector.Vector, out *vector.Vector) {
			addMultiple(out.Ints(), daysOf(args[0], out.Ints()), sign, args[1].Ints())
			checkDays(c, out)
		}, 0, dayParam(c, 0), types.Int)
	}
}

func addMultiple(sums, xs []int64, factor int64, ys []int64) {
	xs, ys = xs[:len(sums)], ys[:len(sums)]
	for row := range sums {
		sums[row] = xs[row] + factor*ys[row]
	}
}

// checkDays holds dates and numbers of days to the 32 bits that Hive has for them.
func checkDays(c *function.Call, out *vector.Vector) {
	if simd.Magnitude(out.Ints()) <= math.MaxInt32 {
		return
	}
	for row, days := range out.Ints() {
		if out.Ints()[row] = int64(int32(days)); out.Ints()[row] != days && !out.IsNull(row) && !c.Env.Lenient {
			fault.Raisef("%s overflows %s; correct the dates, or get Hive's result with SET skep.lenient=true", c.Name, out.Type)
		}
	}
}

func endOfMonth(days int64) int64 {
	y, m, d := calendar.Date(days)
	return days + int64(calendar.DaysInMonth(y, m)-d)
}

// addMonths differs from adding an interval in that the end of a month stays the end.
func addMonths(days, months int64) int64 {
	moved := calendar.AddMonths(days, months)
	if days == endOfMonth(days) {
		return endOfMonth(moved)
	}
	return moved
}

func bindAddMonths(c *function.Call) (*function.Scalar, error) {
	if len(c.Args) == 2 {
		return function.Lift2(function.Date, function.Int, dateText, func(days, months int64) (int64, bool) {
			return addMonths(days, months), true
		})(c)
	}
	param, read := momentParam(c, 0)
	return accept(c, types.String, printKernel(2, true, func(args []*vector.Vector, row int) (days, nanos int64, ok bool) {
		days, nanos, ok = read(args[0], row)
		return addMonths(days, args[1].Ints()[row]), nanos, ok
	}), 1, param, types.Int, types.String)
}

func bindMonthsBetween(c *function.Call) (*function.Scalar, error) {
	const places = 8
	endParam, readEnd := momentParam(c, 0)
	startParam, readStart := momentParam(c, 1)
	return accept(c, types.Double, function.Rows(function.Double, func(args []*vector.Vector, row int) (float64, bool) {
		end, endNanos, endOK := readEnd(args[0], row)
		start, startNanos, startOK := readStart(args[1], row)
		months := monthsBetween(end, start, endNanos/calendar.Second-startNanos/calendar.Second)
		if len(args) == 2 || args[2].Ints()[row] != 0 {
			rounded, _ := decimal.FromFloat(months, places)
			months = decimal.ToFloat(rounded, places)
		}
		return months, endOK && startOK
	}), 1, endParam, startParam, types.Boolean)
}

// monthsBetween takes two dates, and the seconds between their times of day.
func monthsBetween(end, start, seconds int64) float64 {
	endYear, endMonth, endDay := calendar.Date(end)
	startYear, startMonth, startDay := calendar.Date(start)
	whole := float64(12*(endYear-startYear) + endMonth - startMonth)
	if endDay == startDay || end == endOfMonth(end) && start == endOfMonth(start) {
		return whole
	}
	return whole + float64(int64(endDay-startDay)*secondsPerDay+seconds)/(31*secondsPerDay)
}

func nextDay(days int64, name []byte) (int64, bool) {
	for weekday := range 7 {
		full := time.Weekday(weekday).String()
		if n := len(name); (n == 2 || n == 3 || n == len(full)) && bytes.EqualFold(name, []byte(full[:n])) {
			return days + int64((weekday-calendar.Weekday(days)+6)%7) + 1, true
		}
	}
	return 0, false
}

// momentReader returns a row's date and the nanoseconds since that midnight, or false if it has none.
type momentReader = func(v *vector.Vector, row int) (days, nanos int64, ok bool)

// momentParam returns the type and the reader of argument i, which is a date with or without a time.
func momentParam(c *function.Call, i int) (*types.Type, momentReader) {
	switch {
	case kindOf(c, i) == types.KindDate:
		return types.Date, func(v *vector.Vector, row int) (int64, int64, bool) { return v.Ints()[row], 0, true }
	case i < len(c.Args) && c.Args[i].Type.IsText():
		return types.String, func(v *vector.Vector, row int) (int64, int64, bool) {
			// To Hive, a time without seconds is no time.
			text := v.String(row)
			if timestamp, ok := literal.ParseTimestamp(text, c.Env.Lenient); ok && bytes.Count(text, []byte(":")) > 1 {
				return split(timestamp)
			}
			days, ok := literal.ParseDate(text, c.Env.Lenient)
			return days, 0, ok
		}
	}
	return types.Timestamp, func(v *vector.Vector, row int) (int64, int64, bool) { return split(v.Wide(row)) }
}

func split(timestamp int128.Int) (days, nanos int64, ok bool) {
	days, nanos = calendar.Split(timestamp)
	return days, nanos, true
}
