package catalog

import (
	"time"

	"github.com/skepdb/skep/dfs"
	"github.com/skepdb/skep/internal/types"
)

// DefaultDatabase always exists.
const DefaultDatabase = "default"

// Warehouse is the default database's location.
func Warehouse() dfs.Path { return dfs.StorePath("/user/hive/warehouse") }

// Database is a namespace of tables.
type Database struct {
	Name       string            `json:"name"`
	Comment    string            `json:"comment,omitempty"`
	Location   dfs.Path          `json:"location,omitzero"`
	Properties map[string]string `json:"properties,omitempty"`
	Owner      string            `json:"owner,omitempty"`
}

// TableKind is spelt as DESCRIBE FORMATTED prints it.
type TableKind string

// The kinds of table.
const (
	Managed          TableKind = "MANAGED_TABLE"
	External         TableKind = "EXTERNAL_TABLE"
	View             TableKind = "VIRTUAL_VIEW"
	MaterializedView TableKind = "MATERIALIZED_VIEW"
)

// Table is a table or a view.
type Table struct {
	ID            string            `json:"id"` // set by CreateTable; survives ALTER, but not DROP and CREATE
	Database      string            `json:"database"`
	Name          string            `json:"name"`
	Kind          TableKind         `json:"kind"`
	Columns       []Column          `json:"columns"` // without the partition keys
	PartitionKeys []Column          `json:"partitionKeys,omitempty"`
	Storage       Storage           `json:"storage"`
	Properties    map[string]string `json:"properties,omitempty"`
	Comment       string            `json:"comment,omitempty"`
	Owner         string            `json:"owner,omitempty"`
	Created       time.Time         `json:"created"`
	ViewText      string            `json:"viewText,omitempty"`
	ViewDatabase  string            `json:"viewDatabase,omitempty"` // where the view's bare table names resolve
	ViewSources   []string          `json:"viewSources,omitempty"`  // the query's own names for the view's columns, when it was created
	Skew          *Skew             `json:"skew,omitempty"`
	Constraints   []Constraint      `json:"constraints,omitempty"`
}

// FullName returns "database.table".
func (t *Table) FullName() string { return t.Database + "." + t.Name }

// Column is a column of a table.
type Column struct {
	Name    string      `json:"name"`
	Type    *types.Type `json:"type"`
	Comment string      `json:"comment,omitempty"`
}

// Fields returns the columns' names and types.
func Fields(columns []Column) []types.Field {
	fields := make([]types.Field, len(columns))
	for i, c := range columns {
		fields[i] = types.Field{Name: c.Name, Type: c.Type}
	}
	return fields
}

// Storage says where and how rows are stored.
type Storage struct {
	Location        dfs.Path          `json:"location,omitzero"`
	Format          string            `json:"format,omitempty"`
	SerDe           string            `json:"serde,omitempty"`
	InputFormat     string            `json:"inputFormat,omitempty"`
	OutputFormat    string            `json:"outputFormat,omitempty"`
	SerDeProperties map[string]string `json:"serdeProperties,omitempty"`
	Buckets         Buckets           `json:"buckets,omitzero"`
}

// Buckets is a CLUSTERED BY clause. Count is 0 without one.
type Buckets struct {
	Columns     []string     `json:"columns,omitempty"`
	SortColumns []SortColumn `json:"sortColumns,omitempty"`
	Count       int          `json:"count,omitempty"`
}

// SortColumn is an item of SORTED BY.
type SortColumn struct {
	Name       string `json:"name"`
	Descending bool   `json:"descending,omitempty"`
}

// Skew is a SKEWED BY clause.
type Skew struct {
	Columns       []string   `json:"columns"`
	Values        [][]string `json:"values"`
	AsDirectories bool       `json:"asDirectories,omitempty"`
}

// ConstraintKind is spelt as in SQL.
type ConstraintKind string

// The kinds of constraint.
const (
	PrimaryKey ConstraintKind = "PRIMARY KEY"
	ForeignKey ConstraintKind = "FOREIGN KEY"
	Unique     ConstraintKind = "UNIQUE"
	NotNull    ConstraintKind = "NOT NULL"
	Default    ConstraintKind = "DEFAULT"
	Check      ConstraintKind = "CHECK"
)

// Constraint is a declared constraint.
type Constraint struct {
	Name          string         `json:"name,omitempty"`
	Kind          ConstraintKind `json:"kind"`
	Columns       []string       `json:"columns,omitempty"`
	Expression    string         `json:"expression,omitempty"`    // DEFAULT and CHECK
	Parent        string         `json:"parent,omitempty"`        // FOREIGN KEY: "database.table"
	ParentColumns []string       `json:"parentColumns,omitempty"` // FOREIGN KEY
	Enabled       bool           `json:"enabled,omitempty"`
	Validate      bool           `json:"validate,omitempty"`
	Rely          bool           `json:"rely,omitempty"`
}

// Partition is a partition, with the schema and format that its files were written in.
type Partition struct {
	Values     []string // one for each partition key; DefaultPartition stands for NULL
	Columns    []Column
	Storage    Storage
	Properties map[string]string
}

// Function is a name given by CREATE FUNCTION.
type Function struct {
	Database  string   `json:"database"`
	Name      string   `json:"name"`
	Class     string   `json:"class"`
	Resources []string `json:"resources,omitempty"`
}

// Record is a value in a collection whose meaning the catalog does not know, such as job history.
type Record struct {
	Key   string
	Value []byte
}
