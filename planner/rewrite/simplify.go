package rewrite

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/planner/plan"
)

// simplifyExpressions puts conditions in the forms that other rules and the fastest kernels expect.
// Every step holds in three-valued logic.
func simplifyExpressions(p *plan.Plan) {
	p.Transform(func(n *plan.Node) *plan.Node {
		n.Rewrite(func(e *expr.Expr) *expr.Expr {
			if n.Kind == plan.Aggregate || n.Kind == plan.Window || n.Kind == plan.Generate {
				return e.MapArgs(simplifier{p}.simplify)
			}
			return simplifier{p}.simplify(e)
		})
		return n
	})
}

type simplifier struct{ *plan.Plan }

var (
	opposites = map[string]string{"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">", "isnull": "isnotnull", "isnotnull": "isnull"}
	mirrors   = map[string]string{"=": "=", "<>": "<>", "<": ">", ">": "<", "<=": ">=", ">=": "<="}
)

func (s simplifier) simplify(e *expr.Expr) *expr.Expr {
	if mapped := e.MapArgs(s.simplify); mapped != e {
		e = s.Fold(mapped)
	}
	switch {
	case e.Is("and"), e.Is("or"):
		return s.connective(e.Name, e.Args)
	case e.Is("not"):
		return s.negate(e.Args[0])
	case e.Is("when"):
		return dropSettledBranches(e)
	case e.Op == expr.Call && mirrors[e.Name] != "" && e.Args[0].Op == expr.Constant:
		return s.uncast(expr.NewCall(mirrors[e.Name], e.Type, e.Args[1], e.Args[0]))
	case e.Op == expr.Call && mirrors[e.Name] != "", e.Is("between"), e.Is("in"):
		return s.uncast(e)
	}
	return e
}

func (s simplifier) negate(e *expr.Expr) *expr.Expr {
	switch {
	case e.Is("not"):
		return e.Args[0]
	case e.Is("and"):
		return s.connective("or", plan.Mapped(e.Args, s.negate))
	case e.Is("or"):
		return s.connective("and", plan.Mapped(e.Args, s.negate))
	case e.Op == expr.Call && opposites[e.Name] != "":
		return expr.NewCall(opposites[e.Name], e.Type, e.Args...)
	}
	return s.Fold(expr.NewCall("not", e.Type, e))
}

func (s simplifier) connective(name string, args []*expr.Expr) *expr.Expr {
	decisive, terms := name == "or", plan.Terms(name, args...)
	if slices.ContainsFunc(terms, func(e *expr.Expr) bool { return e.IsBool(decisive) }) {
		return expr.Bool(decisive)
	}
	terms = plan.Distinct(slices.DeleteFunc(terms, func(e *expr.Expr) bool { return e.IsBool(!decisive) }))
	if name == "and" || len(terms) < 2 {
		return plan.Connect(name, terms)
	}
	return s.factor(equalitiesToIn(terms))
}

// factor turns (a AND b) OR (a AND c) into a AND (b OR c), so that a join can use a.
func (s simplifier) factor(terms []*expr.Expr) *expr.Expr {
	common := plan.Terms("and", terms[0])
	for _, term := range terms[1:] {
		own := plan.Terms("and", term)
		if common = slices.DeleteFunc(common, func(e *expr.Expr) bool { return !slices.ContainsFunc(own, e.Equal) }); len(common) == 0 {
			return plan.Connect("or", terms)
		}
	}
	rests := plan.Mapped(terms, func(term *expr.Expr) *expr.Expr {
		return plan.Connect("and", slices.DeleteFunc(plan.Terms("and", term), func(e *expr.Expr) bool { return slices.ContainsFunc(common, e.Equal) }))
	})
	return s.connective("and", append(common, s.connective("or", rests)))
}

// equalitiesToIn turns x = 1 OR x = 2 into one look-up.
func equalitiesToIn(terms []*expr.Expr) (merged []*expr.Expr) {
	var lists expr.Map[int]
	constants := map[int][]*expr.Expr{}
	for _, term := range terms {
		at := len(merged)
		if term.Is("=") && term.Args[1].Op == expr.Constant && !term.Volatile {
			if first, ok := lists.Get(term.Args[0]); ok {
				at = first
			} else {
				lists.Add(term.Args[0], at)
			}
			constants[at] = append(constants[at], term.Args[1])
		}
		if at == len(merged) {
			merged = append(merged, term)
		}
	}
	for at, list := range constants {
		if len(list) > 1 {
			merged[at] = expr.NewCall("in", types.Boolean, merged[at].Args[0], expr.Array(list))
		}
	}
	return merged
}

func dropSettledBranches(e *expr.Expr) *expr.Expr {
	args := e.Args
	for len(args) > 1 && args[0].Op == expr.Constant {
		if args[0].IsBool(true) {
			return args[1]
		}
		args = args[2:]
	}
	switch len(args) {
	case 0:
		return expr.Null(e.Type)
	case 1:
		return args[0]
	}
	return e.WithArgs(args)
}

// uncast compares in a column's own type if the cast that widens it keeps order and the constants survive the trip back.
func (s simplifier) uncast(e *expr.Expr) *expr.Expr {
	cast := e.Args[0]
	if cast.Op != expr.Cast || !widens(cast.Args[0].Type, cast.Type) {
		return e
	}
	args := []*expr.Expr{cast.Args[0]}
	for _, arg := range e.Args[1:] {
		narrow := args[0].Type
		if e.Is("in") {
			narrow = types.Array(narrow)
		}
		if arg.Op != expr.Constant {
			return e
		}
		narrowed, err := s.Cast(arg, narrow, function.Explicit)
		if err != nil {
			return e
		}
		if back, err := s.Cast(narrowed, arg.Type, function.Explicit); err != nil || !back.Equal(arg) {
			return e
		}
		args = append(args, narrowed)
	}
	return e.WithArgs(args)
}

// widens reports whether distinct values of from stay distinct, and in order, as to.
func widens(from, to *types.Type) bool {
	switch {
	case from.IsExact() && to.IsExact():
		a, b := from.AsDecimal(), to.AsDecimal()
		return a.Scale <= b.Scale && a.Precision-a.Scale <= b.Precision-b.Scale && (to.Kind == types.KindDecimal || from.IsInteger())
	case from.IsExact() && to.Kind == types.KindDouble:
		return from.AsDecimal().Precision <= 15
	}
	return from.IsText() && to.Kind == types.KindString || from.Kind == types.KindDate && to.Kind == types.KindTimestamp
}
