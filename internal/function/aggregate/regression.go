package aggregate

import (
	"math"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/vector"
)

// Where y and x stand in a call such as regr_slope(y, x).
const (
	dependent = iota
	independent
)

func regressionFunctions() []function.Function {
	squares := func(m moments) (float64, bool) { return m.squares, true }
	return []function.Function{
		{Name: "covar_pop", Usage: "covar_pop(x, y)", Help: "The covariance of a population.",
			Aggregate: bindPairs(0, func(m comoments) (float64, bool) { return m.xy / m.count, true })},
		{Name: "covar_samp", Usage: "covar_samp(x, y)", Help: "The covariance of a sample, or NULL of one pair.",
			Aggregate: bindPairs(0, func(m comoments) (float64, bool) { return m.xy / (m.count - 1), m.count > 1 })},
		{Name: "corr", Usage: "corr(y, x)", Help: "Pearson's correlation coefficient, or NULL if y or x never varies.",
			Aggregate: bindPairs(independent, comoments.correlation)},
		{Name: "regr_count", Usage: "regr_count(y, x)", Help: "The number of pairs without a NULL. Only those count in a regression.",
			Aggregate: bindPairCount},
		{Name: "regr_slope", Usage: "regr_slope(y, x)", Help: "The slope of the least-squares line, or NULL if x never varies.",
			Aggregate: bindPairs(independent, comoments.slope)},
		{Name: "regr_intercept", Usage: "regr_intercept(y, x)", Help: "The value of the least-squares line where x is 0.",
			Aggregate: bindPairs(independent, comoments.intercept)},
		{Name: "regr_r2", Usage: "regr_r2(y, x)", Help: "The share of y's variance that the least-squares line explains.",
			Aggregate: bindPairs(independent, comoments.determination)},
		{Name: "regr_avgx", Usage: "regr_avgx(y, x)", Help: "The mean of x.", Aggregate: bindAverage(2, independent)},
		{Name: "regr_avgy", Usage: "regr_avgy(y, x)", Help: "The mean of y.", Aggregate: bindAverage(2, dependent)},
		{Name: "regr_sxx", Usage: "regr_sxx(y, x)", Help: "The sum of the squared deviations of x from its mean.",
			Aggregate: bindVariance(2, independent, squares)},
		{Name: "regr_syy", Usage: "regr_syy(y, x)", Help: "The sum of the squared deviations of y from its mean.",
			Aggregate: bindVariance(2, dependent, squares)},
		{Name: "regr_sxy", Usage: "regr_sxy(y, x)", Help: "The sum of the products of the deviations of x and y.",
			Aggregate: bindPairs(independent, func(m comoments) (float64, bool) { return m.xy, true })},
	}
}

func bindPairCount(c *function.Call) (*function.Aggregate, error) {
	if err := checkNumbers(c, 2); err != nil {
		return nil, err
	}
	return bindCount(c)
}

// comoments summarises two variables by Welford's method.
type comoments struct {
	count, xMean, yMean float64
	xx, yy, xy          float64 // sums of products of the deviations from the means
}

// bindPairs summarises two arguments, of which the one at xArg is x.
func bindPairs(xArg int, f statistic[comoments]) binder {
	return bindSummaries(2, func(all []comoments, groups []int32, args []*vector.Vector) {
		xs, ys := args[xArg].Floats()[:len(groups)], args[1-xArg].Floats()[:len(groups)]
		for row, g := range groups {
			m, x, y := &all[g], xs[row], ys[row]
			dx, dy := x-m.xMean, y-m.yMean
			m.count++
			m.xMean += dx / m.count
			m.yMean += dy / m.count
			if m.count > 1 {
				m.xx += float64(dx * (x - m.xMean))
				m.yy += float64(dy * (y - m.yMean))
				m.xy += float64(dx * (y - m.yMean))
			}
		}
	}, f)
}

// merged moves each mean by a share of the gap, so that a variable that never varies keeps exactly no variance.
func (a comoments) merged(b comoments) comoments {
	count, dx, dy := a.count+b.count, b.xMean-a.xMean, b.yMean-a.yMean
	weight := a.count * b.count / count
	return comoments{
		count: count,
		xMean: a.xMean + dx*b.count/count,
		yMean: a.yMean + dy*b.count/count,
		xx:    a.xx + (b.xx + float64(dx*dx*weight)),
		yy:    a.yy + (b.yy + float64(dy*dy*weight)),
		xy:    a.xy + (b.xy + float64(dx*dy*weight)),
	}
}

func (a comoments) correlation() (float64, bool) {
	return a.xy / math.Sqrt(a.yy) / math.Sqrt(a.xx), a.xx != 0 && a.yy != 0
}

func (a comoments) slope() (float64, bool) { return a.xy / a.xx, a.xx != 0 }

func (a comoments) intercept() (float64, bool) {
	slope, ok := a.slope()
	return a.yMean - float64(slope*a.xMean), ok
}

func (a comoments) determination() (float64, bool) {
	if a.yy == 0 {
		return 1, a.xx != 0
	}
	return a.xy * a.xy / a.xx / a.yy, a.xx != 0
}
