package orc

import (
	"bytes"
	"unsafe"

	"github.com/skepdb/skep/internal/vector"
)

// ORC stores nothing for a NULL, nor for its parts, while a vector has a row for each.

func flagBytes(flags []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
}

func countSet(flags []bool) int { return bytes.Count(flagBytes(flags), []byte{1}) }

// spread moves the first n values to the rows that are not NULL, in order, and zeroes the others.
func spread(values []int64, n int, nulls []bool) {
	values = values[:len(nulls)]
	for row := len(nulls) - 1; row >= n; row-- {
		shown := vector.Bit(!nulls[row])
		n -= int(shown)
		values[row] = values[n] & -shown
	}
}

// shownRows lists the rows that are not NULL.
func shownRows(rows []int32, nulls []bool) []int32 {
	rows = vector.Resize(rows, len(nulls))
	n := 0
	for i, null := range nulls {
		rows[n] = int32(i)
		n += int(vector.Bit(!null))
	}
	return rows[:n]
}
