package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/internal/warehouse/layout"
	"github.com/skepdb/skep/parser/ast"
)

func show(s *warehouse.Scope, show *ast.Show) Report {
	switch show.Kind {
	case ast.ShowDatabases:
		return Lines("database_name", matching(show, s.Databases(), show.Pattern))
	case ast.ShowTables, ast.ShowViews, ast.ShowMaterializedViews:
		return Lines("tab_name", tableNames(s, show))
	case ast.ShowTableExtended:
		return Lines("tab_name", tableStatus(s, show))
	case ast.ShowColumns:
		names := matching(show, warehouse.Names(warehouse.AllColumns(s.NeedTable(show.Table))), show.Pattern)
		slices.Sort(names)
		for i, name := range names {
			names[i] = pad(name)
		}
		return Lines("Field", names)
	case ast.ShowPartitions:
		return Lines("partition", partitionNames(s, show))
	case ast.ShowProperties:
		return showProperties(s.NeedTable(show.Table), show.Key)
	case ast.ShowCreateTable:
		return Lines("createtab_stmt", createTable(s, s.NeedTable(show.Table)))
	case ast.ShowCreateDatabase:
		return Lines("createdb_stmt", createDatabase(s.NeedDatabase(show.Database)))
	case ast.ShowFunctions:
		if show.Regex {
			return Lines("tab_name", matchingRegexp(show, FunctionNames(s), show.Pattern))
		}
		return Lines("tab_name", matching(show, FunctionNames(s), show.Pattern))
	case ast.ShowConf:
		value, kind, ok := s.Settings.Default(show.Key)
		if !ok {
			warehouse.Fail(show, "%s has no effect in skep%s", show.Key, suggest.Hint(show.Key, s.Settings.Keys()))
		}
		return Report{Columns: []string{"default", "type", "desc"}, Rows: [][]string{{value, kind, ""}}}
	}
	return showJobs(s)
}

func tableNames(s *warehouse.Scope, show *ast.Show) []string {
	database := s.NeedDatabase(show.Database).Name
	names := matching(show, s.Tables(database), show.Pattern)
	wanted, some := map[ast.ShowKind]catalog.TableKind{ast.ShowViews: catalog.View, ast.ShowMaterializedViews: catalog.MaterializedView}[show.Kind]
	return slices.DeleteFunc(names, func(name string) bool {
		return some && s.NeedTable(ast.TableName{Database: database, Name: name}).Kind != wanted
	})
}

func partitionNames(s *warehouse.Scope, show *ast.Show) (names []string) {
	t := s.NeedTable(show.Table)
	if len(t.PartitionKeys) == 0 {
		warehouse.Fail(show.Table, "table %s is not partitioned", show.Table)
	}
	for _, values := range s.MatchingValues(t, show.Partition) {
		names = append(names, catalog.PartitionName(t.PartitionKeys, values))
	}
	return names
}

// parametersOf returns a table's properties, with those that Hive keeps in place of clauses.
func parametersOf(t *catalog.Table) map[string]string {
	parameters := layout.Merged(t.Properties)
	if t.Comment != "" {
		parameters["comment"] = t.Comment
	}
	if t.Kind == catalog.External {
		parameters["EXTERNAL"] = "TRUE"
	}
	return parameters
}

func showProperties(t *catalog.Table, key string) Report {
	r, parameters := Report{Columns: []string{"prpt_name", "prpt_value"}}, parametersOf(t)
	if key == "" {
		for _, key := range slices.Sorted(maps.Keys(parameters)) {
			r.add(key, parameters[key])
		}
	} else if value, ok := parameters[key]; ok {
		r.add(value, absent)
	} else {
		r.add(fmt.Sprintf("Table %s does not have property: %s", warehouse.NameOf(t), key), absent)
	}
	return r
}

// tableStatus is SHOW TABLE EXTENDED.
func tableStatus(s *warehouse.Scope, show *ast.Show) (lines []string) {
	for _, name := range tableNames(s, show) {
		t := s.NeedTable(ast.TableName{Database: show.Database.Name, Name: name})
		storage := t.Storage
		if show.Partition != nil {
			storage = s.NeedPartition(t, show.Partition).Storage
		}
		lines = append(lines, "tableName:"+name, "owner:"+t.Owner, "location:"+locationOf(storage),
			"inputformat:"+storage.InputFormat, "outputformat:"+storage.OutputFormat, "columns:"+thriftStruct("columns", t.Columns),
			"partitioned:"+strconv.FormatBool(len(t.PartitionKeys) > 0), "partitionColumns:"+thriftStruct("partition_columns", t.PartitionKeys))
		if t.Kind != catalog.View {
			lines = append(lines, fileStatus(s, s.Matching(t, show.Partition))...)
		}
		lines = append(lines, "")
	}
	return lines
}

func fileStatus(s *warehouse.Scope, partitions []*catalog.Partition) []string {
	var count, total, largest, smallest, updated int64
	for _, p := range partitions {
		for _, f := range s.Files(p.Storage.Location) {
			if count++; count == 1 || f.Size < smallest {
				smallest = f.Size
			}
			total, largest, updated = total+f.Size, max(largest, f.Size), max(updated, f.ModTime.UnixMilli())
		}
	}
	return []string{
		fmt.Sprint("totalNumberFiles:", count), fmt.Sprint("totalFileSize:", total), fmt.Sprint("maxFileSize:", largest),
		fmt.Sprint("minFileSize:", smallest), "lastAccessTime:0", fmt.Sprint("lastUpdateTime:", updated),
	}
}

func thriftStruct(name string, columns []catalog.Column) string {
	if len(columns) == 0 {
		return ""
	}
	thriftNames := map[string]string{"boolean": "bool", "tinyint": "byte", "smallint": "i16", "int": "i32", "bigint": "i64"}
	text := "struct " + name + " {"
	for i, c := range columns {
		typeName := c.Type.String()
		if thrift, ok := thriftNames[typeName]; ok {
			typeName = thrift
		}
		if i > 0 {
			text += ","
		}
		text += " " + typeName + " " + c.Name
	}
	return text + "}"
}

func describeDatabase(s *warehouse.Scope, describe *ast.DescribeDatabase) Report {
	d := s.NeedDatabase(describe.Ident)
	ownerType, parameters := "USER", ""
	if d.Owner == "public" {
		ownerType = "ROLE"
	}
	if describe.Extended && len(d.Properties) > 0 {
		parameters = javaMap(d.Properties)
	}
	return Report{
		Columns: []string{"db_name", "comment", "location", "owner_name", "owner_type", "parameters"},
		Rows:    [][]string{{d.Name, d.Comment, d.Location.String(), d.Owner, ownerType, parameters}},
	}
}
