package pattern

import (
	"bytes"
	"math"
	"time"
)

// Parse reads the start of text as milliseconds since 1970, and ignores the rest. As in Java, a field that
// is out of range runs over into the next, and a year of two digits is in the century from 80 years before now.
func (p *Pattern) Parse(text []byte, now time.Time) (millis int64, ok bool) {
	if p.layout != nil {
		if millis, ok = p.layout.parse(text); ok {
			return millis, true
		}
	}
	r := reader{text: text}
	for i := range p.fields {
		f := &p.fields[i]
		abuts := f.after == "" && i+1 < len(p.fields)
		if f.letter != 0 && !r.field(f, abuts) || !r.literal(f.after) {
			return 0, false
		}
	}
	if r.shortYear {
		return r.inCentury(now.UTC().AddDate(-80, 0, 0)), true
	}
	return r.millis(), true
}

type reader struct {
	parts
	text []byte
}

func (r *reader) literal(s string) bool {
	if len(r.text) < len(s) {
		return false
	}
	for i := range len(s) {
		if r.text[i] != s[i] {
			return false
		}
	}
	r.text = r.text[len(s):]
	return true
}

// word skips s, in any case.
func (r *reader) word(s string) bool {
	found := len(r.text) >= len(s) && bytes.EqualFold(r.text[:len(s)], []byte(s))
	if found {
		r.text = r.text[len(s):]
	}
	return found
}

// field reads one field. If it abuts the next, a number takes no more characters than its width.
func (r *reader) field(f *field, abuts bool) bool {
	room := len(r.text)
	if abuts {
		room = f.width
	}
	enough := room <= len(r.text)
	for len(r.text) > 0 && (r.text[0] == ' ' || r.text[0] == '\t') {
		r.text, room = r.text[1:], room-1
	}
	switch f.letter {
	case 'G':
		return r.name(era, eraNames, 0)
	case 'E':
		return r.name(weekday, weekdayNames, 0)
	case 'a':
		return r.name(halfDay, halfDayNames, 0)
	case 'z', 'Z':
		return r.zone()
	case 'X':
		return r.literal("Z") || r.offset(2, f.width > 1, f.width > 2)
	case 'M', 'L':
		if f.width >= nameWidth {
			return r.name(month, monthNames, 1)
		}
	}
	negative := r.literal("-")
	if negative {
		room--
	}
	n, digits := r.digits(room)
	if negative {
		n = -n
	}
	r.setNumber(f.letter, n)
	if f.letter == 'y' || f.letter == 'Y' {
		r.shortYear = f.width <= 2 && digits == 2 && !negative
	}
	return enough && digits > 0
}

// digits reads up to most digits. A number that does not fit an INT has none.
func (r *reader) digits(most int) (n, count int) {
	for _, b := range r.text[:max(0, min(most, len(r.text)))] {
		if b-'0' > 9 {
			break
		}
		if n, count = 10*n+int(b-'0'), count+1; n > math.MaxInt32 {
			return 0, 0
		}
	}
	r.text = r.text[count:]
	return n, count
}

// name reads one of the names, in full or short, which stand for the numbers from first on.
func (r *reader) name(p part, names []string, first int) bool {
	for i, name := range names {
		if r.word(name) || r.word(shortName(name)) {
			r.set(p, first+i)
			return true
		}
	}
	return false
}

func (r *reader) zone() bool {
	if r.word("GMT") {
		r.set(zoneMinutes, 0)
		return !r.atSign() || r.offset(1, true, true)
	}
	if r.atSign() {
		return r.offset(2, true, false)
	}
	for _, z := range zoneNames {
		if r.word(z.long) || r.word(z.short) {
			r.set(zoneMinutes, z.minutes)
			return true
		}
	}
	return false
}

func (r *reader) atSign() bool { return len(r.text) > 0 && (r.text[0] == '+' || r.text[0] == '-') }

// offset reads a sign, at least hourDigits of hours, and minutes if asked to.
func (r *reader) offset(hourDigits int, withMinutes, withColon bool) bool {
	sign := 1
	if r.literal("-") {
		sign = -1
	} else if !r.literal("+") {
		return false
	}
	hours, count := r.digits(2)
	minutes, ok := 0, count >= hourDigits && hours < 24 && (!withColon || r.literal(":"))
	if withMinutes {
		minutes, count = r.digits(2)
		ok = ok && count == 2 && minutes < 60
	}
	r.set(zoneMinutes, sign*(60*hours+minutes))
	return ok
}

// zoneNames are the widely used names of zones, each with the meaning that Java gives it.
var zoneNames = []struct {
	short, long string
	minutes     int
}{
	{"UTC", "Coordinated Universal Time", 0}, {"GMT", "Greenwich Mean Time", 0},
	{"EST", "Eastern Standard Time", -300}, {"EDT", "Eastern Daylight Time", -240},
	{"CST", "Central Standard Time", -360}, {"CDT", "Central Daylight Time", -300},
	{"MST", "Mountain Standard Time", -420}, {"MDT", "Mountain Daylight Time", -360},
	{"PST", "Pacific Standard Time", -480}, {"PDT", "Pacific Daylight Time", -420},
	{"AKST", "Alaska Standard Time", -540}, {"AKDT", "Alaska Daylight Time", -480},
	{"AST", "Atlantic Standard Time", -240}, {"ADT", "Atlantic Daylight Time", -180},
	{"NST", "Newfoundland Standard Time", -210}, {"NDT", "Newfoundland Daylight Time", -150},
	{"HST", "Hawaii Standard Time", -600}, {"BRT", "Brasilia Time", -180}, {"BST", "British Summer Time", 60},
	{"WET", "Western European Time", 0}, {"WEST", "Western European Summer Time", 60},
	{"CET", "Central European Time", 60}, {"CEST", "Central European Summer Time", 120},
	{"EET", "Eastern European Time", 120}, {"EEST", "Eastern European Summer Time", 180},
	{"MSK", "Moscow Standard Time", 180}, {"SAST", "South Africa Standard Time", 120},
	{"IST", "Israel Standard Time", 120}, {"IST", "India Standard Time", 330}, {"CST", "China Standard Time", 480},
	{"HKT", "Hong Kong Time", 480}, {"SGT", "Singapore Time", 480},
	{"JST", "Japan Standard Time", 540}, {"KST", "Korea Standard Time", 540},
	{"AWST", "Australian Western Standard Time", 480}, {"ACST", "Australian Central Standard Time", 570},
	{"AEST", "Australian Eastern Standard Time", 600}, {"AEDT", "Australian Eastern Daylight Time", 660},
	{"NZST", "New Zealand Standard Time", 720}, {"NZDT", "New Zealand Daylight Time", 780},
}
