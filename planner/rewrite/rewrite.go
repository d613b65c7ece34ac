// Package rewrite improves a plan, and readies it for staging. Each file is one rule. Rules raise their errors.
package rewrite

import (
	"github.com/skepdb/skep/planner/estimate"
	"github.com/skepdb/skep/planner/plan"
)

// Apply rewrites p, and returns estimates for the result. Without optimize it applies only the rules that a job needs,
// and without combine it adds no combiner.
func Apply(p *plan.Plan, optimize, combine bool) *estimate.Estimator {
	inlineSingleUses(p)
	if optimize {
		simplifyExpressions(p)
		pushFilters(p)
	}
	listFiles(p)
	splitDistinctAggregates(p)
	pruneColumns(p)
	estimates := estimate.New()
	if optimize {
		orderJoins(p, estimates)
		orderConditions(p, estimates)
	}
	if optimize && combine {
		combineEarly(p, estimates)
	}
	return estimates
}
