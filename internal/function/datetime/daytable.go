package datetime

import (
	"sync"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/vector"
)

// A day table covers the years 1900 to 2078, where nearly all dates lie. Only the part in use takes up cache.
const (
	firstTableDay = -25567
	tableDays     = 1 << 16
	// minTableRows spares constants and tiny tables the fraction of a millisecond that filling the table takes.
	minTableRows = 256
)

// dayTable is a function of a date, which is looked up for long batches. All tasks share it.
type dayTable struct {
	compute func(days int64) int64
	once    sync.Once
	results *[tableDays]int32
}

func (t *dayTable) fill() {
	t.results = new([tableDays]int32)
	for i := range t.results {
		t.results[i] = int32(t.compute(int64(i) + firstTableDay))
	}
}

// apply computes a batch of dates or timestamps.
func (t *dayTable) apply(in *vector.Vector, out []int64) {
	days := daysOf(in, out)
	if len(days) < minTableRows {
		for row, day := range days {
			out[row] = t.compute(day)
		}
		return
	}
	t.once.Do(t.fill)
	for row := 0; row < len(days); {
		row += lookUp(t.results, days[row:], out[row:])
		for end := min(row+4, len(days)); row < end; row++ {
			out[row] = t.compute(days[row])
		}
	}
}

// lookUp goes four days at a time until one is not in the table, and returns how many it did.
func lookUp(results *[tableDays]int32, days, out []int64) (done int) {
	for ; done+4 <= len(days); done += 4 {
		from, to := (*[4]int64)(days[done:done+4:done+4]), (*[4]int64)(out[done:done+4:done+4])
		a, b, c, d := from[0]-firstTableDay, from[1]-firstTableDay, from[2]-firstTableDay, from[3]-firstTableDay
		if uint64(a|b|c|d) >= tableDays {
			break
		}
		to[0], to[1] = int64(results[uint16(a)]), int64(results[uint16(b)])
		to[2], to[3] = int64(results[uint16(c)]), int64(results[uint16(d)])
	}
	return done
}

// daysOf returns a vector's dates. Those of timestamps are written to buffer.
func daysOf(in *vector.Vector, buffer []int64) []int64 {
	switch {
	case !in.Type.MayBeWide():
		return in.Ints()
	case in.IsWide():
		for row := range buffer {
			buffer[row], _ = calendar.Split(in.Wide(row))
		}
	default:
		for row, nanos := range in.Ints() {
			sign := nanos >> 63
			buffer[row] = int64(uint64(nanos^sign)/calendar.Day) ^ sign
		}
	}
	return buffer
}
