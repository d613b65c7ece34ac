// Package aggregate defines the functions that make one value of a group of rows.
package aggregate

import (
	"slices"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Families returns the aggregate functions.
func Families() []function.Family {
	return []function.Family{
		{Title: "Aggregates", Functions: []function.Function{
			{Name: "count", Usage: "count(*), count([DISTINCT] expr, ...)", Aggregate: bindCount,
				Help: "The number of rows, or of rows in which no argument is NULL."},
			{Name: "sum", Usage: "sum(x)", Aggregate: bindSum,
				Help: "The total: a BIGINT of integers, a DECIMAL with ten more digits of decimals, and otherwise a DOUBLE."},
			{Name: "avg", Usage: "avg(x)", Aggregate: bindAverage(1, 0),
				Help: "The mean: a DECIMAL with four more decimal places of decimals, and otherwise a DOUBLE."},
			{Name: "min", Usage: "min(expr)", Aggregate: bindExtreme(least), Help: "The least value."},
			{Name: "max", Usage: "max(expr)", Aggregate: bindExtreme(greatest), Help: "The greatest value."},
			{Name: "any_value", Usage: "any_value(expr)", Aggregate: bindFirst, Help: "The first value that is not NULL."},
			{Name: "collect_list", Usage: "collect_list(expr)", Aggregate: bindCollect(false),
				Help: "An array of the values that are not NULL, in input order."},
			{Name: "collect_set", Usage: "collect_set(expr)", Aggregate: bindCollect(true),
				Help: "An array of the distinct values that are not NULL, in order of first appearance."},
		}},
		{Title: "Statistics", Functions: slices.Concat(varianceFunctions(), regressionFunctions(), []function.Function{
			{Name: "percentile", Usage: "percentile(x, p), percentile(x, array(p, ...))", Aggregate: bindPercentile,
				Help: "The exact percentile for each p from 0 to 1, interpolated between the two nearest values."},
			{Name: "percentile_approx", Usage: "percentile_approx(x, p[, bins]), percentile_approx(x, array(p, ...)[, bins])",
				Aggregate: bindApproximatePercentile,
				Help:      "An estimate of the percentile for each p from 0 to 1, from a histogram of 10,000 bins by default."},
			{Name: "histogram_numeric", Usage: "histogram_numeric(x, bins)", Aggregate: bindHistogram,
				Help: "A histogram with bins of uneven width, as an array of each one's centre x and height y."},
			{Name: "ngrams", Usage: "ngrams(sentences, n, k[, precision])", Aggregate: bindNgrams,
				Help: "The k most frequent runs of n words, with their estimated frequencies. A greater precision uses more memory."},
			{Name: "context_ngrams", Usage: "context_ngrams(sentences, context, k[, precision])", Aggregate: bindContextNgrams,
				Help: "Like ngrams, for the words that fill the NULLs in a context such as array('i', 'love', NULL)."},
		})},
	}
}

type binder = func(*function.Call) (*function.Aggregate, error)

func columns(ts ...*types.Type) []*types.Type { return ts }

// bound puts together what a binder returns.
func bound(params []*types.Type, result *types.Type, state []*types.Type, create func() function.Accumulator) *function.Aggregate {
	return &function.Aggregate{Signature: function.Signature{Params: params, Result: result}, State: state, New: create}
}

// grown returns s with zero elements added until there are n.
func grown[T any](s []T, n int) []T {
	if n <= len(s) {
		return s
	}
	longer := vector.Extend(s, n-len(s))
	clear(longer[len(s):])
	return longer
}
