package collection

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func accessors() []function.Function {
	return []function.Function{
		{Name: "index", Usage: "array[n] or map[key]", Scalar: bindIndex,
			Help: "Returns the element numbered n, counting from 0, or the value of the key. NULL if there is none."},
		{Name: ".", Usage: "struct.field", Scalar: bindField,
			Help: "Returns a field of a struct, or the array of that field from an array of structs."},
		{Name: "size", Usage: "size(array or map)", Scalar: bindSize, Help: "Returns the number of elements, or -1 for NULL."},
		{Name: "map_keys", Usage: "map_keys(map)", Scalar: bindMapPart(0), Help: "Returns the array of a map's keys."},
		{Name: "map_values", Usage: "map_values(map)", Scalar: bindMapPart(1), Help: "Returns the array of a map's values."},
		{Name: "array_contains", Usage: "array_contains(array, value)", Scalar: bindArrayContains,
			Help: "Tests whether the array holds the value. False if either is NULL."},
		{Name: "extract_union", Usage: "extract_union(value[, tag])", Scalar: bindExtractUnion,
			Help: "Returns what a union holds if it has that tag. With no tag, turns every union in the value into a struct with fields tag_0, tag_1 and so on."},
	}
}

// search returns the first row of elements within span that equals the given row of wanted, or -1.
func search(elements *vector.Vector, span vector.Span, wanted *vector.Vector, row int) int {
	switch t := elements.Type; {
	case wanted.IsNull(row) || t.IsNested() || t.IsFloating() || t.MayBeWide():
		for i := span.Start(); i < span.End(); i++ {
			if vector.Compare(elements, i, wanted, row) == 0 {
				return i
			}
		}
	case t.IsBytes():
		for i, text := span.Start(), wanted.String(row); i < span.End(); i++ {
			if bytes.Equal(elements.String(i), text) && !elements.IsNull(i) {
				return i
			}
		}
	default:
		for i, word := span.Start(), wanted.Ints()[row]; i < span.End(); i++ {
			if elements.Ints()[i] == word && !elements.IsNull(i) {
				return i
			}
		}
	}
	return -1
}

// searchSignature casts a list's first part and the second argument so that search can compare them.
func searchSignature(c *function.Call, list, result *types.Type) (function.Signature, error) {
	part, wanted := list.Fields[0].Type, c.Args[1].Type
	storedAlike := part.IsText() && wanted.IsText() || part.IsInteger() && wanted.IsInteger()
	if !storedAlike {
		if wanted = types.Comparable(part, wanted, !c.Env.Lenient); wanted == nil {
			return function.Signature{}, c.WrongType(1, part.String())
		}
		list = &types.Type{Kind: list.Kind, Fields: slices.Clone(list.Fields)}
		list.Fields[0].Type = wanted
	}
	return function.Signature{Params: []*types.Type{list, wanted}, Conversion: function.Equality, Result: result}, nil
}

func searchList(args []*vector.Vector, row int) int {
	if args[0].IsNull(row) || args[1].IsNull(row) {
		return -1
	}
	return search(args[0].Child(0), args[0].Spans()[row], args[1], row)
}

func bindArrayContains(c *function.Call) (*function.Scalar, error) {
	list, err := firstArgument(c, 2, 2, "an array", types.KindArray)
	if err != nil {
		return nil, err
	}
	s := scalar(nil, nil, func(args []*vector.Vector, out *vector.Vector) {
		for row := range out.Len() {
			out.Ints()[row] = vector.Bit(searchList(args, row) >= 0)
		}
	})
	s.Signature, err = searchSignature(c, list, types.Boolean)
	return s, err
}

func bindIndex(c *function.Call) (*function.Scalar, error) {
	list, err := firstArgument(c, 2, 2, "an array or a map", types.KindArray, types.KindMap)
	switch {
	case err != nil:
		return nil, err
	case list.Kind == types.KindMap:
		s := scalar(nil, nil, pickElements(searchList))
		s.Signature, err = searchSignature(c, list, list.Element())
		return s, err
	}
	s, err := c.Bind(list.Element(), pickElements(func(args []*vector.Vector, row int) int {
		span, n := args[0].Spans()[row], args[1].Ints()[row]
		if args[0].IsNull(row) || args[1].IsNull(row) || uint64(n) >= uint64(span.Len()) {
			return -1
		}
		return span.Start() + int(n)
	}), 0, list, types.BigInt)
	s.SeesNulls = true
	return s, err
}

// pickElements makes a kernel of a function that returns a row of the list's elements, or -1 for NULL.
func pickElements(locate func(args []*vector.Vector, row int) int) function.Kernel {
	var rows []int64
	var missing []bool
	return func(args []*vector.Vector, out *vector.Vector) {
		elements := args[0].Child(len(args[0].Type.Fields) - 1)
		if elements.Len() == 0 {
			out.SetAllNull()
			return
		}
		rows, missing = vector.Resize(rows, out.Len()), vector.Resize(missing, out.Len())
		for row := range rows {
			i := locate(args, row)
			rows[row], missing[row] = int64(max(i, 0)), i < 0
		}
		if vector.Take(out, elements, rows); slices.Contains(missing, true) {
			out.AddNulls(missing)
		}
	}
}

func bindField(c *function.Call) (*function.Scalar, error) {
	if err := c.CheckCount(2, 2); err != nil {
		return nil, err
	}
	name, err := constantText(c, 1)
	if err != nil {
		return nil, err
	}
	owner := c.Args[0].Type
	if owner.Kind == types.KindArray {
		owner = owner.Element()
	}
	if owner.Kind != types.KindStruct {
		return nil, fmt.Errorf(".%s needs a struct or an array of structs, not %s", name, c.Args[0].Type)
	}
	i, err := fieldIndex(owner, name)
	if err != nil {
		return nil, err
	}
	if owner == c.Args[0].Type {
		return scalar(owner.Fields[i].Type, nil, func(args []*vector.Vector, out *vector.Vector) { showField(out, args[0], i) }), nil
	}
	return scalar(types.Array(owner.Fields[i].Type), nil, func(args []*vector.Vector, out *vector.Vector) {
		shareLists(out, args[0])
		showField(out.Child(0), args[0].Child(0), i)
	}), nil
}

func showField(out, structs *vector.Vector, i int) {
	out.Alias(structs.Child(i))
	out.AddNulls(structs.Nulls())
}

func bindSize(c *function.Call) (*function.Scalar, error) {
	_, err := firstArgument(c, 1, 1, "an array or a map", types.KindArray, types.KindMap)
	return scalar(types.Int, nil, func(args []*vector.Vector, out *vector.Vector) {
		sizes := out.Ints()
		for row, span := range args[0].Spans() {
			sizes[row] = int64(span.Len()) | -vector.Bit(args[0].IsNull(row))
		}
	}), err
}

// bindMapPart binds the array of a map's keys or values, which in Hive is empty for NULL.
func bindMapPart(part int) func(*function.Call) (*function.Scalar, error) {
	return func(c *function.Call) (*function.Scalar, error) {
		t, err := firstArgument(c, 1, 1, "a map", types.KindMap)
		if err != nil {
			return nil, err
		}
		return scalar(types.Array(t.Fields[part].Type), []*types.Type{t}, func(args []*vector.Vector, out *vector.Vector) {
			for row, span := range args[0].Spans() {
				if !args[0].IsNull(row) {
					out.Spans()[row] = span
				}
			}
			out.SetChild(0, args[0].Child(part))
		}), nil
	}
}
