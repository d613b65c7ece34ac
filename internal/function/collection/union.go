package collection

import (
	"fmt"
	"slices"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func bindExtractUnion(c *function.Call) (*function.Scalar, error) {
	if len(c.Args) == 1 {
		return scalar(withoutUnions(c.Args[0].Type), nil, func(args []*vector.Vector, out *vector.Vector) { openUnions(out, args[0]) }), nil
	}
	union, err := firstArgument(c, 1, 2, "a union", types.KindUnion)
	if err != nil {
		return nil, err
	}
	tag, err := constantInt(c, 1)
	if err != nil {
		return nil, err
	}
	if tag < 0 || tag >= int64(len(union.Fields)) {
		return nil, fmt.Errorf("the tags of %s are from 0 to %d, not %d", union, len(union.Fields)-1, tag)
	}
	return scalar(union.Fields[tag].Type, nil, func(args []*vector.Vector, out *vector.Vector) {
		showField(out, args[0], int(tag))
		hideOtherTags(out, args[0], int(tag))
	}), nil
}

func hideOtherTags(out, unions *vector.Vector, tag int) {
	for row, held := range unions.Ints() {
		if held != int64(tag) {
			out.SetNull(row)
		}
	}
}

func withoutUnions(t *types.Type) *types.Type {
	if !t.IsNested() {
		return t
	}
	fields := slices.Clone(t.Fields)
	for i, f := range fields {
		fields[i].Type = withoutUnions(f.Type)
	}
	if t.Kind == types.KindUnion {
		return types.Struct(numbered("tag_", 0, types.Of(fields))...)
	}
	return &types.Type{Kind: t.Kind, Fields: fields}
}

// openUnions makes out, whose type is withoutUnions that of in, show in.
func openUnions(out, in *vector.Vector) {
	if !in.Type.IsNested() {
		out.Alias(in)
		return
	}
	out.Reset(out.Type, in.Len())
	shareLists(out, in)
	for i := range in.Type.Fields {
		if openUnions(out.Child(i), in.Child(i)); in.Type.Kind == types.KindUnion {
			hideOtherTags(out.Child(i), in, i)
		}
	}
}
