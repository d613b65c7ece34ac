package orc

import (
	"slices"

	"github.com/skepdb/skep/internal/hashtable"
	"github.com/skepdb/skep/internal/vector"
)

// mostDistinct is the share of a stripe's first row group that may be distinct for it to get a dictionary. It is Hive's.
const mostDistinct = 0.8

// dictionary numbers the strings of a stripe. It holds their codes until the stripe ends, since its entries must be sorted.
type dictionary struct {
	table  *hashtable.Strings // nil if the stripe stores strings directly
	codes  []int32
	starts []int // of each row group in codes

	seen     []bool
	distinct []int32
	values   vector.Vector
}

// add takes a row group without NULLs, unless the stripe has no dictionary. The first one decides that.
func (d *dictionary) add(v *vector.Vector, first bool) bool {
	if first {
		d.table, d.codes, d.starts = hashtable.NewStrings(v.Type), d.codes[:0], d.starts[:0]
	} else if d.table == nil {
		return false
	}
	start := len(d.codes)
	d.codes, d.starts = vector.Extend(d.codes, v.Len()), append(d.starts, start)
	d.table.Intern(v, d.codes[start:])
	if first && float64(d.table.Len()) >= mostDistinct*float64(v.Len()) {
		d.table = nil
	}
	return d.table != nil
}

// lastValues returns the distinct values of the last row group.
func (d *dictionary) lastValues() *vector.Vector {
	d.seen, d.distinct = vector.Resize(d.seen, d.table.Len()), d.distinct[:0]
	clear(d.seen)
	for _, code := range d.codes[d.starts[len(d.starts)-1]:] {
		if !d.seen[code] {
			d.seen[code], d.distinct = true, append(d.distinct, code)
		}
	}
	vector.Take(&d.values, d.table.Values(), d.distinct)
	return &d.values
}

func (d *dictionary) size() int {
	if d.table == nil {
		return 0
	}
	return 2*len(d.codes) + d.table.Values().Size()
}

func (d *dictionary) write(data, lengths, entries *output) {
	values := d.table.Values()
	order := vector.Sequence(nil, 0, values.Len())
	slices.SortFunc(order, func(a, b int32) int { return vector.Compare(values, int(a), values, int(b)) })
	ranks, words := make([]int64, len(order)), make([]int64, len(order))
	for rank, code := range order {
		entry := values.String(int(code))
		ranks[code], words[rank], entries.data = int64(rank), int64(len(entry)), append(entries.data, entry...)
	}
	lengths.integers(words, false)
	data.marks = data.marks[:0]
	for i, end := range append(d.starts[1:], len(d.codes)) {
		codes := d.codes[d.starts[i]:end]
		words = vector.Resize(words, len(codes))
		vector.Gather(words, ranks, codes)
		data.mark()
		data.integers(words, false)
	}
}
