package ast

// Use is USE Name.
type Use struct{ Ident }

// Load is LOAD DATA [LOCAL] INPATH 'Path' [OVERWRITE] INTO TABLE Table [PARTITION (...)] [INPUTFORMAT '...' SERDE '...'].
type Load struct {
	Pos
	Path               string
	Local, Overwrite   bool
	Table              TableName
	Partition          PartitionSpec
	InputFormat, Serde string
}

// Truncate is TRUNCATE [TABLE] Table [PARTITION (...)] [COLUMNS (...)].
type Truncate struct {
	Pos
	Table     TableName
	Partition PartitionSpec
	Columns   []Ident
}

// Msck is MSCK [REPAIR] TABLE Table [ADD | DROP | SYNC PARTITIONS], or ALTER TABLE Table RECOVER PARTITIONS.
// Add is the default, and SYNC sets both Add and Drop.
type Msck struct {
	Pos
	Table             TableName
	Partition         PartitionSpec
	Repair, Add, Drop bool
}

// Analyze is ANALYZE TABLE Table [PARTITION (...)] COMPUTE STATISTICS [NOSCAN | FOR COLUMNS [Columns]].
type Analyze struct {
	Pos
	Table              TableName
	Partition          PartitionSpec
	NoScan, ForColumns bool
	Columns            []Ident
}

// ShowKind is what SHOW lists, as SQL spells it.
type ShowKind string

// Each kind is given with the fields of Show that it uses.
const (
	ShowDatabases         ShowKind = "DATABASES"          // Pattern
	ShowTables            ShowKind = "TABLES"             // Database, Pattern
	ShowViews             ShowKind = "VIEWS"              // Database, Pattern
	ShowMaterializedViews ShowKind = "MATERIALIZED VIEWS" // Database, Pattern
	ShowTableExtended     ShowKind = "TABLE EXTENDED"     // Database, Pattern, Partition
	ShowColumns           ShowKind = "COLUMNS"            // Table, Pattern
	ShowPartitions        ShowKind = "PARTITIONS"         // Table, Partition
	ShowProperties        ShowKind = "TBLPROPERTIES"      // Table, Key
	ShowCreateTable       ShowKind = "CREATE TABLE"       // Table
	ShowCreateDatabase    ShowKind = "CREATE DATABASE"    // Database
	ShowFunctions         ShowKind = "FUNCTIONS"          // Pattern
	ShowConf              ShowKind = "CONF"               // Key
	ShowJobs              ShowKind = "JOBS"
)

// Show is a SHOW statement. Pattern is "*" if none is given.
type Show struct {
	Pos
	Kind         ShowKind
	Database     Ident
	Table        TableName
	Partition    PartitionSpec
	Pattern, Key string
	// Regex is set for SHOW FUNCTIONS 'pattern' without LIKE, where Hive takes a regular expression.
	Regex bool
}

// Describe is DESCRIBE [EXTENDED | FORMATTED] Table [PARTITION (...)] [Column].
type Describe struct {
	Pos
	Extended, Formatted bool
	Table               TableName
	Partition           PartitionSpec
	// Column is a column and then the path into it: fields, "$elem$", "$key$" or "$value$".
	Column []Ident
}

// DescribeDatabase is DESCRIBE DATABASE [EXTENDED] Name.
type DescribeDatabase struct {
	Ident
	Extended bool
}

// DescribeFunction is DESCRIBE FUNCTION [EXTENDED] Name, which may be an operator.
type DescribeFunction struct {
	Ident
	Extended bool
}

// DescribeQuery is DESCRIBE SELECT ..., or DESCRIBE 'path', which arrives as SELECT * FROM 'path' and has File set.
type DescribeQuery struct {
	Pos
	Query *Query
	File  *File
}

// Explain is EXPLAIN [ANALYZE] [EXTENDED] Statement. Hive's other options are accepted and dropped.
type Explain struct {
	Pos
	Analyze, Extended bool
	Statement         Statement
}

// Set is SET Key=Value, SET Key (no Assign), or SET and SET -v (no Key). Key keeps its case and its prefix,
// such as "hivevar:". Both are raw text, trimmed.
type Set struct {
	Pos
	Key, Value string
	Assign     bool
}

// Reset is RESET [Keys].
type Reset struct {
	Pos
	Keys []string
}

// Dfs is dfs Text: the raw arguments of a file system command.
type Dfs struct {
	Pos
	Text string
}

// RunScript is source Path.
type RunScript struct {
	Pos
	Path string
}

// Shell is !Command.
type Shell struct {
	Pos
	Command string
}

// Resource is ADD, LIST or DELETE (Verb) of FILE, JAR or ARCHIVE (Kind). Both are in lower case, and singular.
type Resource struct {
	Pos
	Verb, Kind string
	Paths      []string
}

// Quit is quit or exit.
type Quit struct{ Pos }

func (*Use) statement()              {}
func (*Load) statement()             {}
func (*Truncate) statement()         {}
func (*Msck) statement()             {}
func (*Analyze) statement()          {}
func (*Show) statement()             {}
func (*Describe) statement()         {}
func (*DescribeDatabase) statement() {}
func (*DescribeFunction) statement() {}
func (*DescribeQuery) statement()    {}
func (*Explain) statement()          {}
func (*Set) statement()              {}
func (*Reset) statement()            {}
func (*Dfs) statement()              {}
func (*RunScript) statement()        {}
func (*Shell) statement()            {}
func (*Resource) statement()         {}
func (*Quit) statement()             {}
