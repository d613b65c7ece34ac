package aggregate

import (
	"slices"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Hive gives a sum of decimals more digits than its argument, and a mean more decimal places.
const (
	sumDigits  = 10
	meanPlaces = 4
)

// summand returns the type in which values of type t are added.
func summand(t *types.Type) *types.Type {
	if t.IsExact() || t.IsFloating() {
		return t
	}
	return types.Double
}

func bindSum(c *function.Call) (*function.Aggregate, error) {
	if err := checkNumbers(c, 1); err != nil {
		return nil, err
	}
	param, result := summand(c.Args[0].Type), types.Double
	if param.IsInteger() {
		result = types.BigInt
	} else if param.Kind == types.KindDecimal {
		result = types.Decimal(min(param.Precision+sumDigits, types.MaxPrecision), param.Scale)
	}
	return bound(columns(param), result, newTotals(param, false).stateTypes(), func() function.Accumulator {
		return &sum{totals: newTotals(param, c.Env.Lenient)}
	}), nil
}

// sum's partial result is NULL for a group without values.
type sum struct {
	presence
	totals totals
}

func (s *sum) Grow(n int) {
	s.groups = max(s.groups, n)
	s.totals.grow(n)
}

func (s *sum) Add(groups []int32, args []*vector.Vector) {
	s.totals.add(groups, s.blank(args, s.admit(groups, args)))
}

func (s *sum) Merge(groups []int32, state []*vector.Vector) { s.Add(groups, state) }
func (s *sum) Size() int                                    { return s.totals.size() + cap(s.seen) }

func (s *sum) RowStates(args []*vector.Vector, _ int, out []*vector.Vector) {
	rowTotals(s.totals.stateTypes(), args[0], out)
}

func (s *sum) State(first int, out []*vector.Vector) {
	s.totals.state(first, out)
	s.nullAbsent(first, out[0])
}

func (s *sum) Result(first int, out *vector.Vector) {
	s.totals.sums(first, out)
	s.nullAbsent(first, out)
}

// bindAverage gives the mean of one of the arguments, over the rows in which none is NULL.
func bindAverage(arity, arg int) binder {
	return func(c *function.Call) (*function.Aggregate, error) {
		if err := checkNumbers(c, arity); err != nil {
			return nil, err
		}
		params, result := c.Types(), types.Double
		param := summand(params[arg])
		params[arg] = param
		if param.Kind == types.KindDecimal {
			more := min(meanPlaces, types.MaxPrecision-param.Precision)
			result = types.Decimal(param.Precision+more, param.Scale+more)
		}
		state := slices.Concat(columns(types.BigInt), newTotals(param, false).stateTypes())
		return bound(params, result, state, func() function.Accumulator {
			return &average{arg: arg, totals: newTotals(param, c.Env.Lenient)}
		}), nil
	}
}

// average's partial result is a count, then a total. Rows with a NULL total count for nothing.
type average struct {
	sieve
	arg    int
	counts []int64
	totals totals
}

func (a *average) Grow(n int) {
	a.counts = grown(a.counts, n)
	a.totals.grow(n)
}

func (a *average) Add(groups []int32, args []*vector.Vector) {
	nulls := a.nulls(args)
	a.countPresent(a.counts, groups, nulls)
	a.totals.add(groups, a.blank(args[a.arg:a.arg+1], nulls))
}

func (a *average) Merge(groups []int32, state []*vector.Vector) {
	state = a.blank(state, a.nulls(state))
	addInts(a.counts, groups, state[0].Ints())
	a.totals.add(groups, state[1:])
}

func (a *average) RowStates(args []*vector.Vector, n int, out []*vector.Vector) {
	writeOnes(out[0], n, nil)
	rowTotals(a.totals.stateTypes(), args[a.arg], out[1:])
	for _, arg := range args {
		out[1].AddNulls(arg.Nulls())
	}
}

func (a *average) State(first int, out []*vector.Vector) {
	copy(out[0].Ints(), a.counts[first:])
	a.totals.state(first, out[1:])
}

func (a *average) Result(first int, out *vector.Vector) {
	counts := a.counts[first : first+out.Len()]
	a.totals.means(first, counts, out)
	for row, n := range counts {
		if n == 0 {
			out.SetNull(row)
		}
	}
}

func (a *average) Size() int { return 8*cap(a.counts) + a.totals.size() }
