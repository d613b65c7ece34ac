package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
)

// columnList is the columns of several files, matched by name and in the order in which they first appear.
type columnList struct {
	fields    []types.Field
	positions map[string]int
}

// add returns a column's position. A new one is Void.
func (l *columnList) add(name string) int {
	if _, ok := l.positions[name]; !ok {
		if l.positions == nil {
			l.positions = map[string]int{}
		}
		l.positions[name], l.fields = len(l.fields), append(l.fields, types.Field{Name: name, Type: types.Void})
	}
	return l.positions[name]
}

// complete makes text of the columns that have no values.
func (l *columnList) complete() []types.Field {
	for i, f := range l.fields {
		l.fields[i].Type = orText(f.Type)
	}
	return l.fields
}

func orText(t *types.Type) *types.Type {
	if t.Kind == types.KindVoid {
		return types.String
	}
	return t
}

func widerOrText(a, b *types.Type) *types.Type { return cmp.Or(wider(a, b), types.String) }

// wider returns the type that holds all values of two others unchanged, or nil.
func wider(a, b *types.Type) *types.Type {
	switch {
	case a.Equal(b) || b.Kind == types.KindVoid:
		return a
	case a.Kind == types.KindVoid:
		return b
	case a.IsExact() && b.IsExact():
		x, y := a.AsDecimal(), b.AsDecimal()
		if max(x.Precision-x.Scale, y.Precision-y.Scale)+max(x.Scale, y.Scale) > types.MaxPrecision {
			return nil
		}
		return types.Common(a, b)
	case a.IsNumeric() && b.IsNumeric():
		return types.Double
	case a.IsTemporal() && b.IsTemporal():
		return types.Timestamp
	case a.IsText() && b.IsText():
		return types.String
	case a.Kind != b.Kind:
	case a.IsList():
		t := &types.Type{Kind: a.Kind, Fields: slices.Clone(a.Fields)}
		for i, part := range b.Fields {
			if t.Fields[i].Type = wider(t.Fields[i].Type, part.Type); t.Fields[i].Type == nil {
				return nil
			}
		}
		return t
	case a.Kind == types.KindStruct:
		var parts columnList
		for _, f := range slices.Concat(a.Fields, b.Fields) {
			if !parts.merge(f) {
				return nil
			}
		}
		return types.Struct(parts.fields...)
	}
	return nil
}

// merge widens a column to hold a field's values, and reports whether it can.
func (l *columnList) merge(f types.Field) bool {
	i := l.add(strings.ToLower(f.Name))
	t := wider(l.fields[i].Type, f.Type)
	l.fields[i].Type = cmp.Or(t, l.fields[i].Type)
	return t != nil
}

// storedColumns unites the columns of files that describe themselves. Their readers match them by name.
func (in *inference) storedColumns() []types.Field {
	in.requireKinship()
	var table columnList
	for _, s := range in.sources {
		for _, f := range s.fields {
			name := strings.ToLower(f.Name)
			if f.Type = cmp.Or(in.options.typeOf(name), f.Type); !table.merge(f) {
				fault.Raisef("column %s is %s in %s, but %s in the files before it; choose one with OPTIONS ('%s%s'='...')",
					name, f.Type, s, table.fields[table.add(name)].Type, typeOf, name)
			}
		}
	}
	return table.complete()
}
