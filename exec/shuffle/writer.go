// Package shuffle moves rows from one stage's tasks to the next one's.
package shuffle

import (
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Output is what one task sends to an exchange: tables for each partition, which readers get by reference.
type Output [][]*vector.Table

// A partition's tables double in length up to a limit, so that rows are copied once and few rows take little room.
const (
	firstChunkRows = 512
	maxChunkRows   = 4 * vector.BatchRows
	maxChunkBytes  = 1 << 20
)

// Writer is the operator of a Shuffle step.
type Writer struct {
	Output Output

	columns     []*types.Type
	partitioner Partitioner
	room        []int // in each partition's last table
	partitions  []int32
	buckets     Buckets
}

// NewWriter returns a writer to n partitions. With one, partitioner is not used.
func NewWriter(columns []*types.Type, n int, partitioner Partitioner) *Writer {
	return &Writer{Output: make(Output, n), columns: columns, partitioner: partitioner, room: make([]int, n)}
}

// Push implements operator.Operator.
func (w *Writer) Push(b *vector.Batch) bool {
	if len(w.Output) == 1 {
		w.chunk(0, b.Len()).Append(b, nil)
		return true
	}
	w.partitions = vector.Resize(w.partitions, b.Len())
	w.partitioner(b, w.partitions)
	for partition, rows := range w.buckets.Sort(w.partitions, len(w.Output)) {
		w.chunk(partition, len(rows)).Append(b, rows)
	}
	return true
}

// chunk returns the table for a partition's next n rows.
func (w *Writer) chunk(partition, n int) *vector.Table {
	chunks := w.Output[partition]
	switch {
	case len(chunks) == 0:
		w.room[partition] = max(n, firstChunkRows)
		chunks = append(chunks, vector.NewTable(w.columns))
	case n > w.room[partition]:
		last := chunks[len(chunks)-1]
		w.room[partition] = max(n, min(2*last.Rows, maxChunkRows, maxChunkBytes*last.Rows/(last.Size()+1)))
		chunks = append(chunks, last.Successor(w.room[partition]))
	}
	w.Output[partition], w.room[partition] = chunks, w.room[partition]-n
	return chunks[len(chunks)-1]
}

// Finish implements operator.Operator.
func (*Writer) Finish() {}

// Size returns the bytes in some tables.
func Size(tables []*vector.Table) (size int64) {
	for _, t := range tables {
		// A row counts even if it has no columns.
		size += int64(max(t.Size(), t.Rows))
	}
	return size
}
