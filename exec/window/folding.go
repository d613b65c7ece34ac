package window

import (
	"github.com/skepdb/skep/exec/job"
	"github.com/skepdb/skep/internal/expr"
	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// The frames of neighbouring rows differ only near their ends. The rows that they all share are folded
// into one leaf, so a frame of any length is computed from a few chunks.

// folder is a function of a frame for which one leaf can stand for many rows.
type folder struct {
	leaves func(from, to int) []*vector.Vector
	fold   func(leaves []*vector.Vector) []*vector.Vector
	over   func(leaves []*vector.Vector, starts, ends []int32, out *vector.Vector)
}

func (s *spilled) newFolder(call job.WindowCall, bound *function.Window) folder {
	e := call.Call
	f := folder{leaves: func(from, to int) []*vector.Vector { return []*vector.Vector{s.values(e.Args[0], from, to)} }}
	f.fold = func(leaves []*vector.Vector) []*vector.Vector {
		out := vector.New(e.Type, 1)
		f.over(leaves, []int32{0}, []int32{int32(leaves[0].Len())}, out)
		return []*vector.Vector{out}
	}
	switch {
	case bound != nil:
		f.over = func(leaves []*vector.Vector, starts, ends []int32, out *vector.Vector) {
			bound.Compute(givenFrames{starts: starts, ends: ends, ignoresNulls: call.IgnoreNulls}, leaves, out)
		}
	case e.Name == "min" || e.Name == "max":
		f.over = func(leaves []*vector.Vector, starts, ends []int32, out *vector.Vector) {
			extremes(e.Name == "max", starts, ends, leaves[0], out)
		}
	case e.Name == "sum" && e.Args[0].Type.IsExact() && !e.Args[0].Type.MayBeWide():
		// Totals are their own leaves, and can be subtracted.
		sum := s.task.BindAggregate(&expr.Expr{Op: expr.Call, Name: "sum", Args: []*expr.Expr{expr.NewColumn(0, "", e.Type)}})
		f.over = func(leaves []*vector.Vector, starts, ends []int32, out *vector.Vector) {
			if leaves[0].Type = e.Type; leaves[0].IsWide() || !differences(true, starts, ends, leaves, out) {
				mergeSegments(s.task, sum, starts, ends, rowStates(sum, leaves, leaves[0].Len()), out)
				out.Type = e.Type
			}
		}
	default:
		return s.stateFolder(e)
	}
	return f
}

// stateFolder serves any aggregate: its leaves are partial results.
func (s *spilled) stateFolder(call *expr.Expr) folder {
	f := s.task.BindAggregate(call)
	return folder{
		leaves: func(from, to int) []*vector.Vector {
			args := make([]*vector.Vector, len(call.Args))
			for i, arg := range call.Args {
				args[i] = s.values(arg, from, to)
			}
			return rowStates(f, args, to-from)
		},
		fold: func(leaves []*vector.Vector) []*vector.Vector {
			all := newAccumulator(f, 1)
			all.Merge(make([]int32, leaves[0].Len()), leaves)
			return states(f, all, 1)
		},
		over: func(leaves []*vector.Vector, starts, ends []int32, out *vector.Vector) {
			mergeSegments(s.task, f, starts, ends, leaves, out)
		},
	}
}

// givenFrames serves the functions that ask only for frames.
type givenFrames struct {
	function.WindowRows
	starts, ends []int32
	ignoresNulls bool
}

func (g givenFrames) Frames() (starts, ends []int32) { return g.starts, g.ends }
func (g givenFrames) IgnoresNulls() bool             { return g.ignoresNulls }

// leafList gathers leaves.
type leafList []*vector.Vector

func (l *leafList) add(leaves []*vector.Vector) { l.addRange(leaves, 0, leaves[0].Len()) }

func (l *leafList) addRange(leaves []*vector.Vector, start, end int) {
	for i, v := range leaves {
		if i == len(*l) {
			*l = append(*l, vector.New(v.Type, 0))
		}
		(*l)[i].AppendRange(v, start, end)
	}
}

// folding computes a folder over a spilled partition.
type folding struct {
	*spilled
	folder
	result *types.Type
	folded leafList // one for each chunk, once a frame has spanned any
}

func (s *spilled) byFrames(call job.WindowCall, folder folder) evaluator {
	f := &folding{spilled: s, folder: folder, result: call.Call.Type}
	start, end := s.edge(call.WindowOptions, call.Start, 0), s.edge(call.WindowOptions, call.End, 1)
	return func(c loadedChunk) *vector.Vector {
		starts, ends := make([]int, c.Len()), make([]int, c.Len())
		for i := range starts {
			starts[i] = start(c, i)
			ends[i] = max(end(c, i), starts[i])
		}
		out := vector.New(f.result, 0)
		// The ends of RANGE frames can jump, so the rows go in groups whose ends are close together.
		for first, last := 0, 0; first < len(starts); first = last {
			for last < len(starts) && max(starts[last]-starts[first], ends[last]-ends[first]) <= 2*c.Len() {
				last++
			}
			out.Append(f.frames(starts[first:last], ends[first:last]), nil)
		}
		return out
	}
}

func (f *folding) frames(starts, ends []int) *vector.Vector {
	n := len(starts)
	first, sharedStart, sharedEnd, end := starts[0], starts[n-1], ends[0], ends[n-1]
	if n > 1 && first == sharedStart && sharedEnd == end {
		out := new(vector.Vector)
		out.Repeat(f.frames(starts[:1], ends[:1]), 0, n)
		return out
	}
	var leaves leafList
	hidden := 0
	switch {
	case first == end:
		leaves.add(f.leaves(0, 1)) // in no frame, but a function needs some row
	case sharedStart < sharedEnd:
		f.addRows(&leaves, first, sharedStart)
		leaves.add(f.foldRows(sharedStart, sharedEnd))
		f.addRows(&leaves, sharedEnd, end)
		hidden = sharedEnd - sharedStart - 1
	default:
		f.addRows(&leaves, first, end)
	}
	leafStarts, leafEnds, out := make([]int32, n), make([]int32, n), vector.New(f.result, n)
	for i := range n {
		leafStarts[i], leafEnds[i] = int32(starts[i]-first), int32(ends[i]-first-hidden)
	}
	f.over(leaves, leafStarts, leafEnds, out)
	return out
}

func (f *folding) addRows(leaves *leafList, from, to int) {
	if from < to {
		leaves.add(f.leaves(from, to))
	}
}

func (f *folding) foldRows(from, to int) []*vector.Vector {
	var leaves leafList
	// The whole chunks are those from first up to end.
	if first, end := f.indexAt(from-1)+1, f.indexAt(to); first < end {
		for i := 0; len(f.folded) == 0 || f.folded[0].Len() < len(f.chunks); i++ {
			f.folded.add(f.fold(f.leaves(f.firsts[i], f.firsts[i+1])))
		}
		f.addRows(&leaves, from, f.firsts[first])
		leaves.addRange(f.folded, first, end)
		from = f.firsts[end]
	}
	f.addRows(&leaves, from, to)
	return f.fold(leaves)
}
