package function

import "github.com/skepdb/skep/internal/vector"

// Relabel is the kernel of a function whose result has its first argument's words, and perhaps another type.
func Relabel(args []*vector.Vector, out *vector.Vector) {
	t := out.Type
	out.Alias(args[0])
	out.Type = t
}
