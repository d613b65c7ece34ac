package session

import (
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/internal/warehouse/layout"
	"github.com/skepdb/skep/parser/ast"
)

// The statements here are queries in disguise.

func columnItems(columns []catalog.Column) (items []ast.Item) {
	for _, c := range columns {
		items = append(items, ast.Item{Expr: &ast.Name{Name: c.Name}})
	}
	return items
}

// selectPartition returns SELECT items FROM one partition.
func (s *statement) selectPartition(t *catalog.Table, p *catalog.Partition, items []ast.Item) *ast.Query {
	return &ast.Query{Body: &ast.Select{Items: items, From: &ast.Table{TableName: s.Isolate(t, p)}}}
}

// rewrite overwrites partitions with the given expressions of their own rows, in one transaction.
func (s *statement) rewrite(name ast.TableName, t *catalog.Table, spec ast.PartitionSpec, items []ast.Item) *Result {
	tree, insert := &ast.Insert{Pos: name.Pos}, s.newInsert()
	insert.Partitions = map[*ast.Target]*catalog.Partition{}
	for _, p := range s.NeedMatching(t, spec) {
		if policy := layout.Merged(p.Storage.SerDeProperties, t.Properties)["skep.malformed"]; policy == "null" || policy == "skip" {
			warehouse.Fail(name, "rewriting %s would lose its malformed lines for good; use INSERT OVERWRITE if that is meant", name)
		} else if !warehouse.SameColumns(p.Columns, t.Columns) && !s.ReadsWithTableColumns(t, p) {
			warehouse.Fail(name, "partition %s has other columns than the table; update it first with ALTER TABLE ... REPLACE COLUMNS (...) CASCADE",
				catalog.PartitionName(t.PartitionKeys, p.Values))
		}
		target := &ast.Target{Pos: name.Pos, Overwrite: true, Table: &name, Query: s.selectPartition(t, p, items)}
		tree.Targets, insert.Partitions[target] = append(tree.Targets, target), p
	}
	if tree.Targets == nil {
		return &Result{}
	}
	return s.write(tree, insert)
}

// compact relies on a map task's taking many small files, and writing one.
func (s *statement) compact(alter *ast.AlterTable, compact *ast.Compact) *Result {
	t := s.NeedStored(alter.Table, "compaction")
	if compact.Kind == "minor" {
		s.Noticef("%s has no delta files, so a minor compaction has nothing to do; COMPACT 'major' merges small files.", alter.Table)
		return &Result{}
	}
	return s.rewrite(alter.Table, t, alter.Partition, columnItems(s.WithSchema(t).Columns))
}

func (s *statement) truncateColumns(truncate *ast.Truncate) *Result {
	t := s.NeedOwner(truncate.Table)
	items := columnItems(s.WithSchema(t).Columns)
	for _, name := range truncate.Columns {
		items[warehouse.NeedColumn(s.WithSchema(t).Columns, name)].Expr = &ast.Literal{Kind: ast.NullLiteral}
	}
	return s.rewrite(truncate.Table, t, truncate.Partition, items)
}

// analyze records the counts that DESCRIBE FORMATTED shows. The planner takes its statistics from the files.
func (s *statement) analyze(analyze *ast.Analyze) {
	t := s.NeedTable(analyze.Table)
	if t.Kind != catalog.MaterializedView {
		s.NeedStored(analyze.Table, "ANALYZE")
	}
	for _, name := range analyze.Columns {
		warehouse.NeedColumn(warehouse.AllColumns(t), name)
	}
	partitions := s.NeedMatching(t, analyze.Partition)
	for _, p := range partitions {
		files := s.Files(p.Storage.Location)
		rows := warehouse.KnownRows(p, files)
		if !analyze.NoScan {
			count := []ast.Item{{Expr: &ast.Call{Name: "count", Star: true}}}
			rows = s.Rows(s.selectPartition(t, p, count)).Columns[0].Ints()[0]
		}
		warehouse.SetStatistics(p, files, rows)
	}
	s.Update(func(c *warehouse.Change) {
		t := c.NeedTable(analyze.Table)
		for _, counted := range partitions {
			if p := c.FindPartition(t, counted.Values); p != nil {
				files := c.Files(p.Storage.Location)
				warehouse.SetStatistics(p, files, warehouse.KnownRows(counted, files))
				c.PutPartition(t, p)
			}
		}
	})
}
