package collection

import (
	"fmt"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func constructors() []function.Function {
	return []function.Function{
		{Name: "array", Usage: "array(value, ...)", Scalar: bindArray, Help: "Returns an array of the values."},
		{Name: "map", Usage: "map(key, value, ...)", Scalar: bindMap,
			Help: "Returns a map of the pairs. Where a key is repeated, the last value wins."},
		{Name: "struct", Usage: "struct(value, ...)", Scalar: bindStruct,
			Help: "Returns a struct whose fields are named col1, col2 and so on."},
		{Name: "named_struct", Usage: "named_struct(name, value, ...)", Scalar: bindNamedStruct,
			Help: "Returns a struct with the given field names and values."},
		{Name: "create_union", Usage: "create_union(tag, value, ...)", Scalar: bindCreateUnion,
			Help: "Returns a union of the values' types that holds the value numbered tag, counting from 0."},
	}
}

// partTypes returns the parameters of a list constructor that takes width arguments for each entry.
// The first width of them are the types of the list's parts; as in Hive, those default to STRING.
func partTypes(c *function.Call, width int) ([]*types.Type, error) {
	params := c.Types()
	if len(params) == 0 {
		params = slices.Repeat([]*types.Type{types.Void}, width)
	}
	for part := range width {
		common, err := unify(c, params, part, width)
		if err != nil {
			return nil, err
		}
		for i := part; i < len(params) && common.Kind == types.KindVoid; i += width {
			params[i] = types.String
		}
	}
	return params, nil
}

func bindArray(c *function.Call) (*function.Scalar, error) {
	params, err := partTypes(c, 1)
	if err != nil {
		return nil, err
	}
	return scalar(types.Array(params[0]), params[:len(c.Args)], func(args []*vector.Vector, out *vector.Vector) {
		interleave(out.Child(0), args, out.Len())
		for row := range out.Len() {
			out.Spans()[row] = vector.NewSpan(row*len(args), len(args))
		}
	}), nil
}

// interleave resets out to row 0 of each of the parts, then row 1 of each, and so on. A nil part is all NULL.
func interleave(out *vector.Vector, parts []*vector.Vector, rows int) {
	out.Reset(out.Type, rows*len(parts))
	for row := range rows {
		for i, part := range parts {
			if part == nil {
				out.SetNull(row*len(parts) + i)
			} else {
				out.Set(row*len(parts)+i, part, row)
			}
		}
	}
}

func bindMap(c *function.Call) (*function.Scalar, error) {
	if len(c.Args)%2 != 0 {
		return nil, fmt.Errorf("map takes keys and values in pairs, not %d arguments", len(c.Args))
	}
	params, err := partTypes(c, 2)
	if err != nil {
		return nil, err
	}
	if params[0].IsNested() {
		return nil, c.WrongType(0, "of a primitive type")
	}
	return scalar(types.Map(params[0], params[1]), params[:len(c.Args)], buildMaps), nil
}

func buildMaps(args []*vector.Vector, out *vector.Vector) {
	keys, values := out.Child(0), out.Child(1)
	for row := range out.Len() {
		first := keys.Len()
		for pair := range slices.Chunk(args, 2) {
			if i := search(keys, vector.NewSpan(first, keys.Len()-first), pair[0], row); i >= 0 {
				values.Set(i, pair[1], row)
			} else {
				keys.AppendRow(pair[0], row)
				values.AppendRow(pair[1], row)
			}
		}
		out.EndList(row, first)
	}
}

// shareFields makes the last of each step arguments a field of out.
func shareFields(step int) function.Kernel {
	return func(args []*vector.Vector, out *vector.Vector) {
		for i := range out.Type.Fields {
			out.SetChild(i, args[(i+1)*step-1])
		}
	}
}

func bindStruct(c *function.Call) (*function.Scalar, error) {
	return scalar(types.Struct(numbered("col", 1, c.Types())...), nil, shareFields(1)), nil
}

func bindNamedStruct(c *function.Call) (*function.Scalar, error) {
	if len(c.Args)%2 != 0 {
		return nil, fmt.Errorf("named_struct takes names and values in pairs, not %d arguments", len(c.Args))
	}
	fields := make([]types.Field, len(c.Args)/2)
	for i := range fields {
		name, err := constantText(c, 2*i)
		if err != nil {
			return nil, err
		}
		fields[i] = types.Field{Name: strings.ToLower(name), Type: c.Args[2*i+1].Type}
	}
	return scalar(types.Struct(fields...), nil, shareFields(2)), nil
}

func bindCreateUnion(c *function.Call) (*function.Scalar, error) {
	if _, err := firstArgument(c, 2, function.Unlimited, "an integer", integerKinds...); err != nil {
		return nil, err
	}
	return scalar(types.Union(c.Types()[1:]...), nil, func(args []*vector.Vector, out *vector.Vector) {
		out.AddNulls(args[0].Nulls())
		for row, tag := range args[0].Ints() {
			if out.IsNull(row) {
				continue
			}
			if tag < 0 || tag >= int64(len(args)-1) {
				fault.Raisef("the tag of create_union must be from 0 to %d, not %d", len(args)-2, tag)
			}
			out.Ints()[row] = tag
		}
		for i, alternative := range args[1:] {
			out.SetChild(i, alternative)
		}
	}), nil
}
