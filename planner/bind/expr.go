package bind

import (
	"slices"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/function/logic"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// maxExpansion bounds an expression once macros and the operands of CASE and IN have been repeated in it.
const maxExpansion = 1 << 23

func (b *binder) expr(e ast.Expr, s *scope) *expr.Expr {
	switch e := e.(type) {
	case *ast.Literal:
		return b.literal(e)
	case *ast.Name:
		return b.name(e, s)
	case *ast.Field:
		return b.field(e, s)
	case *ast.Index:
		return b.call(e, "index", b.expr(e.Of, s), b.expr(e.Index, s))
	case *ast.Call:
		return b.function(e, s)
	case *ast.Cast:
		return b.cast(e, b.expr(e.Value, s), e.Type, function.Explicit)
	case *ast.Case:
		return b.caseExpr(e, s)
	case *ast.In:
		if e.Query != nil {
			return b.inSubquery(e, s, true)
		}
		return b.inList(e, s)
	case *ast.Exists:
		return b.exists(e, s)
	case *ast.Subquery:
		return b.scalarSubquery(e, s)
	case *ast.Interval:
		return b.interval(e, s)
	case *ast.Parameter:
		if e.Index >= len(b.options.Parameters) {
			failAt(e, "no value is given for this parameter")
		}
		return b.options.Parameters[e.Index]
	case *ast.Star:
		failAt(e, "* cannot stand here")
	}
	failAt(e, "DEFAULT can only be a whole value of INSERT ... VALUES")
	return nil
}

// exprs binds a list, in which * stands for columns.
func (b *binder) exprs(list []ast.Expr, s *scope) (bound []*expr.Expr) {
	for _, e := range list {
		if star, ok := e.(*ast.Star); ok {
			bound = append(bound, relation{columns: s.star(star)}.values()...)
		} else {
			bound = append(bound, b.expr(e, s))
		}
	}
	return bound
}

// condition binds an expression of which it matters only whether it is true.
func (b *binder) condition(e ast.Expr, s *scope) *expr.Expr {
	var bound *expr.Expr
	if in, ok := e.(*ast.In); ok && in.Query != nil {
		return b.inSubquery(in, s, false)
	} else if call, ok := e.(*ast.Call); ok && (call.Name == "and" || call.Name == "or") {
		return b.call(e, call.Name, plan.Mapped(call.Args, func(arg ast.Expr) *expr.Expr { return b.condition(arg, s) })...)
	}
	if bound = b.expr(e, s); bound.Type.IsNested() || !b.Env.Lenient && bound.Type.Kind > types.KindBoolean && !bound.Type.IsInteger() {
		failAt(e, "%s needs a condition, not a value of type %s", s.clause, bound.Type)
	}
	return b.cast(e, bound, types.Boolean, function.Explicit)
}

func (b *binder) call(at ast.Node, name string, args ...*expr.Expr) *expr.Expr {
	e, err := b.Call(name, args...)
	if check(at, err); e.Size > maxExpansion {
		failAt(at, "this expression expands to more than %d terms", maxExpansion)
	}
	return e
}

func (b *binder) cast(at ast.Node, e *expr.Expr, to *types.Type, how function.Conversion) *expr.Expr {
	e, err := b.Cast(e, to, how)
	check(at, err)
	return e
}

func (b *binder) name(e *ast.Name, s *scope) *expr.Expr {
	if value := s.resolve(e, nil, e.Name); value != nil {
		return value
	}
	if e.Name == "grouping__id" && s.grouping != nil {
		return s.grouping.id()
	}
	s.failUnknown(e, nil, e.Name)
	return nil
}

// dottedNames returns the parts of a or a.b, or nil for anything else.
func dottedNames(e ast.Expr) []string {
	if f, ok := e.(*ast.Field); ok {
		if first, ok := f.Of.(*ast.Name); ok {
			return []string{first.Name, f.Name}
		}
	} else if name, ok := e.(*ast.Name); ok {
		return []string{name.Name}
	}
	return nil
}

// field binds a table's column, or else a struct's field.
func (b *binder) field(e *ast.Field, s *scope) *expr.Expr {
	if qualifier := dottedNames(e.Of); qualifier != nil {
		if value := s.resolve(e, qualifier, e.Name); value != nil {
			return value
		}
		last := len(qualifier) - 1
		if s.resolve(e.Of, qualifier[:last], qualifier[last]) == nil {
			if s.hasTable(qualifier) {
				s.failUnknown(e, qualifier, e.Name)
			} else if last == 0 {
				s.failUnknown(e.Of, qualifier, e.Name)
			}
		}
	}
	return b.call(e, ".", b.expr(e.Of, s), expr.Text(e.Name))
}

func (b *binder) caseExpr(e *ast.Case, s *scope) *expr.Expr {
	var operand *expr.Expr
	if e.Operand != nil {
		operand = b.once(b.expr(e.Operand, s), s)
	}
	var args []*expr.Expr
	for _, branch := range e.Whens {
		when := b.expr(branch.When, s)
		if operand != nil {
			when = b.call(branch.When, "=", operand, when)
		}
		args = append(args, when, b.expr(branch.Then, s))
	}
	if e.Else != nil {
		args = append(args, b.expr(e.Else, s))
	}
	return b.call(e, "when", args...)
}

// inList looks the constants up in a hash table, and compares with the other values one by one.
func (b *binder) inList(e *ast.In, s *scope) *expr.Expr {
	value, list := b.once(b.expr(e.Value, s), s), b.exprs(e.List, s)
	constants, others := plan.Partition(list, func(item *expr.Expr) bool { return item.Op == expr.Constant && len(list) > 1 })
	terms := plan.Mapped(others, func(item *expr.Expr) *expr.Expr { return b.call(e, "=", value, item) })
	// Text among numbers must not make a comparison with other text a numeric one.
	texts, numbers := plan.Partition(constants, func(item *expr.Expr) bool { return item.Type.IsText() && value.Type.IsText() })
	for _, items := range [][]*expr.Expr{texts, numbers} {
		if len(items) == 0 {
			continue
		}
		t, err := logic.ComparedAs(b.Describe("IN", slices.Concat([]*expr.Expr{value}, items)))
		check(e, err)
		array := vector.New(types.Array(t), 1)
		array.Child(0).Append(b.column(e, items, t, function.Equality), nil)
		array.EndList(0, 0)
		terms = append(terms, b.call(e, "in", b.cast(e, value, t, function.Equality), expr.NewConstant(array)))
	}
	return plan.Connect("or", terms)
}

// column computes expressions that read no columns, and returns their values as type t.
func (b *binder) column(at ast.Node, cells []*expr.Expr, t *types.Type, how function.Conversion) *vector.Vector {
	values := vector.New(t, 0)
	// A run of one type is cast at once.
	for start, end := 0, 0; start < len(cells); start = end {
		run := vector.New(cells[start].Type, 0)
		for ; end < len(cells) && cells[end].Type.Equal(run.Type); end++ {
			value, err := b.Evaluate(cells[end])
			check(at, err)
			run.AppendRow(value, 0)
		}
		converted, err := b.EvaluateOver(b.cast(at, expr.NewColumn(0, "", run.Type), t, how), vector.NewBatch(run.Len(), run))
		check(at, err)
		values.Append(converted, nil)
	}
	return values
}

// dayShifts holds what the operators mean for a date and a number.
var dayShifts = map[string]string{"+": "date_add", "-": "date_sub"}

func (b *binder) function(e *ast.Call, s *scope) *expr.Expr {
	if macro := b.catalog.Macro(e.Name); macro != nil {
		return b.macro(e, macro, s)
	}
	check(e, b.catalog.MissingFunction(e.Name))
	if e.Name == "grouping" {
		return b.groupingBits(e, s)
	}
	f, err := b.Lookup(e.Name)
	check(e, err)
	switch {
	case e.Over != nil || f.Window != nil:
		return b.windowCall(e, f, s)
	case f.Aggregate != nil:
		return b.aggregateCall(e, s)
	case f.Table != nil:
		failAt(e, "%s makes rows, so it must stand alone in a SELECT or in a LATERAL VIEW", e.Name)
	case e.Distinct:
		failAt(e, "DISTINCT is for aggregate functions, and %s is not one", e.Name)
	}
	if e.Name == "negative" && len(e.Args) == 1 {
		if least := negated(e.Args[0]); least != nil {
			return b.literal(least)
		}
	}
	args := b.arguments(e, s)
	isBound := func(bound *expr.Expr) bool { return bound.Op == expr.Constant && !bound.IsNull() }
	if e.Name == "between" && len(args) == 3 && (!isBound(args[1]) || !isBound(args[2])) {
		value := b.once(args[0], s)
		return b.call(e, "and", b.call(e, ">=", value, args[1]), b.call(e, "<=", value, args[2]))
	}
	if shift := dayShifts[e.Name]; shift != "" && len(args) == 2 && args[0].Type.Kind == types.KindDate && args[1].Type.IsInteger() {
		return b.call(e, shift, args...)
	}
	return b.call(e, e.Name, args...)
}

func (b *binder) arguments(e *ast.Call, s *scope) []*expr.Expr {
	if e.Star && (e.Name != "count" || e.Distinct) {
		return b.exprs([]ast.Expr{&ast.Star{Pos: e.Pos}}, s)
	}
	return b.exprs(e.Args, s)
}

func (b *binder) macro(e *ast.Call, macro *ast.CreateMacro, s *scope) (body *expr.Expr) {
	args := b.exprs(e.Args, s)
	if len(args) != len(macro.Parameters) {
		failAt(e, "macro %s takes %d arguments, not %d", e.Name, len(macro.Parameters), len(args))
	}
	parameters := &scope{clause: "a macro"}
	for i, p := range macro.Parameters {
		parameters.columns = append(parameters.columns, column{name: p.Name, value: b.cast(e, args[i], p.Type, function.Implicit)})
	}
	b.expanding(e, "macro "+e.Name, func() { body = b.expr(macro.Body, parameters) })
	return body
}
