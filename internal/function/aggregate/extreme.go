package aggregate

import (
	"math"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// direction is how a better value compares with a worse one.
type direction int

const (
	least    direction = -1
	greatest direction = 1
)

func bindExtreme(d direction) binder {
	return func(c *function.Call) (*function.Aggregate, error) {
		return bindChoice(c, func(t *types.Type) chooser {
			if t.IsBytes() || t.IsNested() {
				return newValueExtreme(t, d)
			}
			return &wordExtreme{direction: d}
		})
	}
}

// chooser picks one of each group's values.
type chooser interface {
	Grow(n int)
	Add(groups []int32, args []*vector.Vector)
	Result(first int, out *vector.Vector)
	Size() int
}

// choice makes an accumulator of a chooser, whose partial result is just the value picked so far.
type choice struct{ chooser }

func bindChoice(c *function.Call, create func(*types.Type) chooser) (*function.Aggregate, error) {
	if err := c.CheckCount(1, 1); err != nil {
		return nil, err
	}
	t := c.Args[0].Type
	return bound(nil, t, columns(t), func() function.Accumulator { return choice{create(t)} }), nil
}

func (c choice) Merge(groups []int32, state []*vector.Vector) { c.Add(groups, state) }
func (c choice) State(first int, out []*vector.Vector)        { c.Result(first, out[0]) }

func (c choice) RowStates(args []*vector.Vector, _ int, out []*vector.Vector) { out[0].Alias(args[0]) }

func (c choice) AssumeDense() {
	if dense, ok := c.chooser.(function.Dense); ok {
		dense.AssumeDense()
	}
}

// wordExtreme is min or max of values that are one word each.
type wordExtreme struct {
	presence
	direction direction
	best      []int64 // floats as flipNegative leaves them
	keys      []int64
	wide      *valueExtreme // takes over at the first value of two words
}

func (e *wordExtreme) Grow(n int) {
	if e.wide != nil {
		e.wide.Grow(n)
	} else if n > e.groups {
		e.best = vector.Extend(e.best, n-e.groups)
		vector.Fill(e.best[e.groups:], e.worst())
		e.groups = n
	}
}

func (e *wordExtreme) worst() int64 {
	if e.direction == greatest {
		return math.MinInt64
	}
	return math.MaxInt64
}

func (e *wordExtreme) Add(groups []int32, args []*vector.Vector) {
	if e.wide == nil && args[0].IsWide() {
		e.widen(args[0].Type)
	}
	if e.wide != nil {
		e.wide.Add(groups, args)
		return
	}
	nulls := e.admit(groups, args)
	if len(groups) == 0 {
		return
	}
	keys := args[0].Ints()
	if args[0].Type.IsFloating() {
		keys = e.floatKeys(keys)
	}
	if nulls != nil {
		e.keys = vector.Resize(e.keys, len(keys))
		copyBlanked(e.keys, keys, e.where(nulls, true), e.worst())
		keys = e.keys
	}
	if e.groups == 1 {
		low, high := simd.MinMax(keys)
		groups, keys = []int32{0, 0}, []int64{low, high}
	}
	if e.direction == least {
		keepLeast(e.best, groups, keys)
	} else {
		keepGreatest(e.best, groups, keys)
	}
}

// With few groups a better value soon becomes rare, so a branch beats a store for each row.
func keepLeast(best []int64, groups []int32, keys []int64) {
	keys = keys[:len(groups)]
	if len(best) > fewGroups {
		for row, g := range groups {
			best[g] = min(best[g], keys[row])
		}
		return
	}
	for row, g := range groups {
		if keys[row] < best[g] {
			best[g] = keys[row]
		}
	}
}

func keepGreatest(best []int64, groups []int32, keys []int64) {
	keys = keys[:len(groups)]
	if len(best) > fewGroups {
		for row, g := range groups {
			best[g] = max(best[g], keys[row])
		}
		return
	}
	for row, g := range groups {
		if keys[row] > best[g] {
			best[g] = keys[row]
		}
	}
}

// floatKeys returns integers in the order of the floats whose bits are given, with NaN last.
func (e *wordExtreme) floatKeys(words []int64) []int64 {
	if low, _ := simd.MinMax(words); low >= 0 {
		return words
	}
	e.keys = vector.Resize(e.keys, len(words))
	writeFloatKeys(e.keys, words)
	return e.keys
}

func writeFloatKeys(keys, words []int64) {
	const negativeInfinity = 0xfff << 52
	keys = keys[:len(words)]
	for i, w := range words {
		if uint64(w) > negativeInfinity { // a NaN with its sign bit set
			w &= math.MaxInt64
		}
		keys[i] = flipNegative(w)
	}
}

// flipNegative turns a float's bits into an integer in the same order, and back.
func flipNegative(w int64) int64 { return w ^ int64(uint64(w>>63)>>1) }

func (e *wordExtreme) widen(t *types.Type) {
	wide := newValueExtreme(t, e.direction)
	wide.Grow(e.groups)
	soFar := vector.New(t, e.groups)
	e.Result(0, soFar)
	wide.Add(vector.Sequence(nil, 0, e.groups), []*vector.Vector{soFar})
	e.wide, e.best = wide, nil
}

func (e *wordExtreme) Result(first int, out *vector.Vector) {
	if e.wide != nil {
		e.wide.Result(first, out)
		return
	}
	words := out.Ints()
	copy(words, e.best[first:])
	if out.Type.IsFloating() {
		for row, key := range words {
			words[row] = flipNegative(key)
		}
	}
	e.nullAbsent(first, out)
}

func (e *wordExtreme) Size() int {
	if e.wide != nil {
		return e.wide.Size()
	}
	return 8*cap(e.best) + cap(e.seen)
}
