package report

import (
	"fmt"
	"strings"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/parser/ast"
)

// absent is how the Hive CLI prints a cell that a report's line lacks.
const absent = " "

// description is the three columns of DESCRIBE.
type description struct{ Report }

func newDescription() *description {
	return &description{Report{Columns: []string{"col_name", "data_type", "comment"}}}
}

func (d *description) padded(name, kind, comment string) { d.add(pad(name), pad(kind), pad(comment)) }

func (d *description) line(text string) { d.add(text, absent, absent) }

func (d *description) section(title string) {
	d.line("")
	d.line("# " + title)
}

func (d *description) header() { d.padded("# "+pad("col_name"), "data_type", "comment") }

func (d *description) columns(columns []catalog.Column) {
	for _, c := range columns {
		name, kind := c.Name, c.Type.String()
		for line := range strings.SplitSeq(c.Comment, "\n") {
			d.padded(name, kind, strings.ReplaceAll(line, "\t", `\t`))
			name, kind = "", ""
		}
	}
}

func describeTable(s *warehouse.Scope, describe *ast.Describe) Report {
	t, d := s.NeedTable(describe.Table), newDescription()
	var partition *catalog.Partition
	if describe.Partition != nil {
		if partition = s.NeedPartition(t, describe.Partition); t.Kind != catalog.View {
			t.Columns = partition.Columns
		}
	}
	t.Columns = s.WithSchema(t).Columns
	if describe.Formatted && len(describe.Column) == 1 && t.Kind != catalog.View {
		if i := warehouse.NeedColumn(warehouse.AllColumns(t), describe.Column[0]); i < len(t.Columns) && !t.Columns[i].Type.IsNested() {
			return columnStatistics(s, t, partition, partsOf(t, describe.Column)[0])
		}
	}
	if describe.Formatted {
		d.header()
	}
	switch {
	case describe.Column != nil:
		d.columns(partsOf(t, describe.Column))
		return d.Report
	case describe.Formatted:
		d.columns(t.Columns)
	default:
		d.columns(warehouse.AllColumns(t))
	}
	if len(t.PartitionKeys) > 0 {
		d.section("Partition Information")
		d.header()
		d.columns(t.PartitionKeys)
	}
	if describe.Formatted {
		d.details(s, t, partition)
	} else if describe.Extended {
		d.line("")
		d.extended(t, partition)
	}
	return d.Report
}

// partsOf follows a path into a column, and returns what is there, or its fields if it is a struct.
func partsOf(t *catalog.Table, path []ast.Ident) []catalog.Column {
	parts := warehouse.AllColumns(t)
	var found catalog.Column
	for _, name := range path {
		found, parts = parts[warehouse.NeedColumn(parts, name)], nil
		for i, f := range found.Type.Fields {
			switch found.Type.Kind {
			case types.KindArray:
				f.Name = "$elem$"
			case types.KindMap:
				f.Name = []string{"$key$", "$value$"}[i]
			}
			parts = append(parts, catalog.Column{Name: strings.ToLower(f.Name), Type: f.Type})
		}
	}
	if found.Type.Kind != types.KindStruct {
		parts = []catalog.Column{found}
	}
	for i := range parts {
		parts[i].Comment = "from deserializer"
	}
	return parts
}

// extended prints the record on one line, in the manner of Hive's metastore.
func (d *description) extended(t *catalog.Table, p *catalog.Partition) {
	name := warehouse.NameOf(t)
	if p != nil {
		d.add("Detailed Partition Information", escape(fmt.Sprintf("Partition(values:%s, dbName:%s, tableName:%s, sd:%s, parameters:%s)",
			javaList(p.Values), name.Database, name.Name, storageRecord(p.Columns, p.Storage), javaMap(p.Properties))), "")
		return
	}
	d.add("Detailed Table Information", escape(fmt.Sprintf(
		"Table(tableName:%s, dbName:%s, owner:%s, createTime:%d, sd:%s, partitionKeys:%s, parameters:%s, viewOriginalText:%s, tableType:%s)",
		name.Name, name.Database, t.Owner, t.Created.Unix(), storageRecord(t.Columns, t.Storage), fieldRecords(t.PartitionKeys),
		javaMap(parametersOf(t)), orNull(t.ViewText), t.Kind)), "")
}

func storageRecord(columns []catalog.Column, s catalog.Storage) string {
	return fmt.Sprintf("StorageDescriptor(cols:%s, location:%s, inputFormat:%s, outputFormat:%s, numBuckets:%d, "+
		"serdeInfo:SerDeInfo(serializationLib:%s, parameters:%s), bucketCols:%s, sortCols:%s)",
		fieldRecords(columns), locationOf(s), orNull(s.InputFormat), orNull(s.OutputFormat), bucketCount(s),
		orNull(s.SerDe), javaMap(s.SerDeProperties), javaList(s.Buckets.Columns), sortRecords(s))
}

func fieldRecords(columns []catalog.Column) string {
	var records []string
	for _, c := range columns {
		records = append(records, fmt.Sprintf("FieldSchema(name:%s, type:%s, comment:%s)", c.Name, c.Type, orNull(c.Comment)))
	}
	return javaList(records)
}

func sortRecords(s catalog.Storage) string {
	var records []string
	for _, c := range s.Buckets.SortColumns {
		order := 1
		if c.Descending {
			order = 0
		}
		records = append(records, fmt.Sprintf("Order(col:%s, order:%d)", c.Name, order))
	}
	return javaList(records)
}

func bucketCount(s catalog.Storage) int {
	if s.Buckets.Count == 0 {
		return -1
	}
	return s.Buckets.Count
}

func orNull(text string) string {
	if text == "" {
		return "null"
	}
	return text
}

func locationOf(s catalog.Storage) string {
	if s.Location.IsZero() {
		return "null"
	}
	return s.Location.String()
}
