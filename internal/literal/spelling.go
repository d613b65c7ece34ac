package literal

import "time"

// dateSeparators may stand between the parts of a date.
const dateSeparators = "-/. ,"

// parseMoment reads the spellings of a date, with an optional time, that have only one meaning: those
// that begin with a four-digit year, and those that name the month in English.
func parseMoment(s []byte) (m moment, ok bool) {
	in := scanner{s}
	if !in.yearFirst(&m) {
		if in = (scanner{s}); !in.yearLast(&m) {
			return m, false
		}
	}
	if in.done() {
		return m, true
	}
	if in.skipAny("Tt ,:_") && !in.anyClock(&m) {
		return m, false
	}
	return m, in.zone(&m)
}

func (s *scanner) yearFirst(m *moment) bool {
	if compact := *s; len(compact.digits()) == len("yyyymmdd") {
		return s.number(&m.year, 4, 4) && s.number(&m.month, 2, 2) && s.number(&m.day, 2, 2)
	}
	negative := s.sign()
	ok := s.number(&m.year, 4, maxYearDigits) && s.skipAny(dateSeparators) &&
		(s.number(&m.month, 1, 2) || s.monthName(m)) && s.skipAny(dateSeparators) && s.number(&m.day, 1, 2)
	if negative {
		m.year = -m.year
	}
	return ok
}

// yearLast reads 2 Jan 2026 or January 2nd, 2026, after an optional day of the week.
func (s *scanner) yearLast(m *moment) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if s.name(day.String()) {
			s.skipAny(dateSeparators)
		}
	}
	monthFirst := s.monthName(m)
	if monthFirst {
		s.skipAny(dateSeparators)
	}
	if !s.number(&m.day, 1, 2) {
		return false
	}
	if suffix := *s; isAnyWord(suffix.letters(), "st", "nd", "rd", "th") {
		*s = suffix
	}
	separated := s.skipAny(dateSeparators)
	if monthFirst && !separated || !monthFirst && !s.monthName(m) {
		return false
	}
	s.skipAny(dateSeparators)
	return s.number(&m.year, 4, 4)
}

func (s *scanner) monthName(m *moment) bool {
	for month := time.January; month <= time.December; month++ {
		if s.name(month.String()) {
			m.month = int(month)
			return true
		}
	}
	return false
}

// name reads full, or three or more of its first letters.
func (s *scanner) name(full string) bool {
	in := *s
	word := in.letters()
	if len(word) < 3 || len(word) > len(full) || !isWord(word, full[:len(word)]) {
		return false
	}
	*s = in
	return true
}

// anyClock reads h:m[:s] or hhmmss, a fraction after a point or comma, and AM or PM.
func (s *scanner) anyClock(m *moment) bool {
	var ok bool
	if compact := *s; len(compact.digits()) == len("hhmmss") {
		ok = s.number(&m.hour, 2, 2) && s.number(&m.minute, 2, 2) && s.number(&m.second, 2, 2)
	} else {
		ok = s.number(&m.hour, 1, 2) && s.skip(':') && s.number(&m.minute, 1, 2) && (!s.skip(':') || s.number(&m.second, 1, 2))
	}
	if !ok || (s.skip('.') || s.skip(',')) && !s.fraction(&m.nano) {
		return false
	}
	in := *s
	in.skipAny(" ")
	if half := in.letters(); isAnyWord(half, "am", "pm") {
		ok = m.hour >= 1 && m.hour <= 12
		if *s, m.hour = in, m.hour%12; isWord(half, "pm") {
			m.hour += 12
		}
	}
	return ok
}
