package bind

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// windows is a SELECT's window calls, as Window nodes that have no input yet.
type windows struct {
	named []ast.NamedWindow
	nodes []*plan.Node
}

func (w *windows) results() (columns []*expr.Expr) {
	for _, n := range w.nodes {
		columns = append(columns, n.Defines...)
	}
	return columns
}

func (w *windows) rewrite(f func(*expr.Expr) *expr.Expr) {
	for _, n := range w.nodes {
		n.Rewrite(f)
	}
}

func (w *windows) stack(input *plan.Node) *plan.Node {
	for _, n := range w.nodes {
		n.Inputs, input = []*plan.Node{input}, n
	}
	return input
}

// resolve fills in what a window leaves to the one that it names.
func (w *windows) resolve(window ast.Window) ast.Window {
	for range len(w.named) + 1 {
		if window.Base == "" {
			return window
		}
		i := slices.IndexFunc(w.named, func(named ast.NamedWindow) bool { return named.Name == window.Base })
		if i < 0 {
			failAt(window, "unknown window %s", window.Base)
		}
		base := w.named[i].Window
		if window.Base = base.Base; window.PartitionBy == nil {
			window.PartitionBy = base.PartitionBy
		}
		if window.OrderBy == nil {
			window.OrderBy = base.OrderBy
		}
		if window.Frame == nil {
			window.Frame = base.Frame
		}
	}
	failAt(window, "the windows are defined in terms of each other")
	return window
}

func (b *binder) windowCall(e *ast.Call, f *function.Function, s *scope) *expr.Expr {
	over := e.Over
	if over == nil {
		// In Hive, lead and lag may share the window of the call that they are an argument of.
		if over = s.window; over == nil {
			failAt(e, "%s needs an OVER clause", e.Name)
		}
	}
	if s.windows == nil {
		failAt(e, "a window function cannot stand in %s; compute it in a subquery", s.clause)
	}
	window, inner := s.windows.resolve(*over), *s
	inner.window = over
	call := b.windowFunction(e, f, b.arguments(e, &inner))
	node := &plan.Node{Kind: plan.Window}
	node.Keys, _ = plan.Partition(b.exprs(window.PartitionBy, s), func(key *expr.Expr) bool { return key.Op != expr.Constant })
	for _, key := range window.OrderBy {
		node.Order = append(node.Order, job.SortKey{Column: b.expr(key.Expr, s), Descending: key.Descending, NullsFirst: key.NullsFirst})
	}
	options := frame(window, node.Order)
	options.IgnoreNulls = e.IgnoreNulls
	node = s.windows.place(node, call)
	for i, other := range node.Exprs {
		if other.Equal(call) && node.Windows[i] == options {
			return node.Defines[i]
		}
	}
	result := b.ColumnFor(call)
	node.Exprs, node.Windows, node.Defines = append(node.Exprs, call), append(node.Windows, options), append(node.Defines, result)
	return result
}

func (b *binder) windowFunction(e *ast.Call, f *function.Function, args []*expr.Expr) *expr.Expr {
	if f.Aggregate != nil {
		call, err := b.AggregateCall(e.Name, args...)
		check(e, err)
		return call.WithDistinct(e.Distinct && len(call.Args) > 0)
	}
	if f.Window == nil {
		failAt(e, "%s is neither an aggregate nor a window function, so it takes no OVER clause", e.Name)
	}
	signature, err := f.Window(b.Describe(e.Name, args))
	check(e, err)
	args, err = b.CastAll(args, signature.Params, signature.Conversion)
	check(e, err)
	return expr.NewCall(f.Name, signature.Result, args...)
}

// place returns the node for a call: one with the same window that comes after all that the call reads, or else fresh.
func (w *windows) place(fresh *plan.Node, call *expr.Expr) *plan.Node {
	reads := plan.SetOf(fresh.Reads()...).Plus(call)
	for _, n := range slices.Backward(w.nodes) {
		if slices.ContainsFunc(n.Defines, reads.Has) {
			break
		}
		if slices.EqualFunc(n.Keys, fresh.Keys, (*expr.Expr).Equal) && slices.EqualFunc(n.Order, fresh.Order, func(a, b job.SortKey) bool {
			return a.Column.Equal(b.Column) && a.Descending == b.Descending && a.NullsFirst == b.NullsFirst
		}) {
			return n
		}
	}
	w.nodes = append(w.nodes, fresh)
	return fresh
}

func frame(window ast.Window, order []job.SortKey) job.WindowOptions {
	f := window.Frame
	if f == nil {
		return job.WindowOptions{Range: true, Start: -job.Unbounded}
	}
	options := job.WindowOptions{Range: f.Range, Start: offset(f.Start), End: offset(f.End)}
	measures := func(offset int64) bool { return offset != 0 && offset != job.Unbounded && offset != -job.Unbounded }
	switch {
	case options.Start > options.End || options.Start == job.Unbounded || options.End == -job.Unbounded:
		failAt(f, "the frame starts after it ends")
	case f.Range && (measures(options.Start) || measures(options.End)) && len(order) > 1:
		failAt(f, "RANGE with a distance needs exactly one key in the window's ORDER BY")
	}
	return options
}

func offset(bound ast.Bound) int64 {
	return [...]int64{-job.Unbounded, -bound.Offset, 0, bound.Offset, job.Unbounded}[bound.Kind]
}
