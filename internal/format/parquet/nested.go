package parquet

import (
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/vector"
)

// column reads a node. A nested one takes its shape from the levels of its first primitive.
type column struct {
	*node
	first    *leaf
	children []*column
	built    vector.Vector
}

// newColumn adds the primitives of n to leaves.
func newColumn(n *node, nested bool, leaves *[]*leaf) *column {
	c := &column{node: n}
	if len(n.children) == 0 {
		c.first = newLeaf(n, nested || n.repetition > 0)
		*leaves = append(*leaves, c.first)
		return c
	}
	for _, child := range n.children {
		c.children = append(c.children, newColumn(child, true, leaves))
	}
	c.first = c.children[0].first
	return c
}

// load resets into to some of the n rows from first on; nil means all.
func (c *column) load(first int64, n int, rows []int32, into *vector.Vector) {
	if len(c.children) == 0 {
		c.first.read(first, n)
		c.first.load(rows, into)
		return
	}
	if c.first.row <= first {
		c.checkLength(c.assemble(first, n), n)
	}
	into.Select(&c.built, rows)
}

// assemble returns the node's values in n rows of the file, flat.
func (c *column) assemble(first int64, n int) *vector.Vector {
	c.first.read(first, n)
	if len(c.children) == 0 {
		return c.first.joined.Flat(&c.built)
	}
	childRows := c.shape()
	for i, child := range c.children {
		part := child.assemble(first, n)
		child.checkLength(part, childRows)
		c.built.SetChild(i, part)
	}
	return &c.built
}

// shape resets built to the node's NULLs and spans, and returns how many rows its children must have.
func (c *column) shape() (childRows int) {
	definitions, repetitions, element := c.first.definitions, c.first.repetitions, c.element()
	repetition := func(i int) int32 {
		if i < len(repetitions) {
			return repetitions[i]
		}
		return 0
	}
	rows := 0
	for i, level := range definitions {
		rows += int(vector.Bit(level >= c.present) & vector.Bit(repetition(i) <= c.repetition))
	}
	c.built.Reset(c.typ, rows)
	spans, isList, row := c.built.Spans(), c.typ.IsList(), -1
	for i, level := range definitions {
		if level >= c.present && repetition(i) <= c.repetition {
			if row++; level < c.defined {
				c.built.SetNull(row)
			}
			if isList {
				spans[row] = vector.NewSpan(childRows, 0)
			}
		}
		if isList && row >= 0 && level >= element.present && repetition(i) <= element.repetition {
			spans[row] = vector.NewSpan(spans[row].Start(), spans[row].Len()+1)
			childRows++
		}
	}
	if !isList {
		return rows
	}
	return childRows
}

func (c *column) checkLength(v *vector.Vector, want int) {
	if v.Len() != want {
		c.first.locate(func() { fault.Raisef("its levels make %d values where there must be %d", v.Len(), want) })
	}
}
