package plan

import (
	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Table is what the planner knows of a table, or of files read with no DDL.
type Table struct {
	Database, Name         string
	Columns, PartitionKeys []types.Field
	Buckets                Buckets
	Storage                Storage
}

// Buckets is how a table is clustered. Count is 0 if it is not.
type Buckets struct {
	Count   int
	Columns []int
	Order   []BucketOrder
	// OldHash says that the table keeps the hash of Hive 2, which is that of DISTRIBUTE BY.
	OldHash bool
}

// BucketOrder is a column by which each bucket is sorted.
type BucketOrder struct {
	Column     int
	Descending bool
}

// Storage is a table's files, as of the statement's snapshot.
type Storage interface {
	// Partitions returns the values of the partition keys, a row for each partition.
	// A table without keys has one row.
	Partitions() (*vector.Table, error)
	// Files returns a partition's files in order, and how to read them.
	Files(partition int) (*format.Spec, []dfs.File, error)
	// Describe estimates what one of those files holds.
	Describe(*format.Spec, dfs.File) (format.Statistics, error)
}

// TableScan is a read of a table.
type TableScan struct {
	Table   *Table
	Columns []job.ScanColumn
	// Percent or Bytes, if not 0, is how much of the table a TABLESAMPLE reads.
	Percent float64
	Bytes   int64

	// Parts and Files are set once partitions have been pruned.
	Parts []*job.Part
	Files [][]dfs.File
	// Spans, unless nil, runs parallel to Files, and is all that is read of each.
	Spans [][]Span
}

// Span is the records that start in a range of a file.
type Span struct{ Offset, Length int64 }

// Destination is where an insert's rows go. They have its Columns and then its DynamicKeys.
type Destination struct {
	Output               job.Output
	Columns, DynamicKeys []types.Field
	Buckets              Buckets
	// IsDirectory says that ORDER BY must give one file.
	IsDirectory bool
}
