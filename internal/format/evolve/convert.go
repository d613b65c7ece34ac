package evolve

import (
	"github.com/skepdb/skep/internal/convert"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// converter gives a file's column the spec's type.
type converter struct {
	shape *shape
	to    *types.Type
	rules rules
	// A result borrows from its buffers, and a column may be loaded into several vectors at once.
	buffers map[*vector.Vector]*buffers
	// converted is the last dictionary seen, in the spec's type; or nil if some entry does not fit that.
	dictionary, converted *vector.Vector
}

type buffers struct {
	stored, flat vector.Vector
	shaped       shaped
	cast         *function.Scalar
	args         [1]*vector.Vector
}

// maxTargets bounds the buffers kept for a caller that loads into ever new vectors.
const maxTargets = 64

// newConverter returns nil if the types do not convert.
func newConverter(from, to *types.Type, by Matching, r rules) *converter {
	c := &converter{shape: newShape(from, to, by), to: to, rules: r}
	if _, err := c.bind(); err != nil {
		return nil
	}
	return c
}

func (c *converter) bind() (*function.Scalar, error) {
	return convert.NewWith(c.rules.special, c.shape.result, c.to, function.Assignment, &function.Env{Lenient: c.rules.lenient})
}

func (c *converter) buffersFor(target *vector.Vector) *buffers {
	b := c.buffers[target]
	if b == nil {
		if c.buffers == nil || len(c.buffers) == maxTargets {
			c.buffers = map[*vector.Vector]*buffers{}
		}
		b = &buffers{cast: fault.Must(c.bind())}
		c.buffers[target] = b
	}
	return b
}

func (c *converter) convert(b *buffers, into *vector.Vector) {
	if dictionary := b.stored.Dictionary(); dictionary != nil && c.to.IsBytes() && c.convertDictionary(b.cast, dictionary) {
		into.Alias(&b.stored)
		into.Type = c.to
		into.Encode(c.converted)
		return
	}
	b.args[0] = c.shape.apply(b.stored.Flat(&b.flat), &b.shaped)
	b.cast.Run(b.args[:], b.stored.Len(), into)
}

// convertDictionary fails quietly, since an entry that does not fit is an error only in a row that is read.
func (c *converter) convertDictionary(cast *function.Scalar, dictionary *vector.Vector) bool {
	if dictionary != c.dictionary {
		c.dictionary, c.converted = dictionary, new(vector.Vector)
		if fault.Catch(func() { cast.Run([]*vector.Vector{dictionary}, dictionary.Len(), c.converted) }) != nil {
			c.converted = nil
		}
	}
	return c.converted != nil
}

// shape puts the fields of structs, at any depth, in the spec's order, so that a cast can go by position.
type shape struct {
	result    *types.Type
	positions []int    // of each of result's fields in the stored type
	parts     []*shape // nil for a missing field
}

// shaped is the memory behind a shape's result.
type shaped struct {
	vector vector.Vector
	parts  []shaped
}

func newShape(from, to *types.Type, by Matching) *shape {
	dropsAlternatives := from.Kind == types.KindUnion && len(from.Fields) > len(to.Fields)
	if !from.IsNested() || from.Kind != to.Kind || dropsAlternatives {
		return &shape{result: from}
	}
	s := &shape{result: &types.Type{Kind: to.Kind}, parts: make([]*shape, len(to.Fields))}
	if to.Kind == types.KindStruct {
		s.positions = Match(to.Fields, from.Fields, by)
	} else {
		s.positions = Match(to.Fields, from.Fields, ByPosition)
	}
	for i, field := range to.Fields {
		if at := s.positions[i]; at != Missing {
			s.parts[i] = newShape(from.Fields[at].Type, field.Type, by)
			field.Type = s.parts[i].result
		}
		s.result.Fields = append(s.result.Fields, field)
	}
	return s
}

func (s *shape) apply(in *vector.Vector, memory *shaped) *vector.Vector {
	if s.parts == nil {
		return in
	}
	out := &memory.vector
	out.Reset(s.result, in.Len())
	copy(out.Ints(), in.Ints())
	out.AddNulls(in.Nulls())
	memory.parts = vector.Resize(memory.parts, len(s.parts))
	for i, part := range s.parts {
		if part == nil {
			out.Child(i).SetAllNull()
		} else {
			out.SetChild(i, part.apply(in.Child(s.positions[i]), &memory.parts[i]))
		}
	}
	return out
}
