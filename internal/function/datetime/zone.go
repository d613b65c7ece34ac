package datetime

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // for machines without a zone database
)

// shortZoneIDs are the abbreviations that Java takes as zones.
//
//nolint:misspell // one of them looks like a misspelling
const shortZoneIDs = ` ACT=Australia/Darwin AET=Australia/Sydney AGT=America/Argentina/Buenos_Aires ART=Africa/Cairo
 AST=America/Anchorage BET=America/Sao_Paulo BST=Asia/Dhaka CAT=Africa/Harare CNT=America/St_Johns CST=America/Chicago
 CTT=Asia/Shanghai EAT=Africa/Addis_Ababa ECT=Europe/Paris EST=GMT-5 HST=GMT-10 IET=America/Indiana/Indianapolis
 IST=Asia/Kolkata JST=Asia/Tokyo MIT=Pacific/Apia MST=GMT-7 NET=Asia/Yerevan NST=Pacific/Auckland PLT=Asia/Karachi
 PNT=America/Phoenix PRT=America/Puerto_Rico PST=America/Los_Angeles SST=Pacific/Guadalcanal VST=Asia/Ho_Chi_Minh`

// findLocation returns the zone that Java knows by an id, or nil.
func findLocation(id string) *time.Location {
	for entry := range strings.FieldsSeq(shortZoneIDs) {
		if short, long, _ := strings.Cut(entry, "="); short == id {
			id = long
		}
	}
	if offset, ok := parseCustomZone(id); ok {
		return time.FixedZone(id, offset)
	}
	// Zone ids start with a capital. The other files in a zone folder, and Local, would give the machine's zone.
	if id == "" || id[0] < 'A' || id[0] > 'Z' || id == "Local" {
		return nil
	}
	location, _ := time.LoadLocation(id)
	return location
}

// parseCustomZone reads ids such as GMT+8, GMT-0330 and GMT+5:45, as seconds east.
func parseCustomZone(id string) (offset int, ok bool) {
	sign := 1
	digits, ok := strings.CutPrefix(id, "GMT+")
	if !ok {
		sign = -1
		digits, ok = strings.CutPrefix(id, "GMT-")
	}
	hourDigits, minuteDigits, hasColon := strings.Cut(digits, ":")
	if n := len(digits); !hasColon && n > 2 {
		hourDigits, minuteDigits = digits[:n-2], digits[n-2:]
	} else if !hasColon {
		minuteDigits = "00"
	}
	hours, hourErr := strconv.ParseUint(hourDigits, 10, 8)
	minutes, minuteErr := strconv.ParseUint(minuteDigits, 10, 8)
	ok = ok && hourErr == nil && minuteErr == nil && len(hourDigits) <= 2 && len(minuteDigits) == 2 && hours < 24 && minutes < 60
	return sign * int(hours*3600+minutes*60), ok
}

// zone finds offsets from UTC, and remembers how long the last one holds.
type zone struct {
	id                 string
	location           *time.Location
	start, end, offset int64
}

// startOf1900 is where Java's zone history begins. Before it, a zone has today's standard time.
const startOf1900 = -2208988800

// offsetAt returns the offset at an instant. Both are in seconds.
func (z *zone) offsetAt(instant int64) int64 {
	if instant < z.start || instant >= z.end {
		z.find(instant)
	}
	return z.offset
}

func (z *zone) find(instant int64) {
	if instant < startOf1900 {
		const lastYearOfHistory = 2037
		_, winter := time.Date(lastYearOfHistory, time.January, 1, 0, 0, 0, 0, z.location).Zone()
		_, summer := time.Date(lastYearOfHistory, time.July, 1, 0, 0, 0, 0, z.location).Zone()
		z.start, z.end, z.offset = math.MinInt64, startOf1900, int64(min(winter, summer))
		return
	}
	t := time.Unix(instant, 0).In(z.location)
	_, offset := t.Zone()
	start, end := t.ZoneBounds()
	z.start, z.end, z.offset = max(start.Unix(), startOf1900), end.Unix(), int64(offset)
	if end.IsZero() {
		z.end = math.MaxInt64
	}
}

// offsetOfClock returns the offset when the zone's clocks show a time. As in Java, a time that
// is shown twice is the later instant, and one that is skipped has the offset from before.
func (z *zone) offsetOfClock(clock int64) int64 {
	if after := z.offsetAt(clock + secondsPerDay); z.offsetAt(clock-after) == after {
		return after
	}
	return z.offsetAt(clock - secondsPerDay)
}

// maxZones is more than there are, and stops a column of other text from filling memory.
const maxZones = 4096

// zones finds zones by id. As in Hive, an unknown one is UTC. The zero value is ready.
type zones struct {
	last  *zone
	known map[string]*zone
}

func (zs *zones) find(id []byte) *zone {
	if zs.last != nil && string(id) == zs.last.id {
		return zs.last
	}
	if zs.known == nil || len(zs.known) >= maxZones {
		zs.known = map[string]*zone{}
	}
	if zs.last = zs.known[string(id)]; zs.last == nil {
		zs.last = &zone{id: string(id), location: cmp.Or(findLocation(string(id)), time.UTC)}
		zs.known[zs.last.id] = zs.last
	}
	return zs.last
}
