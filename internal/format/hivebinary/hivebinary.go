// Package hivebinary holds what Hive's Parquet and Avro files share.
package hivebinary

import (
	"encoding/binary"
	"errors"
	"io"
	"math/bits"
	"time"
	_ "time/tzdata" // files name their zone, which this machine may not know

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/vector"
)

// ReadAt fills into from the file, or raises an error.
func ReadAt(file io.ReaderAt, into []byte, offset int64) {
	if n, err := file.ReadAt(into, offset); n < len(into) {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		fault.Raise(err)
	}
}

// ZoneKey is the file property with the zone from which Hive moved the timestamps to UTC.
const ZoneKey = "writer.time.zone"

// WriterZone returns the zone that a value of ZoneKey names, or nil for UTC.
func WriterZone(name string) *time.Location {
	switch name {
	case "", "UTC", "Etc/UTC", "GMT", "Z":
		return nil
	}
	for _, prefix := range []string{"", "GMT", "UTC"} { // Java's names for fixed offsets
		if t, err := time.Parse(prefix+"-07:00", name); err == nil {
			_, offset := t.Zone()
			return time.FixedZone(name, offset)
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		fault.Raisef("%s: %w", ZoneKey, err)
	}
	return zone
}

// InZone returns what clocks in the zone showed at a UTC timestamp.
func InZone(timestamp int128.Int, zone *time.Location) int128.Int {
	if zone == nil {
		return timestamp
	}
	return shift(timestamp, zone)
}

func shift(timestamp int128.Int, zone *time.Location) int128.Int {
	seconds, nanos := calendar.SplitSeconds(timestamp)
	_, offset := time.Unix(seconds, 0).In(zone).Zone()
	return calendar.JoinSeconds(seconds+int64(offset), nanos)
}

// SetDecimal sets a row of a DECIMAL vector from big-endian two's complement.
func SetDecimal(into *vector.Vector, row int, value []byte) {
	var x int128.Int
	switch n := len(value); {
	case n == 0:
	case n <= 8 && cap(value) >= 8:
		x = int128.From(int64(binary.BigEndian.Uint64(value[:8])) >> (uint(64-8*n) & 63))
	case n > 8 && n <= 16:
		x.Lo, x.Hi = binary.BigEndian.Uint64(value[n-8:]), int64(binary.BigEndian.Uint64(value))>>(uint(128-8*n)&63)
	default:
		x = int128.From(int64(int8(value[0])))
		for _, b := range value[1:] {
			if x.Hi<<8>>8 != x.Hi {
				raiseTooLong(into)
			}
			x = int128.Int{Lo: x.Lo<<8 | uint64(b), Hi: x.Hi<<8 | int64(x.Lo>>56)}
		}
	}
	if !x.IsInt64() && !into.Type.MayBeWide() {
		raiseTooLong(into)
	}
	into.SetWide(row, x)
}

func raiseTooLong(v *vector.Vector) {
	fault.Raisef("a value has too many digits for its type, %s", v.Type)
}

// AppendDecimal appends the last size bytes of x, big-endian.
func AppendDecimal(out []byte, x int128.Int, size int) []byte {
	var all [16]byte
	binary.BigEndian.PutUint64(all[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(all[8:], x.Lo)
	return append(out, all[len(all)-size:]...)
}

// DecimalSize returns the fewest bytes that hold x.
func DecimalSize(x int128.Int) int {
	sign := x.Hi >> 63
	if x.Hi != sign {
		return 8 + bits.Len64(uint64(x.Hi^sign))/8 + 1
	}
	return bits.Len64(x.Lo^uint64(sign))/8 + 1
}
