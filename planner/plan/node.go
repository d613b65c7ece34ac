// Package plan is the typed tree of relational operators that binding makes, rewriting improves and staging cuts up.
//
// A column is an expr.Expr whose Index is unique in the statement, so it means the same thing
// wherever a rule moves it, and a node's columns have no order.
package plan

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/vector"
)

// Kind is a node's operator.
type Kind uint8

// A node yields its inputs' columns and its Defines, except as noted.
const (
	Scan       Kind = iota // Defines[i] is column Picks[i] of Scan
	Values                 // Defines[i] is column Picks[i] of Rows
	Reference              // Defines[i] is column Picks[i] of Shared
	Filter                 // the rows for which all Exprs are true
	Project                // Defines[i] is Exprs[i]
	Aggregate              // just Keys, which are columns, and Defines[i] for the call Exprs[i]
	Expand                 // each row once for each len(Defines) Exprs
	Generate               // Defines are the columns of the table function Exprs[0]
	Join                   // on all of Exprs
	Union                  // just Defines, which each input in turn gives by len(Defines) Exprs
	Window                 // Defines[i] for the call Exprs[i] with Windows[i], per Keys in Order
	Sort                   // in Order, across all reducers
	Distribute             // to reducers by Keys, and in Order within each
	Limit                  // Count rows from Offset
	Script                 // just Defines: what Script makes of Exprs
)

// JoinKind says which rows a join yields. A right join is a left join of the inputs swapped.
type JoinKind uint8

// Semi and Anti yield the left columns only, and Mark those and Defines[0], which says whether the row has a match.
const (
	Inner JoinKind = iota
	Left
	Single // Left, but a second match is an error
	Full
	Semi
	Anti
	Mark
)

// Node is one operator. Every expression that it reads is in Keys, Order or Exprs.
type Node struct {
	Kind    Kind
	Inputs  []*Node
	Keys    []*expr.Expr
	Order   []job.SortKey
	Exprs   []*expr.Expr
	Defines []*expr.Expr

	Picks  []int
	Scan   *TableScan
	Rows   *vector.Table
	Shared *Shared

	Join          JoinKind
	Offset, Count int64
	Outer         bool // of Generate
	GroupingSets  bool // of an Expand whose copies differ only in which keys are NULL
	Windows       []job.WindowOptions
	Script        *job.Script
	// Buckets, unless nil, gives a Distribute its reducers and its hash.
	Buckets *Buckets
	// Partial makes an Aggregate a combiner, which Defines its calls' states. One above it has
	// those calls as Merged, and the states as its Exprs.
	Partial bool
	Merged  []*expr.Expr
	// EmptyGroup, if not nil, is the Keys of a group that an Aggregate yields even if it has no rows.
	EmptyGroup []*expr.Expr
}

// Shared is a plan that several References read.
type Shared struct {
	Root    *Node
	Columns []*expr.Expr
	// Branches, if not 0, is how many inserts read it, each once. They can all be fed from one pass.
	Branches int
}

// Input returns the first input.
func (n *Node) Input() *Node { return n.Inputs[0] }

// Columns returns what n yields.
func (n *Node) Columns() []*expr.Expr { return n.appendColumns(nil) }

func (n *Node) appendColumns(columns []*expr.Expr) []*expr.Expr {
	switch {
	case n.Kind == Aggregate:
		columns = append(columns, n.Keys...)
	case n.Kind == Union || n.Kind == Script:
	case n.Kind == Join && n.Join >= Semi:
		columns = n.Input().appendColumns(columns)
	default:
		for _, input := range n.Inputs {
			columns = input.appendColumns(columns)
		}
	}
	return append(columns, n.Defines...)
}

// Yields returns n's columns as a set.
func (n *Node) Yields() ColumnSet { return SetOf(n.Columns()...) }

// Reads returns every expression that n itself reads.
func (n *Node) Reads() []*expr.Expr {
	exprs := slices.Concat(n.Keys, n.Exprs)
	for _, key := range n.Order {
		exprs = append(exprs, key.Column)
	}
	return exprs
}

// Rewrite replaces every expression that n itself reads.
func (n *Node) Rewrite(f func(*expr.Expr) *expr.Expr) {
	n.Keys, n.Exprs, n.Order = Mapped(n.Keys, f), Mapped(n.Exprs, f), slices.Clone(n.Order)
	for i := range n.Order {
		n.Order[i].Column = f(n.Order[i].Column)
	}
}

// Mapped returns f of each element.
func Mapped[T, U any](items []T, f func(T) U) []U {
	var result []U
	for _, item := range items {
		result = append(result, f(item))
	}
	return result
}

// Walk calls visit with n's inputs, to any depth, and then n. It does not enter what is Shared.
func (n *Node) Walk(visit func(*Node)) {
	for _, input := range n.Inputs {
		input.Walk(visit)
	}
	visit(n)
}

// Transform replaces each node, inputs first, with what f gives for it.
func (n *Node) Transform(f func(*Node) *Node) *Node {
	for i, input := range n.Inputs {
		n.Inputs[i] = input.Transform(f)
	}
	return f(n)
}

// Free returns the columns that n's tree reads but does not define: those of an enclosing query.
func (n *Node) Free() ColumnSet {
	var read, defined ColumnSet
	n.Walk(func(m *Node) {
		read.Add(m.Reads()...)
		defined.Add(m.Defines...)
	})
	return read.Minus(defined)
}

// Branch returns the expressions that give the Defines of a Union's i-th input, or of an Expand's i-th copy.
func (n *Node) Branch(i int) []*expr.Expr { return n.Exprs[i*len(n.Defines):][:len(n.Defines)] }

// SharedColumns returns the shared plan's columns for those that a Reference defines.
func (n *Node) SharedColumns() []*expr.Expr {
	return Mapped(n.Picks, func(i int) *expr.Expr { return n.Shared.Columns[i] })
}

// Where returns the rows of n for which all the conditions are true.
func (n *Node) Where(conditions ...*expr.Expr) *Node {
	if len(conditions) == 0 {
		return n
	}
	return &Node{Kind: Filter, Inputs: []*Node{n}, Exprs: conditions}
}

// With returns n with each of columns defined as its expression.
func (n *Node) With(columns, exprs []*expr.Expr) *Node {
	if len(columns) == 0 {
		return n
	}
	return &Node{Kind: Project, Inputs: []*Node{n}, Defines: columns, Exprs: exprs}
}

// NewJoin returns a join.
func NewJoin(kind JoinKind, left, right *Node, conditions ...*expr.Expr) *Node {
	return &Node{Kind: Join, Join: kind, Inputs: []*Node{left, right}, Exprs: conditions}
}

// NewAggregate returns an aggregate that has each key once.
func NewAggregate(input *Node, keys, columns, calls []*expr.Expr) *Node {
	return &Node{Kind: Aggregate, Inputs: []*Node{input}, Keys: Distinct(keys), Defines: columns, Exprs: calls}
}

// NewLeaf returns a Scan, Values or Reference that defines all of its source's columns.
func NewLeaf(leaf Node, columns []*expr.Expr) *Node {
	leaf.Defines, leaf.Picks = columns, make([]int, len(columns))
	for i := range leaf.Picks {
		leaf.Picks[i] = i
	}
	return &leaf
}

// OneRow returns a row of no columns.
func OneRow() *Node { return &Node{Kind: Values, Rows: &vector.Table{Rows: 1}} }

// NoRows returns an empty relation.
func NoRows(columns []*expr.Expr) *Node {
	return NewLeaf(Node{Kind: Values, Rows: vector.NewTable(expr.Types(columns))}, columns)
}
