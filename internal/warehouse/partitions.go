package warehouse

import (
	"slices"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/settings"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
	"github.com/skepdb/skep/parser/ast"
)

// DefaultPartition returns the partition value that stands for NULL.
func (w *Warehouse) DefaultPartition() string { return w.Settings.Text(settings.DefaultPartition) }

func (w *Warehouse) isDefaultPartition(value string) bool {
	return value == catalog.DefaultPartition || value == w.DefaultPartition()
}

// parseKey returns a partition value as one row, which is NULL if the text is not of the type.
func parseKey(t *types.Type, text string) *vector.Vector {
	v := vector.New(t, 1)
	literal.FieldParser(t, false)([]byte(text), v, 0)
	return v
}

// Normal returns the usual spelling of a partition value, such as 1 for the INT 01, and whether it is valid.
func (w *Warehouse) Normal(t *types.Type, text string) (string, bool) {
	if text == "" {
		return w.DefaultPartition(), true
	} else if t.Kind == types.KindString || w.isDefaultPartition(text) {
		return text, true
	} else if v := parseKey(t, text); !v.IsNull(0) {
		return literal.PartitionValue(v, 0), true
	}
	return text, false
}

// keyOf returns the position of the partition key that a PARTITION clause names.
func keyOf(t *catalog.Table, v ast.PartitionValue) int {
	i := IndexOf(t.PartitionKeys, v.Column)
	if len(t.PartitionKeys) == 0 {
		Fail(v, "table %s is not partitioned", NameOf(t))
	} else if i < 0 {
		Fail(v, "%s is not a partition column of %s%s", v.Column, NameOf(t), suggest.Hint(v.Column, Names(t.PartitionKeys)))
	}
	return i
}

func (s *Scope) textOf(e ast.Expr) string {
	if l, ok := e.(*ast.Literal); ok {
		if l.Kind == ast.NullLiteral {
			return ""
		}
		return l.Text
	}
	query := &ast.Query{Body: &ast.Select{Items: []ast.Item{{Expr: e}}}}
	if rows := s.Queries.Rows(query); rows.Rows == 1 && !rows.Columns[0].Clone().IsNull(0) {
		return literal.PartitionValue(rows.Columns[0].Clone(), 0)
	}
	return ""
}

// Values returns a value for each partition key, in its usual spelling. It is empty where the clause gives none.
func (s *Scope) Values(t *catalog.Table, spec ast.PartitionSpec) []string {
	values := make([]string, len(t.PartitionKeys))
	for _, v := range spec {
		i := keyOf(t, v)
		if values[i] != "" {
			Fail(v, "partition column %s is given twice", v.Column)
		} else if v.Value != nil {
			var valid bool
			if values[i], valid = s.Normal(t.PartitionKeys[i].Type, s.textOf(v.Value)); !valid {
				Fail(v, "%q is not a value of partition column %s, which is %s", values[i], v.Column, t.PartitionKeys[i].Type)
			}
		}
	}
	return values
}

// FullValues is Values for a clause that must name one partition.
func (s *Scope) FullValues(t *catalog.Table, spec ast.PartitionSpec, at ast.Node) []string {
	values := s.Values(t, spec)
	if i := slices.Index(values, ""); i >= 0 {
		Fail(at, "PARTITION (...) must give a value for %s, a partition column of %s", t.PartitionKeys[i].Name, NameOf(t))
	}
	return values
}

// Matching returns the partitions that satisfy every comparison of a clause. A table without keys has one.
func (s *Scope) Matching(t *catalog.Table, spec ast.PartitionSpec) (matching []*catalog.Partition) {
	for _, values := range s.MatchingValues(t, spec) {
		matching = append(matching, s.FindPartition(t, values))
	}
	return matching
}

// MatchingValues is Matching, but loads no partition.
func (s *Scope) MatchingValues(t *catalog.Table, spec ast.PartitionSpec) [][]string {
	all := [][]string{nil}
	if len(t.PartitionKeys) > 0 {
		all = fault.Must(s.Reader().PartitionValues(t))
	}
	for _, v := range spec {
		if i := keyOf(t, v); v.Value != nil {
			holds := s.comparison(t.PartitionKeys[i].Type, v)
			all = slices.DeleteFunc(all, func(values []string) bool { return !holds(values[i]) })
		}
	}
	return all
}

// comparison compares in the key's type. Text that is not of the type, such as the default partition's, only equals itself.
func (s *Scope) comparison(t *types.Type, v ast.PartitionValue) func(value string) bool {
	text, _ := s.Normal(t, s.textOf(v.Value))
	bound := parseKey(t, text)
	if (bound.IsNull(0) || s.isDefaultPartition(text)) && v.Op != "=" && v.Op != "<>" {
		Fail(v, "%s cannot be compared with %q by %s", v.Column, text, v.Op)
	}
	return func(value string) bool {
		key := parseKey(t, value)
		if key.IsNull(0) || bound.IsNull(0) || s.isDefaultPartition(value) {
			return v.Op == "=" && value == text || v.Op == "<>" && value != text
		}
		sign := [...]string{"<", "=", ">"}[1+max(-1, min(1, vector.Compare(key, 0, bound, 0)))]
		return strings.Contains(v.Op, sign)
	}
}

// NeedMatching is Matching for a clause that must match something, if it gives any value.
func (s *Scope) NeedMatching(t *catalog.Table, spec ast.PartitionSpec) []*catalog.Partition {
	matching := s.Matching(t, spec)
	if len(matching) == 0 && slices.ContainsFunc(spec, func(v ast.PartitionValue) bool { return v.Value != nil }) {
		Fail(spec[0], "%s has no such partition; SHOW PARTITIONS lists them", NameOf(t))
	}
	return matching
}

// NeedPartition returns the one partition that a clause names.
func (s *Scope) NeedPartition(t *catalog.Table, spec ast.PartitionSpec) *catalog.Partition {
	if p := s.FindPartition(t, s.FullValues(t, spec, spec[0])); p != nil {
		return p
	}
	return s.NeedMatching(t, spec)[0]
}

// FindPartition returns the partition with exactly these values, or nil. A table without keys is presented
// as its own one partition, which PutPartition also takes.
func (s *Scope) FindPartition(t *catalog.Table, values []string) *catalog.Partition {
	if len(t.PartitionKeys) == 0 {
		return &catalog.Partition{Columns: t.Columns, Storage: t.Storage, Properties: t.Properties}
	}
	return Optional(s.Reader().Partition(t, values))
}

// PutPartition saves a partition.
func (c *Change) PutPartition(t *catalog.Table, p *catalog.Partition) {
	c.Inputs.forget(p.Storage.Location)
	if len(t.PartitionKeys) > 0 {
		fault.Check(c.Tx.PutPartition(t, p))
		return
	}
	t.Columns, t.Storage, t.Properties = p.Columns, p.Storage, p.Properties
	c.PutTable(t)
}

// PutTable saves a table that exists.
func (c *Change) PutTable(t *catalog.Table) { fault.Check(c.Tx.AlterTable(t.Database, t.Name, t)) }

// Finder returns a FindPartition for values in their usual spelling that also finds other spellings, such as
// the month=01 that MSCK keeps. It lists the partitions at most once.
func (s *Scope) Finder(t *catalog.Table) func(values []string) *catalog.Partition {
	var unusual map[string][]string
	allText := !slices.ContainsFunc(t.PartitionKeys, func(key catalog.Column) bool { return key.Type.Kind != types.KindString })
	return func(values []string) *catalog.Partition {
		if p := s.FindPartition(t, values); p != nil || allText {
			return p
		}
		if unusual == nil {
			unusual = s.unusualSpellings(t)
		}
		if actual, ok := unusual[catalog.PartitionName(t.PartitionKeys, values)]; ok {
			return s.FindPartition(t, actual)
		}
		return nil
	}
}

func (s *Scope) unusualSpellings(t *catalog.Table) map[string][]string {
	unusual := map[string][]string{}
	for _, values := range s.MatchingValues(t, nil) {
		normal := make([]string, len(values))
		for i, value := range values {
			normal[i], _ = s.Normal(t.PartitionKeys[i].Type, value)
		}
		if !slices.Equal(normal, values) {
			unusual[catalog.PartitionName(t.PartitionKeys, normal)] = values
		}
	}
	return unusual
}
