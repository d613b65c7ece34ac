package kv

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/skepdb/skep/dfs"
)

// ErrExpired is the error of a view that has been released, or that neither Badger nor the log still holds.
var ErrExpired = errors.New("the snapshot of the catalog has expired: run the statement again")

// View is the keys at one generation. It is safe for concurrent use.
type View struct {
	db       *DB
	once     sync.Once
	err      error
	pinned   bool
	pin      uint64
	state    atomic.Pointer[state]
	released atomic.Bool
}

// Snapshot returns the latest state. If the home has not been used yet, the view is fixed at its first use.
func (db *DB) Snapshot() *View {
	v := &View{db: db}
	if db.IsUsed() {
		v.once.Do(v.bind)
		return v
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.unbound[v] = true
	return v
}

// bindViews fixes the views taken before the first use, so that they do not see what follows.
func (db *DB) bindViews() {
	db.mu.Lock()
	views := slices.Collect(maps.Keys(db.unbound))
	clear(db.unbound)
	db.mu.Unlock()
	for _, v := range views {
		v.once.Do(v.bind)
	}
}

// bind pins before it reads the head. A collector that has missed the pin had seen a head no later than
// the one read here, so it deletes nothing that this view names.
func (v *View) bind() {
	v.repin(0, true)
	if v.err = v.db.refresh(); v.err == nil {
		st := v.db.current()
		v.state.Store(st)
		v.repin(st.position.Generation, true)
	}
}

func (v *View) repin(generation uint64, pinned bool) {
	db := v.db
	db.mu.Lock()
	defer db.mu.Unlock()
	before := db.oldestPin()
	if v.pinned {
		if db.pins[v.pin]--; db.pins[v.pin] == 0 {
			delete(db.pins, v.pin)
		}
	}
	if v.pin, v.pinned = generation, pinned; pinned {
		db.pins[generation]++
	}
	if after := db.oldestPin(); after != before {
		_ = db.store.Pin(after) // with no inode left for a lease, reading unprotected beats not reading
	}
}

func (db *DB) oldestPin() uint64 {
	oldest := uint64(dfs.NoPin)
	for generation := range db.pins {
		oldest = min(oldest, generation)
	}
	return oldest
}

// Release ends the view, and returns the generation that it held, or else dfs.NoPin. It may be called again.
func (v *View) Release() (held uint64) {
	v.once.Do(func() {})
	held = dfs.NoPin
	if st := v.state.Load(); !v.released.Swap(true) && st != nil {
		held = st.position.Generation
	}
	v.repin(0, false)
	v.db.mu.Lock()
	defer v.db.mu.Unlock()
	delete(v.db.unbound, v)
	return held
}

func (v *View) load() (*state, error) {
	if v.once.Do(v.bind); v.released.Load() {
		return nil, ErrExpired
	}
	return v.state.Load(), v.err
}

// Position returns the commit that the view shows.
func (v *View) Position() (dfs.LogPosition, error) {
	st, err := v.load()
	if err != nil {
		return dfs.LogPosition{}, err
	}
	return st.position, nil
}

// Get returns a key's value, or nil.
func (v *View) Get(key string) ([]byte, error) {
	st, err := v.load()
	if err != nil {
		return nil, err
	}
	if e, ok := st.recent.Get(Entry{Key: key}); ok || !st.usesIndex() {
		return e.Value, nil
	}
	value, err := v.db.index.get(st, key)
	if errors.Is(err, errNotIndexed) {
		if err = v.detach(st); err == nil {
			return v.Get(key)
		}
	}
	return value, err
}

// Scan returns the entries whose keys start with prefix, in order.
func (v *View) Scan(prefix string) ([]Entry, error) {
	st, err := v.load()
	if err != nil {
		return nil, err
	}
	var older []Entry
	if st.usesIndex() {
		if older, err = v.db.index.scan(st, prefix); errors.Is(err, errNotIndexed) {
			if err = v.detach(st); err == nil {
				return v.Scan(prefix)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	var merged []Entry
	st.recent.AscendGreaterOrEqual(Entry{Key: prefix}, func(e Entry) bool {
		if !strings.HasPrefix(e.Key, prefix) {
			return false
		}
		for ; len(older) > 0 && older[0].Key <= e.Key; older = older[1:] {
			if older[0].Key < e.Key {
				merged = append(merged, older[0])
			}
		}
		if e.Value != nil {
			merged = append(merged, e)
		}
		return true
	})
	if merged == nil {
		return older, nil
	}
	return append(merged, older...), nil
}

func (s *state) usesIndex() bool { return !s.whole && s.base > 0 }

// detach rebuilds the view from the log alone, after a crash or a rebuild has taken its generation out of Badger.
func (v *View) detach(st *state) error {
	whole := stateOf(seal{Writing: true})
	if err := v.db.readUpTo(whole, st.position); err != nil {
		return err
	} else if whole.position != st.position {
		return ErrExpired
	}
	v.db.mu.Lock()
	if shared := v.db.state; shared != nil && shared.position == whole.position {
		v.db.state = whole.clone()
	}
	v.db.mu.Unlock()
	st.recent.Ascend(func(e Entry) bool { // a transaction's own changes are among these
		whole.recent.ReplaceOrInsert(e)
		return true
	})
	v.state.Store(whole)
	return nil
}
