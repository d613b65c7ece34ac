package convert

import (
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// nested casts each child. A struct's fields go by position.
func (c cast) nested() function.Kernel {
	if c.from.Kind != c.to.Kind || len(c.from.Fields) != len(c.to.Fields) {
		return nil
	}
	parts := make([]*function.Scalar, len(c.from.Fields))
	for i, f := range c.from.Fields {
		if parts[i] = (cast{f.Type, c.to.Fields[i].Type, c.how, c.lenient, c.special}).bind(); parts[i] == nil {
			return nil
		}
	}
	// Children also hold values that no row shows, which must not raise an error or cost time.
	shown := make([]*vector.Vector, len(parts))
	for i := range shown {
		shown[i] = new(vector.Vector)
	}
	var rows []int32
	return func(args []*vector.Vector, out *vector.Vector) {
		in := args[0]
		copy(out.Ints(), in.Ints())
		if in.Type.IsList() {
			rows = packEntries(rows[:0], out)
		}
		for i, part := range parts {
			if in.Type.IsList() {
				vector.Take(shown[i], in.Child(i), rows)
			} else {
				showField(shown[i], in, i)
			}
			part.Run(shown[i:i+1], shown[i].Len(), out.Child(i))
		}
	}
}

// packEntries lists the entries of the rows that are not NULL, and points the spans at that list.
func packEntries(rows []int32, list *vector.Vector) []int32 {
	for row, entries := range list.Spans() {
		start := len(rows)
		for i := entries.Start(); i < entries.End() && !list.IsNull(row); i++ {
			rows = append(rows, int32(i))
		}
		list.Spans()[row] = vector.NewSpan(start, len(rows)-start)
	}
	return rows
}

// showField makes field the i-th child of a struct or union, NULL where the parent does not show it.
func showField(field, parent *vector.Vector, i int) {
	field.Alias(parent.Child(i))
	field.AddNulls(parent.Nulls())
	if parent.Type.Kind == types.KindUnion {
		for row, tag := range parent.Ints() {
			if tag != int64(i) {
				field.SetNull(row)
			}
		}
	}
}
