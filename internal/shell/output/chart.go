package output

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skepdb/skep/internal/literal"
	"github.com/skepdb/skep/internal/shell/screen"
	"github.com/skepdb/skep/internal/suggest"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// mostBars is the most rows that are drawn as bars unless the user asks for them.
	mostBars = 40
	// lineRows is the height of a line chart.
	lineRows = 12
	// narrowestPlot is what is drawn in even if the labels leave less.
	narrowestPlot = 10
)

// point is a row of a chart. One that is NULL or not finite has a y of NaN.
type point struct {
	label, value string
	x, y         float64
}

// Chart draws rows. Its words are an optional bar or line, and then the column of values, which the column
// of labels may come before. By default those are the last numeric column and the first column.
func Chart(columns []types.Field, tables []*vector.Table, words []string, o Options) (string, error) {
	var kind string
	if len(words) > 0 && (words[0] == "bar" || words[0] == "line") {
		kind, words = words[0], words[1:]
	}
	label, value, err := chartColumns(columns, words)
	if err != nil {
		return "", err
	}
	points := pointsOf(tables, label, value)
	if !slices.ContainsFunc(points, func(p point) bool { return !math.IsNaN(p.y) }) {
		return "", errors.New("the last result has no numbers to draw")
	}
	title := columns[value].Name
	if label != value {
		title += " by " + columns[label].Name
	}
	draw := barChart
	if kind == "line" || kind == "" && (len(points) > mostBars || columns[label].Type.IsTemporal()) {
		draw = lineChart
	}
	return o.Palette.Strong.Paint(screen.Visible(title)) + "\n" + draw(points, o), nil
}

func chartColumns(columns []types.Field, words []string) (label, value int, err error) {
	var names []string
	for i, c := range columns {
		if names = append(names, strings.ToLower(c.Name)); c.Type.IsNumeric() {
			value = i
		}
	}
	if len(words) > 2 {
		return 0, 0, errors.New("the command is chart [bar|line] [[LABELS] VALUES]")
	}
	for i, word := range words {
		if value = slices.Index(names, word); value < 0 {
			return 0, 0, fmt.Errorf("the last result has no column %s%s", word, suggest.Hint(word, names))
		} else if i < len(words)-1 {
			label = value
		}
	}
	if !columns[value].Type.IsNumeric() {
		return 0, 0, fmt.Errorf("a chart needs a column of numbers, but %s is %s", names[value], columns[value].Type)
	}
	if label == value && len(columns) > 1 && len(words) < 2 {
		label = 1
	}
	return label, value, nil
}

// pointsOf places rows by their labels if those are numbers or times, and otherwise evenly.
// With one column for both, the labels are the rows' numbers.
func pointsOf(tables []*vector.Table, label, value int) (points []point) {
	for _, t := range tables {
		for b := range t.Batches {
			labels, values := b.Column(label), b.Column(value)
			for row := range b.Len() {
				p := point{label: strconv.Itoa(len(points) + 1), value: string(literal.Append(nil, values, row)), x: float64(len(points))}
				if p.y = position(p.value); label != value {
					if p.label = screen.Visible(string(literal.Append(nil, labels, row))); labels.Type.IsNumeric() || labels.Type.IsTemporal() {
						p.x = position(p.label)
					}
				}
				points = append(points, p)
			}
		}
	}
	return points
}

// position reads a printed number, date or timestamp, or returns NaN.
func position(text string) float64 {
	if x, err := strconv.ParseFloat(text, 64); err == nil && !math.IsInf(x, 0) {
		return x
	}
	if t, err := time.Parse(time.DateTime[:min(len(text), len(time.DateTime))], text); err == nil {
		return float64(t.Unix()) + float64(t.Nanosecond())/1e9
	}
	return math.NaN()
}

// fraction is how far x is from least to most. Halving keeps the differences finite.
func fraction(x, least, most float64) float64 {
	if most/2 == least/2 {
		return 0
	}
	return (x/2 - least/2) / (most/2 - least/2)
}

func barChart(points []point, o Options) string {
	var least, most float64
	var labels, values int
	for _, p := range points {
		if labels, values = max(labels, screen.Width([]byte(p.label))), max(values, len(p.value)); !math.IsNaN(p.y) {
			least, most = min(least, p.y), max(most, p.y)
		}
	}
	labels = min(labels, o.Width/3)
	width := float64(max(narrowestPlot, o.Width-labels-values-len("  | ")-1))
	zero, eighths := int(fraction(0, least, most)*width), []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	var text strings.Builder
	for _, p := range points {
		indent, bar := zero, ""
		if p.y < 0 {
			indent = int(fraction(p.y, least, most) * width)
			bar = strings.Repeat("█", zero-indent)
		} else if p.y > 0 {
			length := int(math.Round((fraction(p.y, least, most) - fraction(0, least, most)) * width * 8))
			bar = strings.Repeat("█", length/8) + eighths[length%8]
		}
		fmt.Fprintf(&text, "%s  %*s %s%*s%s\n", screen.Fit(p.label, labels), values, p.value, o.Palette.Faint.Paint("│"), indent, "", o.Palette.Accent.Paint(bar))
	}
	return text.String()
}

// lineChart draws in Braille characters, each of which is two dots wide and four high.
func lineChart(points []point, o Options) string {
	if points = slices.DeleteFunc(points, func(p point) bool { return math.IsNaN(p.x + p.y) }); len(points) == 0 {
		return ""
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Compare(a.x, b.x) })
	byValue := func(a, b point) int { return cmp.Compare(a.y, b.y) }
	first, last, low, high := points[0], points[len(points)-1], slices.MinFunc(points, byValue), slices.MaxFunc(points, byValue)
	margin := max(len(low.value), len(high.value))
	width := max(narrowestPlot, o.Width-margin-len(" |")-1)
	place := func(p point) (x, y float64) {
		return fraction(p.x, first.x, last.x) * float64(2*width-1), (1 - fraction(p.y, low.y, high.y)) * (4*lineRows - 1)
	}
	const blank = '\u2800'
	canvas, dots := slices.Repeat([]rune{blank}, width*lineRows), [4][2]rune{{1, 8}, {2, 16}, {4, 32}, {64, 128}}
	for i, p := range points {
		fromX, fromY := place(points[max(0, i-1)])
		toX, toY := place(p)
		steps := math.Ceil(max(toX-fromX, math.Abs(toY-fromY), 1))
		for step := 0.0; step <= steps; step++ {
			x, y := int(math.Round(fromX+(toX-fromX)*step/steps)), int(math.Round(fromY+(toY-fromY)*step/steps))
			canvas[y/4*width+x/2] |= dots[y%4][x%2]
		}
	}
	var text strings.Builder
	var ticks [lineRows]string
	ticks[0], ticks[lineRows-1] = high.value, low.value
	for row, tick := range ticks {
		line := strings.TrimRight(strings.ReplaceAll(string(canvas[row*width:][:width]), string(blank), " "), " ")
		fmt.Fprintf(&text, "%*s %s%s\n", margin, tick, o.Palette.Faint.Paint("│"), o.Palette.Accent.Paint(line))
	}
	right := min(screen.Width([]byte(last.label)), width/2)
	fmt.Fprintf(&text, "%*s %s\n", margin, "", o.Palette.Faint.Paint("└"+strings.Repeat("─", width)))
	fmt.Fprintf(&text, "%*s  %s%s\n", margin, "", screen.Fit(first.label, width-right), screen.Fit(last.label, right))
	return text.String()
}
