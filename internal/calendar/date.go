// Package calendar converts between Hive's dates and timestamps and their parts. As in Hive 3.1,
// the calendar is Gregorian for all time, has a year 0, and knows no time zone.
package calendar

// The calendar repeats every era of 400 years. Counting each year from March puts the leap day last.
const (
	daysPerEra = 146097
	// eraShift moves every date within 1.6 billion years of today into a positive era, for unsigned division.
	eraShift = 1 << 22
	// epochDay is 1970-01-01, counted from 0000-03-01.
	epochDay = 719468
)

// Days returns the days from 1970-01-01 to a date. A month or day out of range runs into its neighbours.
func Days(year, month, day int) int64 {
	months := uint64((year+400*eraShift)*12 + month - 3)
	y, m := months/12, months%12
	return int64(y*365+y/4-y/100+y/400+(153*m+2)/5) + int64(day) - 1 - epochDay - eraShift*daysPerEra
}

// Date is the inverse of Days.
func Date(days int64) (year, month, day int) {
	quarters := 4*uint64(days+epochDay+eraShift*daysPerEra) + 3
	century, ofCentury := quarters/daysPerEra, uint32(quarters%daysPerEra)|3
	ofYear := ofCentury % 1461 / 4
	m := (5*ofYear + 2) / 153
	year, month, day = int(100*century)+int(ofCentury/1461)-400*eraShift, int(m)+3, int(ofYear-(153*m+2)/5)+1
	if month > 12 {
		year, month = year+1, month-12
	}
	return year, month, day
}

// IsLeap reports whether February of the year has 29 days.
func IsLeap(year int) bool { return year%4 == 0 && (year%100 != 0 || year%400 == 0) }

// DaysInMonth returns the length of a month from 1 to 12.
func DaysInMonth(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)&1
	case IsLeap(year):
		return 29
	}
	return 28
}

// IsValid reports whether the date exists.
func IsValid(year, month, day int) bool {
	return month >= 1 && month <= 12 && day >= 1 && day <= DaysInMonth(year, month)
}

// Weekday returns 0 for a Sunday, up to 6 for a Saturday.
func Weekday(days int64) int { return int((days%7 + 11) % 7) }

// AddMonths moves a date by whole months, to the last day of the month if it has no such day.
func AddMonths(days, months int64) int64 {
	year, month, day := Date(days)
	month += int(months)
	return min(Days(year, month, day), Days(year, month+1, 0))
}
