package bind

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/parser/ast"
	"github.com/skepdb/skep/planner/plan"
)

// column is a name that a query can use.
type column struct {
	database, table, name string
	value                 *expr.Expr
	visibility            visibility
	// showsTable says that Hive's header for it is table.name.
	showsTable bool
}

type visibility uint8

const (
	visible visibility = iota
	virtual            // left out of *
	merged             // a side's own copy of a USING column, which needs its table's name
)

// relation is a plan with names for its columns.
type relation struct {
	node    *plan.Node
	columns []column
}

func (r relation) values() []*expr.Expr {
	return plan.Mapped(r.columns, func(c column) *expr.Expr { return c.value })
}

func (r relation) root() *plan.Root {
	root := &plan.Root{Node: r.node, Columns: r.values()}
	for _, c := range r.columns {
		header := c.name
		if c.showsTable && c.table != "" {
			header = c.table + "." + c.name
		}
		root.Names, root.Headers = append(root.Names, c.name), append(root.Headers, header)
	}
	return root
}

// over returns the same names for other values.
func (r relation) over(node *plan.Node, values []*expr.Expr) relation {
	columns := slices.Clone(r.columns)
	for i := range columns {
		columns[i].value = values[i]
	}
	return relation{node, columns}
}

// as returns r as a table of the given name, with the columns renamed if names are given.
func (r relation) as(table string, names []ast.Ident) relation {
	if len(names) > 0 && len(names) != len(r.columns) {
		failAt(names[0], "%d names are given for %d columns", len(names), len(r.columns))
	}
	columns := make([]column, len(r.columns))
	for i, c := range r.columns {
		if columns[i] = (column{table: table, name: c.name, value: c.value}); len(names) > 0 {
			columns[i].name = names[i].Name
		}
	}
	return relation{r.node, columns}
}

// belongs reports whether a qualifier, which is nothing, a table or a database and a table, fits c.
func (c *column) belongs(qualifier []string) bool {
	switch len(qualifier) {
	case 0:
		return c.visibility != merged
	case 1:
		return c.table == qualifier[0]
	}
	return len(qualifier) == 2 && c.database == qualifier[0] && c.table == qualifier[1]
}

// find returns the column with a name, or nil.
func find(columns []column, at ast.Node, qualifier []string, name string) (found *column) {
	for i := range columns {
		c := &columns[i]
		if c.name != name || !c.belongs(qualifier) {
			continue
		}
		if found != nil && !found.value.Equal(c.value) {
			if found.table != c.table {
				failAt(at, "column %s is ambiguous; write %s.%[1]s or %[3]s.%[1]s", name, found.table, c.table)
			}
			failAt(at, "column %s is ambiguous: there are two of that name; give each an alias", name)
		}
		found = c
	}
	return found
}

// scope is what an expression can see and do where it stands.
type scope struct {
	columns []column
	outer   *scope // of the query that this one is a subquery of
	// aliases is the SELECT's own names, where the clause can use them, and prefers says
	// whether one goes before a column of the same name.
	aliases []column
	prefers func(own *column) bool
	// items is the SELECT's own list, to explain a use of its names where they cannot stand.
	items []ast.Item

	clause     string // for messages
	grouping   *grouping
	windows    *windows
	window     *ast.Window // the one whose arguments are being bound
	subqueries *[]*subquery
	sides      [2]plan.ColumnSet // of the outer or semi join whose ON this is
	// uses remembers a place where each column is named, for errors that are found later.
	uses map[int]ast.Node
}

// in returns the same names in a clause that allows only what the caller then adds.
func (s *scope) in(clause string) *scope {
	return &scope{columns: s.columns, outer: s.outer, items: s.items, clause: clause, uses: s.uses}
}

func (s *scope) resolve(at ast.Node, qualifier []string, name string) *expr.Expr {
	for ; s != nil; s = s.outer {
		hasAlias := len(qualifier) == 0 && slices.ContainsFunc(s.aliases, func(c column) bool { return c.name == name })
		var own *column
		if !hasAlias || !s.prefers(nil) {
			own = s.find(at, qualifier, name)
		}
		if hasAlias && (own == nil || s.prefers(own)) {
			return find(s.aliases, at, nil, name).value
		}
		if own != nil {
			if s.uses != nil {
				s.uses[own.value.Index] = at
			}
			return own.value
		}
	}
	return nil
}

// find looks first among the keys of a GROUP BY, since after it those are the only columns left.
func (s *scope) find(at ast.Node, qualifier []string, name string) *column {
	if s.grouping != nil {
		var keys []column
		for _, c := range s.columns {
			if c.name == name && s.grouping.hasKey(c.value) {
				keys = append(keys, c)
			}
		}
		if key := find(keys, at, qualifier, name); key != nil {
			return key
		}
	}
	return find(s.columns, at, qualifier, name)
}

func (s *scope) hasTable(qualifier []string) bool {
	return s != nil && (slices.ContainsFunc(s.columns, func(c column) bool { return c.belongs(qualifier) }) || s.outer.hasTable(qualifier))
}

func (s *scope) failUnknown(at ast.Node, qualifier []string, name string) {
	var names, tables []string
	for visible := s; visible != nil; visible = visible.outer {
		for _, c := range slices.Concat(visible.columns, visible.aliases) {
			if tables = append(tables, c.table); c.belongs(qualifier) {
				names = append(names, c.name)
			}
		}
	}
	table := strings.Join(qualifier, ".")
	switch {
	case len(qualifier) == 0 && s.clause == "WHERE" && slices.ContainsFunc(s.items, func(item ast.Item) bool { return item.Alias == name }):
		failAt(at, "unknown column %s: a name given in this SELECT cannot stand in its WHERE; repeat the expression, or compute it in a subquery", name)
	case len(qualifier) == 0:
		failAt(at, "unknown column %s%s", name, suggest.Hint(name, names))
	case len(names) == 0:
		failAt(at, "unknown table or alias %s%s", table, suggest.Hint(table, tables))
	}
	failAt(at, "%s has no column %s%s", table, name, suggest.Hint(name, names))
}
