package parser

import (
	"strings"

	"github.com/skepdb/skep/parser/ast"
)

func (p *parser) show(pos ast.Pos) ast.Statement {
	s := &ast.Show{Pos: pos, Pattern: "*"}
	what := p.expectAny("databases", "schemas", "tables", "views", "materialized", "table", "columns", "partitions",
		"tblproperties", "create", "functions", "conf", "jobs")
	s.Kind = ast.ShowKind(strings.ToUpper(what))
	switch what {
	case "databases", "schemas":
		s.Kind = ast.ShowDatabases
		p.pattern(s)
	case "functions":
		s.Regex = p.token.kind == stringToken
		p.pattern(s)
	case "tables", "views":
		p.databaseAndPattern(s)
	case "materialized":
		p.expect("views")
		s.Kind = ast.ShowMaterializedViews
		p.databaseAndPattern(s)
	case "table":
		p.expect("extended")
		p.databaseAndPattern(s)
		s.Kind, s.Partition = ast.ShowTableExtended, p.partitionSpec()
	case "columns":
		p.expectAny("from", "in")
		s.Table = p.tableName()
		p.databaseAndPattern(s)
		if s.Database.Name != "" {
			if s.Table.Database != "" {
				fail(s.Database, "the database is named twice")
			}
			s.Table.Database, s.Database = s.Database.Name, ast.Ident{}
		}
	case "partitions":
		s.Table, s.Partition = p.tableName(), p.partitionSpec()
	case "tblproperties":
		if s.Table = p.tableName(); p.at("(") {
			s.Key = parenthesized(p, p.text)
		}
	case "create":
		if p.expectAny("table", "view", "database", "schema"); p.previous.is("table") || p.previous.is("view") {
			s.Kind, s.Table = ast.ShowCreateTable, p.tableName()
		} else {
			s.Kind, s.Database = ast.ShowCreateDatabase, p.ident()
		}
	case "conf":
		s.Key = p.text()
	}
	return s
}

func (p *parser) databaseAndPattern(s *ast.Show) {
	if p.acceptAny("in", "from") != "" {
		s.Database = p.ident()
	}
	p.pattern(s)
}

// pattern parses an optional [LIKE] pattern, in quotes or not.
func (p *parser) pattern(s *ast.Show) {
	like := p.accept("like")
	if p.token.isName() {
		s.Pattern = p.ident().Name
	} else if like || p.token.kind == stringToken {
		s.Pattern = p.text()
	}
}

// modifier moves over a keyword unless it ends the statement, where it is a name.
func (p *parser) modifier(keyword string) bool {
	return p.at(keyword) && p.peek(1).kind != endToken && !p.peek(1).is(";") && !p.peek(1).is(".") && p.accept(keyword)
}

func (p *parser) describe(pos ast.Pos) ast.Statement {
	switch {
	case p.modifier("database") || p.modifier("schema"):
		return &ast.DescribeDatabase{Extended: p.modifier("extended"), Ident: p.ident()}
	case p.modifier("function"):
		return &ast.DescribeFunction{Extended: p.modifier("extended"), Ident: p.functionOrOperator()}
	}
	d := &ast.Describe{Pos: pos, Extended: p.modifier("extended"), Formatted: p.modifier("formatted")}
	switch {
	case p.token.kind == stringToken:
		file := p.file()
		all := &ast.Select{Pos: file.Pos, Items: []ast.Item{{Expr: &ast.Star{Pos: file.Pos}}}, From: file}
		return &ast.DescribeQuery{Pos: pos, Query: queryOf(all), File: file}
	case p.atQuery(0) || p.at("("):
		return &ast.DescribeQuery{Pos: pos, Query: p.query()}
	}
	if !p.accept("materialized", "view") {
		p.modifier("table")
	}
	d.Table, d.Partition = p.tableName(), p.partitionSpec()
	for more := p.token.isName() || p.accept("."); more; more = p.accept(".") {
		d.Column = append(d.Column, p.columnStep())
	}
	if d.Partition == nil {
		d.Partition = p.partitionSpec()
	}
	return d
}

// columnStep parses a field's name, $elem$, $key$ or $value$.
func (p *parser) columnStep() ast.Ident {
	if !p.at("$") {
		return p.ident()
	}
	step := ast.Ident{Pos: p.advance().pos, Name: "$" + p.expectAny("elem", "key", "value") + "$"}
	p.expect("$")
	return step
}

func (p *parser) functionOrOperator() ast.Ident {
	name := ast.Ident{Pos: p.pos()}
	switch p.token.kind {
	case stringToken:
		name.Name = strings.ToLower(p.text())
	case symbolToken:
		name.Name = p.spelling()
		p.advance()
	default:
		return p.functionName()
	}
	return name
}
