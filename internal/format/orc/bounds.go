package orc

import (
	"bytes"
	"math"
	"slices"

	"github.com/skepdb/skep/internal/calendar"
	"github.com/skepdb/skep/internal/decimal"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/int128"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// The versions of Java's writer that matter to statistics.
const (
	// fixedBounds is the first whose greatest values are right for types other than integers (HIVE-8732).
	fixedBounds = 1
	// brokenDecimals has wrong bounds for decimals of up to 18 digits, which fixedDecimals mends (ORC-517).
	brokenDecimals = 6
	fixedDecimals  = 7
)

// countValues returns how many values are not NULL. Writers without an index have given 0 and no NULLs.
func countValues(statistics message) (values uint64, known bool) {
	m := statistics.get(statisticsValues)
	return m.number, m.number > 0 || m.found && statistics.get(statisticsHasNull).number != 0
}

// excludes reports whether a column's statistics show that no value is in a range.
func (f *file) excludes(wanted evolve.Range, statistics message) bool {
	if values, known := countValues(statistics); known && values == 0 {
		return true
	}
	return wanted.Excludes(f.bounds(f.columns[wanted.Column], statistics))
}

// bounds returns what a column's values lie between, or nil where that is not known for sure.
func (f *file) bounds(n *node, statistics message) (least, greatest *vector.Vector) {
	t, m := n.typ, statistics.get(statisticsField(n.typ))
	if f.writerVersion < fixedBounds && f.byJava && !t.IsInteger() {
		return nil, nil
	}
	switch {
	case t.IsInteger() || t.Kind == types.KindDate:
		return pair(t, m, boundsLeast, boundsGreatest, func(v *vector.Vector, m message) {
			v.Ints()[0] = m.signed()
			v.EditNulls()[0] = f.hybrid && t.Kind == types.KindDate && m.signed() < firstGregorianDay
		})
	case t.IsFloating():
		// Only the sum shows whether there is a NaN, which spoils the bounds.
		if sum := m.get(boundsSum); sum.found && !math.IsNaN(math.Float64frombits(sum.number)) {
			return pair(t, m, boundsLeast, boundsGreatest, func(v *vector.Vector, m message) { v.Ints()[0] = int64(m.number) })
		}
	case t.Kind == types.KindDecimal && (!f.byJava || f.writerVersion != brokenDecimals || t.MayBeWide()):
		return pair(t, m, boundsLeast, boundsGreatest, func(v *vector.Vector, m message) {
			x, outcome := decimal.Parse(m.bytes, t.Scale)
			v.SetWide(0, x)
			v.EditNulls()[0] = outcome != decimal.Exact
		})
	case t.IsText():
		return textBounds(t, m)
	case t.Kind == types.KindTimestamp && n.clock != microsecondClock:
		return f.timestampBounds(m)
	}
	return nil, nil
}

// pair reads two bounds with set, which makes one NULL if it is of no use.
func pair(t *types.Type, m message, first, second fieldName, set func(*vector.Vector, message)) (least, greatest *vector.Vector) {
	read := func(name fieldName) *vector.Vector {
		v, stored := vector.New(t, 1), m.get(name)
		if set(v, stored); !stored.found || v.IsNull(0) {
			return nil
		}
		return v
	}
	return read(first), read(second)
}

func textBounds(t *types.Type, m message) (least, greatest *vector.Vector) {
	least, greatest = pair(t, m, boundsLeast, boundsGreatest, func(v *vector.Vector, m message) {
		v.SetString(0, m.bytes)
		// Java's writer replaces bytes that are not UTF-8.
		v.EditNulls()[0] = bytes.Contains(m.bytes, []byte("\uFFFD"))
	})
	if least != nil && t.Kind == types.KindChar {
		// Values are compared without their padding, which sorts after control characters.
		if end := slices.IndexFunc(least.String(0), func(b byte) bool { return b <= ' ' }); end >= 0 {
			least.Spans()[0] = vector.NewSpan(0, end)
		}
	}
	return least, greatest
}

// timestampBounds allows a day's error, since writers have differed over time zones, and all drop the nanoseconds.
func (f *file) timestampBounds(m message) (least, greatest *vector.Vector) {
	least, greatest = pair(types.Timestamp, m, boundsLeastUTC, boundsGreatestUTC, func(v *vector.Vector, m message) {
		v.SetWide(0, int128.Product(m.signed(), calendar.Millisecond))
		v.EditNulls()[0] = f.hybrid && m.signed() < (firstGregorianDay+1)*secondsPerDay*1000
	})
	if least != nil {
		least.SetWide(0, least.Wide(0).Sub(int128.From(calendar.Day)))
	}
	if greatest != nil {
		greatest.SetWide(0, greatest.Wide(0).Add(int128.From(calendar.Day)))
	}
	return least, greatest
}

func (f *file) describe() format.Statistics {
	s := format.Statistics{Rows: f.rows, Columns: make([]format.ColumnStatistics, len(f.columns))}
	nodes := slices.Collect(f.footer.all(footerStatistics))
	if len(nodes) != f.nodes {
		return s
	}
	for i, n := range f.columns {
		column := &s.Columns[i]
		if values, known := countValues(nodes[n.id]); known && values <= uint64(f.rows) {
			column.Nulls = f.rows - int64(values)
		}
		if least, greatest := f.bounds(n, nodes[n.id]); least != nil && greatest != nil && !least.IsWide() && !greatest.IsWide() {
			column.Least, column.Greatest, column.Bounded = least.Ints()[0], greatest.Ints()[0], column.Nulls < f.rows
		}
	}
	return s
}
