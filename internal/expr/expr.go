// Package expr is the typed expressions of plans and jobs, and their evaluation over batches.
package expr

import (
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Op is the kind of an expression.
type Op uint8

// A Call may be of any kind of function; only scalar ones can be evaluated.
const (
	Column Op = iota
	Constant
	Call
	Cast
)

// Expr is immutable plain data.
type Expr struct {
	Op   Op
	Type *types.Type
	// Name is a Call's function, or what to call a Column.
	Name string
	// Index is a Column's identity in a plan, and its position in a job. It tells volatile calls apart.
	Index      int
	Value      *vector.Vector // a Constant's one row
	Args       []*Expr
	Conversion function.Conversion // of a Cast
	Distinct   bool                // of an aggregate's arguments
	Volatile   bool                // a volatile function is called here or below
	Size       int                 // the number of nodes, counting shared ones each time

	hash uint64
}

// NewColumn returns a reference to a column.
func NewColumn(index int, name string, t *types.Type) *Expr {
	return seal(Expr{Op: Column, Index: index, Name: name, Type: t})
}

// NewConstant returns the first row of v, which never changes again.
func NewConstant(v *vector.Vector) *Expr { return seal(Expr{Op: Constant, Type: v.Type, Value: v}) }

// Null returns a NULL.
func Null(t *types.Type) *Expr { return NewConstant(vector.OfNulls(t, 1)) }

// Int returns a constant of a type whose values are one word.
func Int(t *types.Type, x int64) *Expr { return NewConstant(vector.OfInts(t, x)) }

// Bool returns TRUE or FALSE.
func Bool(b bool) *Expr { return Int(types.Boolean, vector.Bit(b)) }

// Text returns a STRING constant.
func Text(s string) *Expr { return NewConstant(vector.OfStrings(types.String, s)) }

// Array returns a constant array of constants of one type.
func Array(elements []*Expr) *Expr {
	array := vector.New(types.Array(elements[0].Type), 1)
	for _, e := range elements {
		array.Child(0).AppendRow(e.Value, 0)
	}
	array.EndList(0, 0)
	return NewConstant(array)
}

// NewCall returns a call whose arguments already have the types that the function wants. See Context.Call.
func NewCall(name string, result *types.Type, args ...*Expr) *Expr {
	return seal(Expr{Op: Call, Name: name, Type: result, Args: args})
}

// WithArgs returns e applied to other arguments of the same types.
func (e *Expr) WithArgs(args []*Expr) *Expr {
	changed := *e
	changed.Args = args
	return seal(changed)
}

// WithDistinct returns an aggregate call that does or does not drop duplicates.
func (e *Expr) WithDistinct(distinct bool) *Expr {
	changed := *e
	changed.Distinct = distinct
	return &changed
}

var hashSeed = maphash.MakeSeed()

// maxSize keeps Size from overflowing when shared nodes double it at each level.
const maxSize = 1 << 40

func seal(e Expr) *Expr {
	e.hash, e.Size = uint64(e.Index)<<16|uint64(e.Type.Kind)<<8|uint64(e.Op), 1
	switch e.Op {
	case Constant:
		e.hash ^= maphash.Bytes(hashSeed, vector.AppendKey(nil, e.Value, 0))
	case Call:
		e.hash ^= maphash.String(hashSeed, e.Name)
	}
	for _, arg := range e.Args {
		e.hash = (e.hash<<5|e.hash>>59)*0x9e3779b97f4a7c15 + arg.hash
		e.Size, e.Volatile = min(e.Size+arg.Size, maxSize), e.Volatile || arg.Volatile
	}
	return &e
}

// Equal reports whether e and other compute the same thing in the same way.
func (e *Expr) Equal(other *Expr) bool {
	if e == other {
		return true
	}
	if e.hash != other.hash || e.Op != other.Op || e.Index != other.Index || !e.Type.Equal(other.Type) {
		return false
	}
	switch e.Op {
	case Column:
		return true
	case Constant:
		// Compare alone would take -0.0 for 0.0, and maps in any order.
		return vector.Compare(e.Value, 0, other.Value, 0) == 0 && e.String() == other.String()
	}
	return e.Name == other.Name && e.Conversion == other.Conversion && e.Distinct == other.Distinct &&
		slices.EqualFunc(e.Args, other.Args, (*Expr).Equal)
}

// Is reports whether e calls the named function.
func (e *Expr) Is(name string) bool { return e.Op == Call && e.Name == name }

// IsNull reports whether e is the constant NULL.
func (e *Expr) IsNull() bool { return e.Op == Constant && e.Value.IsNull(0) }

// IsBool reports whether e is the constant TRUE, or FALSE.
func (e *Expr) IsBool(b bool) bool {
	return e.Op == Constant && e.Type.Kind == types.KindBoolean && !e.IsNull() && e.Value.Ints()[0] == vector.Bit(b)
}

// EachColumn calls visit with every column reference in e.
func (e *Expr) EachColumn(visit func(*Expr)) {
	if e.Op == Column {
		visit(e)
	}
	for _, arg := range e.Args {
		arg.EachColumn(visit)
	}
}

// Replace returns e with each outermost part for which with gives an expression replaced by that.
func (e *Expr) Replace(with func(*Expr) *Expr) *Expr {
	if other := with(e); other != nil {
		return other
	}
	return e.MapArgs(func(arg *Expr) *Expr { return arg.Replace(with) })
}

// MapArgs returns e with f applied to each argument, or e itself if that changes nothing.
func (e *Expr) MapArgs(f func(*Expr) *Expr) *Expr {
	var args []*Expr
	for i, arg := range e.Args {
		if mapped := f(arg); mapped != arg {
			if args == nil {
				args = slices.Clone(e.Args)
			}
			args[i] = mapped
		}
	}
	if args == nil {
		return e
	}
	return e.WithArgs(args)
}

// Types returns the type of each expression.
func Types(exprs []*Expr) []*types.Type {
	ts := make([]*types.Type, len(exprs))
	for i, e := range exprs {
		ts[i] = e.Type
	}
	return ts
}

// String spells e much as SQL would.
func (e *Expr) String() string {
	switch {
	case e.Op == Column:
		return e.Name
	case e.Op == Constant && !e.IsNull() && (e.Type.IsBytes() || e.Type.IsTemporal()):
		quoted := strconv.Quote(string(literal.Append(nil, e.Value, 0)))
		return "'" + quoted[1:len(quoted)-1] + "'"
	case e.Op == Constant:
		return string(literal.Append(nil, e.Value, 0))
	case e.Op == Cast && e.Conversion != function.Explicit:
		return e.Args[0].String()
	case e.Op == Cast:
		return "cast(" + e.Args[0].String() + " as " + e.Type.String() + ")"
	case len(e.Args) > 1 && (e.Name == "and" || e.Name == "or" || e.Name == "in" || e.Name[0] < 'a'):
		return "(" + Join(e.Args, " "+e.Name+" ") + ")"
	case e.Distinct:
		return e.Name + "(distinct " + Join(e.Args, ", ") + ")"
	}
	return e.Name + "(" + Join(e.Args, ", ") + ")"
}

// Join spells a list of expressions.
func Join(exprs []*Expr, separator string) string {
	parts := make([]string, len(exprs))
	for i, e := range exprs {
		parts[i] = e.String()
	}
	return strings.Join(parts, separator)
}

// Map is a map keyed by what expressions compute. The zero Map is empty.
type Map[V any] struct{ byHash map[uint64][]entry[V] }

type entry[V any] struct {
	key   *Expr
	value V
}

// Get returns the value of an expression Equal to e.
func (m *Map[V]) Get(e *Expr) (value V, ok bool) {
	for _, entry := range m.byHash[e.hash] {
		if entry.key.Equal(e) {
			return entry.value, true
		}
	}
	return value, false
}

// Add adds an expression that the map lacks.
func (m *Map[V]) Add(e *Expr, value V) {
	if m.byHash == nil {
		m.byHash = map[uint64][]entry[V]{}
	}
	m.byHash[e.hash] = append(m.byHash[e.hash], entry[V]{e, value})
}
