package ast

// AlterDatabase is ALTER DATABASE Name SET DBPROPERTIES, SET OWNER or SET LOCATION.
type AlterDatabase struct {
	Ident
	Properties Properties
	Owner      *SetOwner
	Location   string
}

// AlterTable is ALTER TABLE, VIEW or MATERIALIZED VIEW Table [PARTITION (Partition)] Action.
type AlterTable struct {
	Pos
	Kind      TableKind
	Table     TableName
	Partition PartitionSpec
	Action    Action
}

// Action is a pointer to one of the changes below.
type Action interface{ action() }

// Rename is RENAME TO To.
type Rename struct{ To TableName }

// RenamePartition is PARTITION (...) RENAME TO PARTITION (To).
type RenamePartition struct{ To PartitionSpec }

// SetProperties is SET TBLPROPERTIES, or UPDATE STATISTICS SET.
type SetProperties struct{ Properties Properties }

// UnsetProperties is UNSET TBLPROPERTIES, or UNSET SERDEPROPERTIES if Serde is set.
type UnsetProperties struct {
	Keys            []string
	IfExists, Serde bool
}

// SetSerde is SET SERDE 'Serde' [WITH SERDEPROPERTIES (...)], or SET SERDEPROPERTIES, which has no Serde.
type SetSerde struct {
	Serde      string
	Properties Properties
}

// SetFileFormat is SET FILEFORMAT.
type SetFileFormat struct{ Format *FileFormat }

// SetLocation is SET LOCATION.
type SetLocation struct{ Location string }

// SetOwner is SET OWNER Kind Name, where Kind is "USER", "ROLE" or "GROUP".
type SetOwner struct{ Kind, Name string }

// AddColumns is ADD COLUMNS, or REPLACE COLUMNS.
type AddColumns struct {
	Columns          []Column
	Constraints      []Constraint
	Replace, Cascade bool
}

// ChangeColumn is CHANGE [COLUMN] Old New [FIRST | AFTER After] [CASCADE].
type ChangeColumn struct {
	Old            Ident
	New            Column
	Constraints    []Constraint
	After          *Ident
	First, Cascade bool
}

// ChangePartitionColumn is PARTITION COLUMN (name type).
type ChangePartitionColumn struct{ Column Column }

// UpdateColumns is UPDATE COLUMNS: take the columns from the format's schema.
type UpdateColumns struct{ Cascade bool }

// AddPartitions is ADD [IF NOT EXISTS] PARTITION (...) [LOCATION '...'] ...
type AddPartitions struct {
	Partitions  []NewPartition
	IfNotExists bool
}

// NewPartition is one partition of AddPartitions.
type NewPartition struct {
	Spec     PartitionSpec
	Location string
}

// DropPartitions is DROP [IF EXISTS] PARTITION (...), ...
type DropPartitions struct {
	Specs           []PartitionSpec
	IfExists, Purge bool
}

// ExchangePartition is EXCHANGE PARTITION (Spec) WITH TABLE From, which moves it into the altered table.
type ExchangePartition struct {
	Spec PartitionSpec
	From TableName
}

// SetBuckets is CLUSTERED BY ... INTO n BUCKETS. Buckets is nil for NOT CLUSTERED, and has no Columns for a bare
// INTO n BUCKETS.
type SetBuckets struct{ Buckets *Buckets }

// NotSorted is NOT SORTED.
type NotSorted struct{}

// SetSkew is SKEWED BY. Skew is nil for NOT SKEWED.
type SetSkew struct{ Skew *Skew }

// AddConstraint is ADD CONSTRAINT.
type AddConstraint struct{ Constraint Constraint }

// DropConstraint is DROP CONSTRAINT.
type DropConstraint struct{ Name Ident }

// Compact is COMPACT 'Kind' ("major" or "minor"), or CONCATENATE, which has no Kind.
type Compact struct{ Kind string }

// Touch is TOUCH. Its partition is the statement's.
type Touch struct{}

// Tune is a change to how Hive would store or plan a table, with no effect on its rows or schema. Clause is
// ARCHIVE, UNARCHIVE, SET SKEWED LOCATION, NOT STORED AS DIRECTORIES or UPDATE STATISTICS FOR COLUMN.
type Tune struct{ Clause string }

// SetQuery is ALTER VIEW ... AS Query. Text is the source of Query.
type SetQuery struct {
	Query *Query
	Text  string
}

// Rebuild is ALTER MATERIALIZED VIEW ... REBUILD.
type Rebuild struct{}

// SetRewrite is ALTER MATERIALIZED VIEW ... ENABLE or DISABLE REWRITE.
type SetRewrite struct{ Enabled bool }

func (*AlterDatabase) statement() {}
func (*AlterTable) statement()    {}

func (*Rename) action()                {}
func (*RenamePartition) action()       {}
func (*SetProperties) action()         {}
func (*UnsetProperties) action()       {}
func (*SetSerde) action()              {}
func (*SetFileFormat) action()         {}
func (*SetLocation) action()           {}
func (*SetOwner) action()              {}
func (*AddColumns) action()            {}
func (*ChangeColumn) action()          {}
func (*ChangePartitionColumn) action() {}
func (*UpdateColumns) action()         {}
func (*AddPartitions) action()         {}
func (*DropPartitions) action()        {}
func (*ExchangePartition) action()     {}
func (*SetBuckets) action()            {}
func (*NotSorted) action()             {}
func (*SetSkew) action()               {}
func (*AddConstraint) action()         {}
func (*DropConstraint) action()        {}
func (*Compact) action()               {}
func (*Touch) action()                 {}
func (*Tune) action()                  {}
func (*SetQuery) action()              {}
func (*Rebuild) action()               {}
func (*SetRewrite) action()            {}
