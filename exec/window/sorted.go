package window

import (
	"sort"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/vector"
)

// groupRows is how many sorted rows are computed together: enough to outweigh the setting up, and few enough for the cache.
const groupRows = 16 * vector.BatchRows

// sortedWindow takes rows in the order of their partitions and then the window's, and holds only a few partitions at a time.
type sortedWindow struct {
	*window
	keys []job.SortKey // of the partitions
	held *vector.Table
	// A partition that does not fit goes to a file. sample is one of its rows.
	run    *spill.Run
	sample *vector.Batch
}

func (s *sortedWindow) Push(b *vector.Batch) bool {
	if s.sample != nil {
		end := sort.Search(b.Len(), func(i int) bool { return sorting.CompareRows(s.keys, b, i, s.sample, 0) != 0 })
		if end > 0 {
			s.run.Push(rowsOf(b, 0, end))
		}
		if end == b.Len() {
			return true
		}
		if b = rowsOf(b, end, b.Len()); !s.flush() {
			return false
		}
	}
	if s.held == nil {
		s.held = vector.NewTable(b.Types())
	}
	s.held.Append(b, nil)
	fits := s.fits(s.held)
	if fits && s.held.Rows < groupRows {
		return true
	}
	// The last partition may go on in the next batch.
	last := sorting.LastKeyStart(s.keys, b)
	if last > 0 {
		whole := s.held.Slice(0, s.held.Rows-b.Len()+last)
		more := s.pushWhole(whole)
		s.held = vector.NewTable(b.Types())
		s.held.Append(rowsOf(b, last, b.Len()), nil)
		return more
	}
	return fits || s.spillLast()
}

func rowsOf(b *vector.Batch, start, end int) *vector.Batch {
	return new(vector.View).Of(b, vector.Sequence(nil, start, end))
}

// spillLast pushes the held partitions but the last, which it starts to spill.
func (s *sortedWindow) spillLast() bool {
	held := s.held
	all := vector.NewBatch(held.Rows, held.Columns...)
	last := sorting.LastKeyStart(s.keys, all)
	sample := vector.NewTable(all.Types())
	sample.Append(all, []int32{int32(last)})
	s.held, s.sample, s.run = nil, vector.NewBatch(1, sample.Columns...), s.task.NewRun()
	for b := range held.Slice(last, held.Rows).Batches {
		s.run.Push(b)
	}
	return last == 0 || s.pushWhole(held.Slice(0, last))
}

// flush pushes the partitions that have begun, which are complete.
func (s *sortedWindow) flush() bool {
	if s.sample == nil {
		return s.held == nil || s.pushWhole(s.held)
	}
	s.sample = nil
	defer s.run.File.Remove()
	return newSpilled(s.window, s.run.Take()).push()
}

func (s *sortedWindow) pushWhole(rows *vector.Table) bool {
	l := inOrder(rows, s.keys)
	l.partitions, l.peers, l.keys = l.Peers(), nil, s.step.Order
	return s.push(l)
}

// inOrder returns the layout of one partition that is sorted already.
func inOrder(rows *vector.Table, keys []job.SortKey) *layout {
	return &layout{rows: rows, keys: keys, order: vector.Sequence(nil, 0, rows.Rows), partitions: []int32{0, int32(rows.Rows)}}
}
