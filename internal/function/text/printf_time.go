package text

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// timeLayouts holds the letters after %t that package time can spell.
var timeLayouts = map[byte]string{
	'H': "15", 'I': "03", 'l': "3", 'M': "04", 'S': "05", 'p': "pm", 'z': "-0700", 'Z': "MST",
	'B': "January", 'b': "Jan", 'h': "Jan", 'A': "Monday", 'a': "Mon", 'Y': "2006", 'y': "06", 'j': "002", 'm': "01", 'd': "02", 'e': "2",
	'R': "15:04", 'T': time.TimeOnly, 'r': "03:04:05 PM", 'D': "01/02/06", 'F': time.DateOnly, 'c': "Mon Jan 02 15:04:05 MST 2006",
}

func isTimeField(letter byte) bool {
	return timeLayouts[letter] != "" || strings.IndexByte("kLNsQC", letter) >= 0
}

// appendTime spells a part of a DATE, a TIMESTAMP or a BIGINT of milliseconds since 1970.
func (d *directive) appendTime(dst []byte, v *vector.Vector, row int) []byte {
	var t time.Time
	switch v.Type.Kind {
	case types.KindDate:
		t = time.Date(1970, time.January, 1+int(v.Ints()[row]), 0, 0, 0, 0, d.zone)
	case types.KindTimestamp:
		days, nanos := calendar.Split(v.Wide(row))
		hour, minute, second, nano := calendar.Clock(nanos)
		t = time.Date(1970, time.January, 1+int(days), hour, minute, second, nano, d.zone)
	default:
		t = time.UnixMilli(v.Ints()[row]).In(d.zone)
	}
	switch d.timeField {
	case 'k':
		return strconv.AppendInt(dst, int64(t.Hour()), 10)
	case 'L':
		return fmt.Appendf(dst, "%03d", t.Nanosecond()/int(time.Millisecond))
	case 'N':
		return fmt.Appendf(dst, "%09d", t.Nanosecond())
	case 's':
		return strconv.AppendInt(dst, t.Unix(), 10)
	case 'Q':
		return strconv.AppendInt(dst, t.UnixMilli(), 10)
	case 'C':
		return fmt.Appendf(dst, "%02d", t.Year()/100)
	}
	return t.AppendFormat(dst, timeLayouts[d.timeField])
}
