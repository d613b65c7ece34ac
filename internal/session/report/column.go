package report

import (
	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

// columnStatistics is DESCRIBE FORMATTED of a column of t, or of its partition p. It reads the rows, so it is never stale.
func columnStatistics(s *warehouse.Scope, t *catalog.Table, p *catalog.Partition, c catalog.Column) Report {
	call := func(name string, arg ast.Expr) *ast.Call { return &ast.Call{Name: name, Args: []ast.Expr{arg}} }
	value := &ast.Name{Name: c.Name}
	count := func(test string) *ast.Call {
		return call("count", &ast.Case{Whens: []ast.When{{When: call(test, value), Then: call(test, value)}}})
	}
	isBoolean, isBytes := c.Type.Kind == types.KindBoolean, c.Type.IsBytes()
	measures := []struct {
		name    string
		applies bool
		call    *ast.Call
	}{
		{"min", !isBoolean && !isBytes, call("min", value)},
		{"max", !isBoolean && !isBytes, call("max", value)},
		{"num_nulls", true, count("isnull")},
		{"distinct_count", !isBoolean, &ast.Call{Name: "count", Args: []ast.Expr{value}, Distinct: true}},
		{"avg_col_len", isBytes, call("avg", call("length", value))},
		{"max_col_len", isBytes, call("max", call("length", value))},
		{"num_trues", isBoolean, count("istrue")},
		{"num_falses", isBoolean, count("isfalse")},
	}
	from := &ast.Table{TableName: warehouse.NameOf(t)}
	if p != nil {
		from.TableName = s.Isolate(t, p)
	}
	query := &ast.Select{From: from}
	for _, m := range measures {
		if m.applies {
			query.Items = append(query.Items, ast.Item{Expr: m.call})
		}
	}
	results := s.Queries.Rows(&ast.Query{Body: query}).Columns
	r := Report{Columns: []string{"column_property", "value"}}
	r.add(pad("col_name"), pad(c.Name))
	r.add(pad("data_type"), pad(c.Type.String()))
	for _, m := range measures {
		var text []byte
		if m.applies {
			text, results = literal.Append(nil, results[0], 0), results[1:]
		}
		r.add(pad(m.name), pad(string(text)))
	}
	r.add(pad("comment"), pad(c.Comment))
	return r
}
