package ast

import "github.com/skepdb/skep/internal/types"

// Column declares a column. Type is nil in the column list of a view.
type Column struct {
	Pos
	Name    string
	Type    *types.Type
	Comment string
}

// ConstraintKind is a kind of constraint, as SQL spells it.
type ConstraintKind string

// The kinds of constraint.
const (
	PrimaryKey   ConstraintKind = "PRIMARY KEY"
	ForeignKey   ConstraintKind = "FOREIGN KEY"
	Unique       ConstraintKind = "UNIQUE"
	NotNull      ConstraintKind = "NOT NULL"
	DefaultValue ConstraintKind = "DEFAULT"
	Check        ConstraintKind = "CHECK"
)

// Constraint is a constraint, whether declared beside a column or on its own.
type Constraint struct {
	Pos
	Name    string
	Kind    ConstraintKind
	Columns []Ident
	// Expr and its source Text belong to DEFAULT and CHECK.
	Expr Expr
	Text string
	// Parent and ParentColumns belong to FOREIGN KEY.
	Parent        TableName
	ParentColumns []Ident
	// Disabled is set by DISABLE and NOT ENFORCED.
	Disabled, Validate, Rely bool
}

// RowFormat is ROW FORMAT SERDE 'Serde' WITH SERDEPROPERTIES (...), or ROW FORMAT DELIMITED, which has no Serde.
// The clauses of DELIMITED become Hive's properties: field.delim, serialization.format, escape.delim,
// collection.delim, mapkey.delim, line.delim and serialization.null.format.
type RowFormat struct {
	Pos
	Serde      string
	Properties Properties
}

// FileFormat is STORED AS Name (in lower case), or STORED AS INPUTFORMAT '...' OUTPUTFORMAT '...' [SERDE '...'].
type FileFormat struct {
	Pos
	Name                             string
	InputFormat, OutputFormat, Serde string
}

// Storage is [ROW FORMAT ...] [STORED AS ...].
type Storage struct {
	RowFormat  *RowFormat
	FileFormat *FileFormat
}

// Buckets is CLUSTERED BY (Columns) [SORTED BY (SortedBy)] INTO Count BUCKETS.
type Buckets struct {
	Pos
	Columns  []Ident
	SortedBy []SortColumn
	Count    int
}

// SortColumn is a column of SORTED BY.
type SortColumn struct {
	Ident
	Descending bool
}

// Skew is SKEWED BY (Columns) ON (Values) [STORED AS DIRECTORIES]. Each value has one text for each column.
type Skew struct {
	Pos
	Columns     []Ident
	Values      [][]string
	Directories bool
}

// CreateDatabase is CREATE DATABASE or SCHEMA.
type CreateDatabase struct {
	Ident
	IfNotExists       bool
	Comment, Location string
	Properties        Properties
}

// DropDatabase is DROP DATABASE or SCHEMA.
type DropDatabase struct {
	Ident
	IfExists, Cascade bool
}

// CreateTable is CREATE TABLE with Columns, with Like, with AS Query, or with none (the format has the schema).
type CreateTable struct {
	Pos
	Table                            TableName
	Temporary, External, IfNotExists bool
	Columns                          []Column
	Constraints                      []Constraint
	Comment                          string
	// PartitionedBy has no types in CREATE TABLE ... PARTITIONED BY (a, b) AS Query.
	PartitionedBy []Column
	Buckets       *Buckets
	Skew          *Skew
	Storage       Storage
	Location      string
	Properties    Properties
	Like          *TableName
	Query         *Query
}

// CreateView is CREATE [OR REPLACE] [MATERIALIZED] VIEW. Text is the source of Query.
type CreateView struct {
	Pos
	View                                 TableName
	Materialized, OrReplace, IfNotExists bool
	Columns                              []Column
	Comment                              string
	PartitionedOn                        []Ident
	Properties                           Properties
	Query                                *Query
	Text                                 string

	// The rest belongs to a materialized view.
	DisableRewrite bool
	Storage        Storage
	Location       string
}

// TableKind tells tables from views, as SQL spells them.
type TableKind string

// The kinds of table.
const (
	PlainTable       TableKind = "TABLE"
	View             TableKind = "VIEW"
	MaterializedView TableKind = "MATERIALIZED VIEW"
)

// DropTable is DROP TABLE, DROP VIEW or DROP MATERIALIZED VIEW.
type DropTable struct {
	Pos
	Kind            TableKind
	Table           TableName
	IfExists, Purge bool
}

// CreateMacro is CREATE TEMPORARY MACRO Name(Parameters) Body. Text is the source of Body.
type CreateMacro struct {
	Ident
	Parameters []Column
	Body       Expr
	Text       string
}

// DropMacro is DROP TEMPORARY MACRO.
type DropMacro struct {
	Ident
	IfExists bool
}

// CreateFunction is CREATE [TEMPORARY] FUNCTION Name AS 'Class' [USING ...]. Name may be "database.function".
type CreateFunction struct {
	Ident
	Temporary bool
	Class     string
}

// DropFunction is DROP [TEMPORARY] FUNCTION.
type DropFunction struct {
	Ident
	Temporary, IfExists bool
}

// ReloadFunctions is RELOAD FUNCTION[S].
type ReloadFunctions struct{ Pos }

func (*CreateDatabase) statement()  {}
func (*DropDatabase) statement()    {}
func (*CreateTable) statement()     {}
func (*CreateView) statement()      {}
func (*DropTable) statement()       {}
func (*CreateMacro) statement()     {}
func (*DropMacro) statement()       {}
func (*CreateFunction) statement()  {}
func (*DropFunction) statement()    {}
func (*ReloadFunctions) statement() {}
