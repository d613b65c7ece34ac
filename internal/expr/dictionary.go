package expr

import (
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/vector"
)

// dictionaryLookup computes an expression of one text column once for each entry of the column's dictionary.
type dictionaryLookup struct {
	context *Context
	expr    *Expr
	column  *Expr
	program *Program

	dictionary *vector.Vector
	rowsSeen   int
	results    *vector.Vector // one for each entry, then NULL's
	failed     bool
	codes      []int64
	out        vector.Vector
}

// largestByDictionary bounds the search for an expression's columns, which is repeated at each level.
const largestByDictionary = 256

func (c *Context) newDictionaryLookup(e *Expr, wanted bool) *dictionaryLookup {
	if !wanted || e.Op == Column || e.Volatile || e.Size > largestByDictionary {
		return nil
	}
	var column *Expr
	alone := true
	e.EachColumn(func(other *Expr) {
		alone = alone && other.Type.IsBytes() && (column == nil || column.Index == other.Index)
		column = other
	})
	if column == nil || !alone {
		return nil
	}
	return &dictionaryLookup{context: c, expr: e, column: column}
}

// try returns the expression's value, or nil if it is better computed row by row.
func (d *dictionaryLookup) try(b *vector.Batch) *vector.Vector {
	v := b.Encoded(d.column.Index)
	if v.Dictionary() != d.dictionary {
		d.dictionary, d.rowsSeen, d.results, d.failed = v.Dictionary(), 0, nil, false
	}
	if d.dictionary == nil || d.failed {
		return nil
	}
	if d.results == nil {
		// Wait until rows have cost a good part of what the whole dictionary would.
		if d.rowsSeen += b.Len(); 2*d.rowsSeen < d.dictionary.Len() {
			return nil
		}
		// An entry that fails may be in no row that the query keeps.
		if d.failed = fault.Catch(d.computeAll) != nil; d.failed {
			return nil
		}
	}
	codes := v.Ints()
	if nulls := v.Nulls(); nulls != nil {
		d.codes = vector.Resize(d.codes, len(codes))
		for i, code := range codes {
			if nulls[i] {
				code = int64(d.dictionary.Len())
			}
			d.codes[i] = code
		}
		codes = d.codes
	}
	if d.results.Type.IsBytes() {
		vector.TakeEncoded(&d.out, d.results, codes)
	} else {
		vector.Take(&d.out, d.results, codes)
	}
	return &d.out
}

func (d *dictionaryLookup) computeAll() {
	if d.program == nil {
		only := NewColumn(0, d.column.Name, d.column.Type)
		d.program = d.context.compile(false, d.expr.Replace(func(e *Expr) *Expr {
			if e.Op == Column {
				return only
			}
			return nil
		}))
	}
	results := vector.New(d.expr.Type, 0)
	for _, entries := range []*vector.Vector{d.dictionary, vector.OfNulls(d.column.Type, 1)} {
		table := vector.Table{Rows: entries.Len(), Columns: []*vector.Vector{entries}}
		for b := range table.Batches {
			results.Append(d.program.RunFlat(b)[0], nil)
		}
	}
	d.results = results
}
