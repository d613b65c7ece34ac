package parser

import "github.com/skepdb/skep/parser/ast"

func (p *parser) statement() ast.Statement {
	if command := p.command(); command != nil {
		return command
	}
	first := p.token
	if first.kind == wordToken {
		refuse(first, p.peek(1).text)
	}
	for _, start := range []string{"select", "insert", "with", "from", "values", "map", "reduce", "("} {
		if p.at(start) {
			return p.queryOrInsert()
		}
	}
	switch p.acceptAny("create", "drop", "alter", "show", "describe", "desc", "use", "load", "truncate", "msck",
		"analyze", "explain", "reload", "quit", "exit") {
	case "create":
		return p.create(first.pos)
	case "drop":
		return p.drop(first.pos)
	case "alter":
		return p.alter(first.pos)
	case "show":
		return p.show(first.pos)
	case "describe", "desc":
		return p.describe(first.pos)
	case "use":
		return &ast.Use{Ident: p.ident()}
	case "load":
		return p.load(first.pos)
	case "truncate":
		return p.truncate(first.pos)
	case "msck":
		return p.msck(first.pos)
	case "analyze":
		return p.analyze(first.pos)
	case "explain":
		return p.explain(first.pos)
	case "reload":
		p.acceptAny("function", "functions")
		return &ast.ReloadFunctions{Pos: first.pos}
	case "quit", "exit":
		return &ast.Quit{Pos: first.pos}
	}
	p.tried = append(p.tried, "set", "reset", "source")
	p.unexpected("a statement")
	return nil
}

func (p *parser) load(pos ast.Pos) ast.Statement {
	p.expect("data")
	load := &ast.Load{Pos: pos, Local: p.accept("local")}
	p.expect("inpath")
	load.Path, load.Overwrite = p.location(), p.accept("overwrite")
	p.expect("into", "table")
	load.Table, load.Partition = p.tableName(), p.partitionSpec()
	load.InputFormat, load.Serde = p.optionalText("inputformat"), p.optionalText("serde")
	return load
}

func (p *parser) truncate(pos ast.Pos) ast.Statement {
	p.accept("table")
	truncate := &ast.Truncate{Pos: pos, Table: p.tableName(), Partition: p.partitionSpec()}
	if p.accept("columns") {
		truncate.Columns = p.identList()
	}
	return truncate
}

func (p *parser) msck(pos ast.Pos) ast.Statement {
	msck := &ast.Msck{Pos: pos, Repair: p.accept("repair")}
	p.expect("table")
	msck.Table, msck.Partition = p.tableName(), p.partitionSpec()
	mode := p.acceptAny("add", "drop", "sync")
	if mode != "" {
		p.expect("partitions")
	}
	msck.Add, msck.Drop = mode != "drop", mode == "drop" || mode == "sync"
	return msck
}

func (p *parser) analyze(pos ast.Pos) ast.Statement {
	p.expect("table")
	analyze := &ast.Analyze{Pos: pos, Table: p.tableName(), Partition: p.partitionSpec()}
	if analyze.NoScan = p.clause("cache", "metadata"); analyze.NoScan {
		return analyze
	}
	p.expect("compute", "statistics")
	analyze.NoScan = p.acceptAny("noscan", "partialscan") != ""
	analyze.ForColumns = !analyze.NoScan && p.clause("for", "columns")
	if analyze.ForColumns && p.token.isName() {
		analyze.Columns = list(p, p.ident)
	}
	return analyze
}

func (p *parser) explain(pos ast.Pos) ast.Statement {
	explain := &ast.Explain{Pos: pos}
	for !p.at("analyze", "table") {
		option := p.acceptAny("analyze", "extended", "formatted", "dependency", "logical", "authorization", "cbo",
			"ast", "locks", "reoptimization", "rewrite", "vectorization", "only", "summary", "operator", "expression",
			"detail")
		if option == "" {
			break
		}
		explain.Analyze = explain.Analyze || option == "analyze"
		explain.Extended = explain.Extended || option == "extended"
	}
	if p.token.is("explain") || p.atCommand() {
		p.unexpected("a query or an INSERT")
	}
	explain.Statement = p.statement()
	return explain
}
