package ddl

import (
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/settings"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/internal/warehouse/layout"
	"github.com/skepdb/skep/parser/ast"
)

func columnsOf(declared []ast.Column) (columns []catalog.Column) {
	for _, c := range declared {
		columns = append(columns, catalog.Column{Name: c.Name, Type: c.Type, Comment: c.Comment})
	}
	return columns
}

// maxColumns bounds the passes that take time in the square of the number of columns.
const maxColumns = 100_000

func checkColumns(at ast.Node, t *catalog.Table) {
	if len(t.Columns) == 0 || len(t.Columns) > maxColumns {
		fail(at, "a table needs from 1 to %d columns, besides its partition columns", maxColumns)
	}
	seen := map[string]bool{}
	for i, c := range warehouse.AllColumns(t) {
		isKey := i >= len(t.Columns)
		switch {
		case seen[c.Name] && isKey:
			fail(at, "partition column %s is declared twice; list it in PARTITIONED BY only", c.Name)
		case seen[c.Name]:
			fail(at, "there are two columns named %s", c.Name)
		case c.Type == nil:
			fail(at, "column %s needs a type", c.Name)
		case isKey && c.Type.IsNested():
			fail(at, "partition column %s is %s, but must be of a primitive type", c.Name, c.Type)
		}
		seen[c.Name] = true
	}
}

// takeSchema gives the table the columns of its Avro schema, if it has one.
func (a *alteration) takeSchema() { a.table.Columns = a.WithSchema(a.table).Columns }

// setColumns gives new columns to the named partition, or else to the table, and with cascade its partitions.
func (a *alteration) setColumns(cascade bool, change func([]catalog.Column) []catalog.Column) {
	if _, updates := a.Action.(*ast.UpdateColumns); warehouse.HasSchema(a.table) && !updates {
		fail(a, "the table's columns come from its Avro schema; change avro.schema.literal or avro.schema.url instead")
	}
	apply := func(p *catalog.Partition) {
		columns := change(slices.Clone(p.Columns))
		checkColumns(a, &catalog.Table{Columns: columns, PartitionKeys: a.table.PartitionKeys})
		a.checkTypes(p.Columns, columns)
		if len(columns) != len(p.Columns) && a.mayHoldFiles(p) {
			layout.Resize(&p.Storage, len(p.Columns), len(columns))
		}
		p.Columns = columns
	}
	a.eachLayout(apply)
	if cascade && a.Partition == nil && len(a.table.PartitionKeys) > 0 {
		for _, p := range a.Matching(a.table, nil) {
			layout.Resize(&p.Storage, len(p.Columns), len(a.table.Columns))
			p.Columns = a.table.Columns
			a.PutPartition(a.table, p)
		}
	}
}

// mayHoldFiles is true of any external table, where old programs may go on writing the old columns.
func (a *alteration) mayHoldFiles(p *catalog.Partition) bool {
	return a.table.Kind == catalog.External || len(a.Files(p.Storage.Location)) > 0
}

// checkTypes compares by position, which is how most files are read.
func (a *alteration) checkTypes(before, after []catalog.Column) {
	if !a.Settings.Flag(settings.CheckColumnChange) || layout.ReadsByName(a.table.Storage) {
		return
	}
	for i := range min(len(before), len(after)) {
		if from, to := before[i].Type, after[i].Type; !widens(from, to) {
			fail(a, "column %d (%s) would read values that were stored as %s, and not all of them are %s; SET %s=false allows this",
				i+1, after[i].Name, from, to, settings.CheckColumnChange)
		}
	}
}

func widens(from, to *types.Type) bool {
	switch {
	case from.Kind == to.Kind, from.Kind == types.KindVoid:
		return true
	case from.IsNumeric() && to.IsNumeric():
		return from.Kind < to.Kind
	case from.IsText():
		return to.IsText() || to.Kind == types.KindDouble || to.Kind == types.KindDecimal
	}
	return to.IsText() && !from.IsNested() || from.Kind == types.KindDate && to.Kind == types.KindTimestamp
}

func (a *alteration) addColumns(add *ast.AddColumns) {
	a.setColumns(add.Cascade, func(columns []catalog.Column) []catalog.Column {
		if add.Replace {
			columns = nil
		}
		return append(columns, columnsOf(add.Columns)...)
	})
	t := a.table
	missing := func(name string) bool { return warehouse.IndexOf(warehouse.AllColumns(t), name) < 0 }
	buckets := t.Storage.Buckets
	if slices.ContainsFunc(buckets.Columns, missing) || slices.ContainsFunc(buckets.SortColumns, func(c catalog.SortColumn) bool { return missing(c.Name) }) {
		fail(a, "the table is clustered or sorted by a column that would be gone; use ALTER TABLE ... NOT CLUSTERED first")
	}
	if t.Skew != nil && slices.ContainsFunc(t.Skew.Columns, missing) {
		t.Skew = nil
	}
	t.Constraints = slices.DeleteFunc(t.Constraints, func(c catalog.Constraint) bool {
		return slices.ContainsFunc(c.Columns, missing) || slices.ContainsFunc(checkedColumns(c), missing)
	})
	addConstraints(&a.Scope, t, add.Constraints)
}

func (a *alteration) changeColumn(change *ast.ChangeColumn) {
	a.setColumns(change.Cascade, func(columns []catalog.Column) []catalog.Column {
		if warehouse.IndexOf(a.table.PartitionKeys, change.Old.Name) >= 0 {
			fail(change.Old, "%s is a partition column; ALTER TABLE ... PARTITION COLUMN (name type) changes its type", change.Old.Name)
		}
		i := warehouse.NeedColumn(columns, change.Old)
		column := columns[i]
		column.Name, column.Type = change.New.Name, change.New.Type
		if change.New.Comment != "" {
			column.Comment = change.New.Comment
		}
		columns = slices.Delete(columns, i, i+1)
		if change.First {
			i = 0
		} else if change.After != nil && change.After.Name != change.Old.Name {
			i = warehouse.NeedColumn(columns, *change.After) + 1
		}
		return slices.Insert(columns, i, column)
	})
	if a.Partition == nil && change.Old.Name != change.New.Name {
		renameReferences(a.table, change.Old, change.New.Name)
	}
	addConstraints(&a.Scope, a.table, change.Constraints)
}

func renameReferences(t *catalog.Table, from ast.Ident, to string) {
	rename := func(names []string) {
		if i := slices.Index(names, from.Name); i >= 0 {
			names[i] = to
		}
	}
	rename(t.Storage.Buckets.Columns)
	for i, c := range t.Storage.Buckets.SortColumns {
		if c.Name == from.Name {
			t.Storage.Buckets.SortColumns[i].Name = to
		}
	}
	if t.Skew != nil {
		rename(t.Skew.Columns)
	}
	for _, c := range t.Constraints {
		if rename(c.Columns); slices.Contains(checkedColumns(c), from.Name) {
			fail(from, "the constraint %s checks this column; drop it first with ALTER TABLE ... DROP CONSTRAINT", c.Name)
		}
	}
}

func (a *alteration) changePartitionColumn(column ast.Column) {
	i := warehouse.NeedColumn(a.table.PartitionKeys, ast.Ident{Pos: column.Pos, Name: column.Name})
	key := &a.table.PartitionKeys[i]
	if key.Type = column.Type; column.Comment != "" {
		key.Comment = column.Comment
	}
	checkColumns(column, a.table)
	for _, values := range a.MatchingValues(a.table, nil) {
		if _, valid := a.Normal(key.Type, values[i]); !valid && !a.Settings.Flag(settings.Lenient) {
			fail(column, "partition %s has a value that is not %s; drop or rename it first, or SET skep.lenient=true to read it as NULL",
				catalog.PartitionName(a.table.PartitionKeys, values), key.Type)
		}
	}
}
