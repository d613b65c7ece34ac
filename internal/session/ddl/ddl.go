// Package ddl runs the statements that define databases, tables, views and functions. Each is one
// transaction. Its functions raise their errors.
package ddl

import (
	"strings"
	"unicode"

	"github.com/skepdb/skep/internal/settings"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

var fail = warehouse.Fail

// Run runs a statement that needs no job.
func Run(s *warehouse.Scope, statement ast.Statement) {
	switch statement := statement.(type) {
	case *ast.CreateDatabase:
		update(s, createDatabase, statement)
	case *ast.AlterDatabase:
		update(s, alterDatabase, statement)
	case *ast.DropDatabase:
		update(s, dropDatabase, statement)
	case *ast.CreateTable:
		update(s, createTable, statement)
	case *ast.CreateView:
		createView(s, statement)
	case *ast.AlterTable:
		alterTable(s, statement)
	case *ast.DropTable:
		update(s, dropTable, statement)
	case *ast.Truncate:
		update(s, truncate, statement)
	case *ast.CreateMacro:
		createMacro(s, statement)
	case *ast.DropMacro:
		dropMacro(s, statement)
	case *ast.CreateFunction:
		createFunction(s, statement)
	case *ast.DropFunction:
		dropFunction(s, statement)
	case *ast.ReloadFunctions: // every statement sees the latest
	default:
		fail(statement, "skep cannot run this statement")
	}
}

func update[S ast.Statement](s *warehouse.Scope, run func(*warehouse.Change, S), statement S) {
	s.Update(func(c *warehouse.Change) { run(c, statement) })
}

// mayBeMissing reports whether dropping what does not exist is no error. In Hive it never is by default.
func mayBeMissing(s *warehouse.Scope, ifExists bool) bool {
	return ifExists || s.Settings.Flag(settings.IgnoreMissing)
}

// longestName is what a folder's name can hold on any disk, with .db after it.
const longestName = 252

// checkName keeps a name fit to be a folder's.
func checkName(at ast.Node, what, name string) {
	unfit := func(r rune) bool {
		return r != '_' && r != '-' && r != '$' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	if name == "" || len(name) > longestName || strings.ContainsFunc(name, unfit) {
		fail(at, "%q cannot be the name of a %s: use up to %d letters, digits and underscores", name, what, longestName)
	}
}
