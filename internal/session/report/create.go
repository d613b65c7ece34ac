package report

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/internal/warehouse/layout"
)

func quote(text string) string {
	return "'" + strings.NewReplacer("'", `\'`, "${", `$\u007B`).Replace(escape(text)) + "'"
}

func backticks(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

func joined(items []string, spell func(string) string, separator string) string {
	spelt := make([]string, len(items))
	for i, item := range items {
		spelt[i] = spell(item)
	}
	return strings.Join(spelt, separator)
}

func nameList(names []string) string { return "(" + joined(names, backticks, ", ") + ")" }

// script is the text of a statement.
type script struct{ strings.Builder }

func (s *script) linef(format string, args ...any) { fmt.Fprintf(s, format+"\n", args...) }

// list writes a heading, and items in parentheses on a line each, if there are any.
func (s *script) list(heading string, items []string) {
	if len(items) > 0 {
		s.linef("%s\n  %s)", heading, strings.Join(items, ", \n  "))
	}
}

func (s *script) properties(heading string, properties map[string]string) {
	s.list(heading, eachSorted(properties, func(key, value string) string { return quote(key) + "=" + quote(value) }))
}

func (s *script) lines() []string { return strings.Split(strings.TrimSuffix(s.String(), "\n"), "\n") }

func createDatabase(d *catalog.Database) []string {
	var s script
	s.linef("CREATE DATABASE %s", backticks(d.Name))
	if d.Comment != "" {
		s.linef("COMMENT\n  %s", quote(d.Comment))
	}
	s.linef("LOCATION\n  %s", quote(d.Location.String()))
	s.properties("WITH DBPROPERTIES (", d.Properties)
	return s.lines()
}

func createTable(scope *warehouse.Scope, t *catalog.Table) []string {
	var s script
	known := warehouse.NameOf(t)
	name := backticks(known.Name)
	if known.Database != scope.Database {
		name = backticks(known.Database) + "." + name
	}
	properties := layout.Merged(t.Properties)
	for _, key := range []string{warehouse.NumFiles, warehouse.NumRows, warehouse.TotalSize} {
		delete(properties, key)
	}
	if t.ViewText != "" {
		s.view(t, name, properties, t.Storage.Location == scope.DatabaseOf(known).Location.Join(t.Name))
		return s.lines()
	}
	kind := "TABLE"
	if t.Kind == catalog.External {
		kind = "EXTERNAL " + kind
	}
	if warehouse.IsTemporary(t) {
		kind = "TEMPORARY " + kind
	}
	s.list(fmt.Sprintf("CREATE %s %s(", kind, name), tableElements(t))
	if t.Comment != "" {
		s.linef("COMMENT %s", quote(t.Comment))
	}
	s.list("PARTITIONED BY ( ", declarations(t.PartitionKeys, true))
	s.arrangement(t)
	inUsualPlace := t.Kind == catalog.Managed && (warehouse.IsTemporary(t) || t.Storage.Location == scope.DatabaseOf(known).Location.Join(t.Name))
	if t.Storage.Format == layout.Native && inUsualPlace {
		properties = layout.Merged(t.Storage.SerDeProperties, properties) // any clause would make it a text table
	} else {
		s.storage(t.Storage, !warehouse.IsTemporary(t) || !inUsualPlace)
	}
	s.properties("TBLPROPERTIES (", properties)
	return s.lines()
}

func (s *script) view(t *catalog.Table, name string, properties map[string]string, inUsualPlace bool) {
	kind := "VIEW "
	if t.Kind == catalog.MaterializedView {
		kind = "MATERIALIZED " + kind
	}
	s.list("CREATE "+kind+name+"(", declarations(warehouse.AllColumns(t), false))
	if t.Comment != "" {
		s.linef("COMMENT %s", quote(t.Comment))
	}
	if len(t.PartitionKeys) > 0 {
		s.linef("PARTITIONED ON %s", nameList(warehouse.Names(t.PartitionKeys)))
	}
	if t.Kind == catalog.MaterializedView && (t.Storage.Format != layout.Native || !inUsualPlace) {
		s.storage(t.Storage, !inUsualPlace)
	}
	s.properties("TBLPROPERTIES (", properties)
	s.linef("AS %s", t.ViewText)
}

func declarations(columns []catalog.Column, typed bool) (items []string) {
	for _, c := range columns {
		item := backticks(c.Name)
		if typed {
			item += " " + typeText(c.Type)
		}
		if c.Comment != "" {
			item += " COMMENT " + quote(c.Comment)
		}
		items = append(items, item)
	}
	return items
}

// typeText is Type.String, but with backticks round a field's name that is not a plain word.
func typeText(t *types.Type) string {
	if !t.IsNested() {
		return t.String()
	}
	var parts []string
	for _, f := range t.Fields {
		part := typeText(f.Type)
		if t.Kind == types.KindStruct && strings.Trim(strings.ToLower(f.Name), "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			part = backticks(f.Name) + ":" + part
		} else if t.Kind == types.KindStruct {
			part = f.Name + ":" + part
		}
		parts = append(parts, part)
	}
	kind, _, _ := strings.Cut(t.String(), "<")
	return kind + "<" + strings.Join(parts, ",") + ">"
}

// tableElements returns the columns and constraints. NOT NULL and DEFAULT can only stand beside their column.
func tableElements(t *catalog.Table) []string {
	beside, apart := map[string]string{}, []string(nil)
	for _, c := range t.Constraints {
		if text := "CONSTRAINT " + backticks(c.Name) + " "; c.Kind == catalog.NotNull || c.Kind == catalog.Default {
			column := c.Columns[0]
			c.Columns = nil
			beside[column] += " " + text + constraintText(c)
		} else {
			apart = append(apart, text+constraintText(c))
		}
	}
	items := declarations(t.Columns, true)
	for i, c := range t.Columns {
		start := backticks(c.Name) + " " + typeText(c.Type)
		items[i] = start + beside[c.Name] + items[i][len(start):]
	}
	return append(items, apart...)
}

func constraintText(c catalog.Constraint) string {
	text := string(c.Kind)
	switch {
	case c.Kind == catalog.Check:
		text += " (" + c.Expression + ")"
	case c.Kind == catalog.Default:
		text += " " + c.Expression
	case len(c.Columns) > 0:
		text += " " + nameList(c.Columns)
	}
	if c.Kind == catalog.ForeignKey {
		text += " REFERENCES " + joined(strings.Split(c.Parent, "."), backticks, ".") + nameList(c.ParentColumns)
	}
	if !c.Enabled {
		text += " DISABLE NOVALIDATE"
	} else if c.Rely {
		text += " ENABLE"
	}
	if c.Rely {
		text += " RELY"
	}
	return text
}

func (s *script) arrangement(t *catalog.Table) {
	if buckets := t.Storage.Buckets; buckets.Count > 0 {
		s.linef("CLUSTERED BY ( \n  %s) ", joined(buckets.Columns, backticks, ", \n  "))
		var order []string
		for _, c := range buckets.SortColumns {
			direction := " ASC"
			if c.Descending {
				direction = " DESC"
			}
			order = append(order, backticks(c.Name)+direction)
		}
		s.list("SORTED BY ( ", order)
		s.linef("INTO %d BUCKETS", buckets.Count)
	}
	if skew := t.Skew; skew != nil {
		var values []string
		for _, value := range skew.Values {
			values = append(values, "("+joined(value, quote, ",")+")")
		}
		s.linef("SKEWED BY %s\n  ON (%s)", nameList(skew.Columns), strings.Join(values, ","))
		if skew.AsDirectories {
			s.linef("  STORED AS DIRECTORIES")
		}
	}
}

func (s *script) storage(storage catalog.Storage, withLocation bool) {
	if storage.Format == layout.Native {
		layout.KeepNativeFiles(&storage)
	}
	s.linef("ROW FORMAT SERDE \n  %s ", quote(storage.SerDe))
	s.properties("WITH SERDEPROPERTIES ( ", storage.SerDeProperties)
	s.linef("STORED AS INPUTFORMAT \n  %s \nOUTPUTFORMAT \n  %s", quote(storage.InputFormat), quote(storage.OutputFormat))
	if withLocation {
		s.linef("LOCATION\n  %s", quote(storage.Location.String()))
	}
}
