package parquet

import (
	"encoding/binary"
	"math"

	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/format"
	"github.com/skepdb/skep/internal/format/evolve"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// excludes reports whether the footer shows that no row of a group is within all the ranges.
func (t *table) excludes(g *rowGroup, ranges []evolve.Range) bool {
	for _, r := range ranges {
		if n := t.nodes[r.Column]; len(n.children) == 0 {
			if c := &g.chunks[n.chunk]; c.nulls == c.entries || r.Excludes(t.bounds(n, c)) {
				return true
			}
		}
	}
	return false
}

// bounds returns what a chunk's values lie between. Either is nil if it is unknown, or not to be trusted.
func (t *table) bounds(n *node, c *chunk) (least, greatest *vector.Vector) {
	low, high := c.least, c.greatest
	if low == nil && high == nil && n.signed {
		low, high = c.signedLeast, c.signedGreatest
	}
	if !n.ordered || t.misorderedDecimals && n.parse != nil {
		return nil, nil
	}
	least = n.decodeBound(low)
	if !n.typ.IsFloating() {
		return least, n.decodeBound(high)
	}
	// Writers leave NaN out of the bounds, or let it spoil them, and to Hive it is the greatest number.
	if least != nil && math.IsNaN(least.Floats()[0]) {
		least = nil
	}
	return least, nil
}

func (n *node) decodeBound(stored []byte) *vector.Vector {
	if stored == nil || n.width > 0 && len(stored) != n.width {
		return nil
	}
	if n.width == 0 {
		stored = append(binary.LittleEndian.AppendUint32(nil, uint32(len(stored))), stored...)
	}
	bound := new(vector.Vector)
	if fault.Catch(func() { decodePlain(n, stored, 1, bound) }) != nil {
		return nil
	}
	return bound
}

func (parquetFormat) Describe(spec *format.Spec, file format.File) (format.Statistics, error) {
	t, err := openTable(spec, file)
	if err != nil {
		return format.Statistics{}, err
	}
	stored := format.Statistics{Columns: make([]format.ColumnStatistics, len(t.nodes))}
	for _, g := range t.groups {
		stored.Rows += g.rows
	}
	for i, n := range t.nodes {
		if len(n.children) == 0 {
			stored.Columns[i] = t.describe(n)
		}
	}
	return evolve.Describe(spec, t.fields, t.matching, stored), nil
}

// describe adds up a column's chunks. Their distinct values are taken to be the same ones, unless the column is sorted.
func (t *table) describe(n *node) format.ColumnStatistics {
	s := format.ColumnStatistics{Least: math.MaxInt64, Greatest: math.MinInt64, Bounded: n.typ.IsExact() || n.typ.Kind == types.KindDate}
	var values, counted, allDistinct int64
	sorted := true
	for _, g := range t.groups {
		c := &g.chunks[n.chunk]
		if s.Nulls += max(c.nulls, 0); c.nulls == c.entries {
			continue
		}
		if values += c.entries; c.distinct > 0 {
			counted, allDistinct, s.Distinct = counted+c.entries, allDistinct+c.distinct, max(s.Distinct, c.distinct)
		}
		if s.Bounded {
			least, greatest := t.bounds(n, c)
			if s.Bounded = least != nil && greatest != nil && !least.IsWide() && !greatest.IsWide(); s.Bounded {
				sorted = sorted && least.Ints()[0] >= s.Greatest
				s.Least, s.Greatest = min(s.Least, least.Ints()[0]), max(s.Greatest, greatest.Ints()[0])
			}
		}
	}
	if !s.Bounded || s.Least > s.Greatest {
		s.Least, s.Greatest, s.Bounded = 0, 0, false
	} else if sorted {
		s.Distinct = allDistinct
	}
	if counted < values/2 { // writers only count where there are few
		s.Distinct = 0
	}
	return s
}
