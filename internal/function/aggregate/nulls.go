package aggregate

import (
	"bytes"
	"unsafe"

	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// asBytes views flags as 0 and 1.
func asBytes(flags []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(flags))), len(flags))
}

// sieve drops the rows that have a NULL, so that no loop after it needs to look for one.
// What it returns is valid until its next use.
type sieve struct {
	flags        vector.Vector
	rows, groups []int32
	kept         []*vector.Vector
}

// sift returns the rows of groups and args in which no argument is NULL.
func (s *sieve) sift(groups []int32, args []*vector.Vector) ([]int32, []*vector.Vector) {
	nulls := s.nulls(args)
	if nulls == nil {
		return groups, args
	}
	rows := s.where(nulls, false)
	s.groups = vector.Resize(s.groups, len(rows))
	vector.Gather(s.groups, groups, rows)
	kept := s.vectors(len(args))
	for i, v := range args {
		vector.Take(kept[i], v, rows)
	}
	return s.groups, kept
}

func (s *sieve) vectors(n int) []*vector.Vector {
	for len(s.kept) < n {
		s.kept = append(s.kept, new(vector.Vector))
	}
	return s.kept[:n]
}

func (s *sieve) where(nulls []bool, isNull bool) []int32 {
	s.rows = vector.Resize(s.rows, len(nulls))
	return simd.SelectFlags(s.rows, nulls, isNull)
}

// blank returns a copy of some numbers with 0 in the flagged rows. For a sum,
// that is much cheaper than dropping the rows.
func (s *sieve) blank(args []*vector.Vector, nulls []bool) []*vector.Vector {
	if nulls == nil {
		return args
	}
	rows, kept := s.where(nulls, true), s.vectors(len(args))
	for i, v := range args {
		kept[i].Reset(v.Type, v.Len())
		copyBlanked(kept[i].Ints(), v.Ints(), rows, 0)
		if v.IsWide() {
			kept[i].Widen()
			copyBlanked(kept[i].High(), v.High(), rows, 0)
		}
	}
	return kept
}

func copyBlanked(dst, words []int64, rows []int32, filler int64) {
	copy(dst, words)
	for _, row := range rows {
		dst[row] = filler
	}
}

// countPresent adds 1 to the count of each row's group, unless the row is flagged.
func (s *sieve) countPresent(counts []int64, groups []int32, nulls []bool) {
	countRows(counts, groups)
	switch {
	case nulls == nil:
	case len(counts) == 1:
		counts[0] -= int64(bytes.Count(asBytes(nulls), []byte{1}))
	default:
		for _, row := range s.where(nulls, true) {
			counts[groups[row]]--
		}
	}
}

// nulls returns a flag for each row in which an argument is NULL, or nil if there is no such row.
func (s *sieve) nulls(args []*vector.Vector) []bool {
	var flagged *vector.Vector
	for _, v := range args {
		switch {
		case !vector.Any(v.Nulls()):
		case flagged == nil:
			flagged = v
		default:
			if flagged != &s.flags {
				s.flags.Alias(flagged)
			}
			flagged = &s.flags
			flagged.AddNulls(v.Nulls())
		}
	}
	if flagged == nil {
		return nil
	}
	return flagged.Nulls()
}

// presence knows which groups have had a value. It does nothing for each row once all of them have.
type presence struct {
	sieve
	dense   bool
	groups  int
	settled int    // every group before this one has had a value
	offered int    // how many groups there were at the last batch
	seen    []bool // from settled on; missing flags are false
}

func (p *presence) AssumeDense() { p.dense = true }

// admit notes a batch, and returns the flags of its rows that have a NULL, or nil.
func (p *presence) admit(groups []int32, args []*vector.Vector) (nulls []bool) {
	nulls = p.nulls(args)
	switch {
	case p.settled == p.groups:
	case p.dense && nulls == nil && p.settled == p.offered:
		p.settled = p.groups
	default:
		seen := grown(p.seen, p.groups)
		if nulls == nil {
			for _, g := range groups {
				seen[g] = true
			}
		} else {
			for _, row := range p.where(nulls, false) {
				seen[groups[row]] = true
			}
		}
		for p.settled < p.groups && seen[p.settled] {
			p.settled++
		}
		p.seen = seen
	}
	p.offered = p.groups
	return nulls
}

// nullAbsent makes NULL the rows of out, for the groups from first on, that have had no value.
func (p *presence) nullAbsent(first int, out *vector.Vector) {
	for g := max(first, p.settled); g < first+out.Len(); g++ {
		if g >= len(p.seen) || !p.seen[g] {
			out.SetNull(g - first)
		}
	}
}
