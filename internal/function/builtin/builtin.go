// Package builtin is the registry of all of skep's own functions.
package builtin

import (
	"slices"
	"sync"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/function/aggregate"
	"github.com/skepdb/skep/internal/function/collection"
	"github.com/skepdb/skep/internal/function/datetime"
	"github.com/skepdb/skep/internal/function/document"
	"github.com/skepdb/skep/internal/function/logic"
	"github.com/skepdb/skep/internal/function/misc"
	"github.com/skepdb/skep/internal/function/numeric"
	"github.com/skepdb/skep/internal/function/text"
	"github.com/skepdb/skep/internal/function/window"
)

// Registry returns the built-in functions.
func Registry() *function.Registry { return registry() }

var registry = sync.OnceValue(func() *function.Registry {
	return function.NewRegistry(slices.Concat(
		logic.Families(), numeric.Families(), text.Families(), datetime.Families(), collection.Families(),
		document.Families(), misc.Families(), aggregate.Families(), window.Families(),
	)...)
})
