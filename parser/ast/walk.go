package ast

// Walk calls visit on e, which may be nil, and if that returns true walks e's children in the order of the text.
// It enters a call's window, and never a subquery.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	walk := func(children ...Expr) {
		for _, child := range children {
			Walk(child, visit)
		}
	}
	switch e := e.(type) {
	case *Field:
		walk(e.Of)
	case *Index:
		walk(e.Of, e.Index)
	case *Call:
		walk(e.Args...)
		if e.Over != nil {
			walk(e.Over.PartitionBy...)
			for _, key := range e.Over.OrderBy {
				walk(key.Expr)
			}
		}
	case *Cast:
		walk(e.Value)
	case *Case:
		walk(e.Operand)
		for _, branch := range e.Whens {
			walk(branch.When, branch.Then)
		}
		walk(e.Else)
	case *In:
		walk(e.Value)
		walk(e.List...)
	case *Interval:
		walk(e.Value)
	}
}
