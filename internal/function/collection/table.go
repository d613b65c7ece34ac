package collection

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func tableFunctions() []function.Function {
	return []function.Function{
		{Name: "explode", Usage: "explode(array or map)", Table: bindExplode,
			Help: "Makes a row of each element, as the column col, or of each entry, as key and value."},
		{Name: "posexplode", Usage: "posexplode(array or map)", Table: bindPosexplode,
			Help: "Like explode, with each element's position from 0: the columns are pos and val, or pos, key and val."},
		{Name: "inline", Usage: "inline(array of structs)", Table: bindInline,
			Help: "Makes a row of each struct, with a column for each field."},
		{Name: "stack", Usage: "stack(n, value, ...)", Table: bindStack,
			Help: "Lays the values out in n rows, with the columns col0, col1 and so on."},
		{Name: "replicate_rows", Usage: "replicate_rows(n, value, ...)", Table: bindReplicateRows,
			Help: "Makes n copies of the row of all its arguments."},
	}
}

// maxExpansion bounds the rows made from one batch, which are all in memory at once.
const maxExpansion = 1 << 28

// appendOrigins appends n times row. It writes whole blocks, so that short lists cost no mispredicted loop.
func appendOrigins(origins []int32, row, n int) []int32 {
	const block = 16
	if n > maxExpansion-len(origins) {
		fault.Raisef("a table function would make over %d rows from one batch of rows; expand fewer at a time", maxExpansion)
	}
	start, r := len(origins), int32(row)
	origins = vector.Extend(origins, n+block)
	for at := start; at < start+n; at += block {
		b := (*[block]int32)(origins[at:])
		b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7] = r, r, r, r, r, r, r, r
		b[8], b[9], b[10], b[11], b[12], b[13], b[14], b[15] = r, r, r, r, r, r, r, r
	}
	return origins[:start+n]
}

// exploder lays the elements of lists end to end.
type exploder struct{ rows []int64 }

// expand is a Table's Expand, with a column for each part of the lists. If they already stand end to end, it copies nothing.
func (e *exploder) expand(args []*vector.Vector, origins []int32, out []*vector.Vector) []int32 {
	lists := args[0]
	start, end, adjacent := 0, 0, true
	for row, span := range lists.Spans() {
		if span.Len() == 0 || lists.IsNull(row) {
			continue
		}
		if end == 0 {
			start, end = span.Start(), span.Start()
		}
		origins, end, adjacent = appendOrigins(origins, row, span.Len()), span.End(), adjacent && span.Start() == end
	}
	if adjacent {
		for i, column := range out {
			column.Slice(lists.Child(i), start, end)
		}
		return origins
	}
	e.rows = e.rows[:0]
	for row, span := range lists.Spans() {
		if !lists.IsNull(row) {
			e.rows = appendRows(e.rows, span)
		}
	}
	for i, column := range out {
		vector.Take(column, lists.Child(i), e.rows)
	}
	return origins
}

func explodeAs(c *function.Call, element, value string) (*function.Table, error) {
	list, err := firstArgument(c, 1, 1, "an array or a map", types.KindArray, types.KindMap)
	if err != nil {
		return nil, err
	}
	columns := []types.Field{{Name: element, Type: list.Element()}}
	if list.Kind == types.KindMap {
		columns = []types.Field{{Name: "key", Type: list.Key()}, {Name: value, Type: list.Element()}}
	}
	return &function.Table{Params: []*types.Type{list}, Columns: columns, Expand: new(exploder).expand}, nil
}

func bindExplode(c *function.Call) (*function.Table, error) { return explodeAs(c, "col", "value") }

func bindPosexplode(c *function.Call) (*function.Table, error) {
	table, err := explodeAs(c, "val", "val")
	if err != nil {
		return nil, err
	}
	explode := table.Expand
	table.Columns = slices.Insert(table.Columns, 0, types.Field{Name: "pos", Type: types.Int})
	table.Expand = func(args []*vector.Vector, origins []int32, out []*vector.Vector) []int32 {
		origins = explode(args, origins, out[1:])
		out[0].Reset(types.Int, out[1].Len())
		positions, position, previous := out[0].Ints(), int64(0), int32(-1)
		for i, origin := range origins[len(origins)-len(positions):] {
			position, previous = (position+1)*vector.Bit(origin == previous), origin
			positions[i] = position
		}
		return origins
	}
	return table, nil
}

func bindInline(c *function.Call) (*function.Table, error) {
	list, err := firstArgument(c, 1, 1, "an array of structs", types.KindArray)
	if err != nil || list.Element().Kind != types.KindStruct {
		return nil, cmp.Or(err, c.WrongType(0, "an array of structs"))
	}
	var e exploder
	structs := []*vector.Vector{new(vector.Vector)}
	return &function.Table{Columns: list.Element().Fields, Expand: func(args []*vector.Vector, origins []int32, out []*vector.Vector) []int32 {
		origins = e.expand(args, origins, structs)
		for i, column := range out {
			showField(column, structs[0], i)
		}
		return origins
	}}, nil
}

func bindStack(c *function.Call) (*function.Table, error) {
	if err := c.CheckCount(2, function.Unlimited); err != nil {
		return nil, err
	}
	n, err := constantInt(c, 0)
	if err != nil || n < 1 || n > maxStackHeight {
		return nil, cmp.Or(err, fmt.Errorf("stack makes from 1 to %d rows, not %d", maxStackHeight, n))
	}
	height, params := int(n), c.Types()
	width := (len(params) - 2 + height) / height
	for i := range width {
		if _, err := unify(c, params, 1+i, width); err != nil {
			return nil, err
		}
	}
	parts := make([]*vector.Vector, height)
	return &function.Table{Params: params, Columns: numbered("col", 0, params[1:1+width]),
		Expand: func(args []*vector.Vector, origins []int32, out []*vector.Vector) []int32 {
			for row := range args[0].Len() {
				origins = appendOrigins(origins, row, height)
			}
			for i, column := range out {
				clear(parts)
				for arg := 1 + i; arg < len(args); arg += width {
					parts[(arg-1)/width] = args[arg]
				}
				column.Type = params[1+i]
				interleave(column, parts, args[0].Len())
			}
			return origins
		}}, nil
}

// maxStackHeight is far more rows than a statement has values for.
const maxStackHeight = 1 << 16

func bindReplicateRows(c *function.Call) (*function.Table, error) {
	if _, err := firstArgument(c, 2, function.Unlimited, "an integer", integerKinds...); err != nil {
		return nil, err
	}
	return &function.Table{Columns: numbered("col", 0, c.Types()), Expand: func(args []*vector.Vector, origins []int32, out []*vector.Vector) []int32 {
		first := len(origins)
		for row, n := range args[0].Ints() {
			if n > 0 && !args[0].IsNull(row) {
				origins = appendOrigins(origins, row, int(n))
			}
		}
		for i, column := range out {
			vector.Take(column, args[i], origins[first:])
		}
		return origins
	}}, nil
}
