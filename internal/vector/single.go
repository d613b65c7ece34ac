package vector

import "github.com/skepdb/skep/internal/types"

// OfInts returns a vector of values that are one word each.
func OfInts(t *types.Type, values ...int64) *Vector {
	v := New(t, len(values))
	copy(v.words, values)
	return v
}

// OfFloats returns a FLOAT or DOUBLE vector.
func OfFloats(t *types.Type, values ...float64) *Vector {
	v := New(t, len(values))
	copy(v.Floats(), values)
	return v
}

// OfStrings returns a text or BINARY vector.
func OfStrings(t *types.Type, values ...string) *Vector {
	v := New(t, len(values))
	for i, s := range values {
		v.EndString(i, append(v.bytes, s...))
	}
	return v
}

// OfNulls returns a vector of n NULLs.
func OfNulls(t *types.Type, n int) *Vector {
	v := New(t, n)
	v.SetAllNull()
	return v
}
