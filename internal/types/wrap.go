package types

// Wrap returns the low bits of x that the integer type t holds, as Java's narrowing cast does.
func (t *Type) Wrap(x int64) int64 {
	spare := 64 - 8<<(t.Kind-KindTinyInt)
	return x << (spare & 63) >> (spare & 63)
}
