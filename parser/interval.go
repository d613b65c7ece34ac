package parser

import (
	"strings"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/parser/ast"
)

func (p *parser) extract(pos ast.Pos) ast.Expr {
	name := p.timeUnit("year", "quarter", "month", "week", "day", "dayofweek", "dow", "hour", "minute", "second")
	switch name {
	case "week":
		name = "weekofyear"
	case "dow":
		name = "dayofweek"
	}
	p.expect("from")
	return call(pos, name, p.expr())
}

// timeUnit parses one of the units, or its plural.
func (p *parser) timeUnit(units ...string) string {
	if p.token.kind == wordToken {
		p.token.text = strings.TrimSuffix(p.token.text, "s")
	}
	return p.expectAny(units...)
}

// intervalUnit returns the unit that t names.
func intervalUnit(t token) (ast.IntervalUnit, bool) {
	if t.kind == wordToken {
		for unit, name := range [...]string{
			ast.Years: "year", ast.Months: "month", ast.Days: "day",
			ast.Hours: "hour", ast.Minutes: "minute", ast.Seconds: "second",
		} {
			if name == strings.TrimSuffix(t.text, "s") {
				return ast.IntervalUnit(unit), true
			}
		}
	}
	return 0, false
}

// atInterval tells the keyword INTERVAL from a column of that name.
func (p *parser) atInterval() bool {
	value, unit := p.peek(1), 2
	if value.is("-") || value.is("+") {
		unit++
	}
	_, unitFollows := intervalUnit(p.peek(unit))
	unitFollows = unitFollows || p.peek(unit).is("week") || p.peek(unit).is("weeks")
	return value.kind == stringToken || value.kind == numberToken || value.is("(") ||
		unitFollows && (unit > 2 || value.is("?") || value.isName() && !isReserved(value))
}

func (p *parser) interval() ast.Expr {
	pos := p.advance().pos
	sign := p.acceptAny("-", "+")
	var value ast.Expr
	switch {
	case p.token.kind == stringToken:
		value = p.stringLiteral()
	case p.token.kind == numberToken:
		value = p.number()
	case p.at("("):
		value = parenthesized(p, p.expr)
	default:
		value = p.exprAbove(signLevel)
	}
	if sign == "-" {
		return call(pos, "negative", p.intervalOf(pos, value))
	}
	return p.intervalOf(pos, value)
}

// maybeInterval parses the unit that makes a constant an interval, as in 3 DAYS, if one comes next.
func (p *parser) maybeInterval(value ast.Expr) ast.Expr {
	if _, isUnit := intervalUnit(p.token); isUnit {
		if _, isConstant := value.(*ast.Literal); isConstant {
			return p.intervalOf(value.Position(), value)
		}
	}
	return value
}

// intervalOf parses an interval's unit.
func (p *parser) intervalOf(pos ast.Pos, value ast.Expr) ast.Expr {
	unit, _ := intervalUnit(p.token)
	switch name := p.timeUnit("year", "month", "week", "day", "hour", "minute", "second"); {
	case name == "week":
		weeks := &ast.Cast{Pos: pos, Value: value, Type: types.Int}
		unit, value = ast.Days, call(pos, "*", weeks, &ast.Literal{Pos: pos, Kind: ast.IntegerLiteral, Text: "7"})
	case name == "year" && p.accept("to"):
		p.timeUnit("month")
		unit = ast.YearToMonth
	case name == "day" && p.accept("to"):
		p.timeUnit("second")
		unit = ast.DayToSecond
	}
	return &ast.Interval{Pos: pos, Value: value, Unit: unit}
}
