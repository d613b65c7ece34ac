package aggregate

import (
	"math"
	"slices"
	"unsafe"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// The arithmetic here and for regressions is in Hive's order. A float64 conversion around a product keeps it
// from being fused with a sum, which would round differently on some processors.

func varianceFunctions() []function.Function {
	population := func(m moments) (float64, bool) { return m.squares / m.count, true }
	sample := func(m moments) (float64, bool) { return m.squares / (m.count - 1), m.count > 1 }
	return []function.Function{
		{Name: "var_pop", Aliases: []string{"variance"}, Usage: "var_pop(x)", Aggregate: bindVariance(1, 0, population),
			Help: "The variance of a population."},
		{Name: "var_samp", Usage: "var_samp(x)", Aggregate: bindVariance(1, 0, sample),
			Help: "The unbiased variance of a sample, or NULL of one value."},
		{Name: "stddev_pop", Aliases: []string{"std", "stddev"}, Usage: "stddev_pop(x)", Aggregate: bindVariance(1, 0, root(population)),
			Help: "The standard deviation of a population."},
		{Name: "stddev_samp", Usage: "stddev_samp(x)", Aggregate: bindVariance(1, 0, root(sample)),
			Help: "The standard deviation of a sample, or NULL of one value."},
	}
}

// statistic computes a result from a summary of at least one row. It returns false for NULL.
type statistic[S any] = func(S) (float64, bool)

func root(variance statistic[moments]) statistic[moments] {
	return func(m moments) (float64, bool) {
		x, ok := variance(m)
		return math.Sqrt(x), ok
	}
}

// summary is a struct of float64 fields, the first of which counts rows.
type summary[S any] interface {
	moments | comoments
	merged(other S) S
}

func fields[S summary[S]](s *S) []float64 {
	return unsafe.Slice((*float64)(unsafe.Pointer(s)), unsafe.Sizeof(*s)/8)
}

// summaries is an accumulator whose partial result is the fields of a summary.
type summaries[S summary[S]] struct {
	sieve
	groups    []S
	add       func(summaries []S, groups []int32, args []*vector.Vector)
	statistic statistic[S]
}

func bindSummaries[S summary[S]](arity int, add func([]S, []int32, []*vector.Vector), f statistic[S]) binder {
	return func(c *function.Call) (*function.Aggregate, error) {
		if err := checkNumbers(c, arity); err != nil {
			return nil, err
		}
		double := columns(types.Double)
		return bound(slices.Repeat(double, arity), types.Double, slices.Repeat(double, len(fields(new(S)))), func() function.Accumulator {
			return &summaries[S]{add: add, statistic: f}
		}), nil
	}
}

func (s *summaries[S]) Grow(n int) { s.groups = grown(s.groups, n) }
func (s *summaries[S]) Size() int  { return cap(s.groups) * int(unsafe.Sizeof(s.groups[0])) }

func (s *summaries[S]) Add(groups []int32, args []*vector.Vector) {
	groups, args = s.sift(groups, args)
	s.add(s.groups, groups, args)
}

func (s *summaries[S]) Merge(groups []int32, state []*vector.Vector) {
	other := new(S)
	otherFields := fields(other)
	for row, g := range groups {
		for i, column := range state {
			otherFields[i] = column.Floats()[row]
		}
		if mine := &s.groups[g]; fields(mine)[0] == 0 {
			*mine = *other
		} else if otherFields[0] != 0 {
			*mine = (*mine).merged(*other)
		}
	}
}

func (s *summaries[S]) State(first int, out []*vector.Vector) {
	for i, column := range out {
		for row := range column.Len() {
			column.Floats()[row] = fields(&s.groups[first+row])[i]
		}
	}
}

func (s *summaries[S]) Result(first int, out *vector.Vector) {
	for row := range out.Len() {
		group := &s.groups[first+row]
		x, ok := s.statistic(*group)
		if out.Floats()[row] = x; !ok || fields(group)[0] == 0 {
			out.SetNull(row)
		}
	}
}

// moments summarises one variable as Chan, Golub and LeVeque do, which suffers no cancellation.
type moments struct {
	count, sum float64
	squares    float64 // of the deviations from the mean
}

// bindVariance summarises one of the arguments, over the rows in which none is NULL.
func bindVariance(arity, arg int, f statistic[moments]) binder {
	return bindSummaries(arity, func(all []moments, groups []int32, args []*vector.Vector) {
		values := args[arg].Floats()[:len(groups)]
		for row, g := range groups {
			m, x := &all[g], values[row]
			count, sum := m.count+1, m.sum+x
			if count > 1 {
				t := float64(count*x) - sum
				m.squares += t * t / (count * m.count)
			}
			m.count, m.sum = count, sum
		}
	}, f)
}

func (a moments) merged(b moments) moments {
	count, t := a.count+b.count, float64(b.count/a.count*a.sum)-b.sum
	return moments{count, a.sum + b.sum, a.squares + (b.squares + float64(a.count/b.count/count*t*t))}
}
