package editor

import (
	"context"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"
	"golang.org/x/term"

	"github.com/skepdb/skep/internal/shell/screen"
)

const (
	// tick is how often a waiting editor looks for cancellation and a new window size. It is also how
	// long the rest of an escape sequence may take.
	tick = 100 * time.Millisecond
	// pasteGap is the longest pause within a paste that the terminal has not marked as one.
	pasteGap = 5 * time.Millisecond

	markPastes, unmarkPastes = "\x1b[?2004h", "\x1b[?2004l"
)

// terminal is the keyboard. It is raw only while a statement is being edited, so however the process
// ends while one runs, there is nothing to restore.
type terminal struct {
	in      *os.File
	saved   *term.State
	pending []byte
}

func (t *terminal) makeRaw() (err error) {
	if t.saved, err = term.MakeRaw(int(t.in.Fd())); err == nil {
		_, err = os.Stdout.WriteString(markPastes)
	}
	return err
}

func (t *terminal) restore() {
	if t.saved != nil {
		// These fail only if the terminal has gone.
		_, _ = os.Stdout.WriteString(unmarkPastes)
		_ = term.Restore(int(t.in.Fd()), t.saved)
		t.saved = nil
	}
}

// receive waits for input, and reports whether any came in time.
func (t *terminal) receive(patience time.Duration) (bool, error) {
	fd, timeout := int(t.in.Fd()), unix.NsecToTimeval(patience.Nanoseconds())
	var ready unix.FdSet
	ready.Set(fd)
	if n, err := unix.Select(fd+1, &ready, nil, nil, &timeout); errors.Is(err, unix.EINTR) {
		return t.receive(patience)
	} else if n <= 0 {
		return false, err
	}
	var buffer [4096]byte
	n, err := t.in.Read(buffer[:])
	if t.pending = append(t.pending, buffer[:n]...); errors.Is(err, unix.EIO) {
		err = io.EOF // it has hung up
	}
	return n > 0, err
}

// drain takes the rest of a paste, which the terminal would echo and cut into lines once it is restored.
func (t *terminal) drain() {
	for more := len(t.pending) > 0; more; {
		more, _ = t.receive(pasteGap) // the next read meets any error again
	}
}

// next returns the next keystroke, or an empty one when the window's size changes.
func (t *terminal) next(ctx context.Context) (stroke, error) {
	width, height := screen.Size(t.in)
	for waited := false; ; {
		if s, size := decode(t.pending, waited); size > 0 {
			t.pending = t.pending[size:]
			return s, nil
		}
		came, err := t.receive(tick)
		if err != nil {
			return stroke{}, err
		} else if ctx.Err() != nil {
			return stroke{}, context.Cause(ctx)
		} else if w, h := screen.Size(t.in); w != width || h != height {
			return resized, nil
		}
		waited = !came
	}
}
