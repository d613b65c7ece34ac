package expr

import (
	"fmt"

	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Context is the functions and the environment in which expressions are built and evaluated. It serves one goroutine.
type Context struct {
	Functions *function.Registry
	Env       function.Env

	volatileCalls int
}

// Lookup returns a function, or an error that suggests the nearest.
func (c *Context) Lookup(name string) (*function.Function, error) {
	if f := c.Functions.Lookup(name); f != nil {
		return f, nil
	}
	if instead := foreignFunctions[name]; instead != "" {
		return nil, fmt.Errorf("unknown function %s; in HiveQL, write %s", name, instead)
	}
	return nil, fmt.Errorf("unknown function %s%s", name, suggest.Hint(name, c.Functions.Names()))
}

// Describe returns a call as a function's binder wants to see it.
func (c *Context) Describe(name string, args []*Expr) *function.Call {
	call := &function.Call{Name: name, Args: make([]function.Arg, len(args)), Env: &c.Env}
	for i, arg := range args {
		call.Args[i] = function.Arg{Type: arg.Type, Value: arg.Value}
	}
	return call
}

// Call checks a call of a scalar function, casts its arguments, and computes it now if it is constant.
func (c *Context) Call(name string, args ...*Expr) (*Expr, error) {
	f, err := c.Lookup(name)
	if err != nil {
		return nil, err
	}
	if f.Scalar == nil {
		return nil, fmt.Errorf("%s is not a function of one row", name)
	}
	scalar, err := f.Scalar(c.Describe(name, args))
	if err != nil {
		return nil, err
	}
	if args, err = c.CastAll(args, scalar.Params, scalar.Conversion); err != nil {
		return nil, err
	}
	e := Expr{Op: Call, Name: name, Type: scalar.Result, Args: args, Volatile: f.Volatile}
	if scalar.Kernel == nil || scalar.Select != nil {
		// Rules and the evaluator know conditions by one name each.
		e.Name = f.Name
	}
	if f.Volatile {
		c.volatileCalls++
		e.Index = c.volatileCalls
	}
	return c.Fold(seal(e)), nil
}

// MustCall is Call for calls that the planner makes up. It raises its error.
func (c *Context) MustCall(name string, args ...*Expr) *Expr {
	return fault.Must(c.Call(name, args...))
}

// Cast converts e to a type.
func (c *Context) Cast(e *Expr, to *types.Type, how function.Conversion) (*Expr, error) {
	if e.Type.Equal(to) {
		return e, nil
	}
	if _, err := convert.New(e.Type, to, how, &c.Env); err != nil {
		return nil, err
	}
	return c.Fold(seal(Expr{Op: Cast, Type: to, Args: []*Expr{e}, Conversion: how})), nil
}

// CastAll converts each expression to its type in params. A nil type, or nil params, leaves it as it is.
func (c *Context) CastAll(args []*Expr, params []*types.Type, how function.Conversion) (cast []*Expr, err error) {
	cast = make([]*Expr, len(args))
	for i, arg := range args {
		if cast[i] = arg; params != nil && params[i] != nil {
			if cast[i], err = c.Cast(arg, params[i], how); err != nil {
				return nil, err
			}
		}
	}
	return cast, nil
}

// Fold computes a scalar expression whose arguments are constants, with the kernels that a job would use.
// One that fails is left as it is: the query may never need its value.
func (c *Context) Fold(e *Expr) *Expr {
	if e.Op == Column || e.Op == Constant || e.Volatile {
		return e
	}
	for _, arg := range e.Args {
		if arg.Op != Constant {
			return e
		}
	}
	if value, err := c.Evaluate(e); err == nil {
		return NewConstant(value)
	}
	return e
}

// Evaluate computes an expression that has no columns.
func (c *Context) Evaluate(e *Expr) (*vector.Vector, error) {
	if e.Op == Constant {
		return e.Value, nil
	}
	return c.EvaluateOver(e, vector.NewBatch(1))
}

// EvaluateOver computes an expression for one batch.
func (c *Context) EvaluateOver(e *Expr, b *vector.Batch) (values *vector.Vector, err error) {
	err = fault.Catch(func() { values = c.Compile(e).Run(b)[0].Clone() })
	return values, err
}

// BindAggregate binds an aggregate call that has been checked already.
func (c *Context) BindAggregate(call *Expr) *function.Aggregate {
	return fault.Must(fault.Must(c.Lookup(call.Name)).Aggregate(c.Describe(call.Name, call.Args)))
}

// PassesNulls reports whether a call or cast is NULL whenever one of its arguments is.
func (c *Context) PassesNulls(e *Expr) bool {
	scalar, _ := c.bind(e)
	return !scalar.SeesNulls
}
