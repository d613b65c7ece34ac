package warehouse

import (
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/parser/ast"
)

// NeedMaterialized returns a materialized view that must exist.
func (s *Scope) NeedMaterialized(name ast.TableName) *catalog.Table {
	t := s.NeedTable(name)
	if t.Kind != catalog.MaterializedView {
		Fail(name, "%s is not a materialized view", name)
	}
	return t
}

// DefinitionOf returns a name under which this statement can read a materialized view's query, as a plain view.
func (s *Scope) DefinitionOf(t *catalog.Table) ast.TableName {
	view, name := *t, NameOf(t)
	view.Kind, name.Name = catalog.View, name.Name+"'s query"
	s.isolated[name] = newCachedTable(&view)
	return name
}
