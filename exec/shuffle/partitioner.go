package shuffle

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/hashtable"
	"github.com/skepdb/skep/internal/hivehash"
	"github.com/skepdb/skep/internal/vector"
)

// Partitioner sets the partition of each row of a batch.
type Partitioner func(b *vector.Batch, partitions []int32)

// NewPartitioner returns a step's partitioner for one task. ranges is called only if the step is ByRange.
func NewPartitioner(step *job.Shuffle, n int, ranges func() *sorting.Ranges) Partitioner {
	keys := make([]*vector.Vector, len(step.Keys))
	switch {
	case len(keys) == 0:
		turn := 0
		return func(_ *vector.Batch, partitions []int32) {
			for i := range partitions {
				partitions[i], turn = int32(turn), (turn+1)%n
			}
		}
	case step.Partitioner == job.ByRange:
		var scratch []int64
		return func(b *vector.Batch, partitions []int32) {
			scratch = vector.Resize(scratch, b.Len())
			ranges().Assign(b, partitions, scratch)
		}
	case step.Partitioner == job.ByInterval:
		return func(b *vector.Batch, partitions []int32) {
			v, least, shift, last := b.Column(step.Keys[0].Column.Index), step.Least, step.Shift&63, uint64(n-1)
			for i, key := range v.Ints()[:len(partitions)] {
				partitions[i] = int32(uint64(key-least) >> shift & last)
			}
			for i, null := range v.Nulls() {
				partitions[i] &= int32(vector.Bit(null)) - 1
			}
		}
	case step.Partitioner == job.ByHash:
		var hasher hashtable.Hasher
		return func(b *vector.Batch, partitions []int32) {
			for i, key := range step.Keys {
				keys[i] = b.Encoded(key.Column.Index)
			}
			for i, hash := range hasher.Hash(keys, b.Len())[:len(partitions)] {
				partitions[i] = int32(hash >> 32 * uint64(n) >> 32)
			}
		}
	}
	hash, hashes := hivehash.Java, []int64(nil)
	if step.Partitioner == job.ByBucketHash {
		hash = hivehash.Murmur
	}
	return func(b *vector.Batch, partitions []int32) {
		for i, key := range step.Keys {
			keys[i] = b.Column(key.Column.Index)
		}
		hashes = vector.Resize(hashes, b.Len())
		hash(hashes, keys)
		for i, h := range hashes {
			partitions[i] = int32(hivehash.Bucket(h, n))
		}
	}
}

// Rehash divides rows that ByHash, and Rehash at every lesser depth, have sent to one partition.
func Rehash(keys []*expr.Expr, n, depth int) Partitioner {
	const odd = 0x9e3779b97f4a7c15
	var hasher hashtable.Hasher
	var columns []*vector.Vector
	return func(b *vector.Batch, partitions []int32) {
		columns = operator.Encoded(columns, b, keys)
		for i, hash := range hasher.Hash(columns, b.Len())[:len(partitions)] {
			high, low := bits.Mul64(hash+uint64(depth)*odd, odd)
			partitions[i] = int32((high ^ low) * odd >> 32 * uint64(n) >> 32)
		}
	}
}

// Buckets sorts a batch's rows by a small number. The zero Buckets is ready.
type Buckets struct{ ends, rows []int32 }

// Sort yields each number below n that some rows have, with those rows in order.
func (b *Buckets) Sort(numbers []int32, n int) iter.Seq2[int, []int32] {
	if first := numbers[0]; !slices.ContainsFunc(numbers, func(number int32) bool { return number != first }) {
		b.rows = vector.Sequence(b.rows, 0, len(numbers))
		return func(yield func(int, []int32) bool) { yield(int(first), b.rows) }
	}
	b.ends, b.rows = vector.Resize(b.ends, n), vector.Resize(b.rows, len(numbers))
	ends, rows := b.ends, b.rows
	clear(ends)
	for _, number := range numbers {
		ends[number]++
	}
	total := int32(0)
	for i, count := range ends {
		ends[i], total = total, total+count
	}
	for row, number := range numbers {
		rows[ends[number]] = int32(row)
		ends[number]++
	}
	return func(yield func(int, []int32) bool) {
		start := int32(0)
		for number, end := range ends {
			if end > start && !yield(number, rows[start:end]) {
				return
			}
			start = end
		}
	}
}
