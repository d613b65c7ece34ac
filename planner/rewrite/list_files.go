package rewrite

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/vector"
	"github.com/skepdb/skep/planner/plan"
)

// listFiles gives each scan its files, leaving out the partitions that the filter above it rules out.
func listFiles(p *plan.Plan) {
	var visit func(n *plan.Node, conditions []*expr.Expr)
	visit = func(n *plan.Node, conditions []*expr.Expr) {
		switch n.Kind {
		case plan.Scan:
			listPartitions(p, n, conditions)
		case plan.Filter:
			visit(n.Input(), append(conditions, n.Exprs...))
		default:
			for _, input := range n.Inputs {
				visit(input, nil)
			}
		}
	}
	p.EachTree(func(n *plan.Node) *plan.Node {
		visit(n, nil)
		return n
	})
}

func listPartitions(p *plan.Plan, n *plan.Node, conditions []*expr.Expr) {
	scan := n.Scan
	partitions := fault.Must(scan.Table.Storage.Partitions())
	var keys, positions []*expr.Expr
	for i, c := range n.Defines {
		if source := scan.Columns[n.Picks[i]]; source.Origin == job.PartitionKey {
			keys, positions = append(keys, c), append(positions, expr.NewColumn(source.Index, c.Name, c.Type))
		}
	}
	kept := vector.Sequence(nil, 0, partitions.Rows)
	if len(keys) > 0 && partitions.Rows > 0 {
		condition := plan.Substitute(keys, positions).Apply(simplifier{p}.implied(plan.Connect("and", conditions), plan.SetOf(keys...)))
		// If the condition fails for some partition, it is for that partition's rows, if it has any, to say so.
		_ = fault.Catch(func() { kept = p.Predicate(condition)(vector.NewBatch(partitions.Rows, partitions.Columns...)) })
	}
	for _, partition := range kept {
		spec, files, err := scan.Table.Storage.Files(int(partition))
		fault.Check(err)
		part := &job.Part{Spec: spec}
		for _, values := range partitions.Columns {
			key := vector.New(values.Type, 0)
			key.AppendRow(values, int(partition))
			part.Keys = append(part.Keys, key)
		}
		scan.Parts, scan.Files = append(scan.Parts, part), append(scan.Files, files)
	}
}
