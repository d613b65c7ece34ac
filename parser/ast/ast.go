// Package ast is the syntax tree of HiveQL.
//
// Nodes are used by pointer. Identifiers are in lower case, and strings are unescaped. A clause that the
// statement leaves out is nil or empty.
package ast

import "fmt"

// Pos is a byte offset in the text of a statement. Nodes embed it.
type Pos int

// Position returns where a node stands: at its operator if it has one, or else at its start.
func (p Pos) Position() Pos { return p }

// Node is anything that an error may point at.
type Node interface{ Position() Pos }

// Statement is a *Query, an *Insert, or a pointer to one of the statements in ddl.go, alter.go and utility.go.
type Statement interface {
	Node
	statement()
}

// Error is a mistake at a known place in a statement.
type Error struct {
	Pos     Pos
	Message string
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an *Error at a node or a Pos.
func Errorf(at Node, format string, args ...any) error {
	return &Error{Pos: at.Position(), Message: fmt.Sprintf(format, args...)}
}

// Ident is a name with its place.
type Ident struct {
	Pos
	Name string
}

// TableName names a table or a view. Database is empty for the current one.
type TableName struct {
	Pos
	Database, Name string
}

func (t TableName) String() string {
	if t.Database == "" {
		return t.Name
	}
	return t.Database + "." + t.Name
}

// Properties is a list such as ('key'='value', ...). Keys keep their case, and the last of a repeated key wins.
type Properties map[string]string

// PartitionSpec is PARTITION (column = value, ...).
type PartitionSpec []PartitionValue

// PartitionValue is one column of a PartitionSpec.
type PartitionValue struct {
	Pos
	Column string
	// Op is "=". DROP PARTITION may also have "<>", "<", "<=", ">" or ">=".
	Op string
	// Value is nearly always a *Literal (a negative number is one, with its sign). It is nil for a dynamic partition.
	Value Expr
}
