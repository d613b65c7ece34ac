package shell

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/skepdb/skep/internal/shell/screen"
)

// errPagerClosed ends a query whose user has seen enough.
var errPagerClosed = errors.New("the pager was closed")

// pager holds text back until it overflows the terminal, and then sends it all through $PAGER.
type pager struct {
	ctx      context.Context
	terminal *os.File
	room     int // in lines
	held     []byte
	program  *exec.Cmd
	input    io.WriteCloser
}

// pagerCommand returns "" if there is no such program.
func pagerCommand() string {
	command := cmp.Or(strings.TrimSpace(os.Getenv("PAGER")), "less")
	if _, err := exec.LookPath(strings.Fields(command)[0]); err != nil || screen.IsDumb() {
		return ""
	}
	return command
}

func newPager(ctx context.Context, terminal *os.File) *pager {
	const summaryAndPrompt = 2
	_, height := screen.Size(terminal)
	return &pager{ctx: ctx, terminal: terminal, room: height - summaryAndPrompt}
}

func (p *pager) Write(text []byte) (int, error) {
	size := len(text)
	if p.input == nil {
		if p.held, p.room = append(p.held, text...), p.room-bytes.Count(text, []byte("\n")); p.room >= 0 {
			return size, nil
		}
		if err := p.start(); err != nil {
			return 0, fmt.Errorf("the pager could not start; set $PAGER, or type pager off: %w", err)
		}
		text, p.held = p.held, nil
	}
	if _, err := p.input.Write(text); err != nil {
		return 0, errPagerClosed
	}
	return size, nil
}

func (p *pager) start() (err error) {
	// less is to show colours, leave its last page on the screen, and quit on Ctrl-C.
	p.program = screen.Command(p.ctx, `export LESS="$LESS -FRXK"; exec `+pagerCommand())
	if p.input, err = p.program.StdinPipe(); err != nil {
		return err
	}
	return p.program.Start()
}

// Close waits until the user has finished reading.
func (p *pager) Close() error {
	if p.input == nil {
		_, err := p.terminal.Write(p.held)
		return err
	}
	_ = p.input.Close()
	_ = p.program.Wait() // it has said what is wrong, or the user interrupted it
	return nil
}
