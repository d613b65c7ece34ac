package parser

import (
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
)

// atQuery reports whether the token n places ahead starts a query, and cannot start an expression.
func (p *parser) atQuery(n int) bool {
	t := p.peek(n)
	return t.is("select") || t.is("with") || t.is("from") || t.is("values") && p.peek(n+1).is("(")
}

func (p *parser) query() *ast.Query {
	defer p.measured(p.measure())
	pos, with := p.pos(), p.with()
	return withCTEs(pos, with, p.queryAfter(p.queryTerm()))
}

func (p *parser) with() []*ast.CTE {
	if !p.accept("with") {
		return nil
	}
	if p.at("recursive") && !p.peek(1).is("as") && p.peek(1).isName() {
		unsupported(p.token, "WITH RECURSIVE", "join the table to itself once for each level")
	}
	return list(p, func() *ast.CTE {
		name := p.ident()
		cte := &ast.CTE{Pos: name.Pos, Name: name.Name, Columns: p.optionalIdentList()}
		p.expect("as")
		cte.Query = parenthesized(p, p.query)
		return cte
	})
}

func withCTEs(pos ast.Pos, with []*ast.CTE, q *ast.Query) *ast.Query {
	if with == nil {
		return q
	}
	if q.With != nil {
		q = &ast.Query{Body: q}
	}
	q.Pos, q.With = pos, with
	return q
}

func hasClauses(q *ast.Query) bool {
	return q.With != nil || q.OrderBy != nil || q.SortBy != nil || q.DistributeBy != nil || q.ClusterBy != nil ||
		q.Limit != nil || q.Offset > 0
}

// bodyOf returns q as a part of another query.
func bodyOf(q *ast.Query) ast.Body {
	if hasClauses(q) {
		return q
	}
	return q.Body
}

func queryOf(body ast.Body) *ast.Query {
	if q, ok := body.(*ast.Query); ok {
		return q
	}
	return &ast.Query{Pos: body.Position(), Body: body}
}

// queryAfter parses the set operations and the ordering that follow a query's first term.
func (p *parser) queryAfter(first *ast.Query) *ast.Query {
	body := bodyOf(first)
	var run *ast.SetOp
	for op := p.setOperator(); op != nil; op = p.setOperator() {
		if run == nil || run.Kind != op.Kind || run.All != op.All {
			op.Inputs = []ast.Body{body}
			run, body = op, op
			p.grow(op)
		}
		run.Inputs = append(run.Inputs, bodyOf(p.queryTerm()))
	}
	q := &ast.Query{Pos: first.Pos, Body: body}
	p.ordering(q)
	if op := p.setOperator(); op != nil {
		fail(op, "put the query before this in parentheses: without them, ORDER BY and LIMIT belong at the very end")
	}
	p.grow(q)
	return queryOf(bodyOf(q))
}

func (p *parser) setOperator() *ast.SetOp {
	pos := p.pos()
	var kind ast.SetOpKind
	switch p.acceptAny("union", "intersect", "except", "minus") {
	case "":
		return nil
	case "intersect":
		kind = ast.Intersect
	case "except", "minus":
		kind = ast.Except
	}
	return &ast.SetOp{Pos: pos, Kind: kind, All: p.acceptAny("all", "distinct") == "all"}
}

// queryTerm parses one input of a set operation.
func (p *parser) queryTerm() *ast.Query {
	defer p.measured(p.measure())
	switch {
	case p.at("("):
		return parenthesized(p, p.query)
	case p.at("values"):
		return queryOf(p.values())
	case p.accept("from"):
		return p.selectAfter(p.from())
	}
	s := p.selectList()
	if p.accept("from") {
		s.From = p.from()
	}
	p.selectClauses(s)
	return queryOf(s)
}

// selectAfter parses the SELECT that follows FROM from. As in Hive, it keeps its own ordering in a set operation.
// from is nil in a branch of a multi-insert.
func (p *parser) selectAfter(from ast.Source) *ast.Query {
	s := p.selectList()
	for p.at("lateral") {
		view := p.lateralView(from)
		if from == nil {
			s.Laterals = append(s.Laterals, view)
		} else {
			from = view
		}
	}
	s.From = from
	p.selectClauses(s)
	q := queryOf(s)
	p.ordering(q)
	return q
}

func (p *parser) selectList() *ast.Select {
	s := &ast.Select{Pos: p.pos()}
	switch {
	case p.acceptAny("map", "reduce") != "":
		s.Items = list(p, p.item)
		s.Transform = p.transform(s.Pos)
	case !p.accept("select"):
		p.unexpected("SELECT")
	case p.at("transform", "("):
		pos := p.advance().pos
		s.Items = parenthesizedList(p, p.item)
		s.Transform = p.transform(pos)
	default:
		s.Distinct = p.acceptAny("all", "distinct") == "distinct"
		s.Items = list(p, p.item)
	}
	return s
}

func (p *parser) item() ast.Item {
	item := ast.Item{Expr: p.exprOrStar()}
	if _, isStar := item.Expr.(*ast.Star); isStar {
		return item
	}
	if p.at("as", "(") {
		p.advance()
		item.Aliases = p.identList()
	} else {
		item.Alias = p.alias()
	}
	return item
}

func (p *parser) selectClauses(s *ast.Select) {
	if p.accept("where") {
		s.Where = p.expr()
	}
	if p.clause("group", "by") {
		s.GroupBy, s.GroupingSets = p.groupBy()
	}
	if p.accept("having") {
		s.Having = p.expr()
	}
	if p.accept("window") {
		s.Windows = list(p, p.namedWindow)
	}
}

// transform parses what follows the inputs of a script.
func (p *parser) transform(pos ast.Pos) *ast.Transform {
	t := &ast.Transform{Pos: pos, In: p.rowFormat(), RecordWriter: p.optionalText("recordwriter")}
	p.expect("using")
	t.Command = p.text()
	if p.accept("as") {
		if p.at("(") {
			t.Columns = parenthesizedList(p, p.scriptColumn)
		} else {
			t.Columns = list(p, p.scriptColumn)
		}
	}
	t.Out, t.RecordReader = p.rowFormat(), p.optionalText("recordreader")
	return t
}

func (p *parser) scriptColumn() ast.Column {
	name := p.ident()
	column := ast.Column{Pos: name.Pos, Name: name.Name, Type: types.String}
	if p.at("map", "<") || p.atAlias() && !p.at("recordreader") {
		column.Type, column.Comment = p.dataType(), p.optionalText("comment")
	}
	return column
}

func (p *parser) values() *ast.Values {
	v := &ast.Values{Pos: p.pos()}
	p.expect("values")
	for more := true; more; more = p.accept(",") {
		pos, row := p.pos(), parenthesizedList(p, p.value)
		if len(v.Rows) > 0 && len(row) != len(v.Rows[0]) {
			fail(pos, "this row has %d values, but the first has %d", len(row), len(v.Rows[0]))
		}
		v.Rows = append(v.Rows, row)
	}
	return v
}

func (p *parser) value() ast.Expr {
	if p.at("default", ",") || p.at("default", ")") {
		return &ast.Default{Pos: p.advance().pos}
	}
	return p.expr()
}
