package sorting

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/vector"
)

// samplesPerRange evens the ranges out to within about a fifth of their size.
const samplesPerRange = 32

// chunksPerRange does as much for input that is nearly sorted, whose chunks each lie in one range.
const chunksPerRange = 3

// Ranges cuts the order of some keys into parts of about equal size. It never changes.
type Ranges struct {
	keys     []job.SortKey
	bounds   []*vector.Vector // for each key, its value at the end of every range but the last
	prefixes []int64          // of the first key's bounds
}

// NewRanges picks up to n ranges from evenly spaced rows of the tables.
func NewRanges(tables []*vector.Table, keys []job.SortKey, n int) *Ranges {
	r := &Ranges{keys: keys}
	sample := sampleRows(tables, n*samplesPerRange)
	if sample == nil {
		return r
	}
	order, ends := Order(sample, keys), make([]int32, n-1)
	for i := range ends {
		ends[i] = order[(i+1)*len(order)/n]
	}
	for _, key := range keys {
		var bound vector.Vector
		vector.Take(&bound, sample.Columns[key.Column.Index], ends)
		r.bounds = append(r.bounds, bound.Clone())
	}
	r.prefixes = make([]int64, len(ends))
	Prefixes(r.prefixes, keys[0], r.bounds[0])
	return r
}

// Sample returns tables for NewRanges. Of rows that have been spilled it reads only some, from evenly spaced chunks.
func Sample(chunks spill.Chunks, ranges int) (tables []*vector.Table) {
	if !chunks.Spilled() {
		return chunks.Load()
	}
	for i := 0; i < len(chunks); i += max(len(chunks)/(chunksPerRange*ranges), 1) {
		tables = append(tables, sampleRows(chunks[i:i+1].Load(), samplesPerRange))
	}
	return tables
}

func sampleRows(tables []*vector.Table, wanted int) (sample *vector.Table) {
	total := 0
	for _, t := range tables {
		total += t.Rows
	}
	// An odd stride does not fall in step with data that repeats every power of two.
	stride, next := total/wanted|1, 0
	for _, t := range tables {
		var rows []int32
		for ; next < t.Rows; next += stride {
			rows = append(rows, int32(next))
		}
		if next -= t.Rows; rows != nil {
			b := vector.NewBatch(t.Rows, t.Columns...)
			if sample == nil {
				sample = vector.NewTable(b.Types())
			}
			sample.Append(b, rows)
		}
	}
	return sample
}

// Assign sets the range of each row of b. Equal keys get the same. scratch is as long as ranges.
func (r *Ranges) Assign(b *vector.Batch, ranges []int32, scratch []int64) {
	if len(r.prefixes) == 0 {
		clear(ranges)
		return
	}
	Prefixes(scratch, r.keys[0], b.Column(r.keys[0].Column.Index))
	for row, prefix := range scratch {
		at := lowerBound(r.prefixes, prefix)
		if at < len(r.prefixes) && r.prefixes[at] == prefix {
			at = r.search(b, row, at)
		}
		ranges[row] = int32(at)
	}
}

// lowerBound returns how many of sorted, which is not empty, are below x. Its steps have no branch to mispredict.
func lowerBound(sorted []int64, x int64) int {
	at := 0
	for n := len(sorted); n > 1; n -= n / 2 {
		at += n / 2 & -int(vector.Bit(sorted[at+n/2-1] < x))
	}
	return at + int(vector.Bit(sorted[at] < x))
}

// search returns the first bound, from low on, that is not before the row.
func (r *Ranges) search(b *vector.Batch, row, low int) int {
	for high := len(r.prefixes); low < high; {
		middle, order := (low+high)/2, 0
		for k := 0; k < len(r.keys) && order == 0; k++ {
			order = Compare(r.keys[k], r.bounds[k], middle, b.Column(r.keys[k].Column.Index), row)
		}
		if order < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}
