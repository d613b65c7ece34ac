// Package increment rewrites the insert that fills a materialized view so that it maps only new input.
//
// The query's largest table may grow. From its scan upwards, the operators that take each row on its own
// give for the whole table what they give for its parts. So the view keeps their rows, or if an aggregate
// reads those, the aggregate's partial states; and whatever is above the aggregate is computed again.
package increment

import (
	"fmt"
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/planner/plan"
)

// Plan is an insert into one table, whose files have been listed.
type Plan struct {
	*plan.Plan
	// Obstacle says why the query's results cannot be merged. If it is set, the rest is not.
	Obstacle string
	// Growing is the scan that may gain rows. What is kept holds only while the files of Fixed stay as they are.
	Growing *plan.TableScan
	Fixed   []*plan.TableScan
	// Signature differs between plans that would keep different things from the same files.
	Signature string

	aggregate *plan.Node // nil if rows are kept
}

// Analyze finds out how p can be run on a part of its input.
func Analyze(p *plan.Plan) *Plan {
	root := p.Roots[0].Node
	path, _ := pathToLargestScan(root)
	if path == nil {
		return &Plan{Plan: p, Obstacle: "the query reads no table, or only through a WITH query that it uses twice"}
	}
	result, top := &Plan{Plan: p, Growing: path[0].Scan}, path[0]
	for _, n := range path[1:] {
		if n.Kind == plan.Aggregate && len(n.Columns()) > 0 {
			top, result.aggregate = n, n
			break
		} else if !takesRowsSingly(n, top) {
			return &Plan{Plan: p, Obstacle: "the query passes " + result.Growing.Table.Name + " through " + operatorName(n) + ", whose results cannot be merged"}
		}
		top = n
	}
	obstacle, position := "", 0
	top.Walk(func(n *plan.Node) {
		if reason := unrepeatable(n); reason != "" {
			obstacle = reason
		} else if n.Scan == result.Growing {
			position = len(result.Fixed)
		} else if n.Scan != nil {
			result.Fixed = append(result.Fixed, n.Scan)
		}
	})
	if obstacle != "" {
		return &Plan{Plan: p, Obstacle: obstacle}
	}
	if result.Signature = fmt.Sprint(Signature(p), " ", position); result.KeepsStates() {
		result.Signature += fmt.Sprint(expr.Types(p.StateColumns(top.Exprs)))
	}
	return result
}

// KeepsStates reports whether an aggregate's states are kept, and not the view's own rows.
func (p *Plan) KeepsStates() bool { return p.aggregate != nil }

// pathToLargestScan returns the nodes from that scan up to n, and the scan's bytes.
func pathToLargestScan(n *plan.Node) (path []*plan.Node, bytes int64) {
	if n.Kind == plan.Scan {
		for _, file := range slices.Concat(n.Scan.Files...) {
			bytes += file.Size
		}
		return []*plan.Node{n}, bytes
	}
	for _, input := range n.Inputs {
		if below, size := pathToLargestScan(input); below != nil && (path == nil || size > bytes) {
			path, bytes = append(below, n), size
		}
	}
	return path, bytes
}

// takesRowsSingly reports whether what n makes of a row of input does not depend on input's other rows.
func takesRowsSingly(n, input *plan.Node) bool {
	switch n.Kind {
	case plan.Filter, plan.Project, plan.Generate, plan.Expand:
		return true
	case plan.Join:
		return n.Join == plan.Inner || n.Join != plan.Full && input == n.Input()
	}
	return false
}

func operatorName(n *plan.Node) string {
	return map[plan.Kind]string{
		plan.Aggregate: "an empty GROUP BY", plan.Join: "an outer join or a subquery", plan.Union: "UNION", plan.Window: "a window",
		plan.Sort: "ORDER BY", plan.Distribute: "SORT BY or DISTRIBUTE BY", plan.Limit: "LIMIT", plan.Script: "TRANSFORM",
	}[n.Kind]
}

// unrepeatable says why n might give other rows from the same files, if it might.
func unrepeatable(n *plan.Node) string {
	switch {
	case n.Kind == plan.Script:
		return "the query runs a script"
	case n.Kind == plan.Reference:
		return "the query uses a WITH query or a subquery's input twice"
	case n.Kind == plan.Scan && (n.Scan.Percent > 0 || n.Scan.Bytes > 0):
		return "the query samples " + n.Scan.Table.Name + " by size"
	}
	if name := volatileCall(n.Reads()); name != "" {
		return "the query calls " + name + ", whose result may differ each time"
	}
	return ""
}

func volatileCall(exprs []*expr.Expr) string {
	for _, e := range exprs {
		if name := volatileCall(e.Args); name != "" {
			return name
		} else if e.Volatile || e.Is("in_file") {
			return e.Name
		}
	}
	return ""
}
