package ddl

import (
	"slices"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

func (a *alteration) addPartitions(add *ast.AddPartitions) {
	t, find := a.table, a.Finder(a.table)
	for _, added := range add.Partitions {
		values := a.FullValues(t, added.Spec, added.Spec[0])
		if find(values) != nil {
			if !add.IfNotExists {
				fail(added.Spec[0], "partition %s already exists", catalog.PartitionName(t.PartitionKeys, values))
			}
			continue
		}
		p := t.NewPartition(values)
		if t.Kind != catalog.View {
			if added.Location != "" {
				p.Storage.Location = a.partitionFolder(added.Location)
			}
			makeFolder(a.Change, added.Spec[0], t, p.Storage.Location)
		}
		a.PutPartition(t, p)
	}
}

func (a *alteration) dropPartitions(drop *ast.DropPartitions) {
	for _, spec := range drop.Specs {
		matching := a.Matching
		if !mayBeMissing(&a.Scope, drop.IfExists) {
			matching = a.NeedMatching
		}
		if i := slices.IndexFunc(spec, func(v ast.PartitionValue) bool { return v.Value == nil }); i >= 0 {
			fail(spec[i], "DROP PARTITION needs a value for %s", spec[i].Column)
		}
		for _, p := range matching(a.table, spec) {
			fault.Check(a.Tx.DropPartition(a.table, p.Values))
			if warehouse.OwnsFiles(a.table) {
				a.Remove(p.Storage.Location)
				a.pruneAbove(a.table, p)
			}
		}
	}
}

// pruneAbove removes the folders that a partition's leaving has emptied, such as year=2026.
func (a *alteration) pruneAbove(t *catalog.Table, p *catalog.Partition) {
	for folder := p.Storage.Location.Dir(); ; folder = folder.Dir() {
		if below, inside := folder.Rel(t.Storage.Location); !inside || below == "" || len(warehouse.Optional(a.Tx.List(folder))) > 0 {
			return
		}
		a.Remove(folder)
	}
}

func (a *alteration) renamePartition(to ast.PartitionSpec) {
	t := a.table
	a.transfer(t, a.NeedPartition(t, a.Partition), a.FullValues(t, to, to[0]), t.Kind == catalog.Managed)
}

func (a *alteration) exchangePartitions(exchange *ast.ExchangePartition) {
	from := a.NeedStored(exchange.From, "EXCHANGE PARTITION")
	if !warehouse.SameColumns(from.Columns, a.table.Columns) || !warehouse.SameColumns(from.PartitionKeys, a.table.PartitionKeys) {
		fail(exchange.From, "%s and %s must have the same columns and partition columns", exchange.From, a.Table)
	}
	for _, p := range a.NeedMatching(from, exchange.Spec) {
		a.transfer(from, p, p.Values, true)
	}
}

// transfer makes a partition of some table the altered table's partition with the given values.
func (a *alteration) transfer(from *catalog.Table, p *catalog.Partition, values []string, moveFiles bool) {
	if a.FindPartition(a.table, values) != nil {
		fail(a, "%s already has the partition %s", a.Table, catalog.PartitionName(a.table.PartitionKeys, values))
	}
	fault.Check(a.Tx.DropPartition(from, p.Values))
	if folder := a.table.NewPartition(values).Storage.Location; moveFiles && folder != p.Storage.Location {
		a.move(p.Storage.Location, folder)
		a.pruneAbove(from, p)
		p.Storage.Location = folder
	}
	p.Values = values
	a.PutPartition(a.table, p)
}
