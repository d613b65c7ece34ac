package join

import (
	"errors"
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

var errManyRows = errors.New("a subquery used as a value gave more than one row")

type join struct {
	pairer
	step *job.Join
	next operator.Operator
	done bool

	probeMatched, buildMatched []bool
	out                        joinedRows
	padded                     paddedRows
	rows                       []int32
	view                       vector.View
	marks                      vector.Vector
	marked                     vector.Batch
}

// New runs a Join step.
func New(t *operator.Task, step *job.Join, build *Build, next operator.Operator) operator.Operator {
	return newJoin(t, step, build, next)
}

func newJoin(t *operator.Task, step *job.Join, build *Build, next operator.Operator) *join {
	j := &join{pairer: pairer{matcher: build.matcher(&step.JoinKeys), task: t}, step: step, next: next}
	if step.Condition != nil {
		j.condition = t.Predicate(step.Condition)
	}
	if step.Kind >= job.BuildOuter {
		j.buildMatched = make([]bool, j.build.Rows)
	}
	return j
}

func (j *join) Push(b *vector.Batch) bool {
	j.done = !j.push(b)
	return !j.done
}

func (j *join) push(b *vector.Batch) bool {
	switch j.step.Kind {
	case job.Inner, job.BuildOuter:
		return j.build.Rows > 0 && j.pairs(b, nil, func(probe, built []int32) bool {
			j.noteMatched(built)
			return j.next.Push(j.out.of(b, probe, j.build, built, nil, j.unique()))
		})
	case job.ProbeOuter, job.Single, job.FullOuter:
		return j.pushOuter(b)
	case job.Semi:
		if j.condition == nil {
			j.rows, _ = j.match(b)
		} else {
			j.rows = vector.Where(j.rows, j.matchedRows(b), true)
		}
		return j.build.Rows > 0 && operator.PushRows(j.next, &j.view, b, j.rows)
	case job.Anti:
		j.rows = vector.Where(j.rows, j.matchedRows(b), false)
		return operator.PushRows(j.next, &j.view, b, j.rows)
	case job.Mark:
		return j.pushMarked(b, j.matchedRows(b))
	}
	j.matchBuild(b)
	return j.build.Rows > 0
}

func (j *join) pushMarked(b *vector.Batch, flags []bool) bool {
	j.marks.Reset(types.Boolean, b.Len())
	for row, matched := range flags {
		j.marks.Ints()[row] = vector.Bit(matched)
	}
	j.marked.Reset(b.Len(), b.Width()+1, b)
	j.marked.Set(b.Width(), &j.marks)
	return j.next.Push(&j.marked)
}

func (j *join) noteMatched(built []int32) {
	if j.buildMatched != nil {
		setFlags(j.buildMatched, built)
	}
}

func setFlags(flags []bool, rows []int32) {
	for _, row := range rows {
		flags[row] = true
	}
}

// matchedRows returns whether each row of b has a match.
func (j *join) matchedRows(b *vector.Batch) []bool {
	j.probeMatched = vector.Resize(j.probeMatched, b.Len())
	clear(j.probeMatched)
	if j.condition == nil {
		rows, _ := j.match(b)
		setFlags(j.probeMatched, rows)
	} else {
		j.pairs(b, j.probeMatched, func(probe, _ []int32) bool {
			setFlags(j.probeMatched, probe)
			return true
		})
	}
	return j.probeMatched
}

// matchBuild notes the build rows that b matches.
func (j *join) matchBuild(b *vector.Batch) {
	if j.condition != nil || j.unique() {
		j.pairs(b, nil, func(_, built []int32) bool {
			j.noteMatched(built)
			return true
		})
		return
	}
	// All the rows of a key match together, so the first tells whether the key has been seen.
	_, ids := j.match(b)
	for _, id := range ids {
		start, end := j.span(id)
		j.rows = vector.Sequence(j.rows, int(start), int(start)+1)
		if j.locate(j.rows); !j.buildMatched[j.rows[0]] {
			j.rows = vector.Sequence(j.rows, int(start), int(end))
			j.locate(j.rows)
			j.noteMatched(j.rows)
		}
	}
}

// paddedRows is pairs with the unmatched probe rows put in their places among them.
type paddedRows struct {
	probe, built []int32
	missing      []bool
	next         int32 // the first probe row not yet accounted for
}

func (p *paddedRows) add(probe, built int32, missing bool) {
	p.probe, p.built, p.missing = append(p.probe, probe), append(p.built, built), append(p.missing, missing)
	p.next = probe + 1
}

func (p *paddedRows) padUpTo(row int32) {
	for p.next < row {
		p.add(p.next, 0, true)
	}
}

func (j *join) pushOuter(b *vector.Batch) bool {
	p := &j.padded
	p.next = 0
	flush := func() bool {
		probe, built, missing := p.probe, p.built, p.missing
		p.probe, p.built, p.missing = probe[:0], built[:0], missing[:0]
		if !vector.Any(missing) {
			missing = nil
		}
		return len(probe) == 0 || j.next.Push(j.out.of(b, probe, j.build, built, missing, j.unique()))
	}
	more := j.pairs(b, nil, func(probe, built []int32) bool {
		j.noteMatched(built)
		if j.unique() && len(probe) == b.Len() {
			p.next = int32(b.Len())
			return j.next.Push(j.out.of(b, probe, j.build, built, nil, true))
		}
		for i, row := range probe {
			if row < p.next && j.step.Kind == job.Single {
				fault.Raise(errManyRows)
			}
			p.padUpTo(row)
			p.add(row, built[i], false)
		}
		return j.unique() || flush()
	})
	if more {
		p.padUpTo(int32(b.Len()))
	}
	return more && flush()
}

func (j *join) Finish() {
	if j.buildMatched != nil && !j.done {
		rows := vector.Where(nil, j.buildMatched, j.step.Kind == job.BuildSemi)
		if j.step.Kind == job.BuildSemi || j.step.Kind == job.BuildAnti {
			operator.PushPicked(j.next, j.build, rows)
		} else {
			j.pushUnmatchedBuild(rows)
		}
	}
	j.next.Finish()
}

func (j *join) pushUnmatchedBuild(rows []int32) {
	var nulls vector.Batch
	for built := range slices.Chunk(rows, vector.BatchRows) {
		nulls.Reset(len(built), len(j.step.Probe), &nullRows{j.step.Probe, len(built)})
		if !j.next.Push(j.out.of(&nulls, nil, j.build, built, nil, true)) {
			return
		}
	}
}
