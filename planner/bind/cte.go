package bind

import (
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// cte is a query of a WITH clause, in a list of all that are in scope.
type cte struct {
	*ast.CTE
	previous, siblings *cte
	outer              *scope

	binding bool      // its own name then means something else
	bound   *relation // at its first use
	shared  *plan.Shared
}

// with brings a WITH clause into scope, until the function that it returns is called.
func (b *binder) with(list []*ast.CTE, outer *scope) (end func()) {
	before := b.ctes
	for _, c := range list {
		b.ctes = &cte{CTE: c, previous: b.ctes, outer: outer}
	}
	// As in Hive, a query may also use one that is defined after it.
	for c := b.ctes; c != before; c = c.previous {
		c.siblings = b.ctes
	}
	return func() { b.ctes = before }
}

func (c *cte) find(name ast.TableName) *cte {
	for ; c != nil && name.Database == ""; c = c.previous {
		if c.Name == name.Name && !c.binding {
			return c
		}
	}
	return nil
}

// refer returns one use of a CTE: a copy of its plan if that is cheap, and otherwise a share of one result.
func (b *binder) refer(c *cte) relation {
	if c.bound == nil {
		inScope := b.ctes
		b.ctes, c.binding = c.siblings, true
		r := b.query(c.Query, c.outer)
		b.ctes, c.binding, c.bound = inScope, false, &r
		if worthSharing(r.node) && r.node.Free().Len() == 0 {
			c.shared = &plan.Shared{Root: r.node, Columns: r.values()}
		}
	}
	if c.shared != nil {
		return c.bound.over(b.Refer(c.shared))
	}
	return c.bound.over(b.Clone(c.bound.node, c.bound.values()))
}

// maxCopiedNodes keeps CTEs that each use the one before twice from doubling the plan at each step.
const maxCopiedNodes = 32

// worthSharing reports whether running a plan again would cost more than keeping its rows, or give other rows.
func worthSharing(n *plan.Node) (worth bool) {
	nodes := 0
	n.Walk(func(n *plan.Node) {
		nodes++
		worth = worth || n.Kind == plan.Aggregate || n.Kind == plan.Join || n.Kind == plan.Sort
	})
	return worth || nodes > maxCopiedNodes || mayVary(n)
}
