// Package pattern prints and reads times as Java's SimpleDateFormat does in UTC and the US locale,
// where weeks start on Sunday and week 1 has the first of January. The calendar is always Gregorian.
package pattern

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/internal/calendar"
)

const (
	letters = "GyYMLwWDdFEuaHkKhmsSzZX"
	// A name is short below fullWidth letters, and a month is a number below nameWidth.
	nameWidth = 3
	fullWidth = 4
)

// Pattern is a compiled pattern. It never changes.
type Pattern struct {
	fields []field
	layout *layout // or nil
}

// field is a run of one letter, and the literal text after it. The first field has only the text.
type field struct {
	letter byte
	width  int
	after  string
}

// Compile checks a pattern.
func Compile(source string) (*Pattern, error) {
	fields, quoted := []field{{}}, false
	var text []byte
	for i := 0; i < len(source); i++ {
		switch b := source[i]; {
		case strings.HasPrefix(source[i:], "''"):
			text, i = append(text, b), i+1
		case b == '\'':
			quoted = !quoted
		case quoted || (b|0x20)-'a' >= 26:
			text = append(text, b)
		case strings.IndexByte(letters, b) < 0:
			return nil, fmt.Errorf("%q means nothing in the date pattern %q; put plain letters in single quotes", b, source)
		default:
			width := len(source) - i - len(strings.TrimLeft(source[i:], source[i:i+1]))
			if b == 'X' && width >= fullWidth {
				return nil, fmt.Errorf("the date pattern %q has more than three X in a row", source)
			}
			fields[len(fields)-1].after, text = string(text), text[:0]
			fields, i = append(fields, field{letter: b, width: width}), i+width-1
		}
	}
	if quoted {
		return nil, fmt.Errorf("the date pattern %q has a quote that is not closed", source)
	}
	fields[len(fields)-1].after = string(text)
	return &Pattern{fields, newLayout(fields)}, nil
}

var (
	eraNames     = []string{"BC", "AD"}
	halfDayNames = []string{"AM", "PM"}
	weekdayNames = []string{"Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"}
	monthNames   = []string{"January", "February", "March", "April", "May", "June", "July", "August", "September", "October", "November", "December"}
)

func shortName(name string) string { return name[:min(nameWidth, len(name))] }

// sundayOf returns the start of a date's week.
func sundayOf(days int64) int64 { return days - int64(calendar.Weekday(days)) }
