package aggregate

import (
	"bytes"
	"math"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// picks holds one value of any type for each group.
type picks struct {
	sieve
	values *vector.Vector // row 0 is NULL
	at     []int32        // each group's row of values
}

func newPicks(t *types.Type) picks { return picks{values: vector.OfNulls(t, 1)} }

func (p *picks) Grow(n int) { p.at = grown(p.at, n) }
func (p *picks) Size() int  { return 4*cap(p.at) + p.values.Size() }

func (p *picks) Result(first int, out *vector.Vector) {
	if rows := p.at[first : first+out.Len()]; len(rows) > 0 {
		out.Reset(out.Type, 0)
		out.Append(p.values, rows)
	}
}

func bindFirst(c *function.Call) (*function.Aggregate, error) {
	return bindChoice(c, func(t *types.Type) chooser { return &firstValue{picks: newPicks(t)} })
}

type firstValue struct {
	picks
	picked []int32
}

func (f *firstValue) Add(groups []int32, args []*vector.Vector) {
	next := f.values.Len()
	if next > len(f.at) {
		return
	}
	groups, args = f.sift(groups, args)
	picked := f.picked[:0]
	for row, g := range groups {
		if f.at[g] == 0 {
			f.at[g] = int32(next + len(picked))
			picked = append(picked, int32(row))
		}
	}
	if f.picked = picked; len(picked) > 0 {
		f.values.Append(args[0], picked)
	}
}

// valueExtreme is min or max of any type.
type valueExtreme struct {
	picks
	direction direction
	// ranks holds the rank of each group's string. A string of lower rank is worse, and needs no closer look.
	ranks []uint64
	live  int // the size of values when they were last rid of those that had been beaten
}

// wasteAllowance is how many bytes of beaten values are not worth reclaiming.
const wasteAllowance = 64 << 10

func newValueExtreme(t *types.Type, d direction) *valueExtreme {
	return &valueExtreme{picks: newPicks(t), direction: d}
}

func (e *valueExtreme) Size() int { return e.picks.Size() + 8*cap(e.ranks) }

func (e *valueExtreme) Add(groups []int32, args []*vector.Vector) {
	groups, args = e.sift(groups, args)
	if v := args[0]; v.Type.IsBytes() {
		e.addStrings(groups, v)
	} else {
		for row, g := range groups {
			if at := int(e.at[g]); at == 0 || e.beats(v, row, e.values, at) {
				e.keep(g, v, row)
			}
		}
	}
	if e.values.Size() > 2*e.live+wasteAllowance {
		e.values = e.values.Clone()
		e.live = e.values.Size()
	}
}

// beats reports whether row i of a is the better. As in Hive, a NULL field of a struct is never the better.
func (e *valueExtreme) beats(a *vector.Vector, i int, b *vector.Vector, j int) bool {
	if a.IsNull(i) || b.IsNull(j) {
		return !a.IsNull(i)
	}
	if a.Type.Kind == types.KindStruct {
		for c := range a.Type.Fields {
			if vector.Compare(a.Child(c), i, b.Child(c), j) != 0 {
				return e.beats(a.Child(c), i, b.Child(c), j)
			}
		}
	}
	return vector.Compare(a, i, b, j) == int(e.direction)
}

func (e *valueExtreme) addStrings(groups []int32, v *vector.Vector) {
	e.ranks = grown(e.ranks, len(e.at))
	ranks, text, flip := e.ranks, v.Bytes(), uint64(0)
	if e.direction == least {
		flip = math.MaxUint64
	}
	for row, span := range v.Spans()[:len(groups)] {
		g, rank := groups[row], vector.Prefix(text, span)^flip
		if rank < ranks[g] {
			continue
		}
		ranks[g] = rank
		if at := int(e.at[g]); at == 0 || bytes.Compare(v.String(row), e.values.String(at)) == int(e.direction) {
			e.keep(g, v, row)
		}
	}
}

func (e *valueExtreme) keep(g int32, v *vector.Vector, row int) {
	if e.at[g] == 0 {
		e.at[g] = int32(e.values.Grow(1))
	}
	e.values.Set(int(e.at[g]), v, row)
}
