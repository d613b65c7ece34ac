package exec

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/shuffle"
	"github.com/skepdb/skep/internal/vector"
)

// unreadResultBytes is how far the workers may get ahead of whoever reads the result.
const unreadResultBytes = 64 << 20

var errStopped = errors.New("the job was stopped")

// tracker hands out a job's tasks and commits their outputs. It has no goroutine: workers call it.
type tracker struct {
	ctx    context.Context
	runner *Runner
	job    *job.Job

	mu        sync.Mutex
	changed   sync.Cond
	stages    []*stage
	exchanges []*exchange
	queue     []*task
	running   map[*task]context.CancelCauseFunc
	// err is why the job is ending early, and failed the task that it came from, if any.
	err     error
	failed  *task
	unwatch func() bool

	// The result has been read up to a task of one of its exchange's writers.
	resultWriter, resultTask int
	unreadBytes              int64
	readerWaits              bool
}

// stage is a stage's progress.
type stage struct {
	*job.Stage
	reads, writes []int
	tasks         []*task // nil until the stage starts
	committed     int
}

func newTracker(ctx context.Context, runner *Runner, j *job.Job) *tracker {
	t := &tracker{ctx: ctx, runner: runner, job: j, running: map[*task]context.CancelCauseFunc{}}
	t.changed.L = &t.mu
	t.track()
	t.startReadyStages()
	t.unwatch = context.AfterFunc(ctx, func() { t.end(context.Cause(ctx)) })
	return t
}

// track takes on the stages and exchanges that have been added to the job.
func (t *tracker) track() {
	for _, e := range t.job.Exchanges[len(t.exchanges):] {
		t.exchanges = append(t.exchanges, &exchange{Exchange: e})
	}
	for _, s := range t.job.Stages[len(t.stages):] {
		added := &stage{Stage: s, writes: s.Writes()}
		t.stages = append(t.stages, added)
		t.noteReads(added)
		for _, id := range added.writes {
			t.exchanges[id].writers = append(t.exchanges[id].writers, added)
			t.exchanges[id].unfinishedWriters++
		}
	}
}

func (t *tracker) noteReads(s *stage) {
	for _, id := range s.reads {
		t.exchanges[id].unfinishedReaders--
	}
	s.reads = s.Reads()
	for _, id := range s.reads {
		t.exchanges[id].unfinishedReaders++
	}
}

func (t *tracker) startReadyStages() {
	for i := 0; i < len(t.stages); i++ {
		s := t.stages[i]
		if s.tasks != nil || slices.ContainsFunc(s.reads, func(id int) bool { return t.exchanges[id].unfinishedWriters > 0 }) {
			continue
		}
		if t.partitionLargeJoin(s) {
			t.track()
			t.noteReads(s)
			continue
		}
		s.tasks = t.cut(s, i)
		t.queue = append(t.queue, s.tasks...)
	}
}

// work runs tasks until there are none left to run.
func (t *tracker) work() {
	for {
		task, ctx := t.claim()
		if task == nil {
			return
		}
		output, err := task.run(ctx, t.runner, t.job)
		t.report(task, output, err)
	}
}

func (t *tracker) claim() (*task, context.Context) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for len(t.queue) == 0 || t.unreadBytes > unreadResultBytes && !t.readerWaits {
		if t.err != nil || len(t.queue) == 0 && len(t.running) == 0 {
			return nil, nil
		}
		t.changed.Wait()
	}
	task := t.queue[0]
	ctx, cancel := context.WithCancelCause(t.ctx)
	t.queue, t.running[task] = t.queue[1:], cancel
	return task, ctx
}

func (t *tracker) report(task *task, output *taskOutput, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.changed.Broadcast()
	t.running[task](nil)
	delete(t.running, task)
	if err != nil {
		t.fail(task, err)
		return
	}
	s := task.stage
	task.output, task.input = output, taskInput{}
	if result := t.job.Result; result != nil && output.shuffled[result.Exchange] != nil {
		t.unreadBytes += shuffle.Size(output.shuffled[result.Exchange][0])
	}
	if s.committed++; s.committed < len(s.tasks) || t.err != nil {
		return
	}
	for _, id := range s.reads {
		if t.exchanges[id].unfinishedReaders--; t.exchanges[id].unfinishedReaders == 0 {
			t.exchanges[id].release(id)
		}
	}
	for _, id := range s.writes {
		t.exchanges[id].unfinishedWriters--
	}
	t.startReadyStages()
}

// fail lets the stage's earlier tasks go on, so that the error is the first in the input whatever
// the timing, and a LIMIT that those tasks satisfy never meets it.
func (t *tracker) fail(failed *task, err error) {
	if t.err == nil || t.failed != nil && failed.precedes(t.failed) {
		t.err, t.failed, t.queue = err, failed, nil
	}
	for other, cancel := range t.running {
		if t.failed == nil || !other.precedes(t.failed) {
			cancel(errStopped)
		}
	}
}

func (t *tracker) end(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.failed = nil
	t.fail(nil, err)
	t.changed.Broadcast()
}

func (t *tracker) stop() {
	t.unwatch()
	t.end(errStopped)
}

func (t *tracker) failure() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.err
}

// nextResult returns the rows of the result's next task, once that has committed.
func (t *tracker) nextResult() ([]*vector.Table, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	id := t.job.Result.Exchange
	for ; t.resultWriter < len(t.exchanges[id].writers); t.changed.Wait() {
		s := t.exchanges[id].writers[t.resultWriter]
		if t.ctx.Err() != nil {
			return nil, context.Cause(t.ctx)
		}
		if s.tasks != nil && s.tasks[t.resultTask].output != nil {
			shuffled := s.tasks[t.resultTask].output.shuffled
			tables := shuffled[id][0]
			delete(shuffled, id)
			if t.resultTask++; t.resultTask == len(s.tasks) {
				t.resultWriter, t.resultTask = t.resultWriter+1, 0
			}
			t.unreadBytes, t.readerWaits = t.unreadBytes-shuffle.Size(tables), false
			t.changed.Broadcast()
			return tables, nil
		}
		if t.err != nil && len(t.running) == 0 {
			return nil, t.err
		}
		if !t.readerWaits && t.unreadBytes > unreadResultBytes {
			t.changed.Broadcast()
		}
		t.readerWaits = true
	}
	return nil, io.EOF
}
