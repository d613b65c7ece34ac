package test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generator writes random queries that have exactly one right answer. They keep to standard SQL,
// so that another engine can check them, and to small numbers, so that nothing overflows.
type generator struct {
	*rand.Rand
	tables []relation // those of the schema, and the query's common table expressions
	names  int
}

// kind is a family of types that compare with each other.
type kind int

const (
	integer kind = iota
	text
	decimal
	double
	date
	kinds
)

// column is an expression that may be written where it is in scope.
type column struct {
	sql  string
	kind kind
}

// relation is a FROM clause or a query.
type relation struct {
	sql     string
	columns []column
	rows    int // at most
}

const (
	// largeRows fills several batches.
	largeRows = 5000
	smallRows = 12
	// maxRows bounds a join's result, to keep each query quick.
	maxRows = 64_000
)

func table(name string, rows int) relation {
	return relation{name, []column{{"i", integer}, {"j", integer}, {"s", text}, {"d", decimal}, {"f", double}, {"e", date}}, rows}
}

func newGenerator(seed int) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(uint64(seed), 0)), tables: []relation{
		table("small_text", smallRows), table("small_native", smallRows), table("small_parts", smallRows),
		table("large_text", largeRows), table("large_native", largeRows), table("one_row", 1), table("no_rows", 0),
	}}
}

// schema returns the statements that make the tables, whose values repeat and are often NULL.
func (g *generator) schema() (statements []string) {
	for _, table := range g.tables {
		definition := "(i INT, j BIGINT, s STRING, d DECIMAL(7,2), f DOUBLE, e DATE)"
		switch {
		case strings.HasSuffix(table.sql, "_text"):
			definition += " ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' STORED AS TEXTFILE"
		case strings.HasSuffix(table.sql, "_parts"):
			definition = "(j BIGINT, s STRING, d DECIMAL(24,2), f DOUBLE, e DATE) PARTITIONED BY (i INT)"
		}
		statements = append(statements, "CREATE TABLE "+table.sql+" "+definition)
		rows := make([]string, table.rows)
		for r := range rows {
			values := make([]string, len(table.columns))
			for i, c := range table.columns {
				if values[i] = g.literal(c.kind); c.sql == "j" && r > smallRows {
					values[i] = fmt.Sprint(r/2 - g.IntN(smallRows)) // so that there are many groups
				}
			}
			rows[r] = "(" + strings.Join(values, ", ") + ")"
		}
		if len(rows) > 0 {
			statements = append(statements, "INSERT INTO "+table.sql+" ("+list(table.columns)+") VALUES "+strings.Join(rows, ", "))
		}
	}
	return statements
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *generator) anyKind() kind {
	return pick(g, integer, integer, integer, text, text, decimal, double, date)
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

// statement returns a query, and whether its rows have an order.
func (g *generator) statement() (sql string, ordered bool) {
	depth := 1 + g.IntN(3)
	if g.oneIn(4) {
		cte := g.query(depth-1, g.shape(), nil, maxRows)
		sql, cte.sql = "WITH shared AS ("+cte.sql+") ", "shared"
		g.tables = append(g.tables, slices.Repeat([]relation{cte}, len(g.tables))...)
	}
	query := g.query(depth, g.shape(), nil, maxRows)
	if g.oneIn(3) {
		return sql + g.sorted(query) + g.limit(), true
	}
	return sql + query.sql, false
}

func (g *generator) shape() []kind {
	shape := make([]kind, 1+g.IntN(4))
	for i := range shape {
		shape[i] = g.anyKind()
	}
	return shape
}

// query returns columns of the given kinds, and may refer to outer. It reads at most budget rows.
func (g *generator) query(depth int, shape []kind, outer []column, budget int) relation {
	if depth == 0 || !g.oneIn(5) {
		return g.selection(depth, shape, outer, budget)
	}
	left, right := g.selection(depth-1, shape, outer, budget), g.selection(depth-1, shape, outer, budget)
	operator := pick(g, "UNION ALL", "UNION ALL", "UNION", "INTERSECT", "INTERSECT ALL", "EXCEPT", "EXCEPT ALL")
	return relation{left.sql + " " + operator + " " + right.sql, left.columns, left.rows + right.rows}
}

// sorted orders by every column, so that a limit keeps the same rows in any plan.
func (g *generator) sorted(query relation) string {
	return query.sql + " ORDER BY " + g.order(query.columns)
}

func (g *generator) limit() string {
	if g.oneIn(3) {
		return ""
	}
	return fmt.Sprint(" LIMIT ", pick(g, 1, 2, 5, 20, 20, 3000, g.IntN(smallRows)), pick(g, "", "", " OFFSET 2"))
}

func (g *generator) order(columns []column) string {
	var keys []string
	for _, i := range g.Perm(len(columns)) {
		keys = append(keys, columns[i].sql+g.direction())
	}
	return strings.Join(keys, ", ")
}

func (g *generator) direction() string {
	return pick(g, "", " DESC") + pick(g, "", "", " NULLS FIRST", " NULLS LAST")
}

func (g *generator) selection(depth int, shape []kind, outer []column, budget int) relation {
	from := g.from(depth, outer, budget)
	in := scope{g, from.columns, depth, budget / max(from.rows, 1)}
	if in.budget < smallRows {
		in.depth = 0
	}
	clauses, result := " FROM "+from.sql, relation{rows: max(from.rows, 1)}
	if outer != nil {
		clauses += " WHERE " + g.link(from.columns, outer)
	} else if g.oneIn(3) {
		clauses += " WHERE " + in.condition(2)
	}
	item := func(k kind) string { return in.value(k, g.IntN(3)) }
	switch g.IntN(6) {
	case 0, 1:
		groups, clause := in.grouped(outer == nil)
		clauses += clause
		item = func(k kind) string { return groups.value(k, g.IntN(2)) }
	case 2:
		// Rows that tie on the keys look alike, so it does not matter which gets which result.
		keys := in.some(3)
		shown := scope{generator: g, columns: slices.Concat(keys, slices.Repeat([]column{in.window(keys)}, 3))}
		item = func(k kind) string { return shown.value(k, g.IntN(2)) }
	}
	items := make([]string, len(shape))
	for i, k := range shape {
		result.columns = append(result.columns, column{g.name("c"), k})
		items[i] = item(k) + " AS " + result.columns[i].sql
	}
	result.sql = "SELECT " + pick(g, "", "", "", "", "DISTINCT ") + strings.Join(items, ", ") + clauses
	return result
}

func (g *generator) from(depth int, outer []column, budget int) relation {
	left := g.source(depth, outer, budget)
	if budget == maxRows && g.oneIn(10) {
		left = g.largeJoin()
	}
	for joins := pick(g, 0, 0, 1, 1, 2, 3); joins > 0 && left.rows*smallRows <= budget; joins-- {
		right := g.source(depth, nil, budget/max(left.rows, 1))
		join := pick(g, "JOIN", "JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN", "LEFT SEMI JOIN", "CROSS JOIN")
		if left.sql += " " + join + " " + right.sql; join != "CROSS JOIN" {
			left.sql += " ON " + g.link(left.columns, right.columns)
		}
		if join != "LEFT SEMI JOIN" {
			left.columns, left.rows = slices.Concat(left.columns, right.columns), max(left.rows, 1)*max(right.rows, 1)
		}
	}
	return left
}

// largeJoin joins the large tables on j, whose values each have only a few rows.
func (g *generator) largeJoin() relation {
	left, right := g.aliased(table("large_text", largeRows)), g.aliased(table("large_native", largeRows))
	sql := fmt.Sprintf("%s %s JOIN %s ON %s = %s AND (%s)", left.sql, pick(g, "INNER", "LEFT", "RIGHT", "FULL"), right.sql,
		left.columns[1].sql, right.columns[1].sql, g.link(left.columns, right.columns))
	return relation{sql, slices.Concat(left.columns, right.columns), 3 * largeRows}
}

// source returns a table or a subquery under a new alias.
func (g *generator) source(depth int, outer []column, budget int) relation {
	source := pick(g, g.tables...)
	for source.rows > max(budget, smallRows) || source.rows <= 1 && !g.oneIn(10) {
		source = pick(g, g.tables...)
	}
	if depth > 0 && g.oneIn(2) {
		if source = g.query(depth-1, g.shape(), pick(g, nil, outer), budget); g.oneIn(4) {
			source.sql = g.sorted(source) + g.limit()
		}
		source.sql = "(" + source.sql + ")"
	}
	return g.aliased(source)
}

func (g *generator) aliased(source relation) relation {
	alias, columns := g.name("t"), slices.Clone(source.columns)
	for i := range columns {
		columns[i].sql = alias + "." + columns[i].sql
	}
	return relation{source.sql + " " + alias, columns, source.rows}
}

// link returns a condition between two sets of columns, most often an equality.
func (g *generator) link(left, right []column) string {
	a, b := scope{generator: g, columns: left}, scope{generator: g, columns: right}
	both := scope{generator: g, columns: slices.Concat(left, right)}
	k := pick(g, left...).kind
	for try := 0; try < len(left) && b.ofKind(k) == nil; try++ {
		k = left[try].kind
	}
	link := a.value(k, pick(g, 0, 0, 1)) + pick(g, " = ", " = ", " = ", " = ", " = ", " IS NOT DISTINCT FROM ", " < ", " <> ") + b.value(k, 0)
	switch g.IntN(10) {
	case 0:
		return link + " AND " + g.link(left, right)
	case 1, 2:
		return "(" + link + pick(g, ") AND ", ") AND ", ") OR ") + pick(g, a, b, both).condition(1)
	}
	return link
}
