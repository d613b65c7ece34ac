// Package convert casts vectors from one type to another.
package convert

import (
	"fmt"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// cast is a conversion being bound.
type cast struct {
	from, to *types.Type
	how      function.Conversion
	lenient  bool
	special  Special // or nil
}

// Special returns what to do in place of the cast between two primitive types, or nil to leave it to the cast.
type Special func(from, to *types.Type) function.Kernel

// New returns the cast between two types, as a function of one argument. It serves one goroutine, and its
// result may borrow from the argument. A nil env is the default one.
func New(from, to *types.Type, how function.Conversion, env *function.Env) (*function.Scalar, error) {
	return NewWith(nil, from, to, how, env)
}

// NewWith is New with some casts replaced, at any depth of a nested type.
func NewWith(special Special, from, to *types.Type, how function.Conversion, env *function.Env) (*function.Scalar, error) {
	scalar := cast{from, to, how, env != nil && env.Lenient, special}.bind()
	if scalar == nil {
		return nil, fmt.Errorf("cannot convert %s to %s", from, to)
	}
	return scalar, nil
}

func (c cast) bind() *function.Scalar {
	kernel := c.kernel()
	if kernel == nil {
		return nil
	}
	scalar := &function.Scalar{Signature: function.Signature{Params: []*types.Type{c.from}, Result: c.to}, Kernel: kernel}
	if c.from.Kind == types.KindDate && c.to.IsText() {
		scalar.Tabulate(0)
	}
	return scalar
}

// kernel returns nil if there is no such cast.
func (c cast) kernel() function.Kernel {
	switch from, to := c.from, c.to; {
	case from.Kind == types.KindVoid:
		return allNull
	case from.IsNested() || to.IsNested():
		return c.nested()
	case from.Equal(to):
		return function.Relabel
	case c.special != nil:
		if kernel := c.special(from, to); kernel != nil {
			return kernel
		}
	}
	if c.keepsWords() {
		return function.Relabel
	}
	return c.shortcut().orElse(c.byRow())
}

// keepsWords reports whether every number of the one type is the same word in the other.
func (c cast) keepsWords() bool {
	from, to := c.from, c.to
	return from.IsInteger() && to.IsInteger() && from.Kind < to.Kind ||
		from.IsExact() && to.Kind == types.KindDecimal && from.Scale == to.Scale && from.AsDecimal().Precision <= to.Precision
}

// byRow casts any value of one primitive type to another.
func (c cast) byRow() function.Kernel {
	switch from, to := c.from, c.to; {
	case from.IsBytes() && to.IsBytes():
		return c.textToText()
	case to.IsText():
		return c.toText()
	case from.Kind == types.KindBinary || to.Kind == types.KindBinary || to.Kind == types.KindVoid:
		return nil
	case from.IsText():
		return c.fromText()
	case from.IsInterval() || to.IsInterval():
		return nil
	case from.IsTemporal() || to.IsTemporal():
		return c.temporal()
	}
	return c.number()
}

func allNull(_ []*vector.Vector, out *vector.Vector) { out.SetAllNull() }

// checked reports whether a value that does not fit is an error, where Hive wraps it, cuts it or gives NULL.
func (c cast) checked() bool {
	return !c.lenient && c.how != function.Explicit && c.how != function.Equality
}

// checkRange raises the error for a value beyond the target's range, if the cast is checked.
func (c cast) checkRange(in *vector.Vector, row int) {
	if c.checked() {
		fault.Raisef("%s is out of range for %s; use a wider type, %s", literal.Append(nil, in, row), c.to, wayOut)
	}
}

const wayOut = "or get Hive's result with CAST or SET skep.lenient=true"
