package output

import (
	"slices"
	"strconv"
	"strings"

	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/shell/screen"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// sampleRows is how many rows set a table's widths, so that it can start before its query ends.
	sampleRows = 10_000
	// narrowestText is how far a column is squeezed to fit. Below it, wrapped text cannot be read.
	narrowestText = 10
	// widestPadding keeps one long value from padding every line of a table that has no limit on its width.
	widestPadding = 200
	// borderWidth is what stands between two cells.
	borderWidth = len(" | ")
)

// cell is the visible text of a value.
type cell struct {
	text  []byte
	style screen.Style
}

// cellReader makes cells, reusing its memory.
type cellReader struct {
	printers []literal.Printer
	null     screen.Style
	cells    []cell
	value    []byte
}

func newCellReader(columns []types.Field, p screen.Palette) *cellReader {
	return &cellReader{printers: printersOf(columns), null: p.Faint, cells: make([]cell, len(columns))}
}

func (r *cellReader) read(b *vector.Batch, row int) []cell {
	for c, printValue := range r.printers {
		v := b.Column(c)
		r.value = printValue(r.value[:0], v, row)
		if r.cells[c] = (cell{text: screen.AppendVisible(r.cells[c].text[:0], r.value, "")}); v.IsNull(row) {
			r.cells[c].style = r.null
		}
	}
	return r.cells
}

// grid is the measures of a table.
type grid struct {
	columns []types.Field
	widths  []int
	wraps   bool
	spare   int // the room beside the table, which a value after the sample may take
	palette screen.Palette
}

// tableLayout wraps text to fit, and so hides nothing. Columns that are too many for that are printed vertically.
func tableLayout(columns []types.Field, sample []*vector.Table, o Options) layout {
	g := grid{columns: columns, widths: make([]int, len(columns)), wraps: o.Width > 0, palette: o.Palette}
	reader := newCellReader(columns, o.Palette)
	for _, t := range sample {
		for b := range t.Batches {
			for row := range b.Len() {
				g.widen(reader.read(b, row))
			}
		}
	}
	least := make([]int, len(columns))
	var names, kinds []cell
	for i, c := range columns {
		if least[i] = narrowestText; !isWrapped(c.Type) {
			least[i] = max(g.widths[i], narrowestText/2)
		}
		names = append(names, cell{[]byte(screen.Visible(c.Name)), o.Palette.Strong})
		kinds = append(kinds, cell{[]byte(screen.Visible(c.Type.String())), o.Palette.Faint})
	}
	g.widen(names)
	g.widen(kinds)
	if g.wraps && !g.squeeze(o.Width, least) {
		return verticalLayout(columns, o)
	}
	head := g.appendRow(g.appendRow(g.rule("┌", "┬", "┐"), names, true), kinds, true)
	return layout{head: append(head, g.rule("├", "┼", "┤")...), tail: g.rule("└", "┴", "┘"), newEncoder: func() encoder {
		reader, cells := newCellReader(columns, o.Palette), make([]cell, len(columns))
		return func(dst []byte, b *vector.Batch, _ int64) []byte {
			for row := range b.Len() {
				copy(cells, reader.read(b, row))
				dst = g.appendRow(dst, cells, false)
			}
			return dst
		}
	}}
}

func isWrapped(t *types.Type) bool { return t.IsBytes() || t.IsNested() }

func (g *grid) widen(cells []cell) {
	for i, c := range cells {
		g.widths[i] = max(g.widths[i], min(screen.Width(c.text), widestPadding))
	}
}

// squeeze narrows the widest columns, to no less than least, and reports whether the table then fits.
func (g *grid) squeeze(width int, least []int) bool {
	g.spare = width - 1
	for _, w := range g.widths {
		g.spare -= w + borderWidth
	}
	for ; g.spare < 0; g.spare++ {
		widest := -1
		for i, w := range g.widths {
			if w > least[i] && (widest < 0 || w > g.widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return false
		}
		g.widths[widest]--
	}
	return true
}

func (g *grid) rule(left, middle, right string) []byte {
	spans := make([]string, len(g.widths))
	for i, w := range g.widths {
		spans[i] = strings.Repeat("─", w+2)
	}
	return []byte(g.palette.Faint.Paint(left+strings.Join(spans, middle)+right) + "\n")
}

// appendRow prints as many lines as the cells need, and uses them up.
func (g *grid) appendRow(dst []byte, cells []cell, heading bool) []byte {
	for more := true; more; {
		more = false
		spare := g.spare
		for i := range cells {
			c, t := &cells[i], g.columns[i].Type
			line, rest := c.text, c.text[:0]
			if room := g.widths[i] + max(0, spare); g.wraps && len(line) > room && (heading || isWrapped(t)) {
				line, rest = screen.Cut(line, room)
			}
			c.text, more = rest, more || len(rest) > 0
			padding := g.widths[i] - screen.Width(line)
			spare += min(0, padding)
			dst = append(g.palette.Faint.Append(dst, []byte("│")), ' ')
			if t.IsNumeric() {
				dst, padding = appendSpaces(dst, padding), 0
			}
			dst = appendSpaces(c.style.Append(dst, line), max(0, padding)+1)
		}
		dst = append(g.palette.Faint.Append(dst, []byte("│")), '\n')
	}
	return dst
}

func appendSpaces(dst []byte, n int) []byte {
	for range n {
		dst = append(dst, ' ')
	}
	return dst
}

// verticalLayout prints a line for each value, under its row's number.
func verticalLayout(columns []types.Field, o Options) layout {
	labels, widths := make([]string, len(columns)), make([]int, len(columns))
	for i, c := range columns {
		labels[i] = screen.Visible(c.Name)
		widths[i] = screen.Width([]byte(labels[i]))
	}
	width := slices.Max(widths)
	for i, name := range labels {
		labels[i] = o.Palette.Strong.Paint(screen.Fit(name, width)) + o.Palette.Faint.Paint(" │ ")
	}
	rule := strings.Repeat("─", width+1) + "┼─ row "
	return layout{newEncoder: func() encoder {
		reader := newCellReader(columns, o.Palette)
		var title []byte
		return func(dst []byte, b *vector.Batch, before int64) []byte {
			for row := range b.Len() {
				title = strconv.AppendInt(append(title[:0], rule...), before+int64(row)+1, 10)
				dst = append(o.Palette.Faint.Append(dst, title), '\n')
				for i, c := range reader.read(b, row) {
					dst = append(c.style.Append(append(dst, labels[i]...), c.text), '\n')
				}
			}
			return dst
		}
	}}
}
