package parser

import "github.com/skepdb/skep/parser/ast"

// queryOrInsert parses a statement that starts as a query does, or with INSERT.
func (p *parser) queryOrInsert() ast.Statement {
	pos, with := p.pos(), p.with()
	if p.at("insert") {
		target := p.target()
		target.Query = p.query()
		return &ast.Insert{Pos: pos, With: with, Targets: []*ast.Target{target}}
	}
	if !p.accept("from") {
		return withCTEs(pos, with, p.queryAfter(p.queryTerm()))
	}
	from := p.from()
	if !p.at("insert") {
		return withCTEs(pos, with, p.queryAfter(p.selectAfter(from)))
	}
	insert := &ast.Insert{Pos: pos, With: with, From: from}
	for p.at("insert") {
		target := p.target()
		target.Query = p.selectAfter(nil)
		insert.Targets = append(insert.Targets, target)
	}
	if p.at("select") {
		unsupported(p.token, "a SELECT among the INSERTs of one FROM", "end the INSERTs with a semicolon, and give the SELECT its own FROM")
	}
	return insert
}

// target parses an INSERT clause up to its query.
func (p *parser) target() *ast.Target {
	t := &ast.Target{Pos: p.advance().pos}
	t.Overwrite = p.expectAny("into", "overwrite") == "overwrite"
	t.Local = p.accept("local", "directory")
	if t.Local || p.peek(1).kind == stringToken && p.accept("directory") {
		if !t.Overwrite {
			fail(t, "a directory can only be replaced: use INSERT OVERWRITE")
		}
		t.Directory = p.location()
		t.Storage = ast.Storage{RowFormat: p.rowFormat(), FileFormat: p.storedAs()}
		return t
	}
	p.accept("table")
	t.Table = new(p.tableName())
	t.Columns = p.targetColumns()
	t.Partition = p.partitionSpec()
	t.IfNotExists = p.ifNotExists()
	if t.Columns == nil {
		t.Columns = p.targetColumns()
	}
	return t
}

func (p *parser) targetColumns() []ast.Ident {
	if !p.at("(") || p.atQuery(1) || p.peek(1).is("(") {
		return nil
	}
	return p.identList()
}

// partitionSpec parses PARTITION (a = 1, b), if it comes next.
func (p *parser) partitionSpec() ast.PartitionSpec {
	if !p.accept("partition") {
		return nil
	}
	return p.partitionValues("=")
}

// requiredPartitionSpec parses PARTITION (...), with any of the operators.
func (p *parser) requiredPartitionSpec(operators ...string) ast.PartitionSpec {
	p.expect("partition")
	return p.partitionValues(operators...)
}

func (p *parser) partitionValues(operators ...string) ast.PartitionSpec {
	return parenthesizedList(p, func() ast.PartitionValue {
		column := p.ident()
		value := ast.PartitionValue{Pos: column.Pos, Column: column.Name, Op: "="}
		if operator := p.acceptAny(operators...); operator != "" {
			value.Op, value.Value = operator, p.constant()
		}
		return value
	})
}
