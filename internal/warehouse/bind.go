package warehouse

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/warehouse/layout"
	"github.com/skepdb/skep/parser"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/bind"
	"github.com/skepdb/skep/planner/plan"
)

// Table implements bind.Catalog.
func (s *Scope) Table(name ast.TableName) (table *plan.Table, view *bind.View, err error) {
	err = fault.Catch(func() {
		entry := s.cached(name)
		t := entry.table
		s.Used = append(s.Used, t)
		if t.Kind == catalog.View {
			query := fault.Must(parser.ParseQuery(t.ViewText))
			view = &bind.View{Query: query, Database: t.ViewDatabase, Columns: catalog.Fields(AllColumns(t)), Sources: t.ViewSources}
			return
		}
		table = &plan.Table{
			Database: name.Database, Name: t.Name,
			Columns: layout.Fields(t.Storage, t.Columns), PartitionKeys: catalog.Fields(t.PartitionKeys),
			Buckets: BucketsOf(t), Storage: &storage{s, entry},
		}
	})
	return table, view, err
}

// BucketsOf returns how a table is clustered.
func BucketsOf(t *catalog.Table) plan.Buckets {
	declared := t.Storage.Buckets
	buckets := plan.Buckets{Count: declared.Count, OldHash: t.Properties["bucketing_version"] == "1"}
	for _, name := range declared.Columns {
		buckets.Columns = append(buckets.Columns, IndexOf(t.Columns, name))
	}
	for _, c := range declared.SortColumns {
		buckets.Order = append(buckets.Order, plan.BucketOrder{Column: IndexOf(t.Columns, c.Name), Descending: c.Descending})
	}
	return buckets
}

// Macro implements bind.Catalog.
func (s *Scope) Macro(name string) *ast.CreateMacro { return s.Macros[name] }

// FunctionName splits the name of a permanent function.
func (s *Scope) FunctionName(name string) (database, function string) {
	if database, function, ok := strings.Cut(name, "."); ok {
		return database, function
	}
	return s.Database, name
}

// ClassOf returns the Java class that CREATE FUNCTION gave a name, or "".
func (s *Scope) ClassOf(name string) string {
	if class, ok := s.Classes[name]; ok {
		return class
	} else if s.Functions.Lookup(name) != nil {
		return ""
	} else if f := Optional(s.Reader().Function(s.FunctionName(name))); f != nil {
		return f.Class
	}
	return ""
}

// MissingFunction implements bind.Catalog.
func (s *Scope) MissingFunction(name string) error {
	if class := s.ClassOf(name); class != "" {
		return fmt.Errorf("function %s is the Java class %s, and skep runs no Java; use a built-in function, CREATE TEMPORARY MACRO or TRANSFORM", name, class)
	}
	return nil
}
