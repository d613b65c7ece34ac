package function

import (
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Value pairs a Hive type with the Go type T that a plain Go function sees it as.
type Value[T any] struct {
	Type *types.Type
	Get  func(v *vector.Vector, row int) T
	Set  func(v *vector.Vector, row int, x T)
}

// The values that most functions take and give.
var (
	Boolean = Value[bool]{types.Boolean,
		func(v *vector.Vector, row int) bool { return v.Ints()[row] != 0 },
		func(v *vector.Vector, row int, x bool) { v.Ints()[row] = vector.Bit(x) }}
	BigInt = Value[int64]{types.BigInt,
		func(v *vector.Vector, row int) int64 { return v.Ints()[row] },
		func(v *vector.Vector, row int, x int64) { v.Ints()[row] = x }}
	Double = Value[float64]{types.Double,
		func(v *vector.Vector, row int) float64 { return v.Floats()[row] },
		func(v *vector.Vector, row int, x float64) { v.Floats()[row] = x }}
	// String's results are copied at once, so a function can return its scratch memory.
	String    = Value[[]byte]{types.String, (*vector.Vector).String, (*vector.Vector).SetString}
	Timestamp = Value[int128.Int]{types.Timestamp, (*vector.Vector).Wide, (*vector.Vector).SetWide}
	Int       = BigInt.As(types.Int)
	Date      = BigInt.As(types.Date)
	Binary    = String.As(types.Binary)
)

// As returns the same view of another type that is stored alike.
func (v Value[T]) As(t *types.Type) Value[T] { return Value[T]{t, v.Get, v.Set} }

// Rows makes a kernel of a function of one row, which returns false for NULL. Rows with a NULL argument are skipped.
func Rows[R any](result Value[R], f func(args []*vector.Vector, row int) (R, bool)) Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		for row := range out.Len() {
			if out.IsNull(row) {
				continue
			}
			if x, ok := f(args, row); ok {
				result.Set(out, row, x)
			} else {
				out.SetNull(row)
			}
		}
	}
}

// Fixed returns the binder of a function with one signature and a kernel that keeps no state.
func Fixed(result *types.Type, kernel Kernel, params ...*types.Type) func(*Call) (*Scalar, error) {
	return func(c *Call) (*Scalar, error) {
		params, err := c.Accept(0, params...)
		return &Scalar{Signature: Signature{Params: params, Result: result}, Kernel: kernel}, err
	}
}

// Lift1 returns the binder of a plain Go function, which keeps no state and returns false for NULL.
func Lift1[A, R any](a Value[A], result Value[R], f func(A) (R, bool)) func(*Call) (*Scalar, error) {
	return Fixed(result.Type, Rows(result, func(args []*vector.Vector, row int) (R, bool) {
		return f(a.Get(args[0], row))
	}), a.Type)
}

// Lift2 is Lift1 for two arguments.
func Lift2[A, B, R any](a Value[A], b Value[B], result Value[R], f func(A, B) (R, bool)) func(*Call) (*Scalar, error) {
	return Fixed(result.Type, Rows(result, func(args []*vector.Vector, row int) (R, bool) {
		return f(a.Get(args[0], row), b.Get(args[1], row))
	}), a.Type, b.Type)
}

// Run applies the kernel to n rows, leaving the result in out.
func (s *Scalar) Run(args []*vector.Vector, n int, out *vector.Vector) {
	out.Reset(s.Result, n)
	if !s.SeesNulls {
		for _, arg := range args {
			out.AddNulls(arg.Nulls())
		}
	}
	s.Kernel(args, out)
}
