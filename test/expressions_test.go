package test

import (
	"fmt"
	"strings"
)

// scope generates the expressions of one clause.
type scope struct {
	*generator
	columns []column
	// depth and budget bound subqueries: how deep they nest, and how many rows they read.
	depth, budget int
}

func (g *generator) literal(k kind) string {
	if g.oneIn(6) {
		return "CAST(NULL AS " + [kinds]string{"INT", "STRING", "DECIMAL(7,2)", "DOUBLE", "DATE"}[k] + ")"
	}
	switch k {
	case integer:
		return pick(g, "0", "1", "1", "2", "2", "3", "(-1)", "7")
	case text:
		return pick(g, "''", "'a'", "'a'", "'ab'", "'b'", "'a string of many bytes'", "'a string of many more'")
	case double:
		// Sums of these are exact in any order.
		return "CAST(" + pick(g, "0", "0.5", "1", "2", "-1.25") + " AS DOUBLE)"
	case date:
		return "DATE " + pick(g, "'1969-12-31'", "'1970-01-01'", "'2024-02-29'", "'2024-03-01'")
	default:
		return pick(g, "0.25", "1.00", "2.00", "2.50", "(-1.75)")
	}
}

func (s scope) some(most int) (columns []column) {
	for _, i := range s.Perm(len(s.columns))[:min(1+s.IntN(most), len(s.columns))] {
		columns = append(columns, s.columns[i])
	}
	return columns
}

func list(columns []column) string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.sql
	}
	return strings.Join(names, ", ")
}

func (s scope) ofKind(k kind) (columns []column) {
	for _, c := range s.columns {
		if c.kind == k {
			columns = append(columns, c)
		}
	}
	return columns
}

func (s scope) leaf(k kind) string {
	fitting := s.ofKind(k)
	if fitting == nil || s.oneIn(20) {
		return s.literal(k)
	}
	return pick(s.generator, fitting...).sql
}

func (s scope) value(k kind, height int) string {
	if height == 0 {
		return s.leaf(k)
	}
	a, b := s.value(k, height-1), s.leaf(k)
	switch s.IntN(7) {
	case 0:
		return fmt.Sprintf("coalesce(%s, %s)", a, b)
	case 1:
		return fmt.Sprintf("nullif(%s, %s)", a, b)
	case 2:
		return fmt.Sprintf("CASE WHEN %s THEN %s%s END", s.condition(height-1), a, pick(s.generator, "", " ELSE "+b))
	case 3:
		if s.depth > 0 {
			return "(" + s.sorted(s.subquery(k)) + " LIMIT 1)"
		}
	}
	switch k {
	case integer:
		return fmt.Sprintf(pick(s.generator, "(%s + %s)", "(%s - %s)", "(%s %% 3 * %s)", "(abs(%s) - %s)"), a, b)
	case text:
		return fmt.Sprintf(pick(s.generator, "(%s || %s)", "substr(%s || %s, 2, 2)"), a, b)
	case date:
		return a
	default:
		return fmt.Sprintf("(%s - %s)", a, pick(s.generator, b, s.leaf(integer)))
	}
}

func (s scope) subquery(k kind) relation {
	return s.query(s.depth-1, []kind{k}, pick(s.generator, nil, s.columns, s.columns), s.budget)
}

func (s scope) condition(height int) string {
	g, k := s.generator, pick(s.generator, s.columns...).kind
	a, not := s.value(k, g.IntN(height+1)), pick(g, "", "NOT ")
	switch choice := g.IntN(10); {
	case choice < 3 && height > 0:
		return fmt.Sprintf("(%s(%s %s %s))", not, s.condition(height-1), pick(g, "AND", "OR"), s.condition(height-1))
	case choice == 3 && s.depth > 0:
		return fmt.Sprintf("(%s %sIN (%s))", a, not, s.subquery(k).sql)
	case choice == 4 && s.depth > 0:
		return fmt.Sprintf("(%sEXISTS (%s))", not, s.subquery(k).sql)
	case choice == 5:
		return fmt.Sprintf("(%s IS %sNULL)", a, not)
	case choice == 6:
		return fmt.Sprintf("(%s %sIN (%s, %s))", a, not, g.literal(k), pick(g, g.literal(k), s.leaf(k)))
	case choice == 7:
		return fmt.Sprintf("(%s %sBETWEEN %s AND %s)", a, not, g.literal(k), s.leaf(k))
	}
	return fmt.Sprintf("(%s %s %s)", a, pick(g, "=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM"), pick(g, g.literal(k), s.leaf(k)))
}

func (s scope) aggregate(distinct string) column {
	c := pick(s.generator, s.columns...)
	function := pick(s.generator, "count", "min", "max", "sum", "sum")
	switch {
	case s.oneIn(5):
		return column{"count(*)", integer}
	case function == "count" || function == "sum" && (c.kind == text || c.kind == date):
		return column{"count(" + distinct + c.sql + ")", integer}
	}
	return column{function + "(" + distinct + c.sql + ")", c.kind}
}

// grouped returns the scope after an aggregation, and its GROUP BY and HAVING clauses.
func (s scope) grouped(withSets bool) (groups scope, clauses string) {
	groups.generator = s.generator
	for range 3 {
		groups.columns = append(groups.columns, s.aggregate(pick(s.generator, "", "", "DISTINCT ")))
	}
	if keys := s.some(3); !s.oneIn(4) {
		groups.columns, clauses = append(groups.columns, keys...), " GROUP BY "+list(keys)
		if withSets && s.oneIn(3) {
			form := pick(s.generator, "ROLLUP (%s)", "CUBE (%s)", "GROUPING SETS ((), (%s))")
			clauses = " GROUP BY " + fmt.Sprintf(form, list(keys))
			groups.columns = append(groups.columns, column{"grouping(" + keys[0].sql + ")", integer})
		}
	}
	if s.oneIn(6) {
		clauses += " HAVING " + groups.condition(1)
	}
	return groups, clauses
}

// window returns a call that reads only keys. If it depends on the order of ties, it orders by all of them.
func (s scope) window(keys []column) column {
	g, in := s.generator, scope{generator: s.generator, columns: keys}
	partition := pick(g, "", "PARTITION BY "+list(in.some(2)))
	call, c := in.aggregate(""), pick(g, keys...)
	over := func(rest string) column { return column{call.sql + " OVER (" + partition + rest + ")", call.kind} }
	frame := pick(g, "UNBOUNDED PRECEDING AND CURRENT ROW", "2 PRECEDING AND 1 FOLLOWING", "3 PRECEDING AND 1 PRECEDING",
		"1 FOLLOWING AND UNBOUNDED FOLLOWING", "CURRENT ROW AND 2 FOLLOWING")
	switch g.IntN(6) {
	case 0:
		return over("")
	case 1:
		call = pick(g, call, column{"rank()", integer}, column{"dense_rank()", integer})
		return over(" ORDER BY " + g.order(in.some(2)))
	case 2:
		if c.kind != text && c.kind != date {
			return over(" ORDER BY " + c.sql + g.direction() + " RANGE BETWEEN " + frame)
		}
	case 3:
		call = pick(g, column{"row_number()", integer}, column{"ntile(3)", integer},
			column{"lag(" + c.sql + ")", c.kind}, column{"lead(" + c.sql + ", 2, " + c.sql + ")", c.kind})
		return over(" ORDER BY " + g.order(keys))
	case 4:
		call = column{pick(g, "first_value(", "last_value(") + c.sql + ")", c.kind}
	}
	return over(" ORDER BY " + g.order(keys) + " ROWS BETWEEN " + frame)
}
