package shell

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// cleanUpTime is how long a process that was told to stop may take, as when its output is blocked.
// Whatever it leaves is what a crash would, and is cleared up by the next.
const cleanUpTime = 5 * time.Second

// Stopped is the cause of a context that a signal has cancelled.
type Stopped struct{ Signal syscall.Signal }

func (s Stopped) Error() string { return "cancelled by a signal: " + s.Signal.String() }

// ExitStatus is what a shell reports of a process that the signal has killed.
func (s Stopped) ExitStatus() int { return 128 + int(s.Signal) }

// Signals turns signals into cancellation.
type Signals struct {
	// statements takes what the next SIGINT should cancel in place of the whole process.
	statements chan context.CancelFunc
	received   chan os.Signal
}

// HandleSignals returns a context that SIGINT, SIGTERM and SIGHUP cancel. A closed pipe becomes an error of its writer.
func HandleSignals() (context.Context, *Signals) {
	ctx, cancel := context.WithCancelCause(context.Background())
	s := &Signals{make(chan context.CancelFunc), make(chan os.Signal, 1)}
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	for _, sig := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(sig) { // as it is under nohup
			signal.Notify(s.received, sig)
		}
	}
	go func() {
		var interrupt context.CancelFunc
		for {
			select {
			case interrupt = <-s.statements:
			case sig := <-s.received:
				if sig == syscall.SIGINT && interrupt != nil {
					interrupt()
					continue
				}
				stopped := Stopped{sig.(syscall.Signal)}
				cancel(stopped)
				time.AfterFunc(cleanUpTime, func() { os.Exit(stopped.ExitStatus()) })
			}
		}
	}()
	return ctx, s
}

// interruptible returns a context that SIGINT cancels, in place of the process's, from now until the next call.
func (s *Signals) interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	s.statements <- cancel
	signal.Notify(s.received, syscall.SIGQUIT) // which would leave the terminal raw
	return ctx, cancel
}

// Interruptible returns a reader of f that stops waiting when ctx is cancelled.
func Interruptible(ctx context.Context, f *os.File) io.Reader {
	if info, err := f.Stat(); err != nil || info.Mode().IsRegular() {
		return f
	}
	return &interruptibleReader{ctx: ctx, file: f}
}

type interruptibleReader struct {
	ctx    context.Context
	file   *os.File
	buffer []byte // an abandoned read may still fill it
}

func (r *interruptibleReader) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	if len(r.buffer) < len(p) {
		r.buffer = make([]byte, len(p))
	}
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.file.Read(r.buffer[:len(p)])
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, r.buffer[:n]), err
	case <-r.ctx.Done():
		return 0, context.Cause(r.ctx)
	}
}
