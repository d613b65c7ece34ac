package parser

import "github.com/skepdb/skep/parser/ast"

// A precedence is how tightly an operator binds. The order is Hive's, except that IS is below arithmetic:
// Hive reads a + b IS NULL as a + (b IS NULL), and then refuses it.
type precedence uint8

const (
	notAnOperator precedence = iota
	orLevel
	andLevel
	notLevel
	equalityLevel
	comparisonLevel
	isLevel
	bitOrLevel
	bitAndLevel
	concatLevel
	sumLevel
	productLevel
	xorLevel
	signLevel
	suffixLevel
)

// operatorLevel returns the precedence of the infix or suffix operator that comes next.
func (p *parser) operatorLevel() precedence {
	if p.token.kind != wordToken && p.token.kind != symbolToken {
		return notAnOperator
	}
	switch p.token.text {
	case "or":
		return orLevel
	case "and":
		return andLevel
	case "=", "<>", "<=>":
		return equalityLevel
	case "<", "<=", ">", ">=", "like", "rlike", "regexp", "in", "between", "not":
		return comparisonLevel
	case "is":
		if p.at("is", "distinct") || p.at("is", "not", "distinct") {
			return equalityLevel
		}
		return isLevel
	case "|":
		return bitOrLevel
	case "&":
		return bitAndLevel
	case "||":
		return concatLevel
	case "+", "-":
		return sumLevel
	case "*", "/", "%", "div":
		return productLevel
	case "^":
		return xorLevel
	case "[", ".":
		return suffixLevel
	}
	return notAnOperator
}

func call(at ast.Node, name string, args ...ast.Expr) *ast.Call {
	return &ast.Call{Pos: at.Position(), Name: name, Args: args}
}

func negateIf(negate bool, e ast.Expr) ast.Expr {
	if negate {
		return call(e, "not", e)
	}
	return e
}

func (p *parser) expr() ast.Expr { return p.exprAbove(notAnOperator) }

// exprAbove parses an expression whose operators all bind tighter than floor.
func (p *parser) exprAbove(floor precedence) ast.Expr { return p.exprFrom(p.prefixed, floor) }

// exprFrom is exprAbove with its own rule for the first operand.
func (p *parser) exprFrom(first func() ast.Expr, floor precedence) ast.Expr {
	defer p.measured(p.measure())
	start := p.pos()
	p.operands++
	checkHeight(start, p.operands)
	e := first()
	p.grow(e)
	for level := p.operatorLevel(); level > floor; level = p.operatorLevel() {
		e = p.operation(e, level)
		p.grow(e)
	}
	p.operands--
	return e
}

func (p *parser) prefixed() ast.Expr {
	switch t := p.token; {
	case t.is("not"):
		return call(p.advance(), "not", p.exprAbove(notLevel))
	case t.is("-"):
		return call(p.advance(), "negative", p.exprAbove(signLevel))
	case t.is("+"):
		return call(p.advance(), "positive", p.exprAbove(signLevel))
	case t.is("~"):
		return call(p.advance(), "~", p.exprAbove(signLevel))
	}
	return p.primary()
}

// operation parses the operator that follows left, and its other operands.
func (p *parser) operation(left ast.Expr, level precedence) ast.Expr {
	switch level {
	case orLevel, andLevel:
		return p.run(left, p.token.text, level)
	case concatLevel:
		return p.run(left, "concat", level)
	case equalityLevel, comparisonLevel:
		return p.comparison(left, level)
	case isLevel:
		name, operator := "is", p.advance()
		if p.accept("not") {
			name = "isnot"
		}
		test := p.expectAny("null", "true", "false", "unknown")
		if test == "unknown" {
			test = "null"
		}
		return call(operator, name+test, left)
	case suffixLevel:
		return p.suffix(left)
	}
	operator := p.advance()
	return call(operator, operator.text, left, p.exprAbove(level))
}

// run parses a run of one associative operator into one call.
func (p *parser) run(first ast.Expr, name string, level precedence) ast.Expr {
	operator, run := p.token.text, call(p.token, name, first)
	for p.accept(operator) {
		run.Args = append(run.Args, p.exprAbove(level))
	}
	return run
}

func (p *parser) comparison(left ast.Expr, level precedence) ast.Expr {
	negate := p.accept("not")
	operator := p.token
	if negate {
		p.expectAny("in", "like", "rlike", "regexp", "between")
	} else {
		p.advance()
	}
	var e ast.Expr
	switch {
	case operator.is("is"):
		negate = !p.accept("not")
		p.expect("distinct", "from")
		e = call(operator, "<=>", left, p.exprAbove(level))
	case operator.is("in"):
		e = p.in(operator, left)
	case operator.is("between"):
		low := p.exprAbove(level)
		p.expect("and")
		e = call(operator, "between", left, low, p.exprAbove(level))
	case operator.is("regexp"):
		e = call(operator, "rlike", left, p.exprAbove(level))
	case p.at("any", "(") || p.at("some", "(") || p.at("all", "("):
		e = p.quantified(operator, left)
	default:
		e = call(operator, operator.text, left, p.exprAbove(level))
	}
	return negateIf(negate, e)
}

func (p *parser) in(operator token, value ast.Expr) *ast.In {
	in := &ast.In{Pos: operator.pos, Value: value}
	in.List, in.Query = p.listOrQuery()
	return in
}

// quantified parses the ANY (...) or ALL (...) after an operator.
func (p *parser) quantified(operator token, left ast.Expr) ast.Expr {
	all := p.advance().is("all")
	for _, pair := range [][2]string{{"=", "<>"}, {"<>", "="}, {"<", ">="}, {">=", "<"}, {">", "<="}, {"<=", ">"}} {
		if !operator.is(pair[0]) {
			continue
		}
		in := p.in(operator, left)
		if in.Operator = pair[0]; all {
			in.Operator = pair[1]
		}
		if in.Operator == "=" {
			in.Operator = ""
		} else if in.Query == nil {
			unsupported(operator, "ANY or ALL with a list after this operator", "compare with greatest() or least()")
		}
		return negateIf(all, in)
	}
	if !operator.is("like") {
		unsupported(operator, "ANY or ALL after this operator", "use EXISTS")
	}
	args := append([]ast.Expr{left}, parenthesizedList(p, p.expr)...)
	if all {
		return call(operator, "likeall", args...)
	}
	return call(operator, "likeany", args...)
}

// suffix parses [index], .field, .* or the .function(...) after a database's name.
func (p *parser) suffix(of ast.Expr) ast.Expr {
	if p.at("[") {
		index := &ast.Index{Pos: p.pos(), Of: of}
		p.open("[")
		index.Index = p.expr()
		p.close("]")
		return index
	}
	p.expect(".")
	if p.accept("*") {
		return star(of)
	}
	field := p.ident()
	if database, ok := of.(*ast.Name); ok && p.at("(") {
		return p.call(call(database, database.Name+"."+field.Name))
	}
	return &ast.Field{Pos: field.Pos, Of: of, Name: field.Name, Quoted: p.previous.kind == quotedToken}
}

func star(of ast.Expr) *ast.Star {
	switch of := of.(type) {
	case *ast.Name:
		return &ast.Star{Pos: of.Pos, Qualifier: []string{of.Name}}
	case *ast.Field:
		s := star(of.Of)
		s.Qualifier = append(s.Qualifier, of.Name)
		return s
	}
	fail(of, "only the name of a table can come before .*")
	return nil
}

// listOrQuery parses (a, b) or (query). In ((query) UNION ...), the subquery is read as a value until the
// operator shows that it starts a longer query.
func (p *parser) listOrQuery() (values []ast.Expr, query *ast.Query) {
	p.open("(")
	if p.atQuery(0) {
		query = p.query()
	} else {
		values = list(p, p.expr)
		if first, ok := values[0].(*ast.Subquery); ok && len(values) == 1 {
			values, query = nil, p.queryAfter(first.Query)
		}
	}
	p.close(")")
	return values, query
}

// tuple makes the value of a list in parentheses that opened at pos.
func tuple(pos ast.Pos, values []ast.Expr) ast.Expr {
	if len(values) == 1 {
		return values[0]
	}
	return call(pos, "struct", values...)
}

// untuple returns the members of (a, b), or else just e.
func (p *parser) untuple(e ast.Expr) []ast.Expr {
	if c, ok := e.(*ast.Call); ok && p.scanner.text[c.Pos] == '(' {
		return c.Args
	}
	return []ast.Expr{e}
}
