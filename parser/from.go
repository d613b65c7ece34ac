package parser

import (
	"math"
	"strconv"
	"strings"

	"github.com/skepdb/skep/parser/ast"
)

// from parses what follows FROM.
func (p *parser) from() ast.Source {
	defer p.measured(p.measure())
	if p.at("uniquejoin") {
		return &ast.UniqueJoin{Pos: p.advance().pos, Inputs: list(p, p.uniqueJoinInput)}
	}
	left := p.joinInput()
	for {
		join := p.joinOperator()
		if join == nil {
			return left
		}
		join.Left, join.Right = left, p.joinInput()
		if p.accept("on") {
			join.On = p.expr()
		} else if p.accept("using") {
			join.Using = p.identList()
		}
		p.grow(join)
		left = p.lateralViews(join)
	}
}

// joinOperator parses the words up to JOIN, or a comma, or returns nil if neither comes next.
func (p *parser) joinOperator() *ast.Join {
	first, kind := p.token, ast.InnerJoin
	switch p.acceptAny(",", "join", "inner", "cross", "left", "right", "full", "semi", "anti", "natural") {
	case "":
		return nil
	case ",", "join":
		return &ast.Join{Pos: first.pos}
	case "natural":
		unsupported(first, "NATURAL JOIN", "name the columns with JOIN ... USING (...)")
	case "left":
		kind = ast.LeftJoin
		p.acceptAny("outer", "semi", "anti")
	case "right":
		kind = ast.RightJoin
		p.accept("outer")
	case "full":
		kind = ast.FullJoin
		p.accept("outer")
	}
	if p.previous.is("semi") {
		kind = ast.SemiJoin
	} else if p.previous.is("anti") {
		kind = ast.AntiJoin
	}
	p.expect("join")
	return &ast.Join{Pos: first.pos, Kind: kind}
}

func (p *parser) joinInput() ast.Source {
	defer p.measured(p.measure())
	switch {
	case p.token.kind == stringToken:
		file := p.file()
		file.Alias = p.alias()
		return p.lateralViews(file)
	case p.at("table", "(") || p.at("("):
		p.accept("table")
		return p.lateralViews(p.nestedSource())
	case p.at("values", "("):
		return p.lateralViews(p.derived(p.pos(), queryOf(p.values())))
	}
	return p.lateralViews(p.table())
}

// nestedSource parses a subquery or a join in parentheses.
func (p *parser) nestedSource() ast.Source {
	pos := p.pos()
	p.open("(")
	var query *ast.Query
	if p.atQuery(0) || p.at("map") || p.at("reduce") {
		query = p.query()
	} else {
		inner := p.from()
		first, ok := inner.(*ast.Derived)
		if !ok || first.Alias != "" {
			p.close(")")
			return inner
		}
		query = p.queryAfter(first.Query) // ((SELECT ...) UNION ...)
	}
	p.close(")")
	return p.derived(pos, query)
}

// derived parses the names after a subquery.
func (p *parser) derived(pos ast.Pos, query *ast.Query) ast.Source {
	d := &ast.Derived{Pos: pos, Query: query, Alias: p.alias()}
	if d.Alias != "" {
		d.Columns = p.optionalIdentList()
	}
	return d
}

func (p *parser) file() *ast.File {
	file := &ast.File{Pos: p.pos(), Path: p.text()}
	if p.at("options", "(") {
		p.advance()
		file.Options = p.propertiesWith(strings.ToLower)
	}
	return file
}

func (p *parser) table() *ast.Table {
	t := &ast.Table{TableName: p.tableName()}
	if p.at("(", "on") {
		unsupported(t, "partitioned table functions", "use window functions, or TRANSFORM with a script")
	}
	if p.at("(") && p.peek(1).kind == stringToken {
		t.Properties = p.properties()
	}
	t.Sample = p.sample()
	t.Alias = p.alias()
	if t.Sample == nil {
		t.Sample = p.sample()
	}
	return t
}

func (p *parser) uniqueJoinInput() ast.UniqueJoinInput {
	return ast.UniqueJoinInput{Preserve: p.accept("preserve"), Table: p.table(), Keys: parenthesizedList(p, p.expr)}
}

func (p *parser) lateralViews(left ast.Source) ast.Source {
	for p.at("lateral") || p.at(",", "lateral") {
		p.accept(",")
		left = p.lateralView(left)
	}
	return left
}

// lateralView parses LATERAL VIEW, or LATERAL TABLE (VALUES ...), which is a view of inline.
func (p *parser) lateralView(left ast.Source) *ast.LateralView {
	view := &ast.LateralView{Pos: p.advance().pos, Left: left}
	defer p.grow(view)
	if p.expectAny("view", "table") == "table" {
		rows := call(view, "array")
		for _, row := range parenthesized(p, p.values).Rows {
			rows.Args = append(rows.Args, call(row[0], "struct", row...))
		}
		view.Call, view.Alias, view.Columns = call(view, "inline", rows), p.alias(), p.optionalIdentList()
		return view
	}
	view.Outer = p.accept("outer")
	function := p.exprAbove(signLevel)
	if view.Call, _ = function.(*ast.Call); view.Call == nil {
		fail(function, "expected a table function, such as explode(...)")
	}
	if !p.at("as") {
		view.Alias = p.alias()
	}
	switch {
	case !p.accept("as"):
	case p.at("("):
		view.Columns = p.identList()
	default:
		view.Columns = []ast.Ident{p.ident()}
		for p.at(",") && p.peek(1).isName() && !p.peek(1).is("lateral") {
			p.advance()
			view.Columns = append(view.Columns, p.ident())
		}
	}
	return view
}

// sample parses TABLESAMPLE (...), if it comes next.
func (p *parser) sample() *ast.Sample {
	if !p.at("tablesample") {
		return nil
	}
	s := &ast.Sample{Pos: p.advance().pos}
	p.open("(")
	switch {
	case p.accept("bucket"):
		s.Kind, s.Bucket = ast.SampleBucket, int(p.integer("a bucket", 1, math.MaxInt32))
		p.expect("out", "of")
		s.Buckets = int(p.integer("a number of buckets", int64(s.Bucket), math.MaxInt32))
		if p.accept("on") {
			s.On = list(p, p.expr)
		}
	case p.token.kind != numberToken:
		s.Kind, s.Count = ast.SampleBytes, p.byteCount()
	case p.peek(1).is("percent"):
		percent, err := strconv.ParseFloat(p.number().Text, 64)
		if err != nil || percent > 100 {
			fail(p.previous, "expected a percentage from 0 to 100")
		}
		s.Kind, s.Percent = ast.SamplePercent, percent
		p.advance()
	default:
		s.Kind, s.Count = ast.SampleRows, p.rowCount()
		p.expectAny("rows", "percent")
	}
	p.close(")")
	return s
}

// byteCount parses a size such as 100M.
func (p *parser) byteCount() int64 {
	if text := p.token.text; p.token.kind == wordToken {
		power := strings.IndexByte("bkmg", text[len(text)-1])
		count, err := strconv.ParseInt(text[:len(text)-1], 10, 64)
		if power >= 0 && err == nil && count <= math.MaxInt64>>(10*power) {
			p.advance()
			return count << (10 * power)
		}
	}
	p.unexpected("BUCKET x OUT OF y, n PERCENT, n ROWS or a size such as 100M")
	return 0
}
