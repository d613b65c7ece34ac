package collection

import (
	"cmp"
	"math"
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
	return scalar(t, []*types.Type{t}, sortLists(writeSortKeys, func(elements *vector.Vector, i, j int) int {
		return vector.Compare(elements, i, elements, j)
	})), err
}

// writeSortKeys gives the elements from first on keys that are in their order, but may tie where they differ.
func writeSortKeys(keys []int64, elements *vector.Vector, first int) {
	switch t := elements.Type; {
	case t.IsNested() || elements.IsWide():
		clear(keys)
	case t.IsBytes():
		for i, span := range elements.Spans()[first:][:len(keys)] {
			keys[i] = int64(vector.Prefix(elements.Bytes(), span)) ^ math.MinInt64
		}
	case t.IsFloating():
		for i, word := range elements.Ints()[first:][:len(keys)] {
			keys[i] = vector.FloatOrder(word)
		}
	default:
		copy(keys, elements.Ints()[first:])
	}
	if nulls := elements.Nulls(); nulls != nil {
		for i := range keys {
			if nulls[first+i] {
				keys[i] = math.MinInt64
			}
		}
	}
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
	return scalar(t, nil, sortLists(func(keys []int64, _ *vector.Vector, _ int) { clear(keys) }, func(structs *vector.Vector, i, j int) int {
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

// shortList is the length up to which comparing all pairs of keys, without a branch, beats sorting them.
const shortList = 32

// sortLists makes the kernel of a stable sort. compare decides between elements whose keys tie.
func sortLists(writeKeys func(keys []int64, elements *vector.Vector, first int), compare func(elements *vector.Vector, i, j int) int) function.Kernel {
	var rows, keys []int64
	return func(args []*vector.Vector, out *vector.Vector) {
		elements, start := args[0].Child(0), int64(0)
		order := func(i, j int64) int {
			if a, b := keys[i-start], keys[j-start]; a != b {
				return cmp.Compare(a, b)
			}
			return cmp.Or(compare(elements, int(i), int(j)), int(i-j))
		}
		out.AddNulls(args[0].Nulls())
		rows = rows[:0]
		for row, span := range args[0].Spans() {
			if out.IsNull(row) {
				continue
			}
			first := len(rows)
			rows, keys, start = appendRows(rows, span), vector.Resize(keys, span.Len()), int64(span.Start())
			writeKeys(keys, elements, span.Start())
			if len(keys) > shortList || !placeByKey(rows[first:], keys, start) {
				slices.SortFunc(rows[first:], order)
			}
			out.Spans()[row] = vector.NewSpan(first, span.Len())
		}
		vector.Take(out.Child(0), elements, rows)
	}
}

// placeByKey puts the rows from start on in the order of their few keys, and reports whether those all differ.
func placeByKey(rows, keys []int64, start int64) (distinct bool) {
	var repeats [shortList]uint8
	distinct = true
	for i, key := range keys {
		below := 0
		for _, other := range keys {
			below += int(vector.Bit(other < key))
		}
		rows[below+int(repeats[below])] = start + int64(i)
		distinct = distinct && repeats[below] == 0
		repeats[below]++
	}
	return distinct
}

func appendRows(rows []int64, span vector.Span) []int64 {
	for i := span.Start(); i < span.End(); i++ {
		rows = append(rows, int64(i))
	}
	return rows
}
