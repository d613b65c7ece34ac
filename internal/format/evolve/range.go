package evolve

import "github.com/skepdb/skep/internal/vector"

// Range is a format.Range on one of the file's own columns. Its bounds compare directly with that column's values.
type Range struct {
	Column          int // of the file
	Least, Greatest *vector.Vector
}

// Excludes reports whether no value from row 0 of least to row 0 of greatest is wanted. Either may be
// nil or NULL, for unknown. NaN is above every number, so greatest is unknown where NaNs were not counted.
func (r Range) Excludes(least, greatest *vector.Vector) bool {
	return below(greatest, r.Least) || below(r.Greatest, least)
}

func below(a, b *vector.Vector) bool {
	return a != nil && b != nil && !a.IsNull(0) && !b.IsNull(0) && vector.Compare(a, 0, b, 0) < 0
}
