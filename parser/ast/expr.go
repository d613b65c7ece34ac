package ast

import "github.com/skepdb/skep/internal/types"

// Expr is a pointer to one of the expression nodes in this file. Parentheses leave no trace.
type Expr interface {
	Node
	expr()
}

// LiteralKind is how a literal is spelled.
type LiteralKind uint8

// The text of a number has no suffix.
const (
	NullLiteral      LiteralKind = iota
	BooleanLiteral               // "true" or "false"
	IntegerLiteral               // 1: an INT, a BIGINT or a DECIMAL, by its size
	NumberLiteral                // 1.5, .5 or 1e3: a DECIMAL or a DOUBLE
	TinyIntLiteral               // 1Y
	SmallIntLiteral              // 1S
	BigIntLiteral                // 1L
	DecimalLiteral               // 1BD
	DoubleLiteral                // 1D
	StringLiteral                // 'a', 'a' "b" or _utf8 0x61
	DateLiteral                  // DATE '2026-01-31'
	TimestampLiteral             // TIMESTAMP '2026-01-31 12:00:00'
)

// Literal is a constant, whose text is not checked. In an expression -1 is a call of "negative".
type Literal struct {
	Pos
	Kind LiteralKind
	Text string
}

// Name is one identifier.
type Name struct {
	Pos
	Name string
	// Quoted is set for a name in backticks, which may be a regular expression over the columns.
	Quoted bool
}

// Field is Of.Name: a struct's field, or a table's column. Its Pos is that of Name.
type Field struct {
	Pos
	Of     Expr
	Name   string
	Quoted bool
}

// Index is Of[Index].
type Index struct {
	Pos
	Of, Index Expr
}

// Star is *, or t.* with the qualifier ["t"], or db.t.* with ["db", "t"].
type Star struct {
	Pos
	Qualifier []string
}

// Call applies a function or an operator.
//
// The operators are "+", "-", "*", "/", "%", "div", "&", "|", "^", "~", "negative", "positive", "=", "<>", "<",
// "<=", ">", ">=", "<=>", "not", "like", "rlike", "between" (value, low, high), "isnull", "isnotnull", "istrue",
// "isnottrue", "isfalse" and "isnotfalse". A run of AND, OR or || is one "and", "or" or "concat" with many arguments.
// (a, b) is "struct". NOT LIKE, NOT IN, NOT BETWEEN and IS DISTINCT FROM are wrapped in "not".
// EXTRACT(unit FROM x) calls "year", "quarter", "month", "weekofyear", "day", "dayofweek", "hour", "minute" or
// "second", and FLOOR(x TO unit) calls "floor_year" and the like. GROUPING__ID is a Name.
type Call struct {
	Pos
	Name     string
	Args     []Expr
	Distinct bool
	// Star is set for f(*), which has no Args.
	Star bool
	// IgnoreNulls is set for f(x IGNORE NULLS) and f(x) IGNORE NULLS.
	IgnoreNulls bool
	Over        *Window
}

// Cast is CAST(Value AS Type).
type Cast struct {
	Pos
	Value Expr
	Type  *types.Type
}

// Case is CASE [Operand] WHEN ... THEN ... [ELSE Else] END.
type Case struct {
	Pos
	Operand Expr
	Whens   []When
	Else    Expr
}

// When is one branch of a Case.
type When struct{ When, Then Expr }

// In is Value IN (List), Value IN (Query) or Value Operator ANY (Query). ALL arrives as NOT, around ANY with the opposite operator.
type In struct {
	Pos
	// Operator is empty for =.
	Operator string
	Value    Expr
	List     []Expr
	Query    *Query
}

// Exists is EXISTS (Query).
type Exists struct {
	Pos
	Query *Query
}

// Subquery is a query used as a value.
type Subquery struct {
	Pos
	Query *Query
}

// IntervalUnit says what an Interval's value counts.
type IntervalUnit uint8

// The units of an interval.
const (
	Years IntervalUnit = iota
	Months
	Days
	Hours
	Minutes
	Seconds
	YearToMonth // '1-6'
	DayToSecond // '1 12:30:00.5'
)

// Interval is INTERVAL '1' DAY, INTERVAL 1 DAY, INTERVAL (x) DAY, or the same without the word INTERVAL.
// Value is text or a number. Weeks arrive as Days, multiplied by 7.
type Interval struct {
	Pos
	Value Expr
	Unit  IntervalUnit
}

// Parameter is a question mark. Index counts them from 0, in the order of the text.
type Parameter struct {
	Pos
	Index int
}

// Default is the word DEFAULT as a value in a row of VALUES.
type Default struct{ Pos }

// Window is what follows OVER, or a definition in the WINDOW clause.
type Window struct {
	Pos
	// Base names a window of the WINDOW clause, which gives the parts that are missing here.
	Base string
	// PartitionBy and OrderBy also hold DISTRIBUTE BY, SORT BY and CLUSTER BY.
	PartitionBy []Expr
	OrderBy     []Order
	Frame       *Frame
}

// Frame is ROWS or RANGE BETWEEN Start AND End. Without BETWEEN, End is the current row.
type Frame struct {
	Pos
	Range      bool
	Start, End Bound
}

// BoundKind is the kind of a frame's end.
type BoundKind uint8

// The kinds of bound, from first to last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// Bound is one end of a Frame. Offset belongs to Preceding and Following.
type Bound struct {
	Kind   BoundKind
	Offset int64
}

// Order is a sort key. Unless the statement says otherwise, NULLs are first when ascending and last when descending.
type Order struct {
	Expr       Expr
	Descending bool
	NullsFirst bool
}

func (*Literal) expr()   {}
func (*Name) expr()      {}
func (*Field) expr()     {}
func (*Index) expr()     {}
func (*Star) expr()      {}
func (*Call) expr()      {}
func (*Cast) expr()      {}
func (*Case) expr()      {}
func (*In) expr()        {}
func (*Exists) expr()    {}
func (*Subquery) expr()  {}
func (*Interval) expr()  {}
func (*Parameter) expr() {}
func (*Default) expr()   {}
