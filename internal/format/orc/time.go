package orc

import (
	"fmt"
	"math"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function/datetime"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// epoch is 2015-01-01. Stored seconds count from that midnight in the writer's time zone.
	epoch         = 1420070400
	secondsPerDay = calendar.Day / calendar.Second
	// mostSeconds keeps a timestamp's date within 32 bits, as a DATE is.
	mostSeconds = math.MaxInt32 * secondsPerDay
	// firstGregorianDay is 1582-10-15.
	firstGregorianDay = -141427
)

// fromHybrid returns the Gregorian day with the same date as a day of Java's calendar, which starts out Julian.
func fromHybrid(days int64) int64 {
	if days >= firstGregorianDay {
		return days
	}
	// The Julian calendar repeats every four years. Count those from a 1 March far enough back.
	const cycle, marchOfYear0, cyclesBack = 4*365 + 1, -719470, 1 << 22
	since := days - marchOfYear0 + cyclesBack*cycle
	year := (4*since + 3) / cycle
	ofYear := since - year*cycle/4
	month := (5*ofYear + 2) / 153
	return calendar.Days(int(year-4*cyclesBack), int(month+3), int(ofYear-(153*month+2)/5+1))
}

// zeroFactors gives what the low three bits of stored nanoseconds multiply the rest by.
var zeroFactors = [8]int64{1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// roundsUp reports whether an instant's seconds are stored as one more: Java divides its milliseconds towards zero.
func roundsUp(seconds, nanos int64) bool { return seconds < 0 && nanos >= calendar.Millisecond }

// offsets returns the offset from UTC, at each instant, of the clock that wrote the column.
func (c *column) offsets() func(instant int64) int64 {
	zone := string(c.stripe.footer.get(stripeFooterTimeZone).bytes)
	if c.clock == utcClock || zone == "" || zone == "UTC" {
		return func(int64) int64 { return 0 }
	}
	offsets := datetime.Offsets(zone)
	if offsets == nil {
		fault.Raisef("%s: the stripe at byte %d was written in the unknown time zone %q", c.stripe.Path, c.stripe.info.body.offset, zone)
	}
	return offsets
}

func (c *column) decodeTimestamps() {
	data := c.integers(dataStream, true)
	var counts, fractions []int64
	if c.clock == microsecondClock {
		c.values = func(v *vector.Vector, n int) {
			counts = vector.Resize(counts, n)
			data.read(counts)
			for i, microseconds := range counts {
				v.SetWide(i, int128.Product(microseconds, 1000))
			}
		}
		return
	}
	secondary, offsetAt := c.integers(secondaryStream, false), c.offsets()
	start := epoch - offsetAt(epoch-offsetAt(epoch))
	c.values = func(v *vector.Vector, n int) {
		counts, fractions = vector.Resize(counts, n), vector.Resize(fractions, n)
		data.read(counts)
		secondary.read(fractions)
		data.require(within(counts, -mostSeconds, mostSeconds), "a timestamp is out of range")
		// Arrow writes negative fractions.
		secondary.require(within(fractions, -8*calendar.Second, 8*calendar.Second), "a timestamp's fraction is out of range")
		for i, stored := range fractions {
			seconds, nanos := start+counts[i], stored>>3*zeroFactors[stored&7]
			seconds -= vector.Bit(roundsUp(seconds, nanos))
			if seconds += offsetAt(seconds); seconds < firstGregorianDay*secondsPerDay && c.stripe.hybrid {
				days, _ := calendar.Split(calendar.JoinSeconds(seconds, 0))
				seconds += (fromHybrid(days) - days) * secondsPerDay
			}
			v.SetWide(i, calendar.JoinSeconds(seconds, nanos))
		}
	}
}

// Because seconds round up, no fraction of the second before 1970 UTC can be stored. A stripe that has
// such a timestamp claims a zone some hours behind, where it is another instant. Readers give the same clock time.

// zones is how many whole hours behind UTC have a zone, counting 0.
const zones = 13

func zoneName(zone int) string {
	if zone == 0 {
		return "UTC"
	}
	return fmt.Sprint("Etc/GMT+", zone)
}

// unfitZones returns a bit for each zone that cannot hold some timestamp in v.
func unfitZones(v *vector.Vector) (unfit uint) {
	for i := range v.Type.Fields {
		unfit |= unfitZones(v.Child(i))
	}
	if v.Type.Kind != types.KindTimestamp {
		return unfit
	}
	for row, word := range v.Ints() {
		if word < 0 && word > -zones*calendar.Hour && !v.IsNull(row) && v.Wide(row).IsInt64() &&
			-word%calendar.Hour > 0 && -word%calendar.Hour <= calendar.Second-calendar.Millisecond {
			unfit |= 1 << (-word / calendar.Hour)
		}
	}
	return unfit
}

func (e *encoder) writeTimestamps(v *vector.Vector, zone int) {
	for row := range e.words {
		seconds, nanos := calendar.SplitSeconds(v.Wide(row))
		e.words[row] = seconds - epoch + vector.Bit(roundsUp(seconds+int64(zone)*calendar.Hour/calendar.Second, nanos))
	}
	e.data.integers(e.words, true)
	for row := range e.words {
		_, nanos := calendar.SplitSeconds(v.Wide(row))
		var zeros int64
		if nanos != 0 && nanos%100 == 0 {
			for nanos, zeros = nanos/100, 1; nanos%10 == 0 && zeros < 7; zeros++ {
				nanos /= 10
			}
		}
		e.words[row] = nanos<<3 | zeros
	}
	e.extra.integers(e.words, false)
}
