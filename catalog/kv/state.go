package kv

import (
	"fmt"
	"maps"
	"slices"

	"github.com/google/btree"

	"github.com/skepdb/skep/dfs"
)

// Entry is a key and its value, which must not be changed. Inside this package, a nil Value is a deletion.
type Entry struct {
	Key   string
	Value []byte
}

// treeDegree keeps nodes small, since a commit copies those it changes.
const treeDegree = 16

// state is all the keys at one generation. It does not change once others can see it.
type state struct {
	position   dfs.LogPosition
	base       uint64                           // Badger's generation when the state was built
	recent     *btree.BTreeG[Entry]             // the changes since
	whole      bool                             // recent holds everything, and Badger is not consulted
	tail       int64                            // bytes of log since base
	checkpoint int64                            // bytes of the checkpoint that starts this segment
	carried    map[dfs.BlockID]dfs.CarriedBlock // blocks that may be durable only in the log
}

func newTree() *btree.BTreeG[Entry] {
	return btree.NewG(treeDegree, func(a, b Entry) bool { return a.Key < b.Key })
}

// stateOf returns the state that Badger holds, or if a flush was cut short, the empty one.
func stateOf(s seal) *state {
	if s.Writing {
		return &state{recent: newTree(), whole: true}
	}
	return &state{position: s.Position, base: s.Position.Generation, checkpoint: s.Checkpoint, recent: newTree()}
}

// clone needs DB.mu if s is shared.
func (s *state) clone() *state {
	c := *s
	c.recent, c.carried = s.recent.Clone(), maps.Clone(s.carried)
	return &c
}

func (s *state) apply(r *dfs.LogRecord) error {
	news, entries, err := decodeNews(r.Payload)
	if err != nil {
		return err
	}
	if r.IsCheckpoint() {
		s.recent, s.whole = newTree(), true
	}
	s.advance(r, news)
	return decodeEntries(entries, func(e Entry) { s.recent.ReplaceOrInsert(e) })
}

// advance is apply without the keys.
func (s *state) advance(r *dfs.LogRecord, news blockNews) {
	s.position, s.tail = r.End, s.tail+r.End.Offset-r.Start.Offset
	if r.IsCheckpoint() {
		s.checkpoint, s.carried = r.End.Offset, nil
	}
	if s.carried == nil {
		s.carried = map[dfs.BlockID]dfs.CarriedBlock{}
	}
	for _, b := range news.Carried {
		s.carried[b.ID] = b
	}
	for _, id := range news.Freed {
		delete(s.carried, id)
	}
}

func (db *DB) landCarried(st *state) error {
	return db.store.Land(slices.Collect(maps.Values(st.carried)))
}

// replay returns the state at the head, starting from an earlier one unless Badger is a better start.
func (db *DB) replay(from *state, target dfs.LogPosition) (*state, error) {
	s, err := db.index.current()
	if err != nil {
		return nil, err
	}
	if s.Version == 0 || s.Position.Generation > target.Generation {
		target = s.Position
	}
	if from != nil && from.position.Generation < target.Generation && (s.Writing || s.Position.Generation == from.base) {
		if st := from.clone(); db.readUpTo(st, target) == nil {
			return st, nil
		}
	}
	if err := db.store.ReloadNodes(); err != nil { // a flush follows every change of nodes
		return nil, err
	}
	st := stateOf(s)
	return st, db.readUpTo(st, target)
}

// readUpTo may go past target, if a checkpoint has replaced it.
func (db *DB) readUpTo(st *state, target dfs.LogPosition) error {
	if st.position == target {
		return nil
	}
	log, err := db.store.ReadLog(st.position)
	if err != nil {
		return err
	}
	defer log.Close()
	for st.position.Generation < target.Generation {
		r, err := log.Next()
		if err != nil {
			return err
		} else if r == nil {
			break
		} else if err := st.apply(r); err != nil {
			return err
		}
	}
	if st.position != target && st.position.Generation <= target.Generation {
		return fmt.Errorf("the data nodes lack commits up to number %d (is a disk not mounted?): %w", target.Generation, ErrNeedsRecovery)
	}
	return nil
}
