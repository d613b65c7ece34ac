package datetime

import (
	"strings"
	"testing"
	"time"

	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

var (
	registry = function.NewRegistry(Families()...)
	env      = &function.Env{Now: time.Date(2020, 2, 29, 20, 0, 0, 123456789, time.UTC), TimeZone: "Asia/Tokyo"}
	prefixes = map[string]*types.Type{
		"date": types.Date, "timestamp": types.Timestamp, "int": types.BigInt, "double": types.Double,
		"boolean": types.Boolean, "months": types.YearMonth, "days": types.DayTime,
	}
)

func cast(v *vector.Vector, to *types.Type) *vector.Vector {
	out := new(vector.Vector)
	fault.Must(convert.New(v.Type, to, function.Implicit, env)).Run([]*vector.Vector{v}, v.Len(), out)
	return out
}

func bind(name string, args []*vector.Vector) *function.Scalar {
	c := &function.Call{Name: name, Env: env}
	for _, arg := range args {
		c.Args = append(c.Args, function.Arg{Type: arg.Type})
	}
	return fault.Must(registry.Lookup(name).Scalar(c))
}

// call casts the arguments and binds again, as the planner does.
func call(name string, n int, args ...*vector.Vector) *vector.Vector {
	for i, param := range bind(name, args).Params {
		args[i] = cast(args[i], param)
	}
	out := new(vector.Vector)
	bind(name, args).Run(args, n, out)
	return out
}

// evaluate runs a name and its arguments, which are text unless they start with a type and a colon.
func evaluate(words []string) (result string) {
	if err := fault.Catch(func() {
		var args []*vector.Vector
		for _, word := range words[1:] {
			if prefix, text, _ := strings.Cut(word, ":"); prefixes[prefix] != nil {
				args = append(args, cast(vector.OfStrings(types.String, text), prefixes[prefix]))
			} else {
				args = append(args, vector.OfStrings(types.String, word))
			}
		}
		result = string(literal.Append(nil, call(words[0], 1, args...), 0))
	}); err != nil {
		return "error: " + err.Error()
	}
	return result
}

const examples = `year|1969-12-31 23:59:59|1969
year|soon|NULL
year|months:-3-4|-3
year|int:5|error: argument 1 of year must be date
month|months:-3-4|-4
quarter|timestamp:1969-09-30 23:59:59.5|3
day|timestamp:0001-01-31 12:00:00|31
day|days:-3 4:5:6.7|-3
dayofweek|date:2024-06-02|1
hour|timestamp:1969-12-31 23:58:57|23
hour|date:2020-01-01|0
hour|10:11:12|NULL
minute|days:-3 4:5:6.7|-5
second|2020-01-01 10:11:12.9|12
to_date|timestamp:1969-12-31 00:00:01|1969-12-31
datediff|timestamp:2024-03-01 00:00:00|2024-02-28 23:59:59|2
date_add|2023-12-31|int:60|2024-02-29
date_sub|date:2024-03-01|int:366|2023-03-01
date_add|2023-12-31|int:2147483647|error: date_add overflows date
add_months|2023-02-28|int:1|2023-03-31
add_months|2024-01-30|int:-11|2023-02-28
add_months|2024-01-31 10:11:12|int:1|dd MMM HH:mm|29 Feb 10:11
months_between|2024-03-31|2024-02-29 12:00:00|1.0
months_between|2024-03-02 12:00:00|date:2024-01-01|2.0483871
months_between|2024-03-02 12:00|date:2024-01-01|2.03225806
months_between|2024-01-02|2024-01-01|boolean:false|0.03225806451612903
last_day|timestamp:1900-02-03 04:05:06|1900-02-28
next_day|2024-06-02|su|2024-06-09
next_day|2024-06-02|SATURDAY|2024-06-08
next_day|2024-06-02|satur|NULL
trunc|2024-06-30|Q|2024-04-01
trunc|2024-06-30|MM|2024-06-01
trunc|2024-06-30|YY|2024-01-01
trunc|2024-06-30|DD|NULL
trunc|double:12.789|int:1|12.7
floor_week|2024-06-02 10:11:12|2024-05-27 00:00:00
floor_minute|1969-12-31 23:59:59.5|1969-12-31 23:59:00
date_format|2024-06-02 15:04:05.678|EEE d MMM yy h:mm:ss.SSS a|Sun 2 Jun 24 3:04:05.678 PM
date_format|date:2024-06-02||
date_format|date:2024-06-02|q|NULL
from_unixtime|int:-1|1969-12-31 23:59:59
from_unixtime|int:0|q|error: 'q' means nothing
from_unixtime|int:1700000000000000000|error: 1700000000000000000 is too many seconds
unix_timestamp|1583006400
unix_timestamp|2001-09-09 01:46:40|1000000000
unix_timestamp|2001-09-09|NULL
unix_timestamp|date:1970-01-02|86400
to_unix_timestamp|02/01/70|dd/MM/yy|86400
to_unix_timestamp|error: to_unix_timestamp takes 1 to 2 arguments
from_utc_timestamp|2021-07-01 12:00:00.5|PST|2021-07-01 05:00:00.5
from_utc_timestamp|2021-07-01 12:00:00|EST|2021-07-01 07:00:00
from_utc_timestamp|2021-07-01-04:00|GMT+5:45|2021-07-01 05:45:00
from_utc_timestamp|int:1000|GMT-0330|1969-12-31 20:30:01
from_utc_timestamp|2021-07-01 12:00:00|Local|2021-07-01 12:00:00
from_utc_timestamp|1800-07-01 12:00:00|Europe/Paris|1800-07-01 13:00:00
to_utc_timestamp|2021-03-14 02:30:00|America/New_York|2021-03-14 07:30:00
to_utc_timestamp|2021-11-07 01:30:00|America/New_York|2021-11-07 06:30:00
current_date|2020-03-01
current_timestamp|2020-03-01 05:00:00.123
interval_year_month|-1-2|-1-2
interval_day_time|1 2:3:4.5|1 02:03:04.500000000
interval_day_time|soon|NULL`

func TestExamples(t *testing.T) {
	for _, line := range strings.Split(examples, "\n") {
		words := strings.Split(line, "|")
		got, want := evaluate(words[:len(words)-1]), words[len(words)-1]
		if got != want && (!strings.HasPrefix(want, "error: ") || !strings.HasPrefix(got, want)) {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestPartsMatchPackageTime(t *testing.T) {
	dates := vector.New(types.Date, 0)
	for day := int64(firstTableDay - 999); day < firstTableDay+tableDays+999; day++ {
		if dates.AppendInt(day); day%101 == 0 {
			dates.AppendInt(-20 * day / 7)
		}
	}
	for name, part := range map[string]func(time.Time) int{
		"year": time.Time.Year, "day": time.Time.Day,
		"month":      func(t time.Time) int { return int(t.Month()) },
		"dayofweek":  func(t time.Time) int { return int(t.Weekday()) + 1 },
		"weekofyear": func(t time.Time) int { _, week := t.ISOWeek(); return week },
	} {
		for _, in := range []*vector.Vector{dates, cast(dates, types.Timestamp)} {
			for row, got := range call(name, in.Len(), in).Ints() {
				if date := time.Unix(dates.Ints()[row]*secondsPerDay, 0).UTC(); got != int64(part(date)) {
					t.Fatalf("%s of the %s %s = %d", name, in.Type, date, got)
				}
			}
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	dates, constant := vector.New(types.Date, 0), func(s string) *vector.Vector {
		v := new(vector.Vector)
		v.Repeat(vector.OfStrings(types.String, s), 0, vector.BatchRows)
		return v
	}
	for i := range int64(vector.BatchRows) {
		dates.AppendInt(18000 + i*7919%2500)
	}
	timestamps := cast(dates, types.Timestamp)
	for name, args := range map[string][]*vector.Vector{
		"year": {dates}, "month": {timestamps}, "hour": {timestamps}, "date_format": {dates, constant("yyyy-MM")},
		"unix_timestamp": {cast(timestamps, types.String)}, "from_utc_timestamp": {timestamps, constant("Europe/Paris")},
	} {
		b.Run(name, func(b *testing.B) {
			scalar, out := bind(name, args), new(vector.Vector)
			for b.Loop() {
				scalar.Run(args, vector.BatchRows, out)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*vector.BatchRows), "ns/row")
		})
	}
}
