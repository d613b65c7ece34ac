// Package estimate guesses how many rows a plan yields, from its files' statistics.
package estimate

import (
	"maps"
	"math"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/plan"
)

// Guesses, for what no statistic covers.
const (
	rowsPerGroup    = 10
	rowsPerGenerate = 5
	bytesPerString  = 24
)

// Estimate describes a node's rows.
type Estimate struct {
	Rows    float64
	columns map[int]Column
}

// Column describes a column's values.
type Column struct {
	// Distinct is only an upper bound unless Measured.
	Distinct float64
	Measured bool
	// IsKey says that it seems to differ in every row of its Origin.
	IsKey bool
	// Dense says that its values are spread over most of the integers within its bounds.
	Dense bool
	// Least and Greatest bound its words, if Bounded.
	Least, Greatest float64
	Bounded         bool
	NullShare       float64
	// Origin is the node that defines it, and OriginRows that node's rows.
	Origin     *plan.Node
	OriginRows float64
}

// Estimator remembers its estimates, so a node must not change once it has been asked about.
type Estimator struct{ known map[*plan.Node]*Estimate }

// New returns an estimator.
func New() *Estimator { return &Estimator{known: map[*plan.Node]*Estimate{}} }

// Forget drops the estimate of a node that has changed.
func (e *Estimator) Forget(n *plan.Node) { delete(e.known, n) }

// Rows returns how many rows n yields: at least 1.
func (e *Estimator) Rows(n *plan.Node) float64 { return e.Of(n).Rows }

// Bytes returns the size of some columns of n.
func (e *Estimator) Bytes(n *plan.Node, columns []*expr.Expr) int64 {
	width := 0.0
	for _, c := range columns {
		if width += 8; c.Type.IsBytes() || c.Type.IsNested() {
			width += bytesPerString
		}
	}
	return int64(min(width*e.Rows(n), math.MaxInt64/2))
}

// Of returns the estimate for n. It raises the errors of reading statistics.
func (e *Estimator) Of(n *plan.Node) *Estimate {
	if known := e.known[n]; known != nil {
		return known
	}
	result := &Estimate{columns: map[int]Column{}}
	for _, input := range n.Inputs {
		maps.Copy(result.columns, e.Of(input).columns)
		result.Rows += e.Rows(input)
	}
	e.derive(n, result)
	result.Rows = min(max(result.Rows, 1), math.MaxFloat32)
	for _, c := range n.Defines {
		column, ok := result.columns[c.Index]
		if !ok {
			column = Column{Distinct: result.Rows}
		}
		if column.Origin == nil {
			column.Origin, column.OriginRows = n, result.Rows
		}
		result.columns[c.Index] = column
	}
	for id, column := range result.columns {
		column.Distinct = max(min(column.Distinct, result.Rows), 1)
		result.columns[id] = column
	}
	e.known[n] = result
	return result
}

// derive turns result from the sum of n's inputs into n's own.
func (e *Estimator) derive(n *plan.Node, result *Estimate) {
	switch n.Kind {
	case plan.Scan:
		result.scan(n)
	case plan.Values:
		result.Rows = float64(n.Rows.Rows)
	case plan.Reference:
		shared := e.Of(n.Shared.Root)
		result.Rows = shared.Rows
		for i, c := range n.Defines {
			result.columns[c.Index] = shared.Column(n.Shared.Columns[n.Picks[i]])
		}
	case plan.Filter:
		result.filter(n.Exprs)
	case plan.Project:
		for i, c := range n.Defines {
			result.columns[c.Index] = result.Column(n.Exprs[i])
		}
	case plan.Aggregate:
		result.Rows = result.Groups(n.Keys)
	case plan.Expand:
		result.Rows *= float64(len(n.Exprs) / len(n.Defines))
		for i, c := range n.Defines {
			column := result.Column(n.Exprs[i])
			column.IsKey, column.Dense = false, false
			result.columns[c.Index] = column
		}
	case plan.Generate:
		result.Rows *= rowsPerGenerate
	case plan.Union:
		result.union(n)
	case plan.Join:
		result.join(n, e.Of(n.Input()), e.Of(n.Inputs[1]))
	case plan.Limit:
		if n.Count != job.NoLimit {
			result.Rows = min(result.Rows, float64(n.Count))
		}
	}
}

// Column describes the values of an expression over the rows.
func (e *Estimate) Column(x *expr.Expr) Column {
	if column, ok := e.columns[x.Index]; ok && x.Op == expr.Column {
		return column
	}
	derived := Column{Distinct: 1, Measured: true}
	x.EachColumn(func(c *expr.Expr) {
		column := e.columns[c.Index]
		derived.Distinct, derived.Measured = min(derived.Distinct*max(column.Distinct, 1), e.Rows), derived.Measured && column.Measured
		derived.Origin, derived.OriginRows = column.Origin, column.OriginRows
	})
	return derived
}

// Groups returns how many distinct values some keys have together.
func (e *Estimate) Groups(keys []*expr.Expr) float64 {
	// Columns of one table have no more combinations than it has rows.
	groups, byOrigin := 1.0, map[*plan.Node]float64{}
	for _, key := range keys {
		column := e.Column(key)
		if !column.Measured {
			column.Distinct = max(column.Distinct/rowsPerGroup, 1)
		}
		before := max(byOrigin[column.Origin], 1)
		byOrigin[column.Origin] = min(before*column.Distinct, max(column.OriginRows, 1))
		groups *= byOrigin[column.Origin] / before
	}
	return min(groups, e.Rows)
}

// Telling returns which of keys seem to settle the rest: all but the strings of a table whose key is among them.
func (e *Estimate) Telling(keys []*expr.Expr) (telling []int) {
	keyOf := map[*plan.Node]*expr.Expr{}
	for _, key := range keys {
		if column := e.Column(key); column.IsKey && (keyOf[column.Origin] == nil || !key.Type.IsBytes()) {
			keyOf[column.Origin] = key
		}
	}
	for i, key := range keys {
		if own := keyOf[e.Column(key).Origin]; own == nil || own == key || !key.Type.IsBytes() {
			telling = append(telling, i)
		}
	}
	return telling
}

func (e *Estimate) union(n *plan.Node) {
	for i, c := range n.Defines {
		merged := Column{Measured: true}
		for input := range n.Inputs {
			column := e.Column(n.Branch(input)[i])
			merged.Distinct, merged.Measured = max(merged.Distinct, column.Distinct), merged.Measured && column.Measured
		}
		e.columns[c.Index] = merged
	}
}
