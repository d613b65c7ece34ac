package expr

import (
	"github.com/skepdb/skep/internal/simd"
	"github.com/skepdb/skep/internal/vector"
)

// Predicate returns the rows of a batch where a condition is true, in order. They are valid until its next call.
type Predicate func(*vector.Batch) []int32

// Predicate prepares a BOOLEAN expression for filtering.
func (c *Context) Predicate(e *Expr) Predicate { return c.predicate(e, true) }

func (c *Context) predicate(e *Expr, byDictionary bool) Predicate {
	var rows []int32
	if lookup := c.newDictionaryLookup(e, byDictionary); lookup != nil {
		byRow := c.predicate(e, false)
		return func(b *vector.Batch) []int32 {
			v := lookup.try(b)
			if v == nil {
				return byRow(b)
			}
			rows = selectEqual(rows, v, 1)
			return rows
		}
	}
	if e.Is("and") || e.Is("or") {
		operands := make([]Predicate, len(e.Args))
		for i, arg := range e.Args {
			operands[i] = c.predicate(arg, byDictionary)
		}
		if e.Name == "and" {
			return all(operands)
		}
		return either(operands)
	}
	if e.Op == Call {
		if scalar, args := c.bind(e); scalar.Select != nil {
			program := c.compile(byDictionary, args...)
			return func(b *vector.Batch) []int32 {
				values := program.RunFlat(b)
				rows = vector.Resize(rows, b.Len())
				selected := scalar.Select(values, rows)
				for _, v := range values {
					if !scalar.SeesNulls {
						selected = vector.Without(selected, v.Nulls())
					}
				}
				return selected
			}
		}
	}
	program := c.compile(byDictionary, e)
	return func(b *vector.Batch) []int32 {
		rows = selectEqual(rows, program.RunFlat(b)[0], 1)
		return rows
	}
}

func selectEqual(buffer []int32, v *vector.Vector, word int64) []int32 {
	return vector.Without(simd.SelectRange(vector.Resize(buffer, v.Len()), v.Ints(), word, word), v.Nulls())
}

// all tests each condition on the rows that passed those before it.
func all(conditions []Predicate) Predicate {
	var view vector.View
	var kept []int32
	return func(b *vector.Batch) []int32 {
		rows := conditions[0](b)
		for _, condition := range conditions[1:] {
			switch len(rows) {
			case 0:
				return rows
			case b.Len():
				rows = condition(b)
			default:
				positions := condition(view.Of(b, rows))
				kept = vector.Resize(kept, b.Len())[:len(positions)]
				vector.Gather(kept, rows, positions)
				rows = kept
			}
		}
		return rows
	}
}

// either tests each condition on the rows that failed those before it.
func either(conditions []Predicate) Predicate {
	var pending undecided
	var rows []int32
	return func(b *vector.Batch) []int32 {
		pending.start(b)
		for _, condition := range conditions {
			if rest := pending.remaining(); rest != nil {
				pending.decide(pending.locate(condition(rest)))
			}
		}
		pending.mark()
		rows = vector.Where(rows, pending.decided, true)
		return rows
	}
}
