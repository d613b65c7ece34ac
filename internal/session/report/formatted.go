package report

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/catalog"
	"github.com/skepdb/skep/internal/warehouse"
	"github.com/skepdb/skep/internal/warehouse/layout"
)

func (d *description) field(label, value string) { d.add(pad(label+":"), pad(value), absent) }

func (d *description) parameters(title string, properties map[string]string) {
	if len(properties) > 0 {
		d.line(title + ":")
	}
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		d.add("", pad(key), pad(escape(properties[key])))
	}
}

// details is the part of DESCRIBE FORMATTED after the columns. p is nil for the whole table.
func (d *description) details(s *warehouse.Scope, t *catalog.Table, p *catalog.Partition) {
	name := warehouse.NameOf(t)
	if p != nil {
		d.section("Detailed Partition Information")
		d.field("Partition Value", javaList(p.Values))
		d.field("Database", name.Database)
		d.field("Table", name.Name)
		d.field("Location", locationOf(p.Storage))
		d.parameters("Partition Parameters", p.Properties)
		d.storage(p.Storage, t.Skew)
		return
	}
	d.section("Detailed Table Information")
	d.field("Database", name.Database)
	d.field("OwnerType", "USER")
	d.field("Owner", t.Owner)
	d.field("CreateTime", t.Created.Local().Format(strings.Replace(time.UnixDate, "_2", "02", 1)))
	d.field("LastAccessTime", "UNKNOWN")
	d.field("Retention", "0")
	if t.Kind != catalog.View {
		d.field("Location", locationOf(t.Storage))
	}
	d.field("Table Type", string(t.Kind))
	d.parameters("Table Parameters", layout.Merged(parametersOf(t), totalsOf(s, t)))
	d.storage(t.Storage, t.Skew)
	if t.ViewText != "" {
		d.section("View Information")
		d.field("View Original Text", escape(t.ViewText))
	}
	if len(t.Constraints) > 0 {
		d.section("Constraints")
	}
	for _, c := range t.Constraints {
		d.field(c.Name, escape(constraintText(c)))
	}
}

// totalsOf adds up the statistics that every partition has.
func totalsOf(s *warehouse.Scope, t *catalog.Table) map[string]string {
	if len(t.PartitionKeys) == 0 {
		return nil
	}
	partitions := s.Matching(t, nil)
	totals := map[string]string{"numPartitions": strconv.Itoa(len(partitions))}
	for _, key := range []string{warehouse.NumFiles, warehouse.NumRows, warehouse.TotalSize} {
		total, known := int64(0), true
		for _, p := range partitions {
			n, err := strconv.ParseInt(p.Properties[key], 10, 64)
			total, known = total+n, known && err == nil
		}
		if known {
			totals[key] = strconv.FormatInt(total, 10)
		}
	}
	return totals
}

func (d *description) storage(s catalog.Storage, skew *catalog.Skew) {
	d.section("Storage Information")
	if s.Format == layout.Native {
		d.field("Format", "native, and loaded text")
	}
	d.field("SerDe Library", orNull(s.SerDe))
	d.field("InputFormat", orNull(s.InputFormat))
	d.field("OutputFormat", orNull(s.OutputFormat))
	d.field("Compressed", "No")
	d.field("Num Buckets", strconv.Itoa(bucketCount(s)))
	d.field("Bucket Columns", javaList(s.Buckets.Columns))
	d.field("Sort Columns", sortRecords(s))
	if skew != nil {
		var values []string
		for _, value := range skew.Values {
			values = append(values, javaList(value))
		}
		d.field("Skewed Columns", javaList(skew.Columns))
		d.field("Skewed Values", javaList(values))
	}
	d.parameters("Storage Desc Params", s.SerDeProperties)
}
