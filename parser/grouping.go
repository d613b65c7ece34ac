package parser

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/parser/ast"
)

const (
	// maxGroupingKeys is the number of bits in GROUPING__ID.
	maxGroupingKeys = 64
	// maxCubeKeys and maxGroupingSets bound how many times each row is aggregated.
	maxCubeKeys     = 14
	maxGroupingSets = 1 << maxCubeKeys
)

// A keySet is a grouping set, as indexes into the keys.
type keySet = []int

// grouping parses a GROUP BY clause, in Hive's form or the standard's.
type grouping struct {
	*parser
	pos   ast.Pos
	keys  []ast.Expr
	index map[string]int
}

func (p *parser) groupBy() (keys []ast.Expr, sets []keySet) {
	g := grouping{parser: p, pos: p.pos(), index: map[string]int{}}
	var plain keySet
	for more := true; more; more = p.accept(",") {
		if several := g.sets(); several != nil {
			sets = g.product(sets, several)
		} else {
			plain = append(plain, g.set()...)
		}
	}
	switch {
	case sets != nil || len(plain) == 0:
		sets = g.product(sets, []keySet{union(plain, nil)})
	case p.at("grouping", "sets"):
		sets = g.sets()
	case p.accept("with"):
		var units []keySet
		for key := range g.keys {
			units = append(units, keySet{key})
		}
		sets = g.expand(p.expectAny("rollup", "cube"), units)
	default:
		return g.keys, nil
	}
	g.checkSize(len(sets))
	return g.keys, sets
}

// sets parses ROLLUP (...), CUBE (...) or GROUPING SETS (...), or returns nil if none comes next.
func (g *grouping) sets() (sets []keySet) {
	switch {
	case g.at("rollup", "(") || g.at("cube", "("):
		return g.expand(g.advance().text, parenthesizedList(g.parser, g.set))
	case g.accept("grouping", "sets"):
		g.open("(")
		for more := true; more; more = g.accept(",") {
			several := g.sets()
			if several == nil {
				several = []keySet{g.set()}
			}
			sets = append(sets, several...)
			g.checkSize(len(sets))
		}
		g.close(")")
	}
	return sets
}

// set parses (), (a, b) or a.
func (g *grouping) set() keySet {
	set := keySet{}
	if g.accept("(", ")") {
		return set
	}
	for _, key := range g.untuple(g.expr()) {
		shape := fingerprint(key)
		if _, known := g.index[shape]; !known {
			g.index[shape] = len(g.keys)
			g.keys = append(g.keys, key)
		}
		set = append(set, g.index[shape])
	}
	return union(set, nil)
}

// expand returns the sets of a "rollup" or a "cube", the fullest first.
func (g *grouping) expand(kind string, units []keySet) []keySet {
	sets := []keySet{{}}
	for i, unit := range units {
		if kind == "cube" {
			sets = g.product(sets, []keySet{unit, {}})
		} else {
			g.checkSize(i + 2)
			sets = append(sets, union(sets[i], unit))
		}
	}
	if kind == "rollup" {
		slices.Reverse(sets)
	}
	return sets
}

// product joins each set of left, if there are any, to each set of right.
func (g *grouping) product(left, right []keySet) (sets []keySet) {
	if left == nil {
		return right
	}
	g.checkSize(len(left) * len(right))
	for _, l := range left {
		for _, r := range right {
			sets = append(sets, union(l, r))
		}
	}
	return sets
}

// union returns the keys of both sets, in order and once each.
func union(a, b keySet) keySet {
	set := append(append(keySet{}, a...), b...)
	slices.Sort(set)
	return slices.Compact(set)
}

func (g *grouping) checkSize(sets int) {
	if len(g.keys) > maxGroupingKeys {
		fail(g.pos, "grouping sets can have at most %d keys", maxGroupingKeys)
	}
	if sets > maxGroupingSets {
		fail(g.pos, "there are more than %d grouping sets; list the ones you need in GROUPING SETS", maxGroupingSets)
	}
}

// fingerprint is the same for two expressions that differ only in spacing, case and parentheses.
func fingerprint(e ast.Expr) string {
	var b strings.Builder
	ast.Walk(e, func(e ast.Expr) bool {
		fmt.Fprintf(&b, " %T", e)
		switch e := e.(type) {
		case *ast.Literal:
			fmt.Fprintf(&b, "%d%q", e.Kind, e.Text)
		case *ast.Name:
			fmt.Fprintf(&b, "%q", e.Name)
		case *ast.Field:
			fmt.Fprintf(&b, "%q", e.Name)
		case *ast.Call:
			fmt.Fprintf(&b, "%q%d%t%t%p", e.Name, len(e.Args), e.Distinct, e.Star, e.Over)
		case *ast.Cast:
			fmt.Fprintf(&b, "%q", e.Type)
		case *ast.Case:
			fmt.Fprint(&b, e.Operand == nil, len(e.Whens), e.Else == nil)
		case *ast.In:
			fmt.Fprintf(&b, "%d/%p", len(e.List), e.Query)
		case *ast.Interval:
			fmt.Fprint(&b, e.Unit)
		case *ast.Index:
		default:
			fmt.Fprint(&b, e.Position())
		}
		return true
	})
	return b.String()
}
