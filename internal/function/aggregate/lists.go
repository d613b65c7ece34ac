package aggregate

import (
	"unsafe"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// A list's room grows fourfold from firstChunk up to fullChunk words. After that it gets more chunks,
	// because copying into fresh memory would cost more than all the rest.
	firstChunk = 4
	fullChunk  = 1024
)

type wordList struct {
	full [][]int64
	last []int64
}

func (l *wordList) len() int { return len(l.full)*fullChunk + len(l.last) }

func (l *wordList) copyTo(dst []int64) {
	for _, chunk := range l.full {
		dst = dst[copy(dst, chunk):]
	}
	copy(dst, l.last)
}

// wordLists keeps each group's one-word values apart. Its partial result is an array of them.
type wordLists struct {
	sieve
	list     *types.Type
	lists    []wordList
	capacity int // of all their chunks
}

func (w *wordLists) Grow(n int) { w.lists = grown(w.lists, n) }
func (w *wordLists) Size() int  { return cap(w.lists)*int(unsafe.Sizeof(wordList{})) + 8*w.capacity }

// makeRoom is for a list whose last chunk has none.
func (w *wordLists) makeRoom(l *wordList) {
	room := max(firstChunk, min(4*cap(l.last), fullChunk))
	if len(l.last) == fullChunk {
		l.full, l.last = append(l.full, l.last), nil
	}
	w.capacity += room - cap(l.last)
	l.last = append(make([]int64, 0, room), l.last...)
}

func (w *wordLists) Add(groups []int32, args []*vector.Vector) {
	groups, args = w.sift(groups, args[:1])
	if len(w.lists) == 1 {
		w.extend(&w.lists[0], args[0].Ints())
		return
	}
	for row, word := range args[0].Ints() {
		l := &w.lists[groups[row]]
		if len(l.last) == cap(l.last) {
			w.makeRoom(l)
		}
		l.last = append(l.last, word)
	}
}

func (w *wordLists) extend(l *wordList, words []int64) {
	for len(words) > 0 {
		if len(l.last) == cap(l.last) {
			w.makeRoom(l)
		}
		n := min(len(words), cap(l.last)-len(l.last))
		l.last, words = append(l.last, words[:n]...), words[n:]
	}
}

func (w *wordLists) Merge(groups []int32, state []*vector.Vector) {
	words := state[0].Child(0).Ints()
	for row, span := range state[0].Spans() {
		w.extend(&w.lists[groups[row]], words[span.Start():span.End()])
	}
}

func (w *wordLists) RowStates(args []*vector.Vector, n int, out []*vector.Vector) {
	rowLists(w.list, args[0], n, out[0])
}

func (w *wordLists) State(first int, out []*vector.Vector) {
	lists, elements, total := w.lists[first:first+out[0].Len()], out[0].Child(0), 0
	for i := range lists {
		total += lists[i].len()
	}
	elements.Reserve(total)
	for row := range lists {
		start := elements.Grow(lists[row].len())
		lists[row].copyTo(elements.Ints()[start:])
		out[0].EndList(row, start)
	}
}
