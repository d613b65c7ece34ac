package ddl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser"
	"github.com/skepdb/skep/parser/ast"
)

func addConstraints(s *warehouse.Scope, t *catalog.Table, declared []ast.Constraint) {
	for _, d := range declared {
		c := catalog.Constraint{
			Name: d.Name, Kind: catalog.ConstraintKind(d.Kind), Columns: existingColumns(warehouse.AllColumns(t), d.Columns),
			Expression: d.Text, Enabled: !d.Disabled, Validate: d.Validate, Rely: d.Rely,
		}
		switch d.Kind {
		case ast.ForeignKey:
			parent := t
			if d.Parent.Name != t.Name || s.DatabaseOf(d.Parent).Name != warehouse.NameOf(t).Database {
				parent = s.NeedTable(d.Parent)
			}
			c.Parent, c.ParentColumns = warehouse.NameOf(parent).String(), existingColumns(warehouse.AllColumns(parent), d.ParentColumns)
		case ast.DefaultValue:
			column := warehouse.AllColumns(t)[warehouse.IndexOf(warehouse.AllColumns(t), c.Columns[0])]
			if given := typeOver(s, nil, d.Expr); given.IsNested() && !column.Type.IsNested() {
				fail(d, "the DEFAULT of %s is %s, and not %s", column.Name, given, column.Type)
			}
			t.Constraints = slices.DeleteFunc(t.Constraints, func(old catalog.Constraint) bool {
				return old.Kind == catalog.Default && old.Columns[0] == column.Name
			})
		case ast.Check:
			if given := typeOver(s, t.Columns, d.Expr); given.Kind != types.KindBoolean {
				fail(d, "CHECK needs a condition, and this is %s", given)
			}
		}
		for n := 1; d.Name == "" && (c.Name == "" || findConstraint(t, c.Name) >= 0); n++ {
			c.Name = fmt.Sprintf("%s_%s_%d", t.Name, strings.ReplaceAll(strings.ToLower(string(c.Kind)), " ", "_"), n)
		}
		if findConstraint(t, c.Name) >= 0 {
			fail(d, "the table already has a constraint named %s", c.Name)
		}
		t.Constraints = append(t.Constraints, c)
	}
}

// typeOver checks an expression over the given columns, and returns its type.
func typeOver(s *warehouse.Scope, columns []catalog.Column, e ast.Expr) *types.Type {
	body := &ast.Select{Pos: e.Position(), Items: []ast.Item{{Expr: e}}}
	if len(columns) > 0 {
		row := &ast.Select{}
		for _, c := range columns {
			row.Items = append(row.Items, ast.Item{Alias: c.Name, Expr: &ast.Cast{Value: &ast.Literal{Kind: ast.NullLiteral}, Type: c.Type}})
		}
		body.From = &ast.Derived{Query: &ast.Query{Body: row}}
	}
	return s.Queries.Columns(&ast.Query{Body: body})[0].Type
}

func findConstraint(t *catalog.Table, name string) int {
	return slices.IndexFunc(t.Constraints, func(c catalog.Constraint) bool { return c.Name == name })
}

func dropConstraint(t *catalog.Table, name ast.Ident) {
	i := findConstraint(t, name.Name)
	if i < 0 {
		var names []string
		for _, c := range t.Constraints {
			names = append(names, c.Name)
		}
		fail(name, "unknown constraint %s%s", name.Name, suggest.Hint(name.Name, names))
	}
	t.Constraints = slices.Delete(t.Constraints, i, i+1)
}

// checkedColumns returns the names in a CHECK's condition.
func checkedColumns(c catalog.Constraint) (names []string) {
	if c.Kind == catalog.Check {
		ast.Walk(fault.Must(parser.ParseExpr(c.Expression)), func(e ast.Expr) bool {
			if name, ok := e.(*ast.Name); ok {
				names = append(names, name.Name)
			}
			return true
		})
	}
	return names
}
