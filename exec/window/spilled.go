package window

import (
	"slices"

	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/exec/operator"
	"github.com/skepdb/skep/exec/sorting"
	"github.com/skepdb/skep/exec/spill"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/fault"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/vector"
)

// loadedChunks covers the current row and both ends of a few frames.
const loadedChunks = 8

// spilled is one partition, sorted, that does not fit in memory. Its calls are computed a chunk at a time.
type spilled struct {
	*window
	chunks spill.Chunks
	firsts []int // each chunk's first row, and then the number of rows
	total  int
	loaded []loadedChunk // most recent last
}

type loadedChunk struct {
	*vector.Batch
	first, end int
}

// evaluator returns a call's results for each chunk in turn.
type evaluator func(loadedChunk) *vector.Vector

func newSpilled(w *window, chunks spill.Chunks) *spilled {
	s := &spilled{window: w, chunks: chunks, firsts: []int{0}}
	for _, c := range chunks {
		s.total += c.Rows
		s.firsts = append(s.firsts, s.total)
	}
	return s
}

func (s *spilled) push() bool {
	var evaluators []evaluator
	for _, call := range s.step.Calls {
		evaluators = append(evaluators, s.evaluator(call))
	}
	for _, first := range s.firsts[:len(s.chunks)] {
		c := s.chunkAt(first)
		out := &vector.Table{Rows: c.Len()}
		for i := range c.Width() {
			out.Columns = append(out.Columns, c.Column(i))
		}
		for _, evaluate := range evaluators {
			out.Columns = append(out.Columns, evaluate(c))
		}
		if !operator.PushTable(s.next, out) {
			return false
		}
	}
	return true
}

func (s *spilled) indexAt(row int) int {
	next, _ := slices.BinarySearch(s.firsts, row+1)
	return next - 1
}

func (s *spilled) chunkAt(row int) (c loadedChunk) {
	if at := slices.IndexFunc(s.loaded, func(c loadedChunk) bool { return c.first <= row && row < c.end }); at >= 0 {
		c = s.loaded[at]
		s.loaded = slices.Delete(s.loaded, at, at+1)
	} else {
		s.task.CheckCancelled()
		i := s.indexAt(row)
		t := s.chunks[i].Load()
		c = loadedChunk{vector.NewBatch(t.Rows, t.Columns...), s.firsts[i], s.firsts[i+1]}
		s.loaded = slices.Delete(s.loaded, 0, max(len(s.loaded)+1-loadedChunks, 0))
	}
	s.loaded = append(s.loaded, c)
	return c
}

// values returns some rows of a column or a constant.
func (s *spilled) values(e *expr.Expr, from, to int) *vector.Vector {
	v := vector.New(e.Type, 0)
	if e.Op == expr.Constant {
		v.Repeat(e.Value, 0, to-from)
		return v
	}
	for from < to {
		c := s.chunkAt(from)
		v.AppendRange(c.Column(e.Index), from-c.first, min(to, c.end)-c.first)
		from = c.end
	}
	return v
}

func (s *spilled) evaluator(call job.WindowCall) evaluator {
	var bound *function.Window
	if f := fault.Must(s.task.Lookup(call.Call.Name)); f.Window != nil {
		bound = fault.Must(f.Window(s.task.Describe(call.Call.Name, call.Call.Args)))
	}
	switch {
	case bound != nil && bound.At != nil:
		return s.byPlace(call, bound.At)
	case bound != nil && bound.Reach != nil && !call.IgnoreNulls:
		return s.withNeighbours(call, int64(*bound.Reach))
	case call.Call.Distinct && !call.Range:
		return s.withNeighbours(call, max(call.Start, -call.Start, call.End, -call.End))
	case call.Call.Distinct || bound != nil && bound.Reach != nil:
		return s.withNeighbours(call, job.Unbounded)
	}
	return s.byFrames(call, s.newFolder(call, bound))
}

func (s *spilled) byPlace(call job.WindowCall, at func(function.Place) float64) evaluator {
	place := function.Place{Runs: -1, Total: s.total}
	through := s.rangeEdge(0, 1)
	return func(c loadedChunk) *vector.Vector {
		out := vector.New(call.Call.Type, c.Len())
		for i := range c.Len() {
			if place.Row = c.first + i; place.Row == place.Through {
				place.Runs, place.Before, place.Through = place.Runs+1, place.Row, through(c, i)
			}
			if value := at(place); out.Type.IsFloating() {
				out.Floats()[i] = value
			} else {
				out.Ints()[i] = int64(value)
			}
		}
		return out
	}
}

// withNeighbours computes in memory a call that sees only so many rows either way. It loads just the columns that takes.
func (s *spilled) withNeighbours(call job.WindowCall, distance int64) evaluator {
	reach := int(min(distance, int64(s.total)))
	var results *vector.Vector
	var from, valid int
	return func(c loadedChunk) *vector.Vector {
		if c.end > valid {
			from, valid = max(c.first-reach, 0), c.end+reach
			to := min(valid+reach, s.total)
			rows := &vector.Table{Rows: to - from, Columns: make([]*vector.Vector, c.Width())}
			columns := slices.Clone(call.Call.Args)
			for _, key := range s.step.Order {
				columns = append(columns, key.Column)
			}
			for _, e := range columns {
				if e.Op == expr.Column {
					rows.Columns[e.Index] = s.values(e, from, to)
				}
			}
			results = s.compute(call, &framed{inOrder(rows, s.step.Order), call.WindowOptions})
		}
		out := new(vector.Vector)
		out.Slice(results, c.first-from, c.end-from)
		return out
	}
}

// edge returns one end of the frame of row i of a chunk. It is asked about rows in order.
type edge func(c loadedChunk, i int) int

// edge is framed.edges for a spilled partition.
func (s *spilled) edge(options job.WindowOptions, offset int64, after int) edge {
	if offset == job.Unbounded || offset == -job.Unbounded || options.Range && len(s.step.Order) == 0 {
		return func(loadedChunk, int) int { return after * s.total }
	}
	if options.Range {
		return s.rangeEdge(offset, after)
	}
	shift := int(min(max(offset, -int64(s.total)), int64(s.total))) + after
	return func(c loadedChunk, i int) int { return min(max(c.first+i+shift, 0), s.total) }
}

func (s *spilled) rangeEdge(offset int64, after int) edge {
	keys := s.step.Order
	compare := func(a *vector.Batch, i int, b *vector.Batch, j int) int { return sorting.CompareRows(keys, a, i, b, j) }
	if offset != 0 && hasDistances(keys[0].Column.Type) {
		distance, column := distances(keys[0], offset), keys[0].Column.Index
		compare = func(a *vector.Batch, i int, b *vector.Batch, j int) int {
			return distance(a.Column(column), i, b.Column(column), j)
		}
	}
	var row int
	var at loadedChunk
	return func(c loadedChunk, i int) int {
		for ; row < s.total; row++ {
			if row == at.end {
				at = s.chunkAt(row)
			}
			if compare(at.Batch, row-at.first, c.Batch, i) >= after {
				break
			}
		}
		return row
	}
}
