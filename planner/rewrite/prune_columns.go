package rewrite

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/plan"
)

// pruneColumns stops nodes from defining columns that nothing reads.
func pruneColumns(p *plan.Plan) {
	// Columns are unique, and a node's readers are visited before it, so one set serves a whole tree.
	var read plan.ColumnSet
	var prune func(*plan.Node) *plan.Node
	prune = func(n *plan.Node) *plan.Node {
		if n.Kind != plan.Generate && n.Kind != plan.Script && n.Kind != plan.Join {
			keepDefines(n, read)
		}
		if len(n.Defines) == 0 && (n.Kind == plan.Project || n.Kind == plan.Window) {
			return prune(n.Input())
		}
		if read.Add(n.Reads()...); n.Kind == plan.Reference {
			read.Add(n.SharedColumns()...)
		}
		for i, input := range n.Inputs {
			n.Inputs[i] = prune(input)
		}
		return n
	}
	order, _ := p.SharedPlans()
	for _, root := range p.Roots {
		read.Add(root.Columns...)
		root.Node = prune(root.Node)
	}
	for _, shared := range order {
		shared.Root = prune(shared.Root)
	}
}

func keepDefines(n *plan.Node, read plan.ColumnSet) {
	defines := n.Defines
	if len(defines) == 0 || n.Kind == plan.Expand && !slices.ContainsFunc(defines, read.Has) {
		return
	}
	n.Defines, n.Exprs, n.Picks, n.Windows = kept(defines, defines, read), kept(n.Exprs, defines, read), kept(n.Picks, defines, read), kept(n.Windows, defines, read)
}

// kept returns the items whose column is read. Items run parallel to columns, perhaps several times over.
func kept[T any](items []T, columns []*expr.Expr, read plan.ColumnSet) (result []T) {
	for i, item := range items {
		if read.Has(columns[i%len(columns)]) {
			result = append(result, item)
		}
	}
	return result
}
