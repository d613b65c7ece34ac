package ddl

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/internal/warehouse/layout"
	"github.com/skepdb/skep/parser/ast"
)

// alteration is an ALTER TABLE in progress. Its actions change table, which is saved at the end.
type alteration struct {
	*warehouse.Change
	*ast.AlterTable
	table *catalog.Table
}

func alterTable(s *warehouse.Scope, alter *ast.AlterTable) {
	if query, ok := alter.Action.(*ast.SetQuery); ok {
		alterViewQuery(s, alter.Table, query)
		return
	}
	s.Update(func(c *warehouse.Change) {
		a := &alteration{c, alter, c.NeedTable(alter.Table)}
		if kind := kindOf(a.table); alter.Kind != ast.PlainTable && alter.Kind != kind {
			fail(alter.Table, "%s is a %s; use ALTER %s", alter.Table, strings.ToLower(string(kind)), kind)
		}
		database, name := a.table.Database, a.table.Name
		a.apply()
		fault.Check(c.Tx.AlterTable(database, name, a.table))
	})
}

// apply does the actions that views have too.
func (a *alteration) apply() {
	switch action := a.Action.(type) {
	case *ast.Rename:
		a.rename(action.To)
	case *ast.SetProperties:
		a.setProperties(action.Properties)
	case *ast.UnsetProperties:
		a.unsetProperties(action)
	case *ast.SetOwner:
		a.table.Owner = action.Name
	case *ast.SetRewrite:
		if action.Enabled {
			a.Noticef("ENABLE REWRITE has no effect: a query reads a materialized view only if it names it.")
		}
	case *ast.AddPartitions:
		a.addPartitions(action)
	case *ast.DropPartitions:
		a.dropPartitions(action)
	default:
		a.NeedStored(a.Table, "this change")
		a.applyToStorage()
	}
}

func (a *alteration) applyToStorage() {
	t := a.table
	switch action := a.Action.(type) {
	case *ast.SetSerde:
		a.eachLayout(func(p *catalog.Partition) { layout.SetSerDe(&p.Storage, a, action.Serde, action.Properties) })
		a.takeSchema()
	case *ast.SetFileFormat:
		a.eachLayout(func(p *catalog.Partition) { layout.SetFileFormat(&p.Storage, action.Format, a.Settings) })
	case *ast.SetLocation:
		a.setLocation(a.Path(action.Location, false))
	case *ast.AddColumns:
		a.addColumns(action)
	case *ast.ChangeColumn:
		a.changeColumn(action)
	case *ast.ChangePartitionColumn:
		a.changePartitionColumn(action.Column)
	case *ast.UpdateColumns:
		a.takeSchema()
		a.setColumns(action.Cascade, func([]catalog.Column) []catalog.Column { return t.Columns })
	case *ast.RenamePartition:
		a.renamePartition(action.To)
	case *ast.ExchangePartition:
		a.exchangePartitions(action)
	case *ast.SetBuckets:
		a.eachLayout(func(p *catalog.Partition) {
			if p.Storage.Buckets = (catalog.Buckets{}); action.Buckets != nil {
				p.Storage.Buckets = bucketsOf(t, action.Buckets)
			}
		})
	case *ast.NotSorted:
		a.eachLayout(func(p *catalog.Partition) { p.Storage.Buckets.SortColumns = nil })
	case *ast.SetSkew:
		t.Skew = skewOf(t, action.Skew)
	case *ast.AddConstraint:
		addConstraints(&a.Scope, t, []ast.Constraint{action.Constraint})
	case *ast.DropConstraint:
		dropConstraint(t, action.Name)
	case *ast.Touch:
		a.NeedMatching(t, a.Partition)
	case *ast.Tune:
		a.NeedMatching(t, a.Partition)
		a.Noticef("%s has no effect in skep.", action.Clause)
	default:
		fail(a, "skep cannot make this change to a table")
	}
}

// eachLayout changes the partitions that the statement names, or else the table.
func (a *alteration) eachLayout(change func(*catalog.Partition)) {
	t := a.table
	if a.Partition == nil {
		whole := &catalog.Partition{Columns: t.Columns, Storage: t.Storage, Properties: t.Properties}
		change(whole)
		t.Columns, t.Storage, t.Properties = whole.Columns, whole.Storage, whole.Properties
		return
	}
	for _, p := range a.NeedMatching(t, a.Partition) {
		change(p)
		a.PutPartition(t, p)
	}
}

func (a *alteration) setProperties(properties ast.Properties) {
	if a.Partition != nil {
		a.eachLayout(func(p *catalog.Partition) { p.Properties = layout.Merged(p.Properties, properties) })
		return
	}
	setProperties(a.table, properties)
	a.takeSchema()
}

func (a *alteration) unsetProperties(unset *ast.UnsetProperties) {
	a.eachLayout(func(p *catalog.Partition) {
		properties := &p.Properties
		if unset.Serde {
			properties = &p.Storage.SerDeProperties
		}
		*properties = maps.Clone(*properties)
		for _, key := range unset.Keys {
			_, exists := (*properties)[key]
			switch {
			case exists:
				delete(*properties, key)
			case key == "comment" && !unset.Serde:
				a.table.Comment = ""
			case !unset.IfExists && !unset.Serde:
				fail(a, "%s has no property '%s'%s", a.Table, key, suggest.Hint(key, slices.Collect(maps.Keys(*properties))))
			}
		}
	})
}

func (a *alteration) setLocation(folder dfs.Path) {
	if a.Partition != nil {
		a.FullValues(a.table, a.Partition, a.Partition[0])
	}
	a.eachLayout(func(p *catalog.Partition) { p.Storage.Location = folder })
}

// rename moves a managed table's folder too, unless that was chosen with LOCATION.
func (a *alteration) rename(to ast.TableName) {
	checkName(to, "table", to.Name)
	t := a.table
	// As in Hive, a bare new name is in the current database.
	from, database := a.NeedDatabase(ast.Ident{Name: warehouse.NameOf(t).Database}), a.DatabaseOf(to)
	if warehouse.IsTemporary(t) {
		from, database = a.TemporaryDatabase(from.Name), a.TemporaryDatabase(database.Name)
	}
	if warehouse.Optional(a.Tx.Table(database.Name, to.Name)) != nil {
		fail(to, "%s already exists", to)
	}
	old, moved := t.Storage.Location, database.Location.Join(to.Name)
	if (t.Kind == catalog.Managed || t.Kind == catalog.MaterializedView) && old == from.Location.Join(t.Name) && old != moved {
		a.move(old, moved)
		t.Storage.Location = moved
		for _, p := range fault.Must(a.Tx.Partitions(t)) {
			if below, inside := p.Storage.Location.Rel(old); inside {
				p.Storage.Location = moved.Join(below)
				a.PutPartition(t, p)
			}
		}
	}
	t.Database, t.Name = database.Name, to.Name
	a.MakeRoomFor(t)
}

// move renames a folder, which need not exist, to a place that is free or an empty folder.
func (a *alteration) move(from, to dfs.Path) {
	if !isEmptyFolder(a.Change, to) {
		fail(a, "cannot move the files to %s, which holds others; move or remove those first", to)
	}
	a.Remove(to)
	err := a.Tx.Rename(from, to)
	if errors.Is(err, catalog.ErrNotFound) {
		err = a.Tx.Mkdir(to)
	}
	fault.Check(err)
}
