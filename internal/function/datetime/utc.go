package datetime

import (
	"fmt"
	"time"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func zoneFunctions() []function.Function {
	return []function.Function{
		{Name: "from_utc_timestamp", Usage: "from_utc_timestamp(timestamp, zone)", Scalar: bindShift((*zone).offsetAt),
			Help: "A time in UTC as the clocks show it in a zone such as 'Europe/Paris', 'PST' or 'GMT+8'. An unknown zone is UTC."},
		{Name: "to_utc_timestamp", Usage: "to_utc_timestamp(timestamp, zone)",
			Scalar: bindShift(func(z *zone, clock int64) int64 { return -z.offsetOfClock(clock) }),
			Help:   "The time in UTC when a zone's clocks show the timestamp."},
		{Name: "current_date", Usage: "current_date", Help: "The date in the session's zone when the query started.",
			Scalar: bindNow(types.Date, func(now int128.Int) int128.Int {
				days, _ := calendar.Split(now)
				return int128.From(days)
			})},
		{Name: "current_timestamp", Usage: "current_timestamp", Help: "The time in the session's zone when the query started.",
			Scalar: bindNow(types.Timestamp, func(now int128.Int) int128.Int { return now })},
	}
}

// bindShift moves a timestamp by a number of seconds that depends on a zone and on the timestamp's own seconds.
func bindShift(shift func(z *zone, seconds int64) int64) binder {
	return func(c *function.Call) (*function.Scalar, error) {
		var known zones
		param := types.Timestamp
		if len(c.Args) > 0 && c.Args[0].Type.IsText() {
			param = types.String
		}
		kernel := function.Rows(function.Timestamp, func(args []*vector.Vector, row int) (int128.Int, bool) {
			timestamp, ok := args[0].Wide(row), true
			if param == types.String {
				timestamp, ok = parseZoned(args[0].String(row), c.Env.Lenient)
			}
			seconds, nanos := calendar.SplitSeconds(timestamp)
			return calendar.JoinSeconds(seconds+shift(known.find(args[1].String(row)), seconds), nanos), ok
		})
		if len(c.Args) == 2 && c.Args[0].Type.IsNumeric() {
			signature := function.Signature{Params: []*types.Type{param, types.String}, Result: types.Timestamp}
			return &function.Scalar{Signature: signature, Kernel: kernel}, nil
		}
		return accept(c, types.Timestamp, kernel, 0, param, types.String)
	}
}

// parseZoned reads a timestamp, or a date with an offset straight after it, which Hive ignores.
func parseZoned(text []byte, lenient bool) (int128.Int, bool) {
	if n := len(time.DateOnly); len(text) > n+1 && (text[n] == '-' || text[n] == '+') {
		text = text[:n]
	}
	return literal.ParseTimestamp(text, lenient)
}

// bindNow binds a function of the session's clock, to the millisecond, at the start of the query.
func bindNow(result *types.Type, f func(now int128.Int) int128.Int) binder {
	return func(c *function.Call) (*function.Scalar, error) {
		location := time.Local
		if id := c.Env.TimeZone; id != "" {
			if location = findLocation(id); location == nil {
				return nil, fmt.Errorf("unknown time zone %q; use a name such as Europe/Paris or GMT+8", id)
			}
		}
		now := c.Env.Now.Truncate(time.Millisecond).In(location)
		_, offset := now.Zone()
		value := f(calendar.JoinSeconds(now.Unix()+int64(offset), int64(now.Nanosecond())))
		return accept(c, result, func(_ []*vector.Vector, out *vector.Vector) {
			for row := range out.Len() {
				out.SetWide(row, value)
			}
		}, 0)
	}
}
