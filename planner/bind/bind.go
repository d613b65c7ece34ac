// Package bind turns a syntax tree into a typed plan: it resolves names, checks calls, and turns subqueries into joins.
package bind

import (
	"errors"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// Catalog answers the binder's questions about names. An error that is not an *ast.Error is put at the name.
type Catalog interface {
	// Table returns a table, or else a view. Its name's Database is set.
	Table(ast.TableName) (*plan.Table, *View, error)
	// File returns files that are read with no DDL.
	File(*ast.File) (*plan.Table, error)
	// Macro returns a macro, or nil.
	Macro(name string) *ast.CreateMacro
	// MissingFunction returns the error for a function that a statement created from a Java class, or nil.
	MissingFunction(name string) error
	// Target returns where an insert's rows go.
	Target(*ast.Target) (*Target, error)
	// Script returns the step of a TRANSFORM that is given the columns in and prints the columns out.
	Script(t *ast.Transform, in, out []types.Field) (*job.Script, error)
}

// View is a stored query.
type View struct {
	Query *ast.Query
	// Database is where the query's tables are, unless it says otherwise.
	Database string
	Columns  []types.Field
	// Sources, if known, is the query's own name for each column.
	Sources []string
}

// Target is a destination, with what its table declares. For a directory, the binder fills in
// Columns, and those of the output's Spec, from the query.
type Target struct {
	plan.Destination
	// Defaults holds the DEFAULT expressions, by column.
	Defaults map[string]ast.Expr
	// Checks are the enforced constraints, over the destination's columns.
	Checks []Check
}

// Check is a condition that must not be false for any row.
type Check struct {
	Condition ast.Expr
	Message   string
}

// Options are the settings that change what a statement means.
type Options struct {
	// GroupByPosition and OrderByPosition make an integer in those clauses name a column of the SELECT.
	GroupByPosition, OrderByPosition bool
	// RegexColumns makes a name in backticks a regular expression, even if a column has that name.
	RegexColumns bool
	// Printed says that a query's rows go to the user, and do not define a table or a view.
	Printed bool
	// Parameters holds a constant for each question mark.
	Parameters []*expr.Expr
}

// binder raises its errors.
type binder struct {
	*plan.Plan
	catalog Catalog
	options Options

	database string
	ctes     *cte
	depth    int // of views and macros being expanded
}

// Statement binds an *ast.Query or an *ast.Insert.
func Statement(statement ast.Statement, catalog Catalog, context *expr.Context, options Options) (*plan.Plan, error) {
	b := &binder{Plan: &plan.Plan{Context: context}, catalog: catalog, options: options, database: context.Env.Database}
	return b.Plan, fault.Catch(func() {
		switch statement := statement.(type) {
		case *ast.Query:
			r := b.query(statement, nil)
			if options.Printed {
				r = b.trimConstants(r)
			}
			b.Roots = append(b.Roots, r.root())
		case *ast.Insert:
			b.insert(statement)
		default:
			failAt(statement, "only a query or an INSERT has a plan")
		}
	})
}

func failAt(at ast.Node, format string, args ...any) { fault.Raise(ast.Errorf(at, format, args...)) }

// check raises err, at a node unless it has a place already.
func check(at ast.Node, err error) {
	if placed := (*ast.Error)(nil); errors.As(err, &placed) {
		fault.Raise(err)
	} else if err != nil {
		failAt(at, "%v", err)
	}
}

// maxDepth is how deep views and macros may be defined in terms of others, which also ends any cycle.
const maxDepth = 200

// expanding binds stored text. Places in it mean nothing in this statement, so its errors are put at its name.
func (b *binder) expanding(at ast.Node, what string, bind func()) {
	if b.depth++; b.depth > maxDepth {
		failAt(at, "views or macros are nested more than %d deep, or in a cycle", maxDepth)
	}
	err := fault.Catch(bind)
	if b.depth--; err != nil && b.depth == 0 {
		failAt(at, "in %s: %v", what, err)
	}
	fault.Check(err)
}
