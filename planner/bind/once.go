package bind

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/plan"
)

// Binding repeats some expressions and plans that the user wrote once. What is here keeps the repeats in agreement.

// once returns an operand that can be read several times: a column in place of what is volatile.
func (b *binder) once(operand *expr.Expr, s *scope) *expr.Expr {
	if !operand.Volatile || s.subqueries == nil || s.sides[0].Touches(operand) && s.sides[1].Touches(operand) {
		return operand
	}
	if s.grouping != nil {
		for _, key := range s.grouping.subqueries[:s.grouping.inKeys] {
			if key.node == nil && key.conditions[0].AsWritten().Equal(operand.AsWritten()) {
				return key.result
			}
		}
	}
	result := b.ColumnFor(operand)
	*s.subqueries = append(*s.subqueries, &subquery{conditions: []*expr.Expr{operand}, result: result})
	return result
}

// keysOnce computes each volatile key of a join for the rows of its side, and not for each pair of rows.
// Scripts scatter NULL keys with rand() to even out their reducers.
func (b *binder) keysOnce(conditions []*expr.Expr, sides ...*relation) {
	for i, condition := range conditions {
		if !condition.Volatile || !condition.Is("=") && !condition.Is("<=>") {
			continue
		}
		keys := slices.Clone(condition.Args)
		for k, key := range condition.Args {
			for s, side := range sides {
				if key.Volatile && side.node.Yields().Covers(key) && sides[1-s].node.Yields().Touches(condition.Args[1-k]) {
					keys[k] = b.ColumnFor(key)
					side.node = side.node.With([]*expr.Expr{keys[k]}, []*expr.Expr{key})
					break
				}
			}
		}
		conditions[i] = condition.WithArgs(keys)
	}
}

// again returns a second reader of n's rows, and the given columns' counterparts in it. If running n twice
// could give other rows, n becomes a reader of one shared result.
func (b *binder) again(n *plan.Node, columns []*expr.Expr) (*plan.Node, []*expr.Expr) {
	if mayVary(n) && n.Free().Len() == 0 {
		root, values := b.Clone(n, n.Columns())
		*n = *plan.NewLeaf(plan.Node{Kind: plan.Reference, Shared: &plan.Shared{Root: root, Columns: values}}, n.Columns())
	}
	return b.Clone(n, columns)
}

// mayVary reports whether a plan's rows depend on chance, or on the order in which tasks finish.
func mayVary(n *plan.Node) bool {
	return n.Kind == plan.Limit || n.Kind == plan.Script || n.Kind == plan.Window ||
		slices.ContainsFunc(n.Reads(), func(e *expr.Expr) bool { return e.Volatile }) ||
		n.Kind == plan.Aggregate && slices.ContainsFunc(n.Defines, func(e *expr.Expr) bool { return e.Type.IsFloating() || e.Type.IsNested() }) ||
		slices.ContainsFunc(n.Inputs, mayVary)
}
