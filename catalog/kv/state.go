package kv

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"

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
	base       uint64               // Badger's generation when the state was built
	recent     *btree.BTreeG[Entry] // the changes since
	whole      bool                 // recent holds everything, and Badger is not consulted
	tail       int64                // bytes of log since base
	checkpoint int64                // bytes of the checkpoint that starts this segment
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
	c.recent = s.recent.Clone()
	return &c
}

func (s *state) apply(r *dfs.LogRecord) error {
	if r.IsCheckpoint() {
		s.recent, s.whole = newTree(), true
	}
	s.advance(r)
	return decodeEntries(r.Payload, func(e Entry) { s.recent.ReplaceOrInsert(e) })
}

func (s *state) advance(r *dfs.LogRecord) {
	s.position, s.tail = r.End, s.tail+r.End.Offset-r.Start.Offset
	if r.IsCheckpoint() {
		s.checkpoint = r.End.Offset
	}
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

// A record's payload is a list of fields: the blocks synced with it, as JSON, then each key and its value.
// A field is its length plus one, as a varint, and its bytes. Zero stands for nil.

var errBadRecord = errors.New("a record in the commit log is malformed")

func encodePayload(blocks []dfs.Block, entries []Entry) ([]byte, error) {
	listed, err := json.Marshal(blocks)
	payload := appendField(nil, listed)
	for _, e := range entries {
		payload = appendField(appendField(payload, []byte(e.Key)), e.Value)
	}
	return payload, err
}

func appendField(payload, field []byte) []byte {
	if field == nil {
		return append(payload, 0)
	}
	return append(binary.AppendUvarint(payload, uint64(len(field))+1), field...)
}

func cutField(payload []byte) (field, rest []byte, err error) {
	size, n := binary.Uvarint(payload)
	switch {
	case n <= 0 || size > uint64(len(payload)-n)+1:
		return nil, nil, errBadRecord
	case size == 0:
		return nil, payload[n:], nil
	}
	end := n + int(size) - 1
	return payload[n:end:end], payload[end:], nil
}

func decodeBlocks(payload []byte) (blocks []dfs.Block, err error) {
	listed, _, err := cutField(payload)
	if err == nil {
		err = json.Unmarshal(listed, &blocks)
	}
	return blocks, err
}

func decodeEntries(payload []byte, add func(Entry)) error {
	_, rest, err := cutField(payload)
	for err == nil && len(rest) > 0 {
		var key, value []byte
		if key, rest, err = cutField(rest); err == nil {
			value, rest, err = cutField(rest)
			add(Entry{string(key), value})
		}
	}
	return err
}
