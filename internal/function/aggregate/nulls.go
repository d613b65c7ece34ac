package aggregate

import (
	"bytes"
	"unsafe"

	"github.com/skepdb/skep/internal/vector"
)

// nullBytes views NULL flags as 0 and 1.
func nullBytes(v *vector.Vector) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(v.Nulls()))), len(v.Nulls()))
}

func hasNulls(v *vector.Vector) bool { return bytes.IndexByte(nullBytes(v), 1) >= 0 }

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
	for len(s.kept) < len(args) {
		s.kept = append(s.kept, new(vector.Vector))
	}
	s.groups = vector.Resize(s.groups, len(groups))
	if v := args[0]; len(args) == 1 && !v.IsWide() && !v.Type.IsNested() {
		n := len(nulls) - bytes.Count(nulls, []byte{1})
		s.kept[0].Reset(v.Type, n)
		s.kept[0].Borrow(v.Bytes())
		compact(s.groups[:n], s.kept[0].Ints(), groups, v.Ints(), nulls)
		return s.groups[:n], s.kept[:1]
	}
	s.rows = vector.Resize(s.rows, len(nulls))
	n := 0
	for row, null := range nulls {
		s.rows[n] = int32(row)
		n += int(1 - null)
	}
	vector.Gather(s.groups, groups, s.rows[:n])
	for i, v := range args {
		vector.Take(s.kept[i], v, s.rows[:n])
	}
	return s.groups[:n], s.kept[:len(args)]
}

// nulls returns 1 for each row in which an argument is NULL, or nil if there is no such row.
func (s *sieve) nulls(args []*vector.Vector) []byte {
	var flagged *vector.Vector
	for _, v := range args {
		switch {
		case !hasNulls(v):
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
	return nullBytes(flagged)
}

// compact fills keptGroups and keptWords, which are just long enough, with the rows that are not NULL.
func compact(keptGroups []int32, keptWords []int64, groups []int32, words []int64, nulls []byte) {
	groups, words, keptWords = groups[:len(nulls)], words[:len(nulls)], keptWords[:len(keptGroups)]
	n := uint(0)
	for row, null := range nulls {
		if n >= uint(len(keptGroups)) {
			return
		}
		keptGroups[n], keptWords[n] = groups[row], words[row]
		n += uint(null ^ 1)
	}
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

// admit notes a batch, and returns its rows that have no NULL.
func (p *presence) admit(groups []int32, args []*vector.Vector) ([]int32, []*vector.Vector) {
	kept, args := p.sift(groups, args)
	switch {
	case p.settled == p.groups:
	case p.dense && len(kept) == len(groups) && p.settled == p.offered:
		p.settled = p.groups
	default:
		seen := grown(p.seen, p.groups)
		for _, g := range kept {
			seen[g] = true
		}
		for p.settled < p.groups && seen[p.settled] {
			p.settled++
		}
		p.seen = seen
	}
	p.offered = p.groups
	return kept, args
}

// nullAbsent makes NULL the rows of out, for the groups from first on, that have had no value.
func (p *presence) nullAbsent(first int, out *vector.Vector) {
	for g := max(first, p.settled); g < first+out.Len(); g++ {
		if g >= len(p.seen) || !p.seen[g] {
			out.SetNull(g - first)
		}
	}
}
