package ast

// Query is a body with the clauses that order and cut its rows. After a set operation they apply to the whole of it.
type Query struct {
	Pos
	With         []*CTE
	Body         Body
	OrderBy      []Order
	SortBy       []Order
	DistributeBy []Expr
	ClusterBy    []Expr
	// Limit is nil without a LIMIT.
	Limit  *int64
	Offset int64
}

// CTE is Name [(Columns)] AS (Query).
type CTE struct {
	Pos
	Name    string
	Columns []Ident
	Query   *Query
}

// Body is a *Select, a *SetOp, a *Values, or a *Query in parentheses that has clauses of its own.
type Body interface {
	Node
	body()
}

// Select is SELECT ... FROM ... WHERE ... GROUP BY ... HAVING ... WINDOW ..., or the same with FROM first.
type Select struct {
	Pos
	Distinct bool
	// Items are the input of Transform, if there is one.
	Items     []Item
	Transform *Transform
	From      Source
	// Laterals are the LATERAL VIEWs that one branch of FROM x INSERT ... adds to x. Their Left is nil.
	Laterals []*LateralView
	Where    Expr
	GroupBy  []Expr
	// GroupingSets lists each set as indexes into GroupBy. ROLLUP and CUBE arrive expanded, and the
	// expressions of GROUPING SETS that GROUP BY does not list are added to it. It is nil for a plain GROUP BY.
	GroupingSets [][]int
	Having       Expr
	Windows      []NamedWindow
}

// Item is Expr [AS Alias], or a table function's Expr AS (Aliases).
type Item struct {
	Expr    Expr
	Alias   string
	Aliases []Ident
}

// NamedWindow is one definition of the WINDOW clause.
type NamedWindow struct {
	Ident
	Window *Window
}

// Transform is TRANSFORM, MAP or REDUCE ... [In] USING 'Command' [AS Columns] [Out].
type Transform struct {
	Pos
	Command string
	// Columns is nil without AS. A column without a declared type is a STRING.
	Columns                    []Column
	In, Out                    *RowFormat
	RecordWriter, RecordReader string
}

// SetOpKind is a set operator.
type SetOpKind uint8

// The set operators. MINUS is Except.
const (
	Union SetOpKind = iota
	Intersect
	Except
)

// SetOp applies one operator to two or more inputs, from the left. As in Hive, all set operators bind alike.
type SetOp struct {
	Pos
	Kind   SetOpKind
	All    bool
	Inputs []Body
}

// Values is VALUES (...), (...). All rows have the same length.
type Values struct {
	Pos
	Rows [][]Expr
}

// Source is what FROM reads: a *Table, *File, *Derived, *Join, *UniqueJoin or *LateralView.
type Source interface {
	Node
	source()
}

// Table is a table, a view or a CTE. Alias is empty if none is given.
type Table struct {
	TableName
	Alias      string
	Properties Properties
	Sample     *Sample
}

// File is 'Path' [OPTIONS (...)]: local files read with no DDL. Option keys are in lower case.
type File struct {
	Pos
	Path    string
	Options Properties
	Alias   string
}

// Derived is (Query) [Alias [(Columns)]].
type Derived struct {
	Pos
	Query   *Query
	Alias   string
	Columns []Ident
}

// JoinKind says which rows a join keeps.
type JoinKind uint8

// A comma and CROSS JOIN are an InnerJoin.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)

// Join has On, Using or neither. As in Hive, commas and JOINs bind alike, from the left.
type Join struct {
	Pos
	Kind        JoinKind
	Left, Right Source
	On          Expr
	Using       []Ident
}

// UniqueJoin is UNIQUEJOIN [PRESERVE] t (keys), ...
type UniqueJoin struct {
	Pos
	Inputs []UniqueJoinInput
}

// UniqueJoinInput is one table of a UniqueJoin.
type UniqueJoinInput struct {
	Table    *Table
	Keys     []Expr
	Preserve bool
}

// LateralView is Left LATERAL VIEW [OUTER] Call Alias [AS Columns].
type LateralView struct {
	Pos
	Left    Source
	Outer   bool
	Call    *Call
	Alias   string
	Columns []Ident
}

// SampleKind is a form of TABLESAMPLE.
type SampleKind uint8

// The forms of TABLESAMPLE.
const (
	SampleBucket  SampleKind = iota // BUCKET Bucket OUT OF Buckets [ON On]
	SamplePercent                   // Percent PERCENT
	SampleRows                      // Count ROWS
	SampleBytes                     // 100M, as a Count of bytes
)

// Sample is TABLESAMPLE (...). Bucket counts from 1, and is at most Buckets.
type Sample struct {
	Pos
	Kind            SampleKind
	Bucket, Buckets int
	On              []Expr
	Percent         float64
	Count           int64
}

// Insert writes one or more queries.
//
// INSERT ... SELECT has one target and no From. In FROM x INSERT ... INSERT ..., From is x, and each target's
// Query.Body is a *Select whose own From is nil.
type Insert struct {
	Pos
	With    []*CTE
	From    Source
	Targets []*Target
}

// Target is one INSERT clause. It has either a Table or a Directory.
type Target struct {
	Pos
	Overwrite bool

	Table       *TableName
	Partition   PartitionSpec
	Columns     []Ident
	IfNotExists bool

	Directory string
	Local     bool
	Storage   Storage

	Query *Query
}

func (*Query) statement()  {}
func (*Insert) statement() {}

func (*Query) body()  {}
func (*Select) body() {}
func (*SetOp) body()  {}
func (*Values) body() {}

func (*Table) source()       {}
func (*File) source()        {}
func (*Derived) source()     {}
func (*Join) source()        {}
func (*UniqueJoin) source()  {}
func (*LateralView) source() {}
