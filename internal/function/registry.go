package function

import (
	"maps"
	"slices"
)

// Family is a group of functions, and a section of the reference.
type Family struct {
	Title     string
	Functions []Function
}

// Registry finds functions by name. It never changes.
type Registry struct {
	families []Family
	byName   map[string]*Function
}

// NewRegistry indexes the families. Where two functions have one name, the later wins.
func NewRegistry(families ...Family) *Registry {
	r := &Registry{families: families, byName: map[string]*Function{}}
	for _, family := range families {
		for i := range family.Functions {
			f := &family.Functions[i]
			r.byName[f.Name] = f
			for _, alias := range f.Aliases {
				r.byName[alias] = f
			}
		}
	}
	return r
}

// Lookup returns the function with a lower-case name or alias, or nil.
func (r *Registry) Lookup(name string) *Function { return r.byName[name] }

// Names returns every name and alias, sorted.
func (r *Registry) Names() []string { return slices.Sorted(maps.Keys(r.byName)) }

// Families returns the functions by family.
func (r *Registry) Families() []Family { return r.families }
