package session

import (
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

// The statements here are queries in disguise.

func columnItems(columns []catalog.Column) (items []ast.Item) {
	for _, c := range columns {
		items = append(items, ast.Item{Expr: &ast.Name{Name: c.Name}})
	}
	return items
}

// selectPartition returns SELECT items FROM the rows of one partition.
func (s *statement) selectPartition(name ast.TableName, t *catalog.Table, p *catalog.Partition, items []ast.Item) *ast.Query {
	body := &ast.Select{Pos: name.Pos, Items: items, From: &ast.Table{TableName: name}}
	for i, key := range t.PartitionKeys {
		value := &ast.Cast{Value: &ast.Literal{Kind: ast.StringLiteral, Text: p.Values[i]}, Type: key.Type}
		var condition ast.Expr = &ast.Call{Name: "<=>", Args: []ast.Expr{&ast.Name{Name: key.Name}, value}}
		if !s.HasKey(key.Type, p.Values[i]) {
			condition = &ast.Call{Name: "isnull", Args: []ast.Expr{&ast.Name{Name: key.Name}}}
		}
		if body.Where != nil {
			condition = &ast.Call{Name: "and", Args: []ast.Expr{body.Where, condition}}
		}
		body.Where = condition
	}
	return &ast.Query{Pos: name.Pos, Body: body}
}

// rewrite overwrites partitions with the given expressions of their own rows, in one transaction.
func (s *statement) rewrite(name ast.TableName, t *catalog.Table, spec ast.PartitionSpec, items []ast.Item) *Result {
	tree := &ast.Insert{Pos: name.Pos}
	for _, p := range s.NeedMatching(t, spec) {
		target := &ast.Target{Pos: name.Pos, Overwrite: true, Table: &name, Query: s.selectPartition(name, t, p, items)}
		for i, key := range t.PartitionKeys {
			value := &ast.Literal{Kind: ast.StringLiteral, Text: p.Values[i]}
			target.Partition = append(target.Partition, ast.PartitionValue{Column: key.Name, Op: "=", Value: value})
		}
		tree.Targets = append(tree.Targets, target)
	}
	if tree.Targets == nil {
		return &Result{}
	}
	return s.write(tree, s.newInsert())
}

// compact relies on a map task's taking many small files, and writing one.
func (s *statement) compact(alter *ast.AlterTable, compact *ast.Compact) *Result {
	t := s.NeedStored(alter.Table, "compaction")
	if compact.Kind == "minor" {
		s.Noticef("%s has no delta files, so a minor compaction has nothing to do; COMPACT 'major' merges small files.", alter.Table)
		return &Result{}
	}
	return s.rewrite(alter.Table, t, alter.Partition, columnItems(t.Columns))
}

func (s *statement) truncateColumns(truncate *ast.Truncate) *Result {
	t := s.NeedOwner(truncate.Table)
	items := columnItems(t.Columns)
	for _, name := range truncate.Columns {
		items[warehouse.NeedColumn(t.Columns, name)].Expr = &ast.Literal{Kind: ast.NullLiteral}
	}
	return s.rewrite(truncate.Table, t, truncate.Partition, items)
}

// analyze records the counts that DESCRIBE FORMATTED shows. The planner takes its statistics from the files.
func (s *statement) analyze(analyze *ast.Analyze) {
	t := s.NeedStored(analyze.Table, "ANALYZE")
	for _, name := range analyze.Columns {
		warehouse.NeedColumn(warehouse.AllColumns(t), name)
	}
	partitions := s.NeedMatching(t, analyze.Partition)
	for _, p := range partitions {
		files := s.Files(p.Storage.Location)
		rows := warehouse.KnownRows(p, files)
		if !analyze.NoScan {
			count := []ast.Item{{Expr: &ast.Call{Name: "count", Star: true}}}
			rows = s.Rows(s.selectPartition(analyze.Table, t, p, count)).Columns[0].Ints()[0]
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
