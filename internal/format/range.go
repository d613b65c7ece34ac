package format

import "github.com/skepdb/skep/internal/types"

// Type returns the type of the range's bounds, of which it has at least one.
func (r Range) Type() *types.Type {
	if r.Least != nil {
		return r.Least.Type
	}
	return r.Greatest.Type
}
