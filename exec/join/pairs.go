package join

import (
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// pairer turns key matches into pairs of rows that also pass the join's condition.
type pairer struct {
	*matcher
	task         *operator.Task
	condition    expr.Predicate
	joined       joinedRows
	probe, built []int32
}

// pairs yields probe rows of b, in order, with their build rows, at most a batch at a time. It stops
// looking at a probe row once settled, which may be nil, says that it has been seen enough.
func (p *pairer) pairs(b *vector.Batch, settled []bool, yield func(probe, built []int32) bool) bool {
	rows, ids := p.match(b)
	if p.unique() {
		p.locate(ids)
		return p.filter(b, rows, ids, yield)
	}
	probe, built, n := vector.Resize(p.probe, vector.BatchRows), vector.Resize(p.built, vector.BatchRows), 0
	p.probe, p.built = probe, built
	for i, row := range rows {
		for at, end := p.span(ids[i]); at < end; at++ {
			probe[n], built[n] = row, at
			if n++; n < vector.BatchRows {
				continue
			}
			p.task.CheckCancelled()
			if p.locate(built); !p.filter(b, probe, built, yield) {
				return false
			}
			if n = 0; settled != nil && settled[row] {
				break
			}
		}
	}
	p.locate(built[:n])
	return p.filter(b, probe[:n], built[:n], yield)
}

func (p *pairer) filter(b *vector.Batch, probe, built []int32, yield func(probe, built []int32) bool) bool {
	if p.condition != nil && len(probe) > 0 {
		passed := p.condition(p.joined.of(b, probe, p.build, built, nil, p.unique()))
		vector.Gather(probe, probe, passed)
		vector.Gather(built, built, passed)
		probe, built = probe[:len(passed)], built[:len(passed)]
	}
	return len(probe) == 0 || yield(probe, built)
}

// joinedRows presents pairs of rows as a batch. No column is gathered until it is asked for.
type joinedRows struct {
	probe, built vector.Selection
	table        *vector.Table
	missing      []bool
	gathered     []bool
	batch        vector.Batch
	probeWidth   int
}

// of pairs rows of b with rows of table, or with NULLs where missing, which may be nil, is set.
// distinct says that no probe row is there twice.
func (j *joinedRows) of(b *vector.Batch, probe []int32, table *vector.Table, built []int32, missing []bool, distinct bool) *vector.Batch {
	if distinct && len(probe) == b.Len() {
		probe = nil
	}
	j.probe.Source, j.probe.Rows, j.probeWidth = b, probe, b.Width()
	j.table, j.built.Rows, j.missing = table, built, missing
	j.batch.Reset(len(built), b.Width()+len(table.Columns), j)
	return &j.batch
}

// encodedRows is the largest build side whose strings are passed on as a dictionary, which
// lets later steps work once for each build row.
const encodedRows = 1 << 17

func (j *joinedRows) Load(column int, rows []int32, into *vector.Vector) {
	if column < j.probeWidth {
		j.probe.Load(column, rows, into)
		return
	}
	built := j.built.Resolve(rows)
	switch v := j.table.Columns[column-j.probeWidth]; {
	case v.Len() == 0:
		into.Reset(v.Type, len(built))
	case v.Len() == 1 && j.missing == nil && !v.Type.IsBytes():
		into.Repeat(v, 0, len(built))
	case v.Type.IsBytes() && v.Dictionary() == nil && v.Len() <= encodedRows:
		vector.TakeEncoded(into, v, built)
	default:
		vector.Take(into, v, built)
	}
	missing := j.missing
	if missing != nil && rows != nil {
		j.gathered = vector.Resize(j.gathered, len(rows))
		vector.Gather(j.gathered, missing, rows)
		missing = j.gathered
	}
	into.AddNulls(missing)
}

// nullRows is a Loader of columns that are all NULL.
type nullRows struct {
	columns []*types.Type
	rows    int
}

func (n *nullRows) Load(column int, rows []int32, into *vector.Vector) {
	if rows == nil {
		into.Reset(n.columns[column], n.rows)
	} else {
		into.Reset(n.columns[column], len(rows))
	}
	into.SetAllNull()
}
