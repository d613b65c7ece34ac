package editor

import (
	"os"
	"slices"
	"strings"

	prompt "github.com/c-bata/go-prompt"
	"github.com/mattn/go-runewidth"

	"github.com/skepdb/skep/internal/shell/screen"
)

// row is a line of the screen.
type row struct {
	text  string
	width int
}

// frame is what the editor shows, and where the cursor is in it.
type frame struct {
	rows        []row
	line, place int
}

// view redraws frames in one place on the screen.
type view struct {
	out     prompt.ConsoleWriter
	palette screen.Palette
	drawn   frame
}

func (v *view) draw(f frame) {
	// If the window has narrowed, the terminal has wrapped the old rows again.
	width, _ := screen.Size(os.Stdout)
	up := v.drawn.place / width
	for _, r := range v.drawn.rows[:v.drawn.line] {
		up += 1 + max(0, r.width-1)/width
	}
	v.out.CursorUp(up)
	v.out.WriteRawStr("\r")
	v.out.EraseDown()
	for i, r := range f.rows {
		if i > 0 {
			v.out.WriteRawStr("\r\n")
		}
		v.out.WriteRawStr(r.text)
	}
	if last := len(f.rows) - 1; last >= 0 && (f.line < last || f.place < f.rows[last].width) {
		v.out.CursorUp(last - f.line)
		v.out.WriteRawStr("\r")
		v.out.CursorForward(f.place)
	}
	v.drawn = f
	_ = v.out.Flush() // the next read finds that the terminal has gone
}

func (v *view) clear() {
	v.out.EraseScreen()
	v.out.CursorGoTo(0, 0)
	v.drawn = frame{}
}

func visible(line string) string { return screen.Visible(strings.ReplaceAll(line, "\t", "    ")) }

// prefixOf returns what stands before a line of the statement.
func (e *Editor) prefixOf(line int) row {
	width := runewidth.StringWidth(e.prefix)
	if line == 0 {
		return row{e.view.palette.Accent.Paint(e.prefix), width}
	}
	return row{e.view.palette.Faint.Paint(runewidth.FillLeft("> ", width)), width}
}

// layOut wraps the statement short of the last column, where terminals differ.
func (e *Editor) layOut(before, after string, width int) (f frame) {
	cursorLine, lineStart := strings.Count(before, "\n"), strings.LastIndexByte(before, '\n')+1
	for i, line := range strings.Split(before+after, "\n") {
		r, text, cursor, start := e.prefixOf(i), visible(line), -1, 0
		if i == cursorLine {
			cursor = len(visible(before[lineStart:]))
		}
		for at, c := range text {
			if r.width+runewidth.RuneWidth(c) >= width {
				f.rows = append(f.rows, row{r.text + text[start:at], r.width})
				r, start = row{}, at
			}
			if at == cursor {
				f.line, f.place = len(f.rows), r.width
			}
			r.width += runewidth.RuneWidth(c)
		}
		if cursor == len(text) {
			f.line, f.place = len(f.rows), r.width
		}
		f.rows = append(f.rows, row{r.text + text[start:], r.width})
	}
	return f
}

func (e *Editor) draw() {
	width, height := screen.Size(os.Stdout)
	before, after := e.previewed()
	if e.search != nil && e.search.found < len(e.History.entries) {
		before, after = e.History.entries[e.search.found], ""
	}
	f := e.layOut(before, after, width)
	below := e.footer(f.place, width-1)
	below = below[:min(len(below), height-1)]
	// Of a statement taller than the screen, show the part around the cursor.
	if room := height - len(below); len(f.rows) > room {
		top := min(max(0, f.line-room/2), len(f.rows)-room)
		f.rows, f.line = f.rows[top:top+room], f.line-top
	}
	f.rows = append(f.rows, below...)
	e.view.draw(f)
}

// leave draws the whole statement for the last time, and leaves its wrapping to the terminal, so that it can be copied.
func (e *Editor) leave(mark string) {
	var f frame
	for i, line := range strings.Split(e.buffer.Text()+mark, "\n") {
		f.rows = append(f.rows, row{text: e.prefixOf(i).text + visible(line)})
	}
	f.rows, f.line = append(f.rows, row{}), len(f.rows)
	e.view.draw(f)
	e.view.drawn = frame{}
}

// footer returns what goes under the statement.
func (e *Editor) footer(cursor, width int) []row {
	note := func(style screen.Style, text string) []row {
		text = runewidth.Truncate(screen.Visible(text), width, "…")
		return []row{{style.Paint(text), runewidth.StringWidth(text)}}
	}
	switch p := e.view.palette; {
	case e.problem != nil:
		return note(p.Alarm, e.problem.Error())
	case e.search != nil && e.search.failed:
		return note(p.Alarm, "no earlier match: "+e.search.query)
	case e.search != nil:
		return note(p.Faint, "search history: "+e.search.query)
	case len(e.completion.Choices) > 0:
		return e.menuRows(cursor, width)
	case e.completion.Hint != "":
		return note(p.Faint, e.completion.Hint)
	}
	return nil
}

// menuRows lines the page of choices that has the selected one up under the word.
func (e *Editor) menuRows(cursor, width int) (rows []row) {
	const marker, gap = "▸ ", "  "
	choices, word := e.completion.Choices, e.completion.Word
	selected, choosing := e.menu.GetSelectedSuggestion()
	if choosing {
		choices, word = choices[slices.Index(choices, selected)/menuRows*menuRows:], selected.Text
	}
	choices = choices[:min(len(choices), menuRows)]
	names, notes := 0, 0
	for _, c := range choices {
		names, notes = max(names, runewidth.StringWidth(screen.Visible(c.Text))), max(notes, runewidth.StringWidth(c.Description))
	}
	fixed := runewidth.StringWidth(marker + gap)
	names = max(1, min(names, width-fixed))
	notes = max(0, min(notes, width-fixed-names))
	indent := max(0, min(cursor-runewidth.StringWidth(marker+word), width-fixed-names-notes))
	for _, c := range choices {
		mark, name := gap, screen.Fit(screen.Visible(c.Text), names)
		if choosing && c == selected {
			mark, name = marker, e.view.palette.Chosen.Paint(name)
		}
		text := strings.Repeat(" ", indent) + mark + name
		if notes > 0 {
			text += gap + e.view.palette.Faint.Paint(screen.Fit(screen.Visible(c.Description), notes))
		}
		rows = append(rows, row{text, indent + fixed + names + notes})
	}
	return rows
}
