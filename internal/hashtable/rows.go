package hashtable

import (
	"bytes"

	"github.com/skepdb/skep/internal/types"
	"github.com/skepdb/skep/internal/vector"
)

// rowTable numbers keys that are too wide to pack: it looks their hashes up, and then checks that the keys are equal.
type rowTable struct {
	hasher Hasher
	table  *wordTable
	keys   *vector.Table
	// telling lists the columns that are hashed, or is nil for all.
	telling []int
	hashed  []*vector.Vector

	hashes               []int64
	pending, found, seen []int32
	scratch, added       []int32
	differs              []bool
}

func newRowTable(columns []*types.Type, expected int) *rowTable {
	return &rowTable{table: newWordTable(expected), keys: vector.NewTable(columns)}
}

// restore adds distinct keys to an empty table, with their rows as their ids.
func (t *rowTable) restore(columns []*vector.Vector) {
	n := columns[0].Len()
	for _, hash := range t.hasher.Hash(columns, n) {
		for key := int64(hash); !t.table.add(key); key++ {
		}
	}
	t.keys.Append(vector.NewBatch(n, columns...), nil)
}

func (t *rowTable) hash(columns []*vector.Vector) []uint64 {
	if t.telling == nil {
		return t.hasher.Hash(columns, columns[0].Len())
	}
	t.hashed = t.hashed[:0]
	for _, c := range t.telling {
		t.hashed = append(t.hashed, columns[c])
	}
	return t.hasher.Hash(t.hashed, columns[0].Len())
}

// hashAll is for when the telling columns turn out not to tell keys apart.
func (t *rowTable) hashAll() {
	known := t.keys
	t.telling, t.table, t.keys = nil, newWordTable(known.Rows), vector.NewTable(vector.NewBatch(known.Rows, known.Columns...).Types())
	t.restore(known.Columns)
}

func (t *rowTable) insert(columns []*vector.Vector, ids []int32) {
	n := len(ids)
	hashes := t.hash(columns)
	t.pending, t.scratch = vector.Sequence(t.pending, 0, n), vector.Resize(t.scratch, n)
	// A key whose hash another has taken tries the next.
	for attempt := int64(0); len(t.pending) > 0; attempt++ {
		if attempt > 0 && t.telling != nil {
			t.hashAll()
			hashes, attempt = t.hash(columns), 0
		}
		t.hashes, t.found = vector.Resize(t.hashes, len(t.pending)), vector.Resize(t.found, len(t.pending))
		for i, row := range t.pending {
			t.hashes[i] = int64(hashes[row]) + attempt
		}
		added := t.table.insert(t.hashes, t.found, t.scratch)
		for i, row := range t.pending {
			ids[row] = t.found[i]
		}
		t.added, t.differs = vector.Resize(t.added, len(added)), vector.Resize(t.differs, n)
		vector.Gather(t.added, t.pending, added)
		t.keys.Rows += len(added)
		clear(t.differs)
		for _, row := range t.added {
			t.differs[row] = true
		}
		t.seen = vector.Without(append(t.seen[:0], t.pending...), t.differs)
		clear(t.differs)
		for c, v := range columns {
			t.keys.Columns[c].Append(v, t.added)
			markDifferent(t.differs, v, t.seen, t.keys.Columns[c], ids)
		}
		if t.pending = t.pending[:0]; vector.Any(t.differs) {
			t.pending = vector.Where(t.pending, t.differs, true)
		}
	}
}

// markDifferent flags each of the rows of v whose value is not that of its id in stored.
func markDifferent(differs []bool, v *vector.Vector, rows []int32, stored *vector.Vector, ids []int32) {
	// Equal words are equal values, unless they point into different buffers or are only a part of the value.
	wordsTell := !v.Type.IsNested() && !v.IsWide() && !stored.IsWide() && (!v.Type.IsBytes() || v.Dictionary() != nil && v.Dictionary() == stored.Dictionary())
	words, storedWords := v.Ints(), stored.Ints()
	if wordsTell && !v.Type.IsBytes() && !v.Type.IsFloating() && v.Nulls() == nil && stored.Nulls() == nil {
		for _, row := range rows {
			if words[row] != storedWords[ids[row]] {
				differs[row] = true
			}
		}
		return
	}
	for _, row := range rows {
		i, j := int(row), int(ids[row])
		if null := v.IsNull(i); null || stored.IsNull(j) {
			differs[i] = differs[i] || null != stored.IsNull(j)
		} else if wordsTell && words[i] == storedWords[j] {
			continue
		} else if v.Type.IsBytes() {
			differs[i] = differs[i] || !bytes.Equal(text(v, i), text(stored, j))
		} else {
			differs[i] = differs[i] || vector.Compare(v, i, stored, j) != 0
		}
	}
}

func text(v *vector.Vector, row int) []byte {
	if dictionary := v.Dictionary(); dictionary != nil {
		return dictionary.String(int(v.Ints()[row]))
	}
	return v.String(row)
}
