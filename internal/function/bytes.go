package function

import (
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Bind checks the call as Accept does, and returns the function that runs kernel.
func (c *Call) Bind(result *types.Type, kernel Kernel, optional int, params ...*types.Type) (*Scalar, error) {
	params, err := c.Accept(optional, params...)
	return &Scalar{Signature: Signature{Params: params, Result: result}, Kernel: kernel}, err
}

// Appends is Rows for a function that builds text or BINARY in place, by appending it to dst.
func Appends(f func(dst []byte, args []*vector.Vector, row int) ([]byte, bool)) Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		for row := range out.Len() {
			if out.IsNull(row) {
				continue
			}
			if extended, ok := f(out.Bytes(), args, row); ok {
				out.EndString(row, extended)
			} else {
				out.SetNull(row)
			}
		}
	}
}

// Substrings is Rows for a function whose result is s[start:end] of its first argument s. A negative start is NULL.
func Substrings(f func(s []byte, args []*vector.Vector, row int) (start, end int)) Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		data, spans := args[0].Bytes(), out.Spans()
		out.Borrow(data)
		for row, span := range args[0].Spans() {
			if out.IsNull(row) {
				continue
			}
			if start, end := f(data[span.Start():span.End()], args, row); start >= 0 {
				spans[row] = vector.NewSpan(span.Start()+start, end-start)
			} else {
				out.SetNull(row)
			}
		}
	}
}

// compiledLimit is how many values a Compiled remembers before it starts afresh.
const compiledLimit = 256

// Compiled turns a text argument, such as a pattern, into a T, and does so once for each distinct value.
type Compiled[T any] struct {
	arg      int
	compile  func(string) (T, error)
	constant bool
	latest   T
	text     []byte       // what latest was compiled from
	known    map[string]T // nil until there is a latest
}

// Compile prepares to compile argument i of the call. If that is a constant, it does so now.
func Compile[T any](c *Call, i int, compile func(string) (T, error)) (compiled *Compiled[T], err error) {
	compiled = &Compiled[T]{arg: i, compile: compile}
	if i < len(c.Args) {
		if value := c.Args[i].Value; value != nil && value.Type.IsBytes() && !value.IsNull(0) {
			compiled.constant = true
			compiled.latest, err = compile(string(value.String(0)))
		}
	}
	return compiled, err
}

// At returns the compiled argument in a row where it is not NULL, or raises its error.
func (c *Compiled[T]) At(args []*vector.Vector, row int) T {
	if !c.constant {
		c.load(args[c.arg].String(row))
	}
	return c.latest
}

func (c *Compiled[T]) load(text []byte) {
	if c.known != nil && string(c.text) == string(text) {
		return
	}
	value, ok := c.known[string(text)]
	if !ok {
		value = fault.Must(c.compile(string(text)))
		if c.known == nil || len(c.known) == compiledLimit {
			c.known = map[string]T{}
		}
		c.known[string(text)] = value
	}
	c.latest, c.text = value, append(c.text[:0], text...)
}
