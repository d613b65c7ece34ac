package shell

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/skepdb/skep/internal/fsshell"
	"github.com/skepdb/skep/internal/shell/screen"
)

// console is standard output and standard error. On a terminal it keeps a status below what they print.
type console struct {
	out, err *stream

	mu          sync.Mutex // guards the terminal, and the rest
	statusLines int
	midLine     bool
	trusting    bool
}

// stream is one of a console's files. On a terminal, what is written to it has its control characters shown.
type stream struct {
	console    *console
	file       *os.File
	isTerminal bool
	isFile     func() bool
	widen      func()
	palette    screen.Palette
	defused    io.Writer
}

func newConsole(out, err *os.File) *console {
	c := new(console)
	open := func(f *os.File) *stream {
		isFile := sync.OnceValue(func() bool {
			info, err := f.Stat()
			return err == nil && info.Mode().IsRegular()
		})
		return &stream{c, f, screen.IsTerminal(f), isFile, sync.OnceFunc(func() { widenPipe(f) }), screen.PaletteOf(f), screen.Defused(f)}
	}
	c.out, c.err = open(out), open(err)
	return c
}

func (s *stream) Write(p []byte) (int, error) {
	if !s.isTerminal || len(p) == 0 {
		return s.file.Write(p)
	}
	c := s.console
	c.mu.Lock()
	defer c.mu.Unlock()
	c.drawStatus(nil)
	if c.midLine = p[len(p)-1] != '\n'; c.trusting {
		return s.file.Write(p)
	}
	return s.defused.Write(p)
}

// say prints a message, on lines of its own. No status may be showing.
func (s *stream) say(style screen.Style, text string) {
	if s.isTerminal {
		s.console.endLine()
		text = style.Paint(string(screen.AppendVisible(nil, []byte(text), "\t\n")))
	}
	_, _ = s.file.WriteString(text + "\n")
}

// endLine moves on from a line that a command has left open.
func (c *console) endLine() {
	if c.midLine {
		c.midLine = false
		_, _ = c.err.file.WriteString("\n")
	}
}

// trust says whether control characters may reach the terminal.
func (c *console) trust(trusting bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trusting = trusting
}

// setStatus replaces the status, whose lines fit the terminal.
func (c *console) setStatus(lines []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.midLine {
		c.drawStatus(lines)
	}
}

func (c *console) drawStatus(lines []string) {
	var text strings.Builder
	if c.statusLines > 0 {
		fmt.Fprintf(&text, "\r\x1b[%dA\x1b[J", c.statusLines)
	}
	for _, line := range lines {
		text.WriteString(line + "\n")
	}
	if c.statusLines = len(lines); text.Len() > 0 {
		_, _ = c.err.file.WriteString(text.String())
	}
}

func (c *console) report(script string, err error) {
	if errors.Is(err, ErrReported) || errors.Is(err, fsshell.ErrFalse) {
		return
	}
	if script != "" {
		script += ": "
	}
	c.err.say(c.err.palette.Alarm, "FAILED: "+script+err.Error())
}

// Report prints an error on standard error, unless the user has already been told of it.
func Report(err error) { newConsole(os.Stdout, os.Stderr).report("", err) }
