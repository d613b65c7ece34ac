package aggregate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/skepdb/skep/internal/function"
	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

const (
	// minCandidates is the fewest n-grams that Hive keeps, however few are asked for.
	minCandidates = 1000
	// gramOverhead is roughly what a counted n-gram takes besides its words.
	gramOverhead = 96
)

// phrase is what to look for in a sentence: length words, of which those in context are fixed and the rest are the n-gram.
type phrase struct {
	length  int
	context *vector.Vector // NULL for each word of the n-gram; nil if all are
}

func bindNgrams(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckCount(3, 4); err != nil {
		return nil, err
	}
	n, err := setting(c, 1, 1, 0)
	if err != nil {
		return nil, err
	}
	return bindPhrase(c, phrase{length: n})
}

func bindContextNgrams(c *function.Call) (*function.Aggregate, error) {
	if err := c.CheckCount(3, 4); err != nil {
		return nil, err
	}
	list, err := constant(c, 1, types.Array(types.String))
	if err != nil {
		return nil, err
	}
	context := list.Clone().Child(0)
	if !vector.Any(context.Nulls()) {
		return nil, fmt.Errorf("the context of %s needs a NULL for the word to find, as in array('i', 'love', NULL)", c.Name)
	}
	return bindPhrase(c, phrase{context.Len(), context})
}

func bindPhrase(c *function.Call, p phrase) (*function.Aggregate, error) {
	words := types.Array(types.String)
	param := words
	if !function.Converts(c.Args[0].Type, param) {
		if param = types.Array(words); !function.Converts(c.Args[0].Type, param) {
			return nil, c.WrongType(0, "an array of words, or an array of such arrays")
		}
	}
	top, err := setting(c, 2, 1, 0)
	if err != nil {
		return nil, err
	}
	precision, err := setting(c, 3, 1, 1)
	if err != nil {
		return nil, err
	}
	result := types.Array(types.Struct(types.Field{Name: "ngram", Type: words}, types.Field{Name: "estfrequency", Type: types.Double}))
	return bound(withFirst(c, param), result, columns(result), func() function.Accumulator {
		return &ngrams{phrase: p, top: top, candidates: top * max(precision, minCandidates/top)}
	}), nil
}

type gram struct {
	key       string
	words     [][]byte // nil for NULL
	frequency float64
}

func (g *gram) size() int { return 2*len(g.key) + gramOverhead }

// ngrams counts n-grams, and forgets the rarest whenever a group has twice its candidates.
type ngrams struct {
	phrase
	top, candidates int
	groups          []map[string]*gram
	size            int
	rows            []int32
	key             []byte
}

func (n *ngrams) Grow(groups int) { n.groups = grown(n.groups, groups) }
func (n *ngrams) Size() int       { return 8*cap(n.groups) + n.size }

func (n *ngrams) Add(groups []int32, args []*vector.Vector) {
	for row, g := range groups {
		n.scan(g, args[0], row)
	}
}

// scan counts the n-grams of a sentence, or of each in a list of them.
func (n *ngrams) scan(g int32, lists *vector.Vector, row int) {
	if lists.IsNull(row) {
		return
	}
	span, parts := lists.Spans()[row], lists.Child(0)
	if parts.Type.IsList() {
		for sentence := span.Start(); sentence < span.End(); sentence++ {
			n.scan(g, parts, sentence)
		}
		return
	}
	for start := span.End() - n.length; start >= span.Start(); start-- {
		if n.match(parts, start) {
			n.count(g, parts, 1)
		}
	}
}

// match reports whether the phrase is at start, and leaves the n-gram's words in rows.
func (n *ngrams) match(words *vector.Vector, start int) bool {
	n.rows = n.rows[:0]
	for i := range n.length {
		if n.context == nil || n.context.IsNull(i) {
			n.rows = append(n.rows, int32(start+i))
		} else if vector.Compare(words, start+i, n.context, i) != 0 {
			return false
		}
	}
	return true
}

// count adds to the frequency of the n-gram in rows.
func (n *ngrams) count(g int32, words *vector.Vector, frequency float64) {
	n.key = n.key[:0]
	for _, row := range n.rows {
		n.key = vector.AppendKey(n.key, words, int(row))
	}
	if known := n.groups[g][string(n.key)]; known != nil {
		known.frequency += frequency
		return
	}
	added := &gram{string(n.key), make([][]byte, len(n.rows)), frequency}
	for i, row := range n.rows {
		if !words.IsNull(int(row)) {
			added.words[i] = append([]byte{}, words.String(int(row))...)
		}
	}
	if n.groups[g] == nil {
		n.groups[g] = map[string]*gram{}
	}
	grams := n.groups[g]
	grams[added.key], n.size = added, n.size+added.size()
	if len(grams)/2 > n.candidates {
		for _, rare := range ranked(grams)[n.candidates:] {
			delete(grams, rare.key)
			n.size -= rare.size()
		}
	}
}

// ranked sorts n-grams by falling frequency, and then by their words.
func ranked(grams map[string]*gram) []*gram {
	return slices.SortedFunc(maps.Values(grams), func(a, b *gram) int {
		return cmp.Or(cmp.Compare(b.frequency, a.frequency), cmp.Compare(a.key, b.key))
	})
}

func (n *ngrams) Merge(groups []int32, state []*vector.Vector) {
	lists, frequencies := state[0].Child(0).Child(0), state[0].Child(0).Child(1).Floats()
	for row, span := range state[0].Spans() {
		for i := span.Start(); i < span.End() && !state[0].IsNull(row); i++ {
			n.rows = vector.Sequence(n.rows, lists.Spans()[i].Start(), lists.Spans()[i].End())
			n.count(groups[row], lists.Child(0), frequencies[i])
		}
	}
}

func (n *ngrams) State(first int, out []*vector.Vector) { n.write(first, 2*n.candidates+1, out[0]) }
func (n *ngrams) Result(first int, out *vector.Vector)  { n.write(first, n.top, out) }

func (n *ngrams) write(first, limit int, out *vector.Vector) {
	pairs := out.Child(0)
	lists, words := pairs.Child(0), pairs.Child(0).Child(0)
	for row, grams := range n.groups[first : first+out.Len()] {
		if len(grams) == 0 {
			out.SetNull(row)
			continue
		}
		best := ranked(grams)[:min(limit, len(grams))]
		start := pairs.Grow(len(best))
		for i, g := range best {
			firstWord := words.Len()
			for _, word := range g.words {
				if word == nil {
					words.AppendNull()
				} else {
					words.AppendString(word)
				}
			}
			lists.EndList(start+i, firstWord)
			pairs.Child(1).Floats()[start+i] = g.frequency
		}
		out.EndList(row, start)
	}
}
