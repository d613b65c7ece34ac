package plan

import (
	"math"

	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Bounds says that a condition is true only if Of is from Least to Greatest. Those have one row, or are nil for no bound.
type Bounds struct {
	Of              *expr.Expr
	Least, Greatest *vector.Vector
	// Exact says that the condition is true whenever that holds.
	Exact bool
}

// IsDiscrete reports whether t's values are one word each, and the next word is the next value.
func IsDiscrete(t *types.Type) bool {
	return (t.IsExact() || t.Kind == types.KindDate) && !t.MayBeWide()
}

// AsBounds returns the bounds that a comparison with constants sets.
func AsBounds(e *expr.Expr) (Bounds, bool) {
	if e.Op != expr.Call || len(e.Args) < 2 || e.Volatile || e.Args[0].Type.IsNested() {
		return Bounds{}, false
	}
	for _, arg := range e.Args[1:] {
		if arg.Op != expr.Constant || arg.IsNull() {
			return Bounds{}, false
		}
	}
	b, value := Bounds{Of: e.Args[0], Exact: true}, e.Args[1].Value
	switch e.Name {
	case "=":
		b.Least, b.Greatest = value, value
	case "between":
		b.Least, b.Greatest = value, e.Args[2].Value
	case ">=":
		b.Least = value
	case "<=":
		b.Greatest = value
	case ">":
		b.Least, b.Exact = step(value, 1)
	case "<":
		b.Greatest, b.Exact = step(value, -1)
	case "in":
		b.Least, b.Greatest, b.Exact = extreme(value.Child(0), -1), extreme(value.Child(0), 1), false
		return b, b.Least != nil
	default:
		return Bounds{}, false
	}
	return b, true
}

// step returns the value next to v, or false and v itself if there is none.
func step(v *vector.Vector, by int64) (*vector.Vector, bool) {
	if x := v.Ints()[0]; IsDiscrete(v.Type) && x != math.MinInt64 && x != math.MaxInt64 {
		return vector.OfInts(v.Type, x+by), true
	}
	return v, false
}

func extreme(values *vector.Vector, sign int) *vector.Vector {
	best := -1
	for i := range values.Len() {
		if !values.IsNull(i) && (best < 0 || sign*vector.Compare(values, i, values, best) > 0) {
			best = i
		}
	}
	if best < 0 {
		return nil
	}
	v := vector.New(values.Type, 0)
	v.AppendRow(values, best)
	return v
}

// Uncast returns e without the casts around it.
func Uncast(e *expr.Expr) *expr.Expr {
	for e.Op == expr.Cast {
		e = e.Args[0]
	}
	return e
}
