package parser

import (
	"math"

	"github.com/skepdb/skep/parser/ast"
)

// window parses a window's name, or its definition in parentheses.
func (p *parser) window() *ast.Window {
	w := &ast.Window{Pos: p.pos()}
	if !p.at("(") {
		w.Base = p.ident().Name
		return w
	}
	p.open("(")
	if p.atName() && !p.at("rows") && !p.at("range") {
		w.Base = p.ident().Name
	}
	if p.clause("cluster", "by") {
		w.PartitionBy = p.keys()
		for _, key := range w.PartitionBy {
			w.OrderBy = append(w.OrderBy, ascending(key))
		}
	} else {
		if p.clause("partition", "by") || p.clause("distribute", "by") {
			w.PartitionBy = p.keys()
		}
		if p.clause("order", "by") || p.clause("sort", "by") {
			w.OrderBy = p.orders()
		}
	}
	if p.at("rows") || p.at("range") {
		w.Frame = p.frame()
	}
	p.close(")")
	return w
}

func (p *parser) namedWindow() ast.NamedWindow {
	name := p.ident()
	p.expect("as")
	return ast.NamedWindow{Ident: name, Window: p.window()}
}

func (p *parser) frame() *ast.Frame {
	unit := p.advance()
	f := &ast.Frame{Pos: unit.pos, Range: unit.is("range"), End: ast.Bound{Kind: ast.CurrentRow}}
	between := p.accept("between")
	f.Start = p.bound()
	if between {
		p.expect("and")
		f.End = p.bound()
	}
	if f.Start.Kind == ast.UnboundedFollowing || f.End.Kind == ast.UnboundedPreceding || reach(f.Start) > reach(f.End) {
		fail(f, "this frame starts after it ends")
	}
	return f
}

// reach places a bound relative to the current row.
func reach(b ast.Bound) int64 {
	switch b.Kind {
	case ast.UnboundedPreceding:
		return math.MinInt64
	case ast.Preceding:
		return -b.Offset
	case ast.UnboundedFollowing:
		return math.MaxInt64
	}
	return b.Offset
}

func (p *parser) bound() ast.Bound {
	if p.clause("current", "row") {
		return ast.Bound{Kind: ast.CurrentRow}
	}
	before, after := ast.Bound{Kind: ast.UnboundedPreceding}, ast.Bound{Kind: ast.UnboundedFollowing}
	if !p.accept("unbounded") {
		offset := p.integer("an offset", 0, math.MaxInt32)
		before, after = ast.Bound{Kind: ast.Preceding, Offset: offset}, ast.Bound{Kind: ast.Following, Offset: offset}
	}
	if p.expectAny("preceding", "following") == "preceding" {
		return before
	}
	return after
}
