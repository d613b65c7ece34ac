package files

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// An open file holds about openFileBytes for its encoders, and up to rowGroupBytes of rows.
	openFileBytes = 128 << 10
	rowGroupBytes = 64 << 20
)

// backlog is the rows that wait, sorted by partition, once the open files hold all of the task's memory.
// They are written one file at a time.
type backlog struct {
	sorter *sorting.Sorter
	ids    vector.Vector
	batch  vector.Batch
}

// crowded notes b, whose columns are loaded, and reports whether it has to wait.
func (w *Writer) crowded(b *vector.Batch) bool {
	if w.backlog != nil {
		return true
	}
	for i := range b.Width() {
		w.written += int64(b.Encoded(i).Size())
	}
	n := w.partitions.Len()
	if n == 1 || w.task.Fits(min(w.written, int64(n)*rowGroupBytes), n, openFileBytes) {
		return false
	}
	id := expr.NewColumn(b.Width(), "", types.Int)
	w.backlog = &backlog{sorter: sorting.NewSorter(w.task, job.Ascending([]*expr.Expr{id}), nil)}
	return true
}

func (l *backlog) add(b *vector.Batch, partition int, rows []int32) {
	l.ids.Reset(types.Int, len(rows))
	vector.Fill(l.ids.Ints(), int64(partition))
	l.batch.Reset(len(rows), b.Width()+1, &vector.Selection{Source: b, Rows: rows})
	l.batch.Set(b.Width(), &l.ids)
	l.sorter.Push(&l.batch)
}

func (w *Writer) writeBacklog() {
	var rows []int32
	w.backlog.sorter.Drain(operator.Func(func(b *vector.Batch) bool {
		w.task.CheckCancelled()
		ids := b.Column(b.Width() - 1).Ints()
		for start, end := 0, 0; start < len(ids); start = end {
			for end < len(ids) && ids[end] == ids[start] {
				end++
			}
			w.closeFiles(int(ids[start]))
			rows = vector.Sequence(rows, start, end)
			w.write(int(ids[start]), b, b.Width()-1-len(w.keys), rows)
		}
		return true
	}))
}
