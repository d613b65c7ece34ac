package parser

import "github.com/skepdb/skep/parser/ast"

// tableElements parses columns and constraints in parentheses.
func (p *parser) tableElements() (columns []ast.Column, constraints []ast.Constraint) {
	p.open("(")
	for more := true; more; more = p.accept(",") {
		if p.atTableConstraint() {
			constraints = append(constraints, p.constraint(nil))
		} else {
			columns = append(columns, p.column(&constraints))
		}
	}
	p.close(")")
	return columns, constraints
}

// atTableConstraint tells a constraint from a column that has the name of its keyword.
func (p *parser) atTableConstraint() bool {
	n := 0
	if p.at("constraint") {
		n = 2
	}
	kind, next := p.peek(n), p.peek(n+1)
	return (kind.is("primary") || kind.is("foreign")) && next.is("key") ||
		(kind.is("unique") || kind.is("check")) && next.is("(")
}

func (p *parser) untypedColumn() ast.Column {
	name := p.ident()
	return ast.Column{Pos: name.Pos, Name: name.Name, Comment: p.optionalText("comment")}
}

func (p *parser) typedColumn() ast.Column {
	name := p.ident()
	return ast.Column{Pos: name.Pos, Name: name.Name, Type: p.dataType(), Comment: p.optionalText("comment")}
}

// column parses a column, and appends the constraints beside it.
func (p *parser) column(constraints *[]ast.Constraint) ast.Column {
	column := p.typedColumn()
	for {
		switch {
		case p.accept("comment"):
			column.Comment = p.text()
		case p.accept("null"):
		case p.at("constraint") || p.at("not") || p.at("default") || p.at("check") || p.at("primary") ||
			p.at("unique") || p.at("references"):
			*constraints = append(*constraints, p.constraint([]ast.Ident{{Pos: column.Pos, Name: column.Name}}))
		default:
			return column
		}
	}
}

// constraint parses a constraint beside a column, or one that lists its own columns if beside is nil.
func (p *parser) constraint(beside []ast.Ident) ast.Constraint {
	c := ast.Constraint{Pos: p.pos(), Columns: beside}
	if p.accept("constraint") {
		c.Name = p.ident().Name
	}
	switch {
	case p.accept("check"):
		p.open("(")
		c.Expr, c.Text = withSource(p, p.expr)
		p.close(")")
		c.Kind = ast.Check
	case p.clause("primary", "key"):
		c.Kind = ast.PrimaryKey
	case p.accept("unique"):
		c.Kind = ast.Unique
	case beside == nil && p.clause("foreign", "key") || beside != nil && p.at("references"):
		c.Kind = ast.ForeignKey
	case beside != nil && p.clause("not", "null"):
		c.Kind = ast.NotNull
	case beside != nil && p.accept("default"):
		c.Expr, c.Text = withSource(p, func() ast.Expr { return p.exprAbove(isLevel) })
		c.Kind = ast.DefaultValue
	default:
		p.unexpected("a constraint")
	}
	if beside == nil && c.Kind != ast.Check {
		c.Columns = p.identList()
	}
	if c.Kind == ast.ForeignKey {
		p.expect("references")
		c.Parent, c.ParentColumns = p.tableName(), p.identList()
	}
	c.Disabled = p.accept("not", "enforced") || p.acceptAny("enable", "enforced", "disable") == "disable"
	c.Validate = p.acceptAny("validate", "novalidate") == "validate"
	c.Rely = p.acceptAny("rely", "norely") == "rely"
	return c
}
