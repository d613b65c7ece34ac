// Package shuffle moves rows from one stage's tasks to the next one's.
package shuffle

import (
	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// A partition's tables double in length up to a limit, so that rows are copied once and few rows take little room.
const firstChunkRows = 512

// Sink takes a partition's next table, and reports whether it keeps it. If not, the writer fills it again.
type Sink func(partition int, t *vector.Table) (kept bool)

// Writer is the operator of a Shuffle step. It sorts rows into tables for each partition.
type Writer struct {
	columns     []*types.Type
	partitioner Partitioner
	sink        Sink
	chunkBytes  int
	open        []*vector.Table
	room        []int // in each open table
	partitions  []int32
	buckets     Buckets
}

// NewWriter returns a writer to n partitions, whose open tables hold about so much memory. With one, partitioner is not used.
func NewWriter(columns []*types.Type, n int, memory int64, partitioner Partitioner, sink Sink) *Writer {
	return &Writer{
		columns: columns, partitioner: partitioner, sink: sink, chunkBytes: int(min(memory/int64(n), spill.MaxChunkBytes)),
		open: make([]*vector.Table, n), room: make([]int, n),
	}
}

// Push implements operator.Operator.
func (w *Writer) Push(b *vector.Batch) bool {
	if len(w.open) == 1 {
		w.chunk(0, b.Len()).Append(b, nil)
		return true
	}
	w.partitions = vector.Resize(w.partitions, b.Len())
	w.partitioner(b, w.partitions)
	for partition, rows := range w.buckets.Sort(w.partitions, len(w.open)) {
		w.chunk(partition, len(rows)).Append(b, rows)
	}
	return true
}

// chunk returns the table for a partition's next n rows.
func (w *Writer) chunk(partition, n int) *vector.Table {
	switch last := w.open[partition]; {
	case last == nil:
		w.open[partition], w.room[partition] = vector.NewTable(w.columns), max(n, firstChunkRows)
	case n > w.room[partition]:
		w.room[partition] = max(n, min(2*last.Rows, spill.MaxChunkRows, w.chunkBytes*last.Rows/(last.Size()+1)))
		if w.sink(partition, last) {
			w.open[partition] = last.Successor(w.room[partition])
		} else {
			last.Clear()
		}
	}
	w.room[partition] -= n
	return w.open[partition]
}

// Finish implements operator.Operator.
func (w *Writer) Finish() {
	for partition, t := range w.open {
		if t != nil {
			w.sink(partition, t)
		}
	}
	w.open = nil
}
