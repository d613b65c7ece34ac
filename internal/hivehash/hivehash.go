// Package hivehash computes the hash codes by which Hive assigns rows to buckets and reducers.
package hivehash

import (
	"math"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// Java sets hashes[row] to Hive's hash() of that row of the columns, which are flat. It is also the hash of
// tables with bucketing_version 1. Every hash is an INT.
func Java(hashes []int64, columns []*vector.Vector) { java.rows(hashes, columns) }

// Murmur is Java for murmur_hash(), the hash of tables with bucketing_version 2.
func Murmur(hashes []int64, columns []*vector.Vector) { murmur.rows(hashes, columns) }

// Bucket returns which of n buckets a hash belongs to.
func Bucket(hash int64, n int) int { return int(hash&math.MaxInt32) % n }

type scheme uint8

const (
	java scheme = iota
	murmur
)

// multiplier combines the hashes of the parts of a value.
const multiplier = 31

func (s scheme) rows(hashes []int64, columns []*vector.Vector) {
	clear(hashes)
	for _, column := range columns {
		if s == java && column.Type.IsInteger() && column.Type.Kind != types.KindBigInt && column.Nulls() == nil {
			for row, word := range column.Ints()[:len(hashes)] {
				hashes[row] = int64(int32(multiplier*hashes[row] + word))
			}
			continue
		}
		for row, hash := range hashes {
			hashes[row] = int64(multiplier*int32(hash) + s.value(column, row))
		}
	}
}

func (s scheme) value(v *vector.Vector, row int) (hash int32) {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
	case !v.Type.IsNested() && s == java:
		return javaPrimitive(v, row)
	case !v.Type.IsNested():
		return murmurPrimitive(v, row)
	case kind == types.KindUnion:
		return s.value(v.Child(int(v.Ints()[row])), row)
	case kind == types.KindStruct:
		for i := range v.Type.Fields {
			hash = multiplier*hash + s.value(v.Child(i), row)
		}
	default:
		for i := v.Spans()[row].Start(); i < v.Spans()[row].End(); i++ {
			if kind == types.KindArray {
				hash = multiplier*hash + s.value(v.Child(0), i)
			} else {
				hash += s.value(v.Child(0), i) ^ java.value(v.Child(1), i) // Hive never uses Murmur for the values
			}
		}
	}
	return hash
}
