package expr

import (
	"slices"

	"github.com/skepdb/skep/internal/vector"
)

// The forms in this file compute an argument only for the rows that need it, so a guard prevents an error.

// undecided is the rows of a batch that have no result yet.
type undecided struct {
	batch   *vector.Batch
	rows    []int32 // nil for all
	fresh   []int32 // decided since rows was found
	decided []bool
	view    vector.View
	buffer  []int32
	chosen  []int32
}

func (u *undecided) start(b *vector.Batch) {
	u.batch, u.rows, u.fresh, u.decided = b, nil, nil, vector.Resize(u.decided, b.Len())
	clear(u.decided)
}

// remaining returns the undecided rows, or nil if there are none.
func (u *undecided) remaining() *vector.Batch {
	if u.mark() {
		u.buffer = vector.Where(u.buffer, u.decided, false)
		u.rows = u.buffer
	}
	if u.rows != nil && len(u.rows) == 0 {
		return nil
	}
	return u.view.Of(u.batch, u.rows)
}

// locate turns positions among the remaining rows into rows of the batch.
func (u *undecided) locate(positions []int32) []int32 {
	if u.rows == nil {
		return positions
	}
	u.chosen = vector.Resize(u.chosen, len(positions))
	vector.Gather(u.chosen, u.rows, positions)
	return u.chosen
}

// decide notes rows, which must stay as they are until the next call of remaining or mark.
func (u *undecided) decide(rows []int32) { u.fresh = rows }

// mark brings decided up to date, and reports whether that changed it.
func (u *undecided) mark() (changed bool) {
	for _, row := range u.fresh {
		u.decided[row] = true
	}
	changed, u.fresh = len(u.fresh) > 0, nil
	return changed
}

func (c *Context) compileEach(exprs []*Expr, byDictionary bool) []*Program {
	programs := make([]*Program, len(exprs))
	for i, e := range exprs {
		programs[i] = c.compile(byDictionary, e)
	}
	return programs
}

// compileConnective computes AND or OR in three-valued logic.
func (c *Context) compileConnective(e *Expr, byDictionary bool) func(*vector.Batch) *vector.Vector {
	operands, decisive := c.compileEach(e.Args, byDictionary), vector.Bit(e.Name == "or")
	var out vector.Vector
	var pending undecided
	var hits []int32
	return func(b *vector.Batch) *vector.Vector {
		out.Reset(e.Type, b.Len())
		vector.Fill(out.Ints(), 1-decisive)
		pending.start(b)
		for _, operand := range operands {
			rest := pending.remaining()
			if rest == nil {
				break
			}
			v := operand.RunFlat(rest)[0]
			hits = vector.Where(hits, v.Nulls(), true)
			for _, row := range pending.locate(hits) {
				out.SetNull(int(row))
			}
			hits = selectEqual(hits, v, decisive)
			rows := pending.locate(hits)
			for _, row := range rows {
				out.Ints()[row] = decisive
				if nulls := out.Nulls(); nulls != nil {
					nulls[row] = false
				}
			}
			pending.decide(rows)
		}
		return &out
	}
}

// compileCase computes when(condition, result, ..., otherwise).
func (c *Context) compileCase(e *Expr, byDictionary bool) func(*vector.Batch) *vector.Vector {
	var conditions []Predicate
	var results []*Expr
	for i, arg := range e.Args {
		if i%2 == 0 && i < len(e.Args)-1 {
			conditions = append(conditions, c.predicate(arg, byDictionary))
		} else {
			results = append(results, arg)
		}
	}
	if len(results) == len(conditions) {
		results = append(results, Null(e.Type))
	}
	var out vector.Vector
	var pending undecided
	// eachBranch calls take with the rows of each branch that has a condition and any rows.
	eachBranch := func(b *vector.Batch, take func(branch int, rows []int32)) {
		pending.start(b)
		for i, condition := range conditions {
			if rest := pending.remaining(); rest != nil {
				if rows := pending.locate(condition(rest)); len(rows) > 0 {
					take(i, rows)
					pending.decide(rows)
				}
			}
		}
	}
	if !slices.ContainsFunc(results, func(r *Expr) bool { return r.Op != Constant }) {
		choices := vector.New(e.Type, 0)
		for _, r := range results {
			choices.AppendRow(r.Value, 0)
		}
		var chosen []int64
		return func(b *vector.Batch) *vector.Vector {
			chosen = vector.Resize(chosen, b.Len())
			vector.Fill(chosen, int64(len(conditions)))
			eachBranch(b, func(branch int, rows []int32) {
				for _, row := range rows {
					chosen[row] = int64(branch)
				}
			})
			if e.Type.IsBytes() {
				vector.TakeEncoded(&out, choices, chosen)
			} else {
				vector.Take(&out, choices, chosen)
			}
			return &out
		}
	}
	branches, last := c.compileEach(results, byDictionary), results[len(conditions)]
	// A constant number for ELSE saves finding the rows that get it.
	prefilled := last.Op == Constant && e.Type.IsNumeric() && !last.Value.IsWide()
	var view vector.View
	return func(b *vector.Batch) *vector.Vector {
		if out.Reset(e.Type, b.Len()); prefilled {
			if vector.Fill(out.Ints(), last.Value.Ints()[0]); last.IsNull() {
				out.SetAllNull()
			}
		}
		eachBranch(b, func(branch int, rows []int32) { out.Scatter(rows, branches[branch].Run(view.Of(b, rows))[0]) })
		if prefilled {
			return &out
		}
		if rest := pending.remaining(); rest != nil {
			otherwise := branches[len(conditions)].Run(rest)[0]
			if pending.rows == nil {
				return otherwise
			}
			out.Scatter(pending.rows, otherwise)
		}
		return &out
	}
}

func (c *Context) compileCoalesce(e *Expr, byDictionary bool) func(*vector.Batch) *vector.Vector {
	operands := c.compileEach(e.Args, byDictionary)
	var out, present vector.Vector
	var pending undecided
	var positions []int32
	return func(b *vector.Batch) *vector.Vector {
		out.Reset(e.Type, b.Len())
		pending.start(b)
		for i, operand := range operands {
			v := operand.Run(pending.remaining())[0]
			if i == len(operands)-1 || !vector.Any(v.Nulls()) {
				if pending.rows == nil {
					return v
				}
				out.Scatter(pending.rows, v)
				break
			}
			positions = vector.Where(positions, v.Nulls(), false)
			vector.Take(&present, v, positions)
			rows := pending.locate(positions)
			out.Scatter(rows, &present)
			pending.decide(rows)
		}
		return &out
	}
}
