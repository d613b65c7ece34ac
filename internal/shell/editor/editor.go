// Package editor reads statements at a terminal. It uses go-prompt's buffer, key table, history, completion
// menu and terminal writer, and has a loop and a renderer of its own, since go-prompt's know only one line.
package editor

import (
	"context"
	"io"
	"os"
	"strings"
	"syscall"

	prompt "github.com/c-bata/go-prompt"

	"github.com/skepdb/skep/internal/shell/screen"
)

// menuRows is how many choices show at once.
const menuRows = 6

// Completion is what can be typed at a place in a statement.
type Completion struct {
	// Word is the text before the cursor that a choice replaces.
	Word    string
	Choices []prompt.Suggest
	// Hint is shown while there is no menu.
	Hint string
}

// Config connects an editor to its language.
type Config struct {
	History *History
	// IsFinished reports whether Enter should run text, or add a line to it.
	IsFinished func(text string) bool
	Complete   func(before, after string) Completion
}

// Editor reads from standard input and draws on standard output, which are a terminal.
type Editor struct {
	Config
	terminal terminal
	view     view
	cut      string // for Ctrl-Y

	// The rest is for one statement.
	prefix     string
	buffer     *prompt.Buffer
	recalling  bool // Up and Down go on through the history, and not through the lines of what they recalled
	menu       *prompt.CompletionManager
	completion Completion
	search     *search
	problem    error
}

// New returns an editor.
func New(config Config) *Editor {
	return &Editor{Config: config, terminal: terminal{in: os.Stdin}, view: view{out: prompt.NewStdoutWriter(), palette: screen.PaletteOf(os.Stdout)}}
}

// Discard forgets what has been typed ahead.
func (e *Editor) Discard() { e.terminal.pending = nil }

// Read has the user edit draft until they enter it. Ctrl-C gives "", and Ctrl-D io.EOF.
func (e *Editor) Read(ctx context.Context, prefix, draft string) (string, error) {
	defer e.terminal.restore()
	if err := e.terminal.makeRaw(); err != nil {
		return "", err
	}
	e.prefix, e.recalling, e.search = prefix, false, nil
	e.History.recall.Clear()
	e.menu = prompt.NewCompletionManager(func(prompt.Document) []prompt.Suggest { return e.completion.Choices }, menuRows)
	e.setText(draft, "")
	e.suggest(Completion{})
	var previous stroke
	for {
		if len(e.terminal.pending) == 0 {
			e.draw()
		}
		s, err := e.terminal.next(ctx)
		if s == resized {
			continue
		}
		e.problem = nil
		if err == nil && (e.search != nil && e.searchKey(s) || e.menuKey(s.key)) {
			continue
		}
		switch text := e.buffer.Text(); {
		case err != nil:
			e.leave("")
			return "", err
		case s.key == prompt.ControlD && text == "":
			e.leave("")
			return "", io.EOF
		case s.key == prompt.ControlC:
			e.leave("^C")
			return "", nil
		case s.key == prompt.Enter && e.IsFinished(text):
			e.leave("")
			e.terminal.drain()
			return text, nil
		case s.key == prompt.ControlE && previous.key == prompt.ControlX, s.key == prompt.ControlO:
			err = e.away(func() { e.editElsewhere(ctx) })
		case s.key == prompt.ControlZ:
			err = e.away(func() { e.problem = syscall.Kill(0, syscall.SIGTSTP) })
		default:
			e.edit(s)
		}
		if previous = s; err != nil {
			return "", err
		}
	}
}

// away lends the terminal to another program.
func (e *Editor) away(do func()) error {
	e.view.draw(frame{})
	e.terminal.restore()
	do()
	e.suggest(Completion{})
	return e.terminal.makeRaw()
}

func (e *Editor) editElsewhere(ctx context.Context) {
	var text string
	if text, e.problem = External(ctx, e.buffer.Text()); e.problem == nil {
		e.setText(text, "")
	}
}

func (e *Editor) sides() (before, after string) {
	return e.buffer.Document().TextBeforeCursor(), e.buffer.Document().TextAfterCursor()
}

// setText is also how the cursor moves: the buffer's own moves mix up bytes and characters.
func (e *Editor) setText(before, after string) {
	e.buffer = prompt.NewBuffer()
	e.buffer.InsertText(before, false, true)
	e.buffer.InsertText(after, false, false)
}

func (e *Editor) suggest(c Completion) {
	e.completion = c
	e.menu.Reset()
}

// menuKey reports whether the key was the menu's. Any other accepts the selected choice first.
func (e *Editor) menuKey(key prompt.Key) bool {
	choosing := e.menu.Completing()
	switch {
	case key == prompt.Tab && !choosing:
		if before, _ := e.sides(); before != "" && strings.TrimSpace(e.buffer.Document().CurrentLineBeforeCursor()) == "" {
			e.buffer.InsertText("  ", false, true)
			break
		}
		e.suggest(e.Complete(e.sides()))
		if e.menu.Next(); len(e.completion.Choices) == 1 {
			e.accept()
		}
	case choosing && (key == prompt.Tab || key == prompt.Down):
		e.menu.Next()
	case key == prompt.BackTab, choosing && key == prompt.Up:
		e.menu.Previous()
	case key == prompt.Escape:
		e.suggest(Completion{})
	default:
		e.accept()
		return choosing && key == prompt.Enter
	}
	return true
}

func (e *Editor) accept() {
	if e.menu.Completing() {
		e.setText(e.previewed())
	}
	e.suggest(Completion{})
}

// previewed is sides, with the selected choice in place.
func (e *Editor) previewed() (before, after string) {
	before, after = e.sides()
	if choice, ok := e.menu.GetSelectedSuggestion(); ok {
		before = strings.TrimSuffix(before, e.completion.Word) + choice.Text
	}
	return before, after
}

// suggestAsTyped opens the menu once a word is begun, unless it would only repeat the word.
func (e *Editor) suggestAsTyped() {
	c := e.Complete(e.sides())
	if len(c.Word) < 2 || len(c.Choices) == 1 && strings.EqualFold(c.Choices[0].Text, c.Word) {
		c.Choices = nil
	}
	e.suggest(c)
}
