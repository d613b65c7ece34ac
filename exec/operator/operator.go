// Package operator is what a task's steps become when it runs, with the ones that keep no rows.
// Each family that does keep rows has a package beside this one.
package operator

import (
	"context"
	"slices"

	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/vector"
)

// Operator takes batches and pushes its own to the next operator. It serves one goroutine, and raises its errors.
type Operator interface {
	// Push takes a batch, which is valid only during the call. It returns false if no more rows are wanted,
	// and is then not called again.
	Push(*vector.Batch) bool
	// Finish ends the input. The operator pushes what it has kept, and finishes the next.
	Finish()
}

// Task is what a task gives its operators.
type Task struct {
	*expr.Context
	Ctx context.Context
	// InputRows is how many rows a reducer is given, for sizing what it builds.
	InputRows int
	// Memory is the most bytes that each operator may hold. What is beyond that goes to Spill.
	Memory   int64
	Spill    *spill.Folder
	Pulse    *Pulse
	cleanups []func()
}

// CheckCancelled raises if the job has been cancelled. Every Push between operators checks, so only
// an operator that works for long without pushing has to.
func (t *Task) CheckCancelled() {
	if t.Ctx.Err() != nil {
		fault.Raise(context.Cause(t.Ctx))
	}
}

// Defer has cleanup run when the task ends, however it ends.
func (t *Task) Defer(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }

// Close runs what was deferred, last first.
func (t *Task) Close() {
	for _, cleanup := range t.cleanups {
		defer cleanup()
	}
}

// Streaming is an operator that keeps nothing from one batch to the next.
type Streaming struct {
	Next Operator
	Each func(*vector.Batch) bool
}

// Push implements Operator.
func (s Streaming) Push(b *vector.Batch) bool { return s.Each(b) }

// Finish implements Operator.
func (s Streaming) Finish() { s.Next.Finish() }

// PushRows pushes the given rows of b, which are distinct and in order, unless there are none.
func PushRows(next Operator, view *vector.View, b *vector.Batch, rows []int32) bool {
	switch len(rows) {
	case 0:
		return true
	case b.Len():
		return next.Push(b)
	}
	return next.Push(view.Of(b, rows))
}

// PushTable pushes all of t, or as much as is wanted.
func PushTable(next Operator, t *vector.Table) bool {
	for b := range t.Batches {
		if !next.Push(b) {
			return false
		}
	}
	return true
}

// PushPicked pushes the given rows of t, or as many as are wanted.
func PushPicked(next Operator, t *vector.Table, rows []int32) bool {
	picked := vector.Selection{Source: t}
	var b vector.Batch
	for picked.Rows = range slices.Chunk(rows, vector.BatchRows) {
		if b.Reset(len(picked.Rows), len(t.Columns), &picked); !next.Push(&b) {
			return false
		}
	}
	return true
}

// Encoded returns the given columns of b, in buffer's memory.
func Encoded(buffer []*vector.Vector, b *vector.Batch, columns []*expr.Expr) []*vector.Vector {
	buffer = buffer[:0]
	for _, c := range columns {
		buffer = append(buffer, b.Encoded(c.Index))
	}
	return buffer
}

// Beside is a Loader of the columns of Left, of which there are Width, followed by those of Right.
type Beside struct {
	Left, Right vector.Loader
	Width       int
}

// Load implements vector.Loader.
func (b *Beside) Load(column int, rows []int32, into *vector.Vector) {
	if column < b.Width {
		b.Left.Load(column, rows, into)
	} else {
		b.Right.Load(column-b.Width, rows, into)
	}
}

// fruitlessRows is how many rows an optional filter sees between checks that it is worth its cost.
const fruitlessRows = 8 * vector.BatchRows

// Optional runs a filter that may keep any row, and gives it up once it drops under a quarter of them.
func Optional(passing expr.Predicate, next Operator) Operator {
	var view vector.View
	var seen, kept int
	return Streaming{next, func(b *vector.Batch) bool {
		if seen >= fruitlessRows {
			if 4*kept > 3*seen {
				return next.Push(b)
			}
			seen, kept = seen/2, kept/2
		}
		rows := passing(b)
		seen, kept = seen+b.Len(), kept+len(rows)
		return PushRows(next, &view, b, rows)
	}}
}
