package editor

import (
	"context"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	prompt "github.com/c-bata/go-prompt"

	"github.com/skepdb/skep/internal/shell/screen"
)

const wordSeparators = " \t\n,.()=;'\"/"

// edit does what the key does in Emacs.
func (e *Editor) edit(s stroke) {
	d, recalling := e.buffer.Document(), e.recalling
	before, after := e.sides()
	_, lastSize := utf8.DecodeLastRuneInString(before)
	_, nextSize := utf8.DecodeRuneInString(after)
	e.recalling = false
	switch s.key {
	case prompt.NotDefined:
		e.buffer.InsertText(s.text, false, true)
	case prompt.Enter, newLine:
		e.buffer.NewLine(false)
	case prompt.Backspace, prompt.ControlH:
		e.buffer.DeleteBeforeCursor(1)
	case prompt.Delete, prompt.ControlD:
		e.setText(before, after[nextSize:])
	case prompt.Left, prompt.ControlB:
		e.move(-lastSize)
	case prompt.Right, prompt.ControlF:
		e.move(nextSize)
	case prompt.ControlLeft:
		e.move(-len(d.GetWordBeforeCursorUntilSeparatorIgnoreNextToCursor(wordSeparators)))
	case prompt.ControlRight:
		e.move(len(d.GetWordAfterCursorUntilSeparatorIgnoreNextToCursor(wordSeparators)))
	case prompt.Home, prompt.ControlA:
		e.move(-len(d.CurrentLineBeforeCursor()))
	case prompt.End, prompt.ControlE:
		e.move(len(d.CurrentLineAfterCursor()))
	case prompt.ControlW:
		e.kill(len(d.GetWordBeforeCursorUntilSeparatorIgnoreNextToCursor(" \t\n")), 0)
	case prompt.ControlU:
		e.kill(max(len(d.CurrentLineBeforeCursor()), lastSize), 0)
	case prompt.ControlK:
		e.kill(0, max(len(d.CurrentLineAfterCursor()), nextSize))
	case prompt.ControlY:
		e.buffer.InsertText(e.cut, false, true)
	case prompt.Up, prompt.ControlP:
		if above, ok := strings.CutSuffix(before, "\n"+d.CurrentLineBeforeCursor()); ok && !recalling {
			e.moveToLine(strings.LastIndexByte(above, '\n') + 1)
		} else {
			e.buffer, _ = e.History.recall.Older(e.buffer)
			e.recalling = true
		}
	case prompt.Down, prompt.ControlN:
		if end := strings.IndexByte(after, '\n'); end >= 0 {
			e.moveToLine(len(before) + end + 1)
		} else {
			e.buffer, e.recalling = e.History.recall.Newer(e.buffer)
		}
	case prompt.ControlR:
		e.search = &search{found: len(e.History.entries)}
	case prompt.ControlL:
		e.view.clear()
	}
	if (s.key == prompt.NotDefined || s.key == prompt.Backspace) && len(e.terminal.pending) == 0 {
		e.suggestAsTyped()
	}
}

func (e *Editor) move(bytes int) {
	text, at := e.buffer.Text(), len(e.buffer.Document().TextBeforeCursor())+bytes
	e.setText(text[:at], text[at:])
}

// moveToLine keeps the cursor's column, in the line that begins at start.
func (e *Editor) moveToLine(start int) {
	text, column := e.buffer.Text(), utf8.RuneCountInString(e.buffer.Document().CurrentLineBeforeCursor())
	line, _, _ := strings.Cut(text[start:], "\n")
	at := start + len(fmt.Sprintf("%.*s", column, line))
	e.setText(text[:at], text[at:])
}

// kill cuts so many bytes on each side of the cursor.
func (e *Editor) kill(back, forward int) {
	before, after := e.sides()
	e.cut = before[len(before)-back:] + after[:forward]
	e.setText(before[:len(before)-back], after[forward:])
}

// External returns text as the user leaves it in $VISUAL, $EDITOR or vi.
func External(ctx context.Context, text string) (string, error) {
	file, err := os.CreateTemp("", "skep-*.sql")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if _, err := file.WriteString(text + "\n"); err != nil {
		return "", err
	}
	editor := screen.Command(ctx, `eval "exec ${VISUAL:-${EDITOR:-vi}}" '"$1"'`, file.Name())
	editor.Stdin = os.Stdin
	if err := editor.Run(); err != nil {
		return "", fmt.Errorf("the editor failed, so nothing is changed (set $EDITOR to choose another): %w", err)
	}
	edited, err := os.ReadFile(file.Name())
	return strings.TrimRight(typed(edited).text, " \n"), err
}
