package sorting

import (
	"slices"
	"sort"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// orderBytes is what Order needs for each row.
	orderBytes = 24
	// fanIn is how many runs are merged at once. Their chunks take a small part of an operator's memory.
	fanIn = 32
)

// Sorter sorts any number of rows within an operator's memory, and keeps ties in their order.
type Sorter struct {
	task *operator.Task
	keys []job.SortKey
	rows *vector.Table
	runs []spill.Chunks
	out  *spill.Run
}

// NewSorter returns a sorter that starts with rows, which become its own. They may be nil.
func NewSorter(t *operator.Task, keys []job.SortKey, rows *vector.Table) *Sorter {
	return &Sorter{task: t, keys: keys, rows: rows}
}

// Push adds rows.
func (s *Sorter) Push(b *vector.Batch) bool {
	if s.rows == nil {
		s.rows = vector.NewTable(b.Types())
	}
	if s.rows.Append(b, nil); !s.task.Fits(int64(s.rows.Size()), s.rows.Rows, orderBytes) {
		s.spill()
	}
	return true
}

func (s *Sorter) spill() {
	if s.out == nil {
		s.out = s.task.NewRun()
	}
	s.task.CheckCancelled()
	operator.PushPicked(s.out, s.rows, Order(s.rows, s.keys))
	s.runs = append(s.runs, s.out.Take())
	s.rows.Clear()
}

// Drain pushes the rows in order, or as many as are wanted.
func (s *Sorter) Drain(next operator.Operator) bool {
	if s.runs == nil {
		return s.rows == nil || operator.PushPicked(next, s.rows, Order(s.rows, s.keys))
	}
	if s.rows.Rows > 0 {
		s.spill()
	}
	s.rows = nil
	for len(s.runs) > fanIn {
		var merged []spill.Chunks
		out := s.task.NewRun()
		for runs := range slices.Chunk(s.runs, fanIn) {
			s.merge(runs, out)
			merged = append(merged, out.Take())
		}
		s.out.File.Remove()
		s.runs, s.out = merged, out
	}
	return s.merge(s.runs, next)
}

// head is the part of a run that is in memory.
type head struct {
	rows   *vector.Batch
	table  *vector.Table
	at     int
	unread spill.Chunks
}

// refill reports whether the run has more rows.
func (h *head) refill() bool {
	if h.table != nil && h.at < h.table.Rows {
		return true
	}
	if len(h.unread) == 0 {
		return false
	}
	h.table, h.at, h.unread = h.unread[0].Load(), 0, h.unread[1:]
	h.rows = vector.NewBatch(h.table.Rows, h.table.Columns...)
	return true
}

// merge works a round at a time, so that no row is compared on its own. No unread row comes before the
// end of the head that ends first: a round takes all the heads' rows up to there, and sorts them.
func (s *Sorter) merge(runs []spill.Chunks, next operator.Operator) bool {
	heads := make([]*head, len(runs))
	for i, run := range runs {
		heads[i] = &head{unread: run}
	}
	var round *vector.Table
	var cursor vector.Cursor
	for {
		if heads = slices.DeleteFunc(heads, func(h *head) bool { return !h.refill() }); len(heads) == 0 {
			return true
		}
		s.task.CheckCancelled()
		first := slices.MinFunc(heads, func(a, b *head) int { return CompareRows(s.keys, a.rows, a.table.Rows-1, b.rows, b.table.Rows-1) })
		if round == nil {
			round = vector.NewTable(first.rows.Types())
		}
		round.Clear()
		after := 1 // ties with the bound are taken only from its own run and earlier ones
		for _, h := range heads {
			n := sort.Search(h.table.Rows-h.at, func(i int) bool {
				return CompareRows(s.keys, h.rows, h.at+i, first.rows, first.table.Rows-1) >= after
			})
			if n > 0 {
				round.Append(cursor.At(h.table, h.at, h.at+n), nil)
			}
			if h.at += n; h == first {
				after = 0
			}
		}
		if !operator.PushPicked(next, round, Order(round, s.keys)) {
			return false
		}
	}
}

// CompareRows orders row i of a against row j of b.
func CompareRows(keys []job.SortKey, a *vector.Batch, i int, b *vector.Batch, j int) int {
	for _, key := range keys {
		if order := Compare(key, a.Column(key.Column.Index), i, b.Column(key.Column.Index), j); order != 0 {
			return order
		}
	}
	return 0
}

// LastKeyStart returns the first of the sorted rows that have the last one's keys.
func LastKeyStart(keys []job.SortKey, b *vector.Batch) int {
	return sort.Search(b.Len(), func(i int) bool { return CompareRows(keys, b, i, b, b.Len()-1) == 0 })
}
