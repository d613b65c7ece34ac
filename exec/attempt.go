package exec

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/skepdb/skep/exec/files"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/memory"
	"github.com/skepdb/skep/internal/vector"
)

// ErrCrashed is wrapped by the error of an attempt that is worth making again. Any other error fails the job.
var ErrCrashed = operator.ErrCrashed

// Executor makes attempts, several at once.
type Executor interface {
	// Execute keeps the attempt's Pulse going, stops when ctx ends, and leaves nothing behind if it fails.
	Execute(ctx context.Context, a *Attempt) (*Output, error)
}

// Attempt is one run of a task. It changes nothing but its output, and any other would make the same.
type Attempt struct {
	// Attempt says which task it is and where it runs. The tracker fills in the end, in a copy.
	job.Attempt
	Number int // among the task's attempts, from 0
	Job    *job.Job
	Pulse  operator.Pulse

	runner *Runner
	input  input
	budget memory.Budget
	memory int64 // for each operator
	folder *spill.Folder
	// redo, for a task that has committed before, has the exchanges that want its rows again.
	redo map[int]shape
	// stream passes on rows of the result before the attempt has ended. It waits if the reader is far behind.
	stream func([]*vector.Table)
}

// Output is what an attempt made.
type Output struct {
	shuffled  map[int]*shuffled        // by exchange
	files     map[int][]job.OutputFile // by output
	result    []*vector.Table          // what has not been streamed
	steps     []*job.StepCounters
	malformed atomic.Int64
}

// Local is the Executor that runs attempts on the caller's goroutine.
type Local struct{}

// Execute implements Executor.
func (Local) Execute(ctx context.Context, a *Attempt) (output *Output, err error) {
	a.Pulse.Vouch(1)
	defer a.Pulse.Vouch(-1)
	env := a.Job.Env
	env.Task = a.Task
	env.Seed += uint64(a.Stage)<<32 | uint64(a.Task)
	p := newPipeline(a, &operator.Task{
		Context: &expr.Context{Functions: a.runner.Functions, Env: env}, Ctx: ctx,
		InputRows: a.input.chunks.Rows(), Memory: a.memory, Spill: a.folder, Pulse: &a.Pulse,
	})
	defer func() { p.end(output != nil) }()
	defer p.Close()
	stage := a.Job.Stages[a.Stage]
	if err := fault.Catch(func() {
		first := p.build(stage.Steps)
		if scan, ok := stage.Source.(*job.Scan); ok {
			scanner := files.Scanner{Task: p.Task, Store: a.runner.Store, Scan: scan, Ranges: a.input.ranges(), Malformed: &p.output.malformed}
			scanner.Push(a.input.split, first)
		}
		p.PushChunks(first, a.input.chunks)
		first.Finish()
	}); err != nil {
		return nil, err
	}
	return p.output, nil
}

// execute turns a panic into a crash.
func execute(ctx context.Context, executor Executor, a *Attempt) (output *Output, err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%w: internal error, please report it: %v\n%s", ErrCrashed, r, debug.Stack())
		}
	}()
	return executor.Execute(ctx, a)
}
