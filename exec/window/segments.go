package window

import (
	"math/bits"
	"slices"

	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/vector"
)

// A segment of level k is 2^k rows that start at a multiple of that. Any range is at most two segments of each level.

// eachSegment calls visit, for each level and side in turn, with the ranges that have such a segment and
// those segments. A range gets its segments from left to right.
func eachSegment(starts, ends []int32, levels int, visit func(level int, ranges, segments []int32)) {
	var ranges, segments []int32
	for pass := range 2 * levels {
		level, left := min(pass, 2*levels-1-pass), pass < levels
		ranges, segments = ranges[:0], segments[:0]
		for i, start := range starts {
			first, end := (start+1<<level-1)>>level, ends[i]>>level
			if left && first&1 == 1 && first < end {
				ranges, segments = append(ranges, int32(i)), append(segments, first)
			} else if !left && end&1 == 1 && first < end {
				ranges, segments = append(ranges, int32(i)), append(segments, end-1)
			}
		}
		if len(ranges) > 0 {
			visit(level, ranges, segments)
		}
	}
}

func levelsFor(starts, ends []int32) int {
	longest := int32(1)
	for i, start := range starts {
		longest = max(longest, ends[i]-start)
	}
	return bits.Len32(uint32(longest))
}

func states(f *function.Aggregate, accumulator function.Accumulator, n int) []*vector.Vector {
	out := make([]*vector.Vector, len(f.State))
	for i, t := range f.State {
		out[i] = vector.New(t, n)
	}
	accumulator.State(0, out)
	return out
}

func newAccumulator(f *function.Aggregate, groups int) function.Accumulator {
	accumulator := f.New()
	accumulator.Grow(groups)
	return accumulator
}

// picker takes the same rows of several vectors.
type picker []*vector.Vector

func (p *picker) take(columns []*vector.Vector, rows []int32) []*vector.Vector {
	for len(*p) < len(columns) {
		*p = append(*p, new(vector.Vector))
	}
	for i, v := range columns {
		vector.Take((*p)[i], v, rows)
	}
	return (*p)[:len(columns)]
}

// parents returns i/2 for each i below n.
func parents(n int) []int32 {
	result := make([]int32, n)
	for i := range result {
		result[i] = int32(i / 2)
	}
	return result
}

// segments computes any aggregate by merging, for each frame, the partial results of its segments.
func segments(t *operator.Task, f *function.Aggregate, starts, ends []int32, args []*vector.Vector, out *vector.Vector) {
	mergeSegments(t, f, starts, ends, rowStates(f, args, len(starts)), out)
}

func rowStates(f *function.Aggregate, args []*vector.Vector, n int) []*vector.Vector {
	rows := newAccumulator(f, n)
	rows.Add(vector.Sequence(nil, 0, n), args)
	return states(f, rows, n)
}

// mergeSegments is segments for frames over the given partial results.
func mergeSegments(t *operator.Task, f *function.Aggregate, starts, ends []int32, leaves []*vector.Vector, out *vector.Vector) {
	n, tree := leaves[0].Len(), [][]*vector.Vector{leaves}
	for levels := levelsFor(starts, ends); len(tree) < levels; n = (n + 1) / 2 {
		level := newAccumulator(f, (n+1)/2)
		level.Merge(parents(n), tree[len(tree)-1])
		tree = append(tree, states(f, level, (n+1)/2))
	}
	out.Reset(f.Result, 0)
	var picked picker
	var results vector.Vector
	for first := 0; first < len(starts); first += vector.BatchRows {
		t.CheckCancelled()
		last := min(first+vector.BatchRows, len(starts))
		frames := newAccumulator(f, last-first)
		eachSegment(starts[first:last], ends[first:last], len(tree), func(level int, ranges, segments []int32) {
			frames.Merge(ranges, picked.take(tree[level], segments))
		})
		results.Reset(f.Result, last-first)
		frames.Result(0, &results)
		out.Append(&results, nil)
	}
}

// slidingDistinct turns the tree upside down. A row counts in a range of frames: those that have it but
// not its previous equal. It is added to that range's segments, and each frame gathers the segments that it is in.
func slidingDistinct(t *operator.Task, f *function.Aggregate, starts, ends, previous []int32, args []*vector.Vector, out *vector.Vector) {
	n := len(starts)
	from, to := make([]int32, n), make([]int32, n)
	above := func(sorted []int32, x int32) int32 {
		at, _ := slices.BinarySearch(sorted, x+1)
		return int32(at)
	}
	for row := range int32(n) {
		from[row], to[row] = max(above(ends, row), above(starts, previous[row])), above(starts, row)
	}
	tree := make([]function.Accumulator, levelsFor(from, to))
	size := func(level int) int { return (n-1)>>level + 1 }
	for level := range tree {
		tree[level] = newAccumulator(f, size(level))
	}
	var picked picker
	eachSegment(from, to, len(tree), func(level int, rows, segments []int32) { tree[level].Add(segments, picked.take(args, rows)) })
	for level := len(tree) - 1; level > 0; level-- {
		t.CheckCancelled()
		below := size(level - 1)
		tree[level-1].Merge(vector.Sequence(nil, 0, below), picked.take(states(f, tree[level], size(level)), parents(below)))
	}
	tree[0].Result(0, out)
}
