package calendar

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestAgreesWithPackageTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 100000 {
		days, nanos := int64(int32(random.Uint32())>>(i%24)), random.Int64N(Day)
		want := time.Unix(days*86400, nanos).UTC()
		year, month, day := Date(days)
		if year != want.Year() || month != int(want.Month()) || day != want.Day() || Weekday(days) != int(want.Weekday()) {
			t.Fatalf("day %d is %d-%d-%d, weekday %d; want %v", days, year, month, day, Weekday(days), want)
		}
		if Days(year, month, day) != days || Days(year-2, month+24, day-40) != days-40 {
			t.Fatalf("Days does not invert %v", want)
		}
		if last := time.Date(year, time.Month(month+1), 0, 0, 0, 0, 0, time.UTC).Day(); DaysInMonth(year, month) != last {
			t.Fatalf("DaysInMonth(%d, %d) is not %d", year, month, last)
		}
		timestamp := Join(days, nanos)
		if d, n := Split(timestamp); d != days || n != nanos {
			t.Fatalf("Split(%v) = %d, %d", want, d, n)
		}
		if s, n := SplitSeconds(timestamp); s != want.Unix() || n != int64(want.Nanosecond()) || JoinSeconds(s, n) != timestamp {
			t.Fatalf("SplitSeconds(%v) = %d, %d", want, s, n)
		}
	}
}

func TestAddMonthsStopsAtTheLastDay(t *testing.T) {
	for months, want := range map[int64]int64{1: Days(2024, 2, 29), 13: Days(2025, 2, 28), -2: Days(2023, 11, 30), 2: Days(2024, 3, 31)} {
		if got := AddMonths(Days(2024, 1, 31), months); got != want {
			t.Errorf("2024-01-31 + %d months = day %d, want %d", months, got, want)
		}
	}
}
