package infer

import (
	"bytes"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// orders is the order of each reading of a date that ends with its year.
var orders = [2]string{"dmy", "mdy"}

// dates is what a column's dates show.
type dates struct {
	failed   [2]bool
	yearLast bool // some need literal.RespellDate
	timed    bool
}

func (d *dates) merge(other *dates) {
	*d = dates{[2]bool{d.failed[0] || other.failed[0], d.failed[1] || other.failed[1]}, d.yearLast || other.yearLast, d.timed || other.timed}
}

func (d *dates) typeOf() *types.Type {
	if d.timed {
		return types.Timestamp
	}
	return types.Date
}

// date returns no class unless the value is a date in some reading.
func (o *observer) date(d *dates, value []byte) (c class, doubtful bool) {
	var ok [2]bool
	var times [2]int128.Int
	yearLast := false
	for i := range ok {
		if o.plain[i], yearLast = literal.RespellDate(o.plain[i][:0], value, i == 0); !yearLast {
			if !looksLikeDate(value) {
				return 0, false
			}
			times[0], ok[0] = o.timeOf(value)
			times[1], ok[1] = times[0], ok[0]
			break
		}
		if i == 0 || !d.failed[i] || !ok[0] {
			times[i], ok[i] = o.timeOf(o.plain[i])
		}
	}
	if !ok[0] && !ok[1] {
		return 0, false
	}
	_, clock := calendar.Split(times[vector.Bit(!ok[0])])
	d.merge(&dates{[2]bool{!ok[0], !ok[1]}, yearLast, clock != 0 || bytes.IndexByte(value, ':') >= 0})
	return date, ok[0] && ok[1] && times[0] != times[1]
}

func (o *observer) timeOf(text []byte) (int128.Int, bool) {
	if !o.parseTime(text, o.time, 0) {
		return int128.Int{}, false
	}
	return o.time.Wide(0), true
}

// looksLikeDate keeps out the codes and versions that a DATE column would take: 12345-1-2, 1001-1-2, 2026.1.2.
func looksLikeDate(value []byte) bool {
	switch year := len(value) - len(bytes.TrimLeft(value, "0123456789")); {
	case len(value) < len("2026/1/2") || value[0] == '-' || value[0] == '+':
		return false
	case year == len("yyyy"):
		padded, recent := len(value) >= len("yyyy-mm-dd"), string(value[:2]) == "19" || string(value[:2]) == "20"
		return value[year] != ',' && (padded || recent && value[year] != '.')
	case year == len("yyyymmdd"):
		return len(value) > year && value[year] == 'T'
	default:
		return year <= len("dd")
	}
}
