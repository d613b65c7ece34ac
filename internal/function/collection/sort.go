package collection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func sorters() []function.Function {
	return []function.Function{
		{Name: "sort_array", Usage: "sort_array(array)", Scalar: bindSortArray, Help: "Returns the array in ascending order, with NULLs first."},
		{Name: "sort_array_by", Usage: "sort_array_by(array, field, ...[, 'ASC' or 'DESC'])", Scalar: bindSortArrayBy,
			Help: "Sorts an array of structs by the named fields."},
	}
}

func bindSortArray(c *function.Call) (*function.Scalar, error) {
	t, err := firstArgument(c, 1, 1, "an array", types.KindArray)
	return scalar(t, []*types.Type{t}, sortLists(func(elements *vector.Vector, i, j int) int {
		return vector.Compare(elements, i, elements, j)
	})), err
}

func bindSortArrayBy(c *function.Call) (*function.Scalar, error) {
	t, err := firstArgument(c, 2, function.Unlimited, "an array of structs", types.KindArray)
	if err != nil || t.Element().Kind != types.KindStruct {
		return nil, cmp.Or(err, c.WrongType(0, "an array of structs"))
	}
	var fields []int
	direction := 1
	for i := 1; i < len(c.Args); i++ {
		name, err := constantText(c, i)
		if err != nil {
			return nil, err
		}
		if order := strings.ToUpper(strings.TrimSpace(name)); i > 1 && i == len(c.Args)-1 && (order == "ASC" || order == "DESC") {
			if order == "DESC" {
				direction = -1
			}
			break
		}
		field, err := fieldIndex(t.Element(), name)
		if err != nil {
			return nil, err
		}
		fields = append(fields, field)
	}
	return scalar(t, nil, sortLists(func(structs *vector.Vector, i, j int) int {
		if structs.IsNull(i) || structs.IsNull(j) {
			return direction * vector.Compare(structs, i, structs, j)
		}
		for _, field := range fields {
			if order := vector.Compare(structs.Child(field), i, structs.Child(field), j); order != 0 {
				return direction * order
			}
		}
		return 0
	})), nil
}

// sortLists makes the kernel of a stable sort.
func sortLists(compare func(elements *vector.Vector, i, j int) int) function.Kernel {
	var rows []int64
	return func(args []*vector.Vector, out *vector.Vector) {
		elements := args[0].Child(0)
		out.AddNulls(args[0].Nulls())
		rows = rows[:0]
		for row, span := range args[0].Spans() {
			if out.IsNull(row) {
				continue
			}
			first := len(rows)
			rows = appendRows(rows, span)
			slices.SortFunc(rows[first:], func(i, j int64) int { return cmp.Or(compare(elements, int(i), int(j)), int(i-j)) })
			out.Spans()[row] = vector.NewSpan(first, span.Len())
		}
		vector.Take(out.Child(0), elements, rows)
	}
}

func appendRows(rows []int64, span vector.Span) []int64 {
	for i := span.Start(); i < span.End(); i++ {
		rows = append(rows, int64(i))
	}
	return rows
}
