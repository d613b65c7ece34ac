package convert

import (
	"math"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// A timestamp is a number of seconds with nine decimal places. Hive's milliseconds since 1970 fit a BIGINT.
const (
	secondsScale = 9
	maxSeconds   = math.MaxInt64 / 1000
)

// temporal casts to or from a DATE or TIMESTAMP, where the other type is one too, or a number or BOOLEAN.
func (c cast) temporal() function.Kernel {
	switch from, to := c.from.Kind, c.to.Kind; {
	case from == types.KindDate && to == types.KindTimestamp:
		return function.Rows(wide, func(args []*vector.Vector, row int) (int128.Int, bool) {
			return calendar.Join(args[0].Ints()[row], 0), true
		})
	case from == types.KindTimestamp && to == types.KindDate:
		return function.Rows(function.Date, func(args []*vector.Vector, row int) (int64, bool) {
			days, _ := calendar.Split(args[0].Wide(row))
			return days, true
		})
	case from == types.KindDate && c.how == function.Explicit:
		return allNull
	case from == types.KindDate || to == types.KindDate:
		return nil
	case from == types.KindTimestamp:
		return c.timestampToNumber()
	}
	return c.numberToTimestamp()
}

func (c cast) timestampToNumber() function.Kernel {
	switch {
	case c.to.IsInteger():
		return function.Rows(function.BigInt, func(args []*vector.Vector, row int) (int64, bool) {
			seconds, _ := calendar.SplitSeconds(args[0].Wide(row))
			return c.narrow(seconds, args[0], row), true
		})
	case c.to.IsFloating():
		return function.Rows(function.Double, func(args []*vector.Vector, row int) (float64, bool) {
			x := timestampSeconds(args[0].Wide(row))
			if c.to.Kind == types.KindFloat {
				x = float64(float32(x))
			}
			return x, true
		})
	case c.to.Kind == types.KindDecimal:
		// Hive goes through DOUBLE, and so keeps only about six decimal places.
		return function.Rows(wide, func(args []*vector.Vector, row int) (int128.Int, bool) {
			x, ok := decimal.FromFloat(timestampSeconds(args[0].Wide(row)), c.to.Scale)
			return c.fitDecimal(x, ok, args[0], row)
		})
	}
	return c.number()
}

func timestampSeconds(timestamp int128.Int) float64 {
	seconds, nanos := calendar.SplitSeconds(timestamp)
	return float64(seconds) + float64(nanos)/calendar.Second
}

// numberToTimestamp takes an integer as milliseconds, and any other number as seconds, as Hive does.
func (c cast) numberToTimestamp() function.Kernel {
	return function.Rows(wide, func(args []*vector.Vector, row int) (x int128.Int, ok bool) {
		switch in := args[0]; {
		case c.from.IsFloating():
			// Twenty places hold all the digits that can reach a nanosecond; Hive cuts the rest.
			const places = 20
			if x, ok = decimal.FromFloat(in.Floats()[row], places); ok {
				x, ok = decimal.Round(x, places, secondsScale, decimal.Down)
			}
		case c.from.Kind == types.KindDecimal:
			x, ok = decimal.Round(in.Wide(row), c.from.Scale, secondsScale, decimal.Down)
		default:
			return int128.Product(in.Ints()[row], calendar.Millisecond), true
		}
		if ok = ok && x.Abs().Compare(calendar.JoinSeconds(maxSeconds, 0)) <= 0; !ok {
			c.checkRange(args[0], row)
		}
		return x, ok
	})
}
