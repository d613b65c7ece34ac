package expr

import "slices"

// AsWritten returns e with its volatile calls no longer told apart, so that it equals what is spelled the same.
func (e *Expr) AsWritten() *Expr {
	if !e.Volatile {
		return e
	}
	written := *e.MapArgs((*Expr).AsWritten)
	written.Index = 0
	return seal(written)
}

// NeedsEveryRow reports whether dropping rows before e is computed could be noticed, as with rand(seed) and
// assert_true. It cannot be with rand() and uuid(), whose values follow no pattern.
func (e *Expr) NeedsEveryRow() bool {
	return e.Volatile && (e.Index != 0 && len(e.Args) > 0 || slices.ContainsFunc(e.Args, (*Expr).NeedsEveryRow))
}
