package estimate

import (
	"math"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/plan"
)

// The shares of rows that conditions are taken to keep when no statistic says.
const (
	equalShare   = 0.05
	patternShare = 0.1
	otherShare   = 0.3
)

func (e *Estimate) filter(conditions []*expr.Expr) {
	for _, condition := range conditions {
		share := e.Share(condition)
		var only *expr.Expr
		if plan.SetOf(condition).Len() == 1 {
			condition.EachColumn(func(c *expr.Expr) { only = c })
		}
		for id, column := range e.columns {
			if only != nil && id == only.Index {
				column.Distinct, column.Dense = column.Distinct*share, column.Dense && share > 0.5
			} else {
				// A value goes only if all its rows do.
				column.Distinct *= 1 - math.Pow(1-share, max(e.Rows/column.Distinct, 1))
			}
			column.Distinct = max(column.Distinct, 1)
			e.columns[id] = column
		}
		e.Rows *= share
	}
}

// Share returns the share of the rows for which a condition is true.
func (e *Estimate) Share(condition *expr.Expr) float64 {
	if condition.Op != expr.Call || len(condition.Args) == 0 {
		return 0.5
	}
	column := e.Column(condition.Args[0])
	equal := equalShare
	if column.Measured {
		equal = 1 / column.Distinct
	}
	switch condition.Name {
	case "and", "or":
		all, none := 1.0, 1.0
		for _, term := range condition.Args {
			share := e.Share(term)
			all, none = all*share, none*(1-share)
		}
		if condition.Name == "and" {
			return all
		}
		return 1 - none
	case "not":
		return 1 - e.Share(condition.Args[0])
	case "isnull":
		return max(column.NullShare, equalShare)
	case "isnotnull":
		return 1 - column.NullShare
	case "=", "<=>":
		return equal
	case "<>":
		return max(1-equal, 0.5)
	case "in":
		return min(equal*float64(condition.Args[1].Value.Child(0).Len()), 1)
	case "like", "rlike", "regexp":
		return patternShare
	}
	bounds, ok := plan.AsBounds(condition)
	if !ok || !column.Bounded || !plan.IsDiscrete(bounds.Of.Type) {
		if condition.Name == "between" {
			return patternShare
		}
		return otherShare
	}
	least, greatest := column.Least, column.Greatest
	if bounds.Least != nil {
		least = max(least, float64(bounds.Least.Ints()[0]))
	}
	if bounds.Greatest != nil {
		greatest = min(greatest, float64(bounds.Greatest.Ints()[0]))
	}
	return max((greatest-least+1)/(column.Greatest-column.Least+1), equal/2)
}
