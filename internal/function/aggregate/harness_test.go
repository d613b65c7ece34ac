package aggregate

import (
	"math/rand/v2"
	"testing"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

var registry = function.NewRegistry(Families()...)

// bind takes a vector of one row as a constant.
func bind(name string, lenient bool, args ...*vector.Vector) (*function.Aggregate, error) {
	call := &function.Call{Name: name, Env: &function.Env{Lenient: lenient}}
	for _, v := range args {
		arg := function.Arg{Type: v.Type}
		if v.Len() == 1 {
			arg.Value = v
		}
		call.Args = append(call.Args, arg)
	}
	return registry.Lookup(name).Aggregate(call)
}

func mustBind(t testing.TB, name string, args ...*vector.Vector) *function.Aggregate {
	t.Helper()
	a, err := bind(name, false, args...)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

// input is rows whose groups are numbered in order of first appearance.
type input struct {
	groups []int32
	args   []*vector.Vector
}

func oneGroup(args ...*vector.Vector) input { return input{make([]int32, args[0].Len()), args} }

func randomGroups(random *rand.Rand, rows, most int) []int32 {
	groups, next := make([]int32, rows), int32(0)
	for row := range groups {
		if groups[row] = min(next, random.Int32N(int32(most))); groups[row] == next {
			next++
		}
	}
	return groups
}

func (in input) slice(start, end int) (groups []int32, args []*vector.Vector, known int) {
	for _, whole := range in.args {
		v := new(vector.Vector)
		if whole.Len() == 1 {
			v.Repeat(whole, 0, end-start)
		} else {
			v.Slice(whole, start, end)
		}
		args = append(args, v)
	}
	for _, g := range in.groups[:end] {
		known = max(known, int(g)+1)
	}
	return in.groups[start:end], args, known
}

func newVectors(ts []*types.Type, n int) (vs []*vector.Vector) {
	for _, t := range ts {
		vs = append(vs, vector.New(t, n))
	}
	return vs
}

// route is a way for a batch to reach the final accumulator.
type route int

const (
	added route = iota
	combined
	bypassed
	routes
)

// run aggregates batches of the given length, and prints each group's result.
func (in input) run(a *function.Aggregate, final function.Accumulator, batch int, next func() route) (results []string, err error) {
	err = fault.Catch(func() {
		total := 0
		for start := 0; start < len(in.groups); start += batch {
			groups, args, known := in.slice(start, min(start+batch, len(in.groups)))
			total = known
			final.Grow(known)
			switch state := newVectors(a.State, known); next() {
			case added:
				final.Add(groups, args)
			case combined:
				partial := a.New()
				partial.Grow(known)
				partial.Add(groups, args)
				partial.State(0, state)
				final.Merge(vector.Sequence(nil, 0, known), state)
			default:
				a.NewRowStater().RowStates(args, len(groups), state)
				final.Merge(groups, state)
			}
			if start == 0 { // a result on the way must change nothing
				_ = fault.Catch(func() { printResults(a, final, known) })
			}
		}
		results = printResults(a, final, total)
	})
	return results, err
}

func printResults(a *function.Aggregate, from function.Accumulator, groups int) (results []string) {
	const batch = 7
	out := new(vector.Vector)
	for first := 0; first < groups; first += batch {
		out.Reset(a.Result, min(batch, groups-first))
		from.Result(first, out)
		for row := range out.Len() {
			results = append(results, string(literal.Append(nil, out, row)))
		}
	}
	return results
}

func always(r route) func() route { return func() route { return r } }

func listOf(elements *vector.Vector) *vector.Vector {
	list := vector.New(types.Array(elements.Type), 1)
	list.Child(0).Append(elements, nil)
	list.EndList(0, 0)
	return list
}

func integer(n int64) *vector.Vector       { return vector.OfInts(types.Int, n) }
func doubles(xs ...float64) *vector.Vector { return vector.OfFloats(types.Double, xs...) }
