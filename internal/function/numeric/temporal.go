package numeric

import (
	"fmt"
	"math"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func isTime(t *types.Type) bool { return t.IsTemporal() || t.IsInterval() }

// orTemporal extends + or - from numbers to dates, timestamps and intervals.
func orTemporal(sign simd.Operator, op *operator) func(*function.Call) (*function.Scalar, error) {
	return func(c *function.Call) (*function.Scalar, error) {
		if len(c.Args) == 1 && sign == simd.Plus {
			return bindPositive(c)
		}
		if len(c.Args) == 1 {
			return bindNegative(c)
		}
		if len(c.Args) != 2 || !isTime(c.Args[0].Type) && !isTime(c.Args[1].Type) {
			return op.bind(c)
		}
		return function.Tabulated(func(c *function.Call) (*function.Scalar, error) { return bindTemporal(c, sign) })(c)
	}
}

// timeOperand gives text or a bare NULL the type that suits the other operand.
func timeOperand(t, other *types.Type, sign simd.Operator) *types.Type {
	switch {
	case t.Kind == types.KindVoid && other.IsTemporal() && sign == simd.Plus:
		return types.DayTime
	case t.Kind == types.KindVoid:
		return other
	case t.IsText():
		return types.Timestamp
	}
	return t
}

func bindTemporal(c *function.Call, sign simd.Operator) (*function.Scalar, error) {
	left, right := c.Args[0].Type, c.Args[1].Type
	a, b, adds := timeOperand(left, right, sign), timeOperand(right, left, sign), sign == simd.Plus
	direction := 2*vector.Bit(adds) - 1
	switch {
	case a.Kind == types.KindYearMonth && b.Kind == a.Kind:
		return bound(a, addYearMonths(overflowOf(c, a), direction), a, b)
	case a.IsTemporal() && b.Kind == types.KindYearMonth:
		return bound(a, addMonths(0, direction), a, b)
	case a.Kind == types.KindYearMonth && b.IsTemporal() && adds:
		return bound(b, addMonths(1, direction), a, b)
	case a.Kind == types.KindDayTime && b.Kind == a.Kind:
		return bound(a, addNanos(sign), a, b)
	case a.IsTemporal() && b.Kind == types.KindDayTime:
		return bound(types.Timestamp, addNanos(sign), types.Timestamp, b)
	case a.Kind == types.KindDayTime && b.IsTemporal() && adds:
		return bound(types.Timestamp, addNanos(sign), a, types.Timestamp)
	case a.IsTemporal() && b.IsTemporal() && !adds && c.Env.Lenient:
		return bound(types.DayTime, function.Rows(wide, hiveDifference), types.Timestamp, types.Timestamp)
	case a.IsTemporal() && b.IsTemporal() && !adds:
		return bound(types.DayTime, addNanos(sign), types.Timestamp, types.Timestamp)
	}
	return nil, fmt.Errorf("cannot compute %s %s %s; move a date with date_add(), or with an interval such as INTERVAL 1 DAY", left, c.Name, right)
}

func addYearMonths(o overflow, direction int64) function.Kernel {
	return function.Rows(function.BigInt, func(args []*vector.Vector, row int) (int64, bool) {
		months := args[0].Ints()[row] + direction*args[1].Ints()[row]
		if months < math.MinInt32 || months > math.MaxInt32 {
			o.at(args, row)
		}
		return types.Int.Wrap(months), true
	})
}

// addMonths moves the date or timestamp in argument moment by the months in the other.
func addMonths(moment int, direction int64) function.Kernel {
	return function.Rows(wide, func(args []*vector.Vector, row int) (int128.Int, bool) {
		in, months := args[moment], direction*args[1-moment].Ints()[row]
		if in.Type.Kind == types.KindDate {
			return int128.From(calendar.AddMonths(in.Ints()[row], months)), true
		}
		days, nanos := calendar.Split(in.Wide(row))
		return calendar.Join(calendar.AddMonths(days, months), nanos), true
	})
}

func addNanos(sign simd.Operator) function.Kernel {
	return inWords(sign)(function.Rows(wide, func(args []*vector.Vector, row int) (int128.Int, bool) {
		if sign == simd.Minus {
			return args[0].Wide(row).Sub(args[1].Wide(row)), true
		}
		return args[0].Wide(row).Add(args[1].Wide(row)), true
	}))
}

// hiveDifference subtracts timestamps with Hive's mistake: it rounds their milliseconds toward 1970 to get
// whole seconds, and so takes an earlier timestamp that has any as one second late.
func hiveDifference(args []*vector.Vector, row int) (int128.Int, bool) {
	misread := func(timestamp int128.Int) int128.Int {
		seconds, nanos := calendar.SplitSeconds(timestamp)
		return calendar.JoinSeconds(seconds+vector.Bit(seconds < 0 && nanos >= calendar.Millisecond), nanos)
	}
	return misread(args[0].Wide(row)).Sub(misread(args[1].Wide(row))), true
}
