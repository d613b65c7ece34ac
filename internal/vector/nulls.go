package vector

import "unsafe"

// Nulls returns a flag for each row, or nil if no row is NULL. It may be all false.
func (v *Vector) Nulls() []bool { return v.nulls }

// IsNull reports whether row i is NULL.
func (v *Vector) IsNull(i int) bool { return v.nulls != nil && v.nulls[i] }

// SetNull makes row i NULL.
func (v *Vector) SetNull(i int) { v.EditNulls()[i] = true }

// EditNulls returns a flag for each row, for the vector's owner to change.
func (v *Vector) EditNulls() []bool {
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
	if v.nulls == nil {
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
