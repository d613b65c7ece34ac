package pattern

import (
	"math"
	"testing"
	"time"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/fault"
)

// The expected values here are those of Java 8's SimpleDateFormat, with a Gregorian calendar in UTC.

func TestAppend(t *testing.T) {
	days, nanos := calendar.Days(2018, 12, 30), int64(4*calendar.Minute+5006*calendar.Millisecond)
	for source, want := range map[string]string{
		"G y yy yyyyy Y M MM MMM MMMM w W D d F E EEEE u": "AD 2018 18 02018 2019 12 12 Dec December 1 6 364 30 5 Sun Sunday 7",
		"a H k K h m s S SSSS z zzzz Z X":                 "AM 0 24 0 12 4 5 6 0006 UTC Coordinated Universal Time +0000 Z",
		"'o''clock' ''h":                                  "o'clock '12",
	} {
		if got := fault.Must(Compile(source)).Append(nil, days, nanos); string(got) != want {
			t.Errorf("%s printed %s, want %s", source, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	const refused = math.MinInt64
	now := time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		source, text string
		want         int64
	}{
		{"yyyyMMddHHmm", "202402291305", 1709211900000},
		{"yyyy-MM-dd", "2023-2-30 and more", 1677715200000},
		{"yyyy-MM-dd", "2023/02/03", refused},
		{"dd/MMM/yyyy:HH:mm:ss Z", "10/oct/2000:13:55:36 -0700", 971211336000},
		{"EEE MMM d HH:mm:ss z yyyy", "Tue March  5 01:02:03 PST 2019", 1551776523000},
		{"yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "2020-01-01T00:00:00.5+05:30", 1577817000005},
		{"yyyy-MM-dd hh:mm a", "2020-01-01 12:30 am", 1577838600000},
		{"yyyy-MM-dd hh:mm", "2020-01-01 12:30", 1577838600000},
		{"yyyy-MM-dd HH a", "2020-01-01 03 PM", 1577847600000},
		{"YYYY-MM-dd", "2020-06-15", 1577577600000},
		{"YYYY ww u", "2020 10 3", 1583280000000},
		{"yyyy D", "2020 366", 1609372800000},
		{"yyyy MM F E", "2020 11 4 Thu", 1606348800000},
		{"yyyy MM W E", "2020 02 2 Mon", 1580688000000},
		{"M/d/yy", "1/2/99", 915235200000},
		{"M/d/yy", "1/2/05", 1104624000000},
		{"M/d/yy", "1/2/5", -62009280000000},
		{"yyyy G", "0044 BC", -63524131200000},
		{"yyyyMMdd", "20201", refused},
		{"HH:mm z", "01:00 GMT+1:00", 0},
	} {
		if got, ok := fault.Must(Compile(c.source)).Parse([]byte(c.text), now); ok != (c.want != refused) || ok && got != c.want {
			t.Errorf("%s read %s as %d, %t; want %d", c.source, c.text, got, ok, c.want)
		}
	}
}

func TestBadPatternsAreRefused(t *testing.T) {
	for _, source := range []string{"yyyy-MM-ddTHH", "'open", "XXXX"} {
		if _, err := Compile(source); err == nil {
			t.Errorf("%s compiled", source)
		}
	}
}
