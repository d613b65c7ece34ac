package vector

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/skepdb/skep/internal/simd"
)

// Nulls returns a flag for each row, or nil if no row is NULL. It may be all false.
func (v *Vector) Nulls() []bool { return v.nulls }

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool { return v.nulls != nil && v.nulls[i] }

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) { v.EditNulls()[i] = true }

// EditNulls returns a flag for each row, for the vector's owner to change.
func (v *Vector) EditNulls() []bool {
	v.constant = false
	if v.nulls == nil {
		clear(v.allocateNulls())
	}
	return v.nulls
}

func (v *Vector) allocateNulls() []bool {
	v.own.nulls = resize(v.own.nulls, max(len(v.words), 1))
	v.nulls = v.own.nulls[:len(v.words)]
	return v.nulls
}

// SetAllNull makes every row NULL.
func (v *Vector) SetAllNull() { Fill(v.allocateNulls(), true) }

// AddNulls makes NULL each row whose flag is set. nulls may be nil.
func (v *Vector) AddNulls(nulls []bool) {
	if nulls == nil {
		return
	}
	if v.constant = false; v.nulls == nil {
		copy(v.allocateNulls(), nulls)
		return
	}
	into, from := eights(v.nulls), eights(nulls[:len(v.nulls)])
	for i, flags := range from {
		into[i] |= flags
	}
	for i := 8 * len(into); i < len(v.nulls); i++ {
		v.nulls[i] = v.nulls[i] || nulls[i]
	}
}

// addNullsAt makes row i NULL where nulls[rows[i]] is set. nulls may be nil.
func (v *Vector) addNullsAt(nulls []bool, rows []int64) {
	if nulls == nil {
		return
	}
	into := v.EditNulls()
	for i, row := range rows {
		into[i] = Bit(into[i])|Bit(nulls[row]) != 0
	}
	v.dropUnusedNulls()
}

// dropUnusedNulls lets later kernels take their loops for vectors without NULLs.
func (v *Vector) dropUnusedNulls() {
	if !Any(v.nulls) {
		v.nulls = nil
	}
}

// Any reports whether any flag is set.
func Any(flags []bool) bool {
	return bytes.IndexByte(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags)), 1) >= 0
}

// Without removes from rows those whose flag is set. flags may be nil.
func Without(rows []int32, flags []bool) []int32 {
	if flags == nil {
		return rows
	}
	var gathered [256]bool
	var positions [len(gathered)]int32
	n := 0
	for chunk := range slices.Chunk(rows, len(gathered)) {
		Gather(gathered[:], flags, chunk)
		kept := simd.SelectFlags(positions[:], gathered[:len(chunk)], false)
		Gather(rows[n:], chunk, kept)
		n += len(kept)
	}
	return rows[:n]
}

// Where returns the positions of the flags that equal want, in buffer's memory if they fit.
func Where(buffer []int32, flags []bool, want bool) []int32 {
	return simd.SelectFlags(Resize(buffer, len(flags)), flags, want)
}

// eights views flags eight at a time, leaving out the last few.
func eights(flags []bool) []uint64 {
	if len(flags) < 8 {
		return nil
	}
	return unsafe.Slice((*uint64)(unsafe.Pointer(&flags[0])), len(flags)/8)
}

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// Fill sets every element of s to x.
func Fill[T any](s []T, x T) {
	if len(s) == 0 {
		return
	}
	s[0] = x
	for done := 1; done < len(s); done *= 2 {
		copy(s[done:], s[:done])
	}
}
