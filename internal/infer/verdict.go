package infer

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/skepdb/skep/internal/format/serde"
	"github.com/skepdb/skep/internal/types"
)

// group is the columns of files that are taken to write numbers and dates alike.
type group struct {
	delimiter string // empty for JSON and folder names
	evidence  map[string]*evidence

	in *inference
	// points and orders are the readings that some column proves.
	points, orders    [2]bool
	properties, found map[string]string
}

const undecided = -1

// only returns the one reading that is flagged, or undecided.
func only(flags [2]bool) int {
	switch flags {
	case [2]bool{true, false}:
		return 0
	case [2]bool{false, true}:
		return 1
	}
	return undecided
}

func (e *evidence) point() int {
	return only([2]bool{!e.numbers.readings[0].failed, !e.numbers.readings[1].failed})
}

func (e *evidence) order() int { return only([2]bool{!e.dates.failed[0], !e.dates.failed[1]}) }

// start gathers what each column can learn from the others.
func (g *group) start(in *inference) {
	g.in, g.properties, g.found = in, map[string]string{}, map[string]string{}
	for _, e := range g.evidence {
		switch {
		case e.isText():
		case e.classes == number && e.numbers.sure && e.point() != undecided:
			g.points[e.point()] = true
		case e.classes == date && e.order() != undecided:
			g.orders[e.order()] = true
		}
	}
}

// settle returns a column's type, which is Void if it has no values, and notes how to read it.
func (g *group) settle(name string) *types.Type {
	e, given := g.evidence[name], g.in.options.typeOf(name)
	t := types.String
	switch pattern := g.in.options[dateFormatOf+name]; {
	case pattern != "":
		g.properties["skep.date.format."+name] = pattern
	case given != nil && !given.IsNumeric() && !given.IsTemporal():
	case e.isText() && given != nil:
		g.properties[serde.DecimalOf+name], g.properties[serde.DateOrderOf+name] = g.in.options["decimal"], g.in.options["date_order"]
	case e.isText():
		g.explainText(name, e)
	case e.isEmpty():
		t = types.Void
	case e.classes == 0:
	case e.classes == boolean:
		t = types.Boolean
	case e.classes == number:
		t = g.settleNumbers(name, e, given != nil)
	default:
		t = g.settleDates(name, e)
	}
	if t = cmp.Or(given, t); e.gap != nil && !t.IsBytes() {
		g.in.Noticef("%s: column %s is %s, so %q is read as NULL (the option '%s%s'='string' keeps it)", g.in.nameOf(e.gap.source), name, t, e.gap.value, typeOf, name)
	}
	return t
}

// explainText tells of a column that is text for the sake of a few values, since it will sort and compare as text.
func (g *group) explainText(name string, e *evidence) {
	if w := e.misfit; w != nil && e.fits > e.misfits && e.classes&code == 0 {
		g.in.Noticef("%s: column %s is STRING because of %q; if that stands for a missing value, add OPTIONS ('null'=%s)",
			g.in.nameOf(w.source), name, w.value, quoted(w.value))
	}
}

func (g *group) settleNumbers(name string, e *evidence, given bool) *types.Type {
	point := e.point()
	switch {
	case point == undecided && e.doubt != nil:
		point = g.customaryPoint(name, e)
	case point == undecided:
		point = 0
	case point == 1 && g.delimiter == "," && g.points[0] && !given:
		return types.String // such as the list "1,2"
	}
	t := e.numbers.typeOf(point)
	if point == 1 || e.numbers.decorated {
		g.properties[serde.DecimalOf+name] = points[point]
	}
	if t != types.String && only(g.points) != 1-point && g.points != [2]bool{true, true} && (e.doubt != nil || e.point() != undecided) && g.in.doubts[name] == "" {
		g.found["decimal"] = points[point]
	}
	return t
}

// customaryPoint settles a column in which every separator has three digits after it.
func (g *group) customaryPoint(name string, e *evidence) int {
	proven := only(g.points)
	switch {
	case proven == 0, proven == 1 && g.delimiter != ",":
		return proven
	case g.points[1]:
	case g.delimiter == ",", g.delimiter != ";" && e.numbers.readings[1].scale == 0:
		return 0 // semicolons come from places with a decimal comma, and a plain 1.234 elsewhere from a program
	}
	g.refuse(name, e.doubt, "has a decimal separator or a thousands separator; add OPTIONS ('decimal'='.') or ('decimal'=',')")
	return 0
}

func (g *group) settleDates(name string, e *evidence) *types.Type {
	order := e.order()
	if order == undecided && e.doubt != nil {
		if order = only(g.orders); order == undecided {
			g.refuse(name, e.doubt, "has its day or its month first; add OPTIONS ('date_order'='dmy') or ('date_order'='mdy')")
		}
	}
	if e.dates.yearLast {
		if g.properties[serde.DateOrderOf+name] = orders[max(0, order)]; order != undecided && order == only(g.orders) {
			g.found["date_order"] = orders[order]
		}
	}
	return e.dates.typeOf()
}

// refuse makes it an error to read a column. The others can still be read.
func (g *group) refuse(name string, w *witness, question string) {
	g.in.doubts[name] = fmt.Sprintf("no value shows whether %q %s", w.value, question)
	g.properties[serde.DoubtOf+name] = fmt.Sprintf("%s, column %s: %s", g.in.placeOf(w), name, g.in.doubts[name])
}

// apply completes the spec of one of the group's files.
func (g *group) apply(s *source) {
	maps.Copy(s.spec.Properties, g.properties)
	maps.Copy(s.found, g.found)
}
