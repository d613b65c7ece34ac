package aggregate

import (
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/hashtable"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

func bindCollect(distinct bool) binder {
	return func(c *function.Call) (*function.Aggregate, error) {
		if err := c.CheckCount(1, 1); err != nil {
			return nil, err
		}
		list := types.Array(c.Args[0].Type)
		return bound(nil, list, columns(list), func() function.Accumulator {
			collected := newCollection(list)
			if distinct {
				collected.novelty = &novelty{seen: hashtable.NewGroups(columns(types.Int, list.Element()))}
			}
			return collected
		}), nil
	}
}

// collection keeps the values of all groups in one vector, in input order, and sorts them by group when asked for them.
type collection struct {
	sieve
	list    *types.Type
	novelty *novelty // nil keeps repeats
	groups  int
	values  *vector.Vector
	owners  []int32 // each value's group; missing ones are 0

	order []int32 // the values by group
	ends  []int32 // where each group ends in order, after a leading 0; empty when out of date

	elements                   vector.Vector
	elementRows, elementGroups []int32
}

func newCollection(list *types.Type) *collection {
	return &collection{list: list, values: vector.New(list.Element(), 0)}
}

func (c *collection) Grow(n int) {
	if n > c.groups {
		c.groups, c.ends = n, c.ends[:0]
	}
}

func (c *collection) Add(groups []int32, args []*vector.Vector) {
	groups, args = c.sift(groups, args[:1])
	if len(groups) == 0 {
		return
	}
	start := c.values.Len()
	var rows []int32
	if c.novelty != nil {
		if rows, groups = c.novelty.filter(groups, args[0]); len(rows) == 0 {
			return
		}
	}
	if start+len(groups) > vector.MaxLength {
		fault.Raisef("one task cannot collect more than %d values; filter the rows or use more reducers", vector.MaxLength)
	}
	c.values.Append(args[0], rows)
	if c.groups > 1 {
		c.owners = vector.Extend(grown(c.owners, start), len(groups))
		copy(c.owners[start:], groups)
	}
	c.ends = c.ends[:0]
}

func (c *collection) Merge(groups []int32, state []*vector.Vector) {
	rows, owners := c.elementRows[:0], c.elementGroups[:0]
	for i, span := range state[0].Spans() {
		for row := span.Start(); row < span.End(); row++ {
			rows, owners = append(rows, int32(row)), append(owners, groups[i])
		}
	}
	c.elementRows, c.elementGroups = rows, owners
	vector.Take(&c.elements, state[0].Child(0), rows)
	c.Add(owners, []*vector.Vector{&c.elements})
}

func (c *collection) RowStates(args []*vector.Vector, n int, out []*vector.Vector) {
	rowLists(c.list, args[0], n, out[0])
}

// rowLists resets out to an array for each of the n rows of v, which is empty for a NULL.
func rowLists(list *types.Type, v *vector.Vector, n int, out *vector.Vector) {
	out.Reset(list, n)
	out.SetChild(0, v)
	spans := out.Spans()
	for row := range spans {
		spans[row] = vector.NewSpan(row, int(vector.Bit(!v.IsNull(row))))
	}
}

// sort is a counting sort, which keeps each group's values in input order.
func (c *collection) sort() {
	c.owners = grown(c.owners, c.values.Len())
	c.ends, c.order = grown(c.ends, c.groups+1), vector.Resize(c.order, len(c.owners))
	next := c.ends[1:]
	for _, g := range c.owners {
		next[g]++
	}
	start := int32(0)
	for g, n := range next {
		next[g], start = start, start+n
	}
	for row, g := range c.owners {
		c.order[next[g]] = int32(row)
		next[g]++
	}
}

func (c *collection) Result(first int, out *vector.Vector) {
	if c.groups == 1 && out.Len() == 1 {
		out.Child(0).Append(c.values, nil)
		out.EndList(0, 0)
		return
	}
	if len(c.ends) == 0 {
		c.sort()
	}
	ends, spans := c.ends[first:], out.Spans()
	out.Child(0).Append(c.values, c.order[ends[0]:ends[len(spans)]])
	for row := range spans {
		spans[row] = vector.NewSpan(int(ends[row]-ends[0]), int(ends[row+1]-ends[row]))
	}
}

func (c *collection) State(first int, out []*vector.Vector) { c.Result(first, out[0]) }

func (c *collection) Size() int {
	size := c.values.Size() + 4*(cap(c.owners)+cap(c.order)+c.groups)
	if c.novelty != nil {
		size += c.novelty.seen.Size()
	}
	return size
}

// novelty finds the values that a group has not had before.
type novelty struct {
	seen              *hashtable.Groups
	owners            vector.Vector
	ids, rows, groups []int32
}

// filter returns the rows of v that are new to their groups, and those groups.
func (n *novelty) filter(groups []int32, v *vector.Vector) (newRows, theirGroups []int32) {
	n.owners.Reset(types.Int, len(groups))
	owners := n.owners.Ints()
	for row, g := range groups {
		owners[row] = int64(g)
	}
	next := int32(n.seen.Len())
	n.ids, n.rows, n.groups = vector.Resize(n.ids, len(groups)), n.rows[:0], n.groups[:0]
	n.seen.Insert([]*vector.Vector{&n.owners, v}, n.ids)
	for row, id := range n.ids {
		if id == next {
			n.rows, n.groups = append(n.rows, int32(row)), append(n.groups, groups[row])
			next++
		}
	}
	return n.rows, n.groups
}
