// Package calltest tests functions without a planner, from calls written in Go's syntax: split("a b", " ")[1].
// A call of a type's name, such as varchar(x, 5), is a cast; null is NULL; and column(x, ...) is several rows.
package calltest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Evaluator runs calls of some functions.
type Evaluator struct {
	Env      function.Env
	registry *function.Registry
}

// New returns an evaluator of the families' functions.
func New(families ...[]function.Family) *Evaluator {
	return &Evaluator{registry: function.NewRegistry(slices.Concat(families...)...)}
}

// Check runs each line of cases, of the form "call => result". Rows are joined by " | ", and a table function's are
// structs that start with their origin. "error: text" expects an error with that text, and "type: t" a type.
func (e *Evaluator) Check(t *testing.T, cases string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(cases)) {
		call, want, _ := strings.Cut(strings.TrimSpace(line), " =>")
		want = strings.TrimPrefix(want, " ")
		var result *vector.Vector
		var got string
		if err := fault.Catch(func() { result = e.Evaluate(call) }); err != nil {
			if got = "error: " + err.Error(); strings.HasPrefix(want, "error: ") && strings.Contains(got, want[len("error: "):]) {
				continue
			}
		} else if got = printRows(result); strings.HasPrefix(want, "type: ") {
			got = "type: " + result.Type.String()
		}
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", call, got, want)
		}
	}
}

func printRows(v *vector.Vector) string {
	rows := make([]string, v.Len())
	for row := range rows {
		rows[row] = string(literal.Append(nil, v, row))
	}
	return strings.TrimRight(strings.Join(rows, " | "), " ")
}

// Evaluate returns the value of an expression, or raises its error. A trailing _ lets a keyword be a name.
func (e *Evaluator) Evaluate(call string) *vector.Vector {
	return e.evaluate(fault.Must(parser.ParseExpr(call)))
}

func (e *Evaluator) evaluate(node ast.Expr) *vector.Vector {
	switch n := node.(type) {
	case *ast.Ident:
		if n.Name == "null" {
			return vector.OfNulls(types.Void, 1)
		}
		return vector.OfInts(types.Boolean, vector.Bit(n.Name == "true"))
	case *ast.BasicLit:
		return constant(n.Kind, n.Value)
	case *ast.UnaryExpr:
		return constant(n.X.(*ast.BasicLit).Kind, "-"+n.X.(*ast.BasicLit).Value)
	case *ast.IndexExpr:
		return e.Apply("index", e.evaluate(n.X), e.evaluate(n.Index))()
	case *ast.SelectorExpr:
		return e.Apply(".", e.evaluate(n.X), vector.OfStrings(types.String, n.Sel.Name))()
	}
	var args []*vector.Vector
	for _, arg := range node.(*ast.CallExpr).Args {
		args = append(args, e.evaluate(arg))
	}
	name := strings.TrimSuffix(node.(*ast.CallExpr).Fun.(*ast.Ident).Name, "_")
	if t := new(types.Type); t.Kind.UnmarshalText([]byte(name)) == nil && !t.IsNested() {
		if t.Kind == types.KindDecimal {
			t.Precision, t.Scale = int(args[1].Ints()[0]), int(args[2].Ints()[0])
		} else if len(args) > 1 {
			t.Length = int(args[1].Ints()[0])
		}
		return e.cast(args[0], t, function.Explicit)
	}
	if name != "column" {
		return e.Apply(name, args...)()
	}
	column := vector.New(args[0].Type, 0)
	for _, arg := range args {
		column.AppendRow(arg, 0)
	}
	return column
}

func constant(kind token.Token, text string) *vector.Vector {
	switch kind {
	case token.INT:
		return vector.OfInts(types.Int, fault.Must(strconv.ParseInt(text, 10, 32)))
	case token.FLOAT:
		return vector.OfFloats(types.Double, fault.Must(strconv.ParseFloat(text, 64)))
	}
	return vector.OfStrings(types.String, fault.Must(strconv.Unquote(text)))
}

func (e *Evaluator) cast(v *vector.Vector, to *types.Type, how function.Conversion) *vector.Vector {
	if v.Type.Equal(to) {
		return v
	}
	out := new(vector.Vector)
	fault.Must(convert.New(v.Type, to, how, &e.Env)).Run([]*vector.Vector{v}, v.Len(), out)
	return out
}

// Apply binds a function as the planner and then a task do, and returns what runs it. An argument of one row is a constant.
func (e *Evaluator) Apply(name string, args ...*vector.Vector) func() *vector.Vector {
	f, rows := e.registry.Lookup(name), 1
	if f == nil {
		fault.Raisef("no function is named %s", name)
	}
	signature, _ := e.bind(f, name, args)
	for i, param := range signature.Params {
		args[i] = e.cast(args[i], param, signature.Conversion)
	}
	again, run := e.bind(f, name, args)
	if !again.Result.Equal(signature.Result) || !slices.EqualFunc(again.Params, signature.Params, (*types.Type).Equal) {
		fault.Raisef("%s has other types when it is bound again", name)
	}
	for _, arg := range args {
		rows = max(rows, arg.Len())
	}
	for i, arg := range args {
		if arg.Len() < rows {
			args[i] = new(vector.Vector)
			args[i].Repeat(arg, 0, rows)
		}
	}
	out := new(vector.Vector)
	run(args, rows, out) // so that the caller's runs find the memory of an earlier batch
	return func() *vector.Vector {
		run(args, rows, out)
		return out
	}
}

func (e *Evaluator) bind(f *function.Function, name string, args []*vector.Vector) (function.Signature, func([]*vector.Vector, int, *vector.Vector)) {
	call := &function.Call{Name: name, Env: &e.Env, Args: make([]function.Arg, len(args))}
	for i, arg := range args {
		if call.Args[i].Type = arg.Type; arg.Len() == 1 {
			call.Args[i].Value = arg
		}
	}
	if f.Table == nil {
		s := fault.Must(f.Scalar(call))
		return s.Signature, s.Run
	}
	table := fault.Must(f.Table(call))
	result := types.Struct(append([]types.Field{{Name: "from", Type: types.Int}}, table.Columns...)...)
	var origins []int32
	columns := make([]*vector.Vector, len(table.Columns))
	for i := range columns {
		columns[i] = new(vector.Vector)
	}
	return function.Signature{Params: table.Params, Result: result}, func(args []*vector.Vector, _ int, out *vector.Vector) {
		origins = table.Expand(args, origins[:0], columns)
		out.Reset(result, len(origins))
		for row, origin := range origins {
			out.Child(0).Ints()[row] = int64(origin)
		}
		for i, column := range columns {
			out.SetChild(i+1, column)
		}
	}
}

// Benchmark times a function over a batch of the texts that row makes, followed by constant arguments.
func (e *Evaluator) Benchmark(b *testing.B, row func(i int) string, name string, constants ...string) {
	texts := vector.New(types.String, 0)
	for i := range vector.BatchRows {
		texts.AppendString([]byte(row(i)))
	}
	args := []*vector.Vector{texts}
	for _, c := range constants {
		args = append(args, e.Evaluate(c))
	}
	run := e.Apply(name, args...)
	b.Run(name+"("+strings.Join(constants, ",")+")", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			run()
		}
		b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*vector.BatchRows), "ns/row")
	})
}
