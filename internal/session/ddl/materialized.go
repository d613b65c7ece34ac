package ddl

import (
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

// NewMaterializedView returns the view that a statement declares, and how to add it to the catalog once its rows
// are ready; or nil if it exists and the statement allows that.
func NewMaterializedView(s *warehouse.Scope, create *ast.CreateView) (*catalog.Table, func(*warehouse.Change)) {
	switch {
	case create.OrReplace:
		fail(create, "a materialized view cannot be replaced; use DROP MATERIALIZED VIEW IF EXISTS first")
	case create.PartitionedOn != nil:
		fail(create.PartitionedOn[0], "a materialized view cannot be partitioned; use a partitioned table and INSERT OVERWRITE")
	case create.IfNotExists && s.FindTable(create.View) != nil:
		return nil, nil
	}
	view := newView(s, create)
	stored := &ast.CreateTable{
		Pos: create.Pos, Table: create.View, Comment: create.Comment, Storage: create.Storage, Location: create.Location, Properties: create.Properties,
	}
	t := NewTable(s, stored, catalog.Fields(view.Columns))
	t.Kind, t.Columns, t.ViewText, t.ViewDatabase = catalog.MaterializedView, view.Columns, view.ViewText, view.ViewDatabase
	return t, func(c *warehouse.Change) { AddFilledTable(c, stored, t) }
}

// kindOf returns what SQL calls t.
func kindOf(t *catalog.Table) ast.TableKind {
	switch t.Kind {
	case catalog.View:
		return ast.View
	case catalog.MaterializedView:
		return ast.MaterializedView
	}
	return ast.PlainTable
}
