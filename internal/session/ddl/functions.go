package ddl

import (
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

func createMacro(s *warehouse.Scope, create *ast.CreateMacro) {
	for i, p := range create.Parameters {
		if slices.ContainsFunc(create.Parameters[:i], func(other ast.Column) bool { return other.Name == p.Name }) {
			fail(p, "there are two parameters named %s", p.Name)
		}
	}
	typeOver(s, columnsOf(create.Parameters), create.Body)
	s.Macros[create.Name] = create
}

func dropMacro(s *warehouse.Scope, drop *ast.DropMacro) {
	if s.Macros[drop.Name] == nil && !mayBeMissing(s, drop.IfExists) {
		fail(drop, "unknown macro %s", drop.Name)
	}
	delete(s.Macros, drop.Name)
}

func createFunction(s *warehouse.Scope, create *ast.CreateFunction) {
	if create.Temporary {
		s.Classes[create.Name] = create.Class
	} else {
		s.Update(func(c *warehouse.Change) {
			database, name := c.FunctionName(create.Name)
			fault.Check(c.Tx.CreateFunction(&catalog.Function{Database: database, Name: name, Class: create.Class}))
		})
	}
	s.Noticef("Function %s is recorded, but calling it is an error: skep runs no Java.", create.Name)
}

func dropFunction(s *warehouse.Scope, drop *ast.DropFunction) {
	_, found := s.Classes[drop.Name]
	if drop.Temporary {
		delete(s.Classes, drop.Name)
	} else {
		s.Update(func(c *warehouse.Change) {
			if found = warehouse.Optional(c.Tx.Function(c.FunctionName(drop.Name))) != nil; found {
				fault.Check(c.Tx.DropFunction(c.FunctionName(drop.Name)))
			}
		})
	}
	if !found && !mayBeMissing(s, drop.IfExists) {
		fail(drop, "unknown function %s", drop.Name)
	}
}
