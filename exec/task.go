package exec

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"github.com/skepdb/skep/exec/files"
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/join"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/shuffle"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/vector"
)

// task is one share of a stage. Running it changes nothing but its output, so it can be run again.
type task struct {
	stage               *stage
	stageNumber, number int
	input               taskInput
	output              *taskOutput // nil until committed
}

// taskInput is all that a task reads besides the job.
type taskInput struct {
	split  job.Split
	ranges func() []format.Range
	tables []*vector.Table
	// The build sides of joins, by exchange: whole, or the task's own partitions.
	broadcasts, partitioned map[int]*join.Build
	bounds                  map[*job.Shuffle]func() *sorting.Ranges
}

// taskOutput is what an attempt made.
type taskOutput struct {
	shuffled      map[int]shuffle.Output   // by exchange
	files         map[int][]job.OutputFile // by output
	steps         []*job.StepCounters
	bytesShuffled int64
	malformed     atomic.Int64
}

func (t *task) precedes(other *task) bool {
	return t != nil && t.stage == other.stage && t.number < other.number
}

// run makes one attempt. One that fails leaves nothing behind.
func (t *task) run(ctx context.Context, runner *Runner, j *job.Job) (output *taskOutput, err error) {
	env := j.Env
	env.Task = t.number
	env.Seed += uint64(t.stageNumber)<<32 | uint64(t.number)
	p := pipeline{
		Task:   &operator.Task{Context: &expr.Context{Functions: runner.Functions, Env: env}, Ctx: ctx},
		runner: runner, job: j, input: t.input, shuffles: map[int]*shuffle.Writer{}, writers: map[int]*files.Writer{},
	}
	output = &taskOutput{shuffled: map[int]shuffle.Output{}, files: map[int][]job.OutputFile{}}
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("internal error in stage %d, please report it: %v\n%s", t.stageNumber+1, r, debug.Stack())
		}
		p.Close()
		p.collect(output, err == nil)
	}()
	return output, fault.Catch(func() {
		for _, table := range t.input.tables {
			p.InputRows += table.Rows
		}
		first := p.build(t.stage.Steps, t.number)
		if scan, ok := t.stage.Source.(*job.Scan); ok {
			scanner := files.Scanner{Task: p.Task, Store: runner.Store, Scan: scan, Ranges: t.input.ranges(), Malformed: &output.malformed}
			scanner.Push(t.input.split, first)
		}
		for _, table := range t.input.tables {
			if !operator.PushTable(first, table) {
				break
			}
		}
		first.Finish()
	})
}
