// Package script runs TRANSFORM, MAP and REDUCE: it pipes a task's rows through a user's program, as text.
package script

import (
	"context"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/format/text"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// New returns the operator of a step. As in Hive, the program starts with the task's first row.
func New(t *operator.Task, step *job.Script, next operator.Operator) operator.Operator {
	return &script{task: t, step: step, next: next}
}

// script has one goroutine write to the program and another read from it. The task's goroutine takes
// the program's output whenever it waits for a write, so neither pipe can stall the other.
type script struct {
	task *operator.Task
	step *job.Script
	next operator.Operator

	process *process
	rows    format.Writer
	stop    func() // kills the program, and waits for the goroutines

	written chan error
	batches chan *vector.Batch // nil once the output has ended
	pushed  chan struct{}      // gives the batch back to its reader
	readErr error              // set before batches is closed

	deaf      bool // the program has stopped reading
	satisfied bool // next wants no more
}

func (s *script) Push(b *vector.Batch) bool {
	if s.process == nil {
		s.start()
	}
	fault.Check(s.rows.Write(b))
	return !s.deaf && !s.satisfied
}

func (s *script) Finish() {
	if s.process != nil {
		fault.Check(s.rows.Close())
		_ = s.process.input.Close() // the exit status tells of any trouble
		s.pushUntil(nil)
		if !s.satisfied {
			err := s.process.wait()
			s.task.CheckCancelled()
			fault.Check(err)
		}
		s.stop()
	}
	s.next.Finish()
}

func (s *script) start() {
	ctx, cancel := context.WithCancel(s.task.Ctx)
	s.task.Defer(cancel)
	s.rows = fault.Must(text.Format.Create(s.inputSpec(), s))
	s.process = fault.Must(startProcess(ctx, s.step))
	s.written, s.batches, s.pushed = make(chan error, 1), make(chan *vector.Batch), make(chan struct{}, 1)
	var reading sync.WaitGroup
	s.stop = sync.OnceFunc(func() {
		cancel()
		close(s.pushed)
		_ = s.process.wait() // it was killed, or Finish has reported how it ended
		reading.Wait()
	})
	s.task.Defer(s.stop)
	batches := s.batches
	reading.Go(func() {
		defer close(batches)
		s.readErr = fault.Catch(func() { s.read(ctx, batches) })
		if errors.Is(s.process.ended, operator.ErrCrashed) {
			s.readErr = s.process.ended
		}
	})
}

// Write gives the program a piece of its input.
func (s *script) Write(p []byte) (int, error) {
	if !s.deaf && !s.satisfied {
		go func() {
			_, err := s.process.input.Write(p)
			s.written <- err
		}()
		s.pushUntil(s.written)
	}
	return len(p), nil
}

// pushUntil passes on the program's output until a write ends or, given none, until the output does.
func (s *script) pushUntil(written <-chan error) {
	for written != nil || s.batches != nil {
		select {
		case err := <-written:
			// A program such as head may leave its input unread. Its exit status says whether it failed.
			s.deaf = err != nil
			return
		case b, ok := <-s.batches:
			s.take(b, ok)
		case <-s.task.Ctx.Done():
			s.task.CheckCancelled()
		}
	}
}

func (s *script) take(b *vector.Batch, ok bool) {
	switch {
	case !ok:
		s.batches = nil
		s.task.CheckCancelled()
		fault.Check(s.readErr)
	case s.next.Push(b):
		s.pushed <- struct{}{}
	default:
		s.satisfied, s.batches = true, nil
		s.stop()
	}
}

// read parses the program's output, and lends each batch to the task's goroutine.
func (s *script) read(ctx context.Context, batches chan<- *vector.Batch) {
	scan := format.Scan{Lenient: s.task.Env.Lenient}
	for i := range s.step.Out.Columns {
		scan.Columns = append(scan.Columns, i)
	}
	reader := fault.Must(text.NewReader(s.outputSpec(), s.process, "the output of the script '"+s.step.Command+"'", scan))
	defer reader.Close()
	for {
		b, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		fault.Check(err)
		if err := fault.Catch(func() { b.Types() }); err != nil {
			fault.Raise(serde.Readvise(err, "To read such a field as NULL, SET skep.lenient=true"))
		}
		select {
		case batches <- b:
		case <-ctx.Done():
			return
		}
		// The batch is in use until the task answers or ends, even if the job is cancelled.
		if _, more := <-s.pushed; !more {
			return
		}
	}
}

const takesRest = "serialization.last.column.takes.rest"

// inputSpec lets the last column hold the delimiter, where it shifts nothing: a mapper is often given whole lines.
func (s *script) inputSpec() *format.Spec {
	spec := with(s.step.In, takesRest, "true")
	if s.task.Env.Lenient {
		spec.Properties["skep.lenient"] = "true"
	}
	return spec
}

// outputSpec pads short lines, and gathers extra fields in a column that is never read.
func (s *script) outputSpec() *format.Spec {
	spec := with(s.step.Out, "skep.min.columns", "1")
	if spec.SerDe != serde.JSON && spec.SerDe != serde.Regex && !serde.Properties(spec.Properties).Flag(takesRest) {
		spec.Properties[takesRest] = "true"
		spec.Columns = append(slices.Clip(spec.Columns), types.Field{Name: "rest", Type: types.String})
	}
	return spec
}

func with(spec *format.Spec, key, value string) *format.Spec {
	changed := *spec
	changed.Properties = map[string]string{}
	maps.Copy(changed.Properties, spec.Properties)
	changed.Properties[key] = value
	return &changed
}
