package increment

import (
	"fmt"
	"slices"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/planner/plan"
)

// The outputs of a plan that has been split.
const (
	// Redone is the view's rows that the next rebuild replaces. A plan with an obstacle has no other output.
	Redone = iota
	// Kept is the states, old ones included, or else the view's new rows, that settled input has given.
	Kept
)

// Work is what a rebuild reads. Its spans run parallel to the growing scan's files.
type Work struct {
	// Settled is new records that cannot change, and Provisional those that may be unfinished.
	Settled, Provisional [][]plan.Span
	// States is the files that the last rebuild kept, if it kept states.
	States []dfs.File
}

// Split makes the plan read only the given work, and write both outputs.
func (p *Plan) Split(work Work) {
	view := p.Roots[0]
	kept := &plan.Root{Destination: new(*view.Destination)}
	p.Roots = append(p.Roots, kept)
	if p.aggregate == nil {
		kept.Node, kept.Columns = p.over(work.Settled, view.Node, view.Columns)
		view.Node, view.Columns = p.over(work.Provisional, view.Node, view.Columns)
		return
	}
	final := p.aggregate
	fresh, provisional := p.partial(work.Settled), p.partial(work.Provisional)
	spec := stateSpec(fresh.Columns())

	merged := p.merge(plan.Mapped(final.Keys, p.ColumnFor), p.scanOf(spec, work.States), fresh)
	merged.Partial, merged.Defines = true, p.StateColumns(final.Exprs)
	if len(merged.Keys) > 0 { // each group's states meet, so that one is kept
		merged.Inputs[0] = &plan.Node{Kind: plan.Distribute, Inputs: []*plan.Node{merged.Input()}, Keys: merged.Keys}
	}
	states := &plan.Shared{Root: merged, Columns: merged.Columns()}
	kept.Node, kept.Columns = p.Refer(states)
	kept.Destination.Columns, kept.Destination.Output.Spec = spec.Columns, spec
	kept.Destination.Output.Name += " (partial states)"

	settled, _ := p.Refer(states)
	result := p.merge(final.Keys, settled, provisional)
	result.Defines, result.EmptyGroup = final.Defines, final.EmptyGroup
	*final = *result
}

// over returns a copy of a tree, and of some of its columns, that reads the given spans of the growing table.
func (p *Plan) over(spans [][]plan.Span, tree *plan.Node, columns []*expr.Expr) (*plan.Node, []*expr.Expr) {
	narrowed := *p.Growing
	narrowed.Files, narrowed.Spans = make([][]dfs.File, len(spans)), make([][]plan.Span, len(spans))
	empty := true
	for part := range spans {
		for i, span := range spans[part] {
			if span.Length > 0 {
				narrowed.Files[part] = append(narrowed.Files[part], p.Growing.Files[part][i])
				narrowed.Spans[part], empty = append(narrowed.Spans[part], span), false
			}
		}
	}
	whole := *p.Growing
	*p.Growing = narrowed
	tree, columns = p.Clone(tree, columns)
	if *p.Growing = whole; empty { // so that the tables it is joined to are not read either
		tree = plan.NoRows(tree.Columns())
	}
	return tree, columns
}

// partial returns the aggregate as a combiner of the given spans.
func (p *Plan) partial(spans [][]plan.Span) *plan.Node {
	final := p.aggregate
	input, reads := p.over(spans, final.Input(), slices.Concat(final.Keys, final.Exprs))
	n := plan.NewAggregate(input, reads[:len(final.Keys)], p.StateColumns(final.Exprs), reads[len(final.Keys):])
	n.Partial = true
	return n
}

// merge returns an aggregate, as yet without Defines, of inputs that each yield keys and then states.
func (p *Plan) merge(keys []*expr.Expr, inputs ...*plan.Node) *plan.Node {
	states := p.StateColumns(p.aggregate.Exprs)
	union := &plan.Node{Kind: plan.Union, Inputs: inputs, Defines: slices.Concat(keys, states)}
	for _, input := range inputs {
		union.Exprs = append(union.Exprs, input.Columns()...)
	}
	n := plan.NewAggregate(union, keys, nil, states)
	n.Merged = append([]*expr.Expr{}, p.aggregate.Exprs...) // not nil, even for DISTINCT
	return n
}

func stateSpec(columns []*expr.Expr) *format.Spec {
	spec := &format.Spec{Format: "native"}
	for i, c := range columns {
		spec.Columns = append(spec.Columns, types.Field{Name: fmt.Sprint("state", i), Type: c.Type})
	}
	return spec
}

func (p *Plan) scanOf(spec *format.Spec, files []dfs.File) *plan.Node {
	// Any table's Storage can describe a file.
	table := &plan.Table{Name: "the partial states", Columns: spec.Columns, Storage: p.Growing.Table.Storage}
	scan := &plan.TableScan{Table: table, Parts: []*job.Part{{Spec: spec}}, Files: [][]dfs.File{files}}
	var columns []*expr.Expr
	for i, f := range spec.Columns {
		scan.Columns, columns = append(scan.Columns, job.ScanColumn{Field: f, Index: i}), append(columns, p.NewColumn(f.Name, f.Type))
	}
	return plan.NewLeaf(plan.Node{Kind: plan.Scan, Scan: scan}, columns)
}
